#pragma once

#include "logparse/formats/format_registry.h"
#include "logparse/lexer/lexer.h"

namespace gclens {

/// The second parsing stage. Consumes token blocks in input order and dispatches each token to the parser for
/// its format. There is no format detection step: all parsers are always enabled. A copy is
/// independent of the original.
class TokenDispatcher {
public:
    void beginSource(std::string name, const SourceContinuity& continuity);
    /// Throws std::logic_error if a token has a type that no parser consumes.
    void consumeBlock(const TokenBlock& block);
    /// Consumes the lines of `block` from last to first. `firstLineNumber` is that of its first line.
    void consumeBlockBackwards(const TokenBlock& block, std::uint32_t firstLineNumber);

    // To parse lines in another order, call beginSource() and countLines() for the input as it is, and then
    // the next three methods for the sorted lines.

    /// Counts the lines of `block` without consuming its tokens. Returns the location of its first line.
    SourceLocation countLines(const TokenBlock& block);
    void beginJvm(std::string_view streamName);
    /// Marks a gap before the next event.
    void beginSegment();
    /// `locations` has the original location of each line of `block`.
    void consumeSortedBlock(const TokenBlock& block, std::span<const SourceLocation> locations);

    /// Whether the lines so far are out of order, duplicated, or from several streams.
    bool needsReordering() const;
    /// Returns the first event that repeats or precedes an earlier event of its run.
    std::optional<SourceLocation> getFirstDisorder() const
    {
        return m_builder.getEventSequence().getFirstDisorder();
    }

    void reportReadError(std::string_view cause);
    /// Closes any open record, so that subsequent tokens do not continue it.
    void resetState();
    /// Call this before finishLog() is called on a copy. Returns the count of the events that are complete,
    /// which excludes the pending events that finishLog() would add.
    EventIndex prepareSnapshot(Duration jstatInterval);
    /// `jstatInterval` is the sampling interval of jstat tables that have no Timestamp column.
    GcLog finishLog(Duration jstatInterval) &&;
    /// Returns nullopt if the lines must be sorted and parsed again.
    std::optional<GcLog> finishLogIfOrdered(Duration jstatInterval) &&;

private:
    using TokenHandler = void (*)(TokenDispatcher& dispatcher, const Token& token);
    using HandlerTable = std::array<TokenHandler, std::numeric_limits<TokenTypeId>::max() + 1>;

    static HandlerTable buildHandlerTable();
    static const HandlerTable& getHandlerTable();
    void sampleStreamNames(const TokenBlock& block);
    template <std::size_t ParserIndex, typename Value>
    void dispatchFormatToken(const Value& token);
    template <typename Value>
    void dispatchDetailToken(const Value& token);

    void handleToken(const Timestamp& timestamp);
    void handleToken(const TimestampOnlyLine& timestampLine);
    void handleToken(const LogRecordContinued& record);
    void handleToken(const JvmStarted& started);
    void handleToken(const JvmVersion& version);
    void handleToken(const JvmFlags& flags);
    void handleToken(const CollectorIdentified& identified);
    void handleToken(const JvmSize& size);
    void handleToken(const JvmCpuCount& cpus);
    void handleToken(const JvmPreTouchEnabled& enabled);
    void handleToken(const Rotation& rotation);
    void handleToken(const MessagesDropped& dropped);
    void handleToken(const SingleLineEvent& singleLineEvent);
    void handleToken(const HeapSampled& sampled);
    void handleToken(const SafepointEntered& entered);
    void handleToken(const SafepointEnded& ended);
    void handleToken(const Trigger& trigger);

    Event& beginSingleLineEvent(EventKind kind);
    void flushPendingEvents();

    LogBuilder m_builder;
    FormatParsers m_parsers;
    std::size_t m_activeParserIndex = std::tuple_size_v<FormatParsers>; // Initially none.
    Timestamp m_timestamp;
    WallTime m_logRecordDate; // Of the application's last record; see LogRecordStart.
    PendingEvent m_singleLineEvent;
    StringId m_safepointOperation = StringId::None;
    std::optional<Collector> m_unconfirmedCollector; // Identified since the last isJvmRestart() call.
    std::optional<std::string> m_firstStreamName;
    Duration m_lastLineUptime;
    bool m_hasDisplacedLine = false;
    std::size_t m_sampledLineCount = 0;
    bool m_hasSeveralStreamNames = false;
    bool m_hasDefiniteStreamName = false;
    std::uint32_t m_precedingLineCount = 0;
    std::uint64_t m_overlongLineCount = 0;
    std::int64_t m_droppedMessageCount = 0;
};

} // namespace gclens
