#pragma once

#include "logparse/formats/format_parser.h"

namespace gclens::native_image {

inline constexpr FormatTraits traits{
    .name = "native-image", .hasPauseEvents = true, .vmName = "GraalVM Native Image"};

/// A line of PrintGC. Its timestamp is the end of the pause.
struct PauseSummary {
    static constexpr bool activatesFormat = true;

    EventKind kind;
    Bytes usedBefore;
    Bytes usedAfter;
    Duration duration;
};

/// The cause of the next PauseSummary or CollectionTime.
struct Cause {
    std::string_view text;
};

/// VerboseGC's line before a collection.
struct CollectionStarted { };

/// VerboseGC's line after a collection.
struct CollectionEnded {
    EventKind kind;
};

/// VerboseGC's duration. It repeats the PauseSummary, if PrintGC is enabled too.
struct CollectionTime {
    static constexpr bool activatesFormat = true;

    Duration duration;
};

/// The bracket syntax, up to 2024.
std::span<const LexerRule> getBracketRules();
/// The messages after "GC(N) ". UnifiedParser consumes their tokens, because the lines are -Xlog's.
std::span<const LexerRule> getNumberedMessageRules();

/// Returns HotSpot's name for `cause` if the analysis depends on it, and otherwise `cause`.
constexpr std::string_view normalizeCause(std::string_view cause)
{
    return cause == "java.lang.System.gc()" ? "System.gc()" : cause;
}

/// Builds pauses from the bracket syntax of the Serial collector of GraalVM Native Image.
class NativeImageParser : public FormatParser {
public:
    using Tokens = TypeList<PauseSummary, Cause, CollectionStarted, CollectionEnded, CollectionTime>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getBracketRules()}); }

    void consumeToken(LogBuilder& builder, const PauseSummary& summary, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const Cause& cause);
    void consumeToken(LogBuilder& builder, const CollectionStarted& started);
    void consumeToken(LogBuilder& builder, const CollectionEnded& ended, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const CollectionTime& time);

    void resetState(LogBuilder& builder);

private:
    void beginPause(LogBuilder& builder, EventKind kind, const Timestamp& timestamp);

    enum class VerboseState : std::uint8_t { Idle, AwaitingEnd, AwaitingTime };

    PendingEvent m_pendingEvent;
    StringId m_cause = StringId::None;
    VerboseState m_verboseState = VerboseState::Idle;
};

} // namespace gclens::native_image
