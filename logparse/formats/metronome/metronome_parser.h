#pragma once

#include "logparse/formats/format_parser.h"

namespace gclens::metronome {

inline constexpr FormatTraits traits{
    .name = "openj9", .hasPauseEvents = true, .vmName = "OpenJ9", .omitsPauses = true};

/// The start tag of a heartbeat or, if it has a `duration`, of a synchronous GC. The timestamp is its end.
struct OperationStarted {
    static constexpr bool activatesFormat = true;

    Duration duration;
};

struct LongestQuantum {
    Duration duration;
};

struct SyncGcReason {
    std::string_view text;
};

struct FreeBytesChange {
    Bytes before;
    Bytes after;
};

std::span<const LexerRule> getMetronomeRules();

/// Builds pauses from OpenJ9's -Xgcpolicy:metronome, which logs no exclusive sections. A heartbeat summarises
/// about a second of short pauses (quanta), of which only the longest becomes an event.
class MetronomeParser : public FormatParser {
public:
    using Tokens = TypeList<OperationStarted, LongestQuantum, SyncGcReason, FreeBytesChange>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getMetronomeRules()}); }

    void consumeToken(LogBuilder& builder, const OperationStarted& started, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const LongestQuantum& quantum);
    void consumeToken(LogBuilder& builder, const SyncGcReason& reason);
    void consumeToken(LogBuilder& builder, const FreeBytesChange& freeBytes);

    void flush(LogBuilder& builder);
    void resetState(LogBuilder& builder) { flush(builder); }
    void finishInput(LogBuilder& builder, Duration sampleInterval) const;

private:
    PendingEvent m_pendingEvent;
    bool m_isOpen = false;
    bool m_hasHeartbeats = false;
};

} // namespace gclens::metronome
