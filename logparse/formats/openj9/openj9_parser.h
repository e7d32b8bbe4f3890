#pragma once

#include "logparse/formats/format_parser.h"
#include "logparse/formats/openj9/openj9_lexer.h"
#include "logparse/formats/openj9/openj9_tokens.h"

namespace gclens::openj9 {

/// Builds one pause event from each exclusive section that contains at least one collection.
class OpenJ9Parser : public FormatParser {
public:
    using Tokens = TypeList<ExclusiveStarted, ExclusiveEnded, CollectionStarted, CollectionEnded, Memory,
                            Cause, Copied>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getOpenJ9Rules()}); }

    void consumeToken(LogBuilder& builder, const ExclusiveStarted& started, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const ExclusiveEnded& ended, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const CollectionStarted& started);
    void consumeToken(LogBuilder& builder, const CollectionEnded& ended);
    void consumeToken(LogBuilder& builder, const Memory& memory);
    void consumeToken(LogBuilder& builder, const Cause& cause);
    void consumeToken(LogBuilder& builder, const Copied& copied);
    void consumeToken(LogBuilder& builder, const PhaseTime& phase);
    void consumeToken(LogBuilder& builder, Marker marker);

    void resetState(LogBuilder& builder);

private:
    WallTime correctDate(LogBuilder& builder, const ExclusiveStarted& started, WallTime date);
    /// Which sizes the next <mem-info> sets. The sizes before a second collection in one pause are ignored.
    enum class MemInfoTarget : std::uint8_t { None, Before, After };

    void updateEventKind(LogBuilder& builder, EventKind kind);

    void excludeConcurrentCopies();

    std::int64_t m_lastPauseId = 0;
    WallTime m_lastPauseDate;
    Duration m_dateCorrection = 0s;
    PendingEvent m_pendingEvent;
    Bytes m_survivorBytes{0}; ///< Copied within the nursery since the previous pause.
    /// The sizes that a concurrent scavenge copied before the pending pause.
    Bytes m_concurrentSurvivorBytes{0};
    Bytes m_concurrentPromotedBytes{0};
    MemInfoTarget m_memInfoTarget = MemInfoTarget::None;
    bool m_hasCollection = false;
    bool m_nurseryIncludesSurvivor = false;
};

} // namespace gclens::openj9
