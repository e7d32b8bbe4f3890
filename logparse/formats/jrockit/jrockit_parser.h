#pragma once

#include "logparse/formats/format_parser.h"

namespace gclens::jrockit {

inline constexpr FormatTraits traits{.name = "jrockit", .hasPauseEvents = true, .vmName = "JRockit"};

/// The heap sizes of the next Collection.
struct HeapChange {
    OccupancyChange occupancy;
};

/// Its timestamp is the start of the collection.
struct Collection {
    static constexpr bool activatesFormat = true;

    EventKind kind;
    Duration pauseSum;
    Duration longestPause;

    /// The fewest pauses of at most `longestPause` that can add up to `pauseSum`.
    std::int64_t computeMinPauseCount() const
    {
        return longestPause < pauseSum ? (pauseSum.getCount() - 1) / longestPause.clampMin(1ns).getCount() + 1
                                       : 1;
    }
};

std::span<const LexerRule> getJrockitRules();

/// Builds pauses from JRockit's -Xverbose:gc and -Xverbose:memory, which log one line for each collection.
class JrockitParser : public FormatParser {
public:
    using Tokens = TypeList<HeapChange, Collection>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getJrockitRules()}); }

    void consumeToken(LogBuilder& builder, const HeapChange& change);
    void consumeToken(LogBuilder& builder, const Collection& collection, const Timestamp& timestamp);

    void finishInput(LogBuilder& builder, Duration sampleInterval) const;

private:
    PendingEvent m_pendingEvent;
    OccupancyChange m_heap;
    bool m_hasEstimatedPauses = false;
};

} // namespace gclens::jrockit
