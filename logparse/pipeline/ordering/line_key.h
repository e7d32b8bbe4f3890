#pragma once

#include "logparse/lexer/lexer.h"
#include "logparse/model/event.h"

namespace gclens {

/// The origin of a line's sort key, from the most to the least reliable.
enum class KeyClock : std::uint8_t { Uptime, Date, PrefixTime, GcId, None };

/// The values by which a line is ordered.
struct OrderKey {
    Duration time; ///< On `clock`. KeyClock::GcId counts one second per id.
    Duration jvmStartDate; ///< Date minus uptime.
    std::int32_t gcId = -1;
    KeyClock clock = KeyClock::None;
    std::optional<EventKind> pauseKind;
    /// The line reports an event, so it identifies that event in another copy of the log.
    bool isEventLine : 1 = false;
    bool isSubMillisecond : 1
        = false; ///< The event lasts under a millisecond, the resolution of a timestamp.
    bool startsJvm : 1 = false;
    bool startsRotatedFile : 1 = false;

    bool isHeader() const { return startsJvm || startsRotatedFile; }
    /// Whether the line is the first pause of a GC. The ids of these lines ascend, unlike those of a remark.
    bool startsGc() const
    {
        return gcId >= 0 && pauseKind
            && (pauseKind <= EventKind::InitialMark || pauseKind == EventKind::Degenerated);
    }
};

/// A line that has tokens. The views point into the scanned block.
struct KeyedLine {
    OrderKey key;
    std::string_view text;
    std::string_view prefix;
    std::string_view streamName;
    std::uint64_t messageHash = 0; ///< Excludes the line prefix and the decorators.
    std::uint32_t lineIndex = 0;
    std::uint32_t processId
        = 0; ///< The first numeric decorator, which is a pid or a tid. 0 if there is none.
    bool isRepeatable = false; ///< A JVM can log the same text twice, so a repetition is not a duplicate.
};

/// Returns the key of `block.lines[index]`.
KeyedLine computeLineKey(const TokenBlock& block, std::size_t index);
/// Replaces `lines` with the keys of `block.lines`.
void computeLineKeys(const TokenBlock& block, std::vector<KeyedLine>& lines);

/// The hash of a line that has only decorators as tokens, so that a copy of it changes no event.
constexpr std::uint64_t ignoredLineHash = 0;

/// Replaces `hashes` with those of the time and the JVM's text of each of `block.lines`. This is several
/// times as fast as computeLineKeys().
void computeLineHashes(const TokenBlock& block, std::vector<std::uint64_t>& hashes);

} // namespace gclens
