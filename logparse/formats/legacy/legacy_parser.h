#pragma once

#include "logparse/formats/format_parser.h"
#include "logparse/formats/legacy/legacy_lexer.h"
#include "logparse/formats/legacy/legacy_tokens.h"

namespace gclens::legacy {

/// Builds pause events from nested brackets. A record that another thread prints inside an open record is a
/// single token, so it does not affect the bracket stack.
class LegacyParser : public FormatParser {
public:
    using Tokens = TypeList<DetachedTimestamp, RecordOpened, SectionOpened, OccupancyToken, BracketClosed,
                            EventKindOverride, RecordId, RecordStartMarker, CompleteRecord, SplitRecordEnded>;

    static std::vector<LexerRule> getLexerRules()
    {
        return concatenateRules({getRecordRules(), getCmsRules(), getG1Rules(), getShenandoahRules()});
    }

    void consumeToken(LogBuilder& builder, const RecordOpened& record, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const CompleteRecord& record, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const SplitRecordEnded& ended);
    void consumeToken(LogBuilder& builder, const DetachedTimestamp& detached);
    void consumeToken(LogBuilder& builder, const RecordId& recordId);
    void consumeToken(LogBuilder& builder, const RecordStartMarker& marker);
    void consumeToken(LogBuilder& builder, const SectionOpened& section);
    void consumeToken(LogBuilder& builder, const OccupancyToken& occupancy);
    void consumeToken(LogBuilder& builder, const BracketClosed& closingBracket);
    void consumeToken(LogBuilder& builder, const EventKindOverride& kindOverride);
    void consumeToken(LogBuilder& builder, const PoolOccupancy& sizes);
    void consumeToken(LogBuilder& builder, const PhaseTime& phase);
    void consumeToken(LogBuilder& builder, Marker marker);
    void consumeToken(LogBuilder& builder, const CpuTimes& cpu);
    void consumeToken(LogBuilder& builder, const Tenuring& tenuring);
    void consumeToken(LogBuilder& builder, const AgeTableEntry& entry);

    /// Adds the closed record to the log. Until then it is buffered, because detail lines may follow it.
    void flush(LogBuilder& builder);
    void resetState(LogBuilder& builder);

private:
    enum class State : std::uint8_t { Idle, Open, Closed };

    struct Bracket {
        bool isRecord;
        std::optional<MemoryPool> pool;
        StringId name;
    };

    Timestamp resolveTimestamp(const Timestamp& timestamp);
    Count takeRecordId(const LogBuilder& builder);
    void pushBracket(const Bracket& bracket);
    void finalizeOccupancy();
    void discardSplitRecord(LogBuilder& builder);

    State m_state = State::Idle;
    PendingEvent m_pendingEvent;
    PendingEvent m_singleTokenEvent;
    std::vector<Bracket> m_openBrackets;
    Timestamp m_detachedTimestamp;
    Count m_recordId;
    SourceLocation m_recordIdLocation;
    bool m_expectsSizesToken = false;
    bool m_expectsRecordEnd = false;
    bool m_hasStartRecords = false;
    bool m_hasSeenRecord = false;
    bool m_hasPermGen = false;
};

} // namespace gclens::legacy
