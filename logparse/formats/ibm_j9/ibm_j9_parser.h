#pragma once

#include "logparse/formats/format_parser.h"

namespace gclens::ibm_j9 {

inline constexpr FormatTraits traits{
    .name = "ibm-j9", .hasPauseEvents = true, .reportsPromotionFailures = true, .vmName = "IBM J9"};

struct PauseStarted {
    static constexpr bool activatesFormat = true;

    std::string_view cause;
};

struct CollectionStarted {
    EventKind kind;
};

struct CollectionEnded { };

struct SpaceUsage {
    MemoryPool pool;
    Bytes used;
    Bytes total;
};

struct Promoted {
    Bytes size;
};

/// The duration of the enclosing element: a collection or the pause.
struct TotalTime {
    Duration duration;
};

std::span<const LexerRule> getIbmJ9Rules();

/// Builds one pause from each <af>, <sys> and <con event="collection"> of IBM J9 before R26 (Java 5 and 6).
class IbmJ9Parser : public FormatParser {
public:
    using Tokens
        = TypeList<PauseStarted, CollectionStarted, CollectionEnded, SpaceUsage, Promoted, TotalTime>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getIbmJ9Rules()}); }

    void consumeToken(LogBuilder& builder, const PauseStarted& started, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const CollectionStarted& started);
    void consumeToken(LogBuilder& builder, const CollectionEnded& ended);
    void consumeToken(LogBuilder& builder, const SpaceUsage& usage);
    void consumeToken(LogBuilder& builder, const Promoted& promoted);
    void consumeToken(LogBuilder& builder, const TotalTime& time);
    void consumeToken(LogBuilder& builder, Marker marker);

    void resetState(LogBuilder& builder);

private:
    enum class State : std::uint8_t { Idle, BeforeCollection, InCollection, AfterCollection };

    PendingEvent m_pendingEvent;
    State m_state = State::Idle;
};

} // namespace gclens::ibm_j9
