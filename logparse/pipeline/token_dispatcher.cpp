#include "logparse/pipeline/token_dispatcher.h"

#include "core/errors.h"
#include "core/io/sources.h"
#include "logparse/formats/common/jvm_flags.h"
#include "logparse/formats/unified/unified_tokens.h"
#include "logparse/pipeline/ordering/stream_name.h"

#include <fmt/core.h>

#include <stdexcept>

namespace gclens {
namespace {

/// The tokens that TokenDispatcher::handleToken() consumes.
using CommonTokens
    = TypeList<Timestamp, TimestampOnlyLine, LogRecordContinued, JvmStarted, JvmVersion, JvmFlags,
               CollectorIdentified, JvmSize, JvmCpuCount, JvmPreTouchEnabled, Rotation, MessagesDropped,
               SingleLineEvent, HeapSampled, SafepointEntered, SafepointEnded, Trigger>;

/// Calls `visitor.operator()<Type>()` for each of `Types`.
template <typename... Types, typename Visitor>
void forEachType(TypeList<Types...> /*types*/, [[maybe_unused]] Visitor visitor)
{
    (visitor.template operator()<Types>(), ...);
}

/// Calls `visitor.operator()<Index>()` for each index of `FormatParsers`.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachParserIndex(Visitor visitor)
{
    [&]<std::size_t... Indexes>(std::index_sequence<Indexes...>) {
        (visitor.template operator()<Indexes>(), ...);
    }(std::make_index_sequence<std::tuple_size_v<FormatParsers>>());
}

template <typename Visitor>
void forEachParser(FormatParsers& parsers, Visitor visitor)
{
    std::apply([&](auto&... parser) { (visitor(parser), ...); }, parsers);
}

} // namespace

void TokenDispatcher::beginSource(std::string name, const SourceContinuity& continuity)
{
    // Keep the parser state across a rotation: a record can continue in the next file.
    if (!continuity.isSameJvm || continuity.followsGap || continuity.duplicateEventCount > 0)
        resetState();
    m_builder.beginSource(std::move(name), continuity);
    m_precedingLineCount = 0;
    m_logRecordDate = {};
}

template <std::size_t ParserIndex, typename Value>
void TokenDispatcher::dispatchFormatToken(const Value& token)
{
    auto& parser = std::get<ParserIndex>(m_parsers);
    if constexpr (requires { parser.isJvmRestart(token); }) {
        // After a line prefix, an undecorated "Using G1" could be application output. A following GC(0)
        // confirms that a new JVM started.
        if (m_unconfirmedCollector && parser.isJvmRestart(token)) {
            handleToken(JvmStarted{});
            m_builder.setCollector(*m_unconfirmedCollector, true);
        }
        m_unconfirmedCollector.reset();
    }
    if constexpr (std::is_same_v<Value, unified::GcId>) {
        // A displaced detail line changes the values of an event, but not the order of events.
        const Duration uptime = token.timestamp.elapsed;
        m_hasDisplacedLine |= std::exchange(m_lastLineUptime, uptime) - uptime > 100ms;
    }
    if constexpr (requires { requires Value::activatesFormat; }) {
        if (std::exchange(m_activeParserIndex, ParserIndex) != ParserIndex)
            flushPendingEvents();
    }
    if constexpr (requires { parser.consumeToken(m_builder, token, m_timestamp); })
        parser.consumeToken(m_builder, token, m_timestamp);
    else
        parser.consumeToken(m_builder, token);
}

template <typename Value>
void TokenDispatcher::dispatchDetailToken(const Value& token)
{
    forEachParserIndex([&]<std::size_t Index> {
        auto& parser = std::get<Index>(m_parsers);
        if constexpr (requires { parser.consumeToken(m_builder, token); }) {
            if (m_activeParserIndex == Index)
                parser.consumeToken(m_builder, token);
        }
    });
}

TokenDispatcher::HandlerTable TokenDispatcher::buildHandlerTable()
{
    const TokenHandler rejectToken = [](TokenDispatcher& dispatcher, const Token& token) {
        throw std::logic_error(fmt::format("No parser consumes token type {} from line {}. Add the type to "
                                           "the Tokens of a parser in FormatParsers.",
                                           token.getTypeId(), dispatcher.m_builder.getLocation().lineNumber));
    };
    HandlerTable handlers;
    handlers.fill(rejectToken);
    const auto setHandler = [&](TokenTypeId typeId, TokenHandler handler) {
        if (std::exchange(handlers[typeId], handler) != rejectToken)
            throw std::logic_error(fmt::format("Token type {} is in more than one token list.", typeId));
    };
    forEachType(CommonTokens(), [&]<typename Value> {
        setHandler(tokenTypeId<Value>, [](TokenDispatcher& dispatcher, const Token& token) {
            dispatcher.handleToken(token.getValue<Value>());
        });
    });
    forEachType(DetailTokens(), [&]<typename Value> {
        setHandler(tokenTypeId<Value>, [](TokenDispatcher& dispatcher, const Token& token) {
            dispatcher.dispatchDetailToken(token.getValue<Value>());
        });
    });
    forEachParserIndex([&]<std::size_t Index> {
        forEachType(typename std::tuple_element_t<Index, FormatParsers>::Tokens(), [&]<typename Value> {
            setHandler(tokenTypeId<Value>, [](TokenDispatcher& dispatcher, const Token& token) {
                dispatcher.dispatchFormatToken<Index>(token.getValue<Value>());
            });
        });
    });
    return handlers;
}

const TokenDispatcher::HandlerTable& TokenDispatcher::getHandlerTable()
{
    static const HandlerTable handlers = buildHandlerTable();
    return handlers;
}

SourceLocation TokenDispatcher::countLines(const TokenBlock& block)
{
    if (std::uint64_t{m_precedingLineCount} + block.lineCount > maxLinesPerFile)
        throw InputError(fmt::format("{}: line count exceeds the limit of {}.", m_builder.getSource().name,
                                     maxLinesPerFile));
    LineCounts& lineCounts = m_builder.getLineCounts();
    lineCounts.parsedLineCount += block.lineCount - block.nonGcLineCount;
    lineCounts.nonGcLineCount += block.nonGcLineCount;
    m_builder.getSource().hasNonGcLines |= block.nonGcLineCount > 0;
    m_overlongLineCount += block.overlongLineCount;
    for (const TokenBlock::UnrecognisedLine& line : block.unrecognisedLines)
        m_builder.markLineUnrecognised(
            {m_builder.getLocation().sourceIndex, m_precedingLineCount + line.index + 1},
            line.mayContainPause);
    m_builder.getSource().hasGcData |= !block.tokens.empty();
    return {m_builder.getLocation().sourceIndex,
            std::exchange(m_precedingLineCount, m_precedingLineCount + block.lineCount) + 1};
}

void TokenDispatcher::consumeBlock(const TokenBlock& block)
{
    sampleStreamNames(block);
    const std::uint32_t firstLineNumber = countLines(block).lineNumber;
    const HandlerTable& handlers = getHandlerTable();
    for (const Token& token : block.tokens) {
        m_builder.setLineNumber(firstLineNumber + token.getLineIndex());
        handlers[token.getTypeId()](*this, token);
    }
    if (block.lastRecordStart.isFound)
        m_logRecordDate = block.lastRecordStart.date;
}

void TokenDispatcher::consumeBlockBackwards(const TokenBlock& block, std::uint32_t firstLineNumber)
{
    sampleStreamNames(block);
    m_precedingLineCount = firstLineNumber - 1;
    countLines(block);
    const HandlerTable& handlers = getHandlerTable();
    for (std::span<const Token> tokens = block.tokens; !tokens.empty();) {
        const std::uint32_t lineIndex = tokens.back().getLineIndex();
        std::size_t lineStart = tokens.size() - 1;
        while (lineStart > 0 && tokens[lineStart - 1].getLineIndex() == lineIndex)
            --lineStart;
        m_builder.setLineNumber(firstLineNumber + lineIndex);
        for (const Token& token : tokens.subspan(lineStart)) {
            // The application's record above this line is a later one, so its date does not apply.
            if (token.getTypeId() != tokenTypeId<LogRecordContinued>)
                handlers[token.getTypeId()](*this, token);
        }
        tokens = tokens.first(lineStart);
    }
}

/// A sample is sufficient: a stream that is only between its lines also disturbs the order of events.
void TokenDispatcher::sampleStreamNames(const TokenBlock& block)
{
    // All lines at the start of the input are tested, and after that a sample of each block.
    constexpr std::size_t initialLineCount = 4096;
    constexpr std::size_t leadingSampleCount = 8;
    constexpr std::size_t samplingInterval = 61; // A prime, so that alternating streams are all sampled.
    for (std::size_t index = 0, stride = 1; index < block.lines.size(); index += stride) {
        ++m_sampledLineCount;
        stride = m_sampledLineCount < initialLineCount || index < leadingSampleCount ? 1 : samplingInterval;
        const TokenBlock::ScannedLine& line = block.lines[index];
        const StreamName name = findStreamName(line.getPrefix());
        // Only the first line of a multi-line message has a prefix.
        if (name.text.empty() && (m_builder.getSource().hasGcData || index > 0))
            continue;
        if (!m_firstStreamName)
            m_firstStreamName = name.text;
        m_hasSeveralStreamNames |= name.text != *m_firstStreamName;
        m_hasDefiniteStreamName |= name.isDefinite;
    }
}

bool TokenDispatcher::needsReordering() const
{
    const std::span<const Run> runs = m_builder.getRuns();
    // Names that vary within one continuous run are not those of processes.
    const bool hasSeveralStreams = m_hasSeveralStreamNames
        && (m_hasDefiniteStreamName || runs.size() > 1 || runs.front().segments.size() > 1);
    return hasSeveralStreams || m_hasDisplacedLine || getFirstDisorder()
        || m_builder.getEventSequence().hasUnexplainedRun();
}

void TokenDispatcher::beginJvm(std::string_view streamName)
{
    resetState();
    m_builder.startStream(streamName);
}

void TokenDispatcher::beginSegment()
{
    resetState();
    m_builder.startSegment();
}

void TokenDispatcher::consumeSortedBlock(const TokenBlock& block, std::span<const SourceLocation> locations)
{
    const HandlerTable& handlers = getHandlerTable();
    for (const Token& token : block.tokens) {
        m_builder.setLocation(locations[token.getLineIndex()]);
        handlers[token.getTypeId()](*this, token);
    }
}

void TokenDispatcher::reportReadError(std::string_view cause)
{
    m_builder.addWarning(formatReadError(m_builder.getSource().name, cause), true);
}

EventIndex TokenDispatcher::prepareSnapshot(Duration jstatInterval)
{
    EventIndex eventCount = m_builder.getEventCount();
    forEachParser(m_parsers,
                  [&](auto& parser) { eventCount += parser.prepareSnapshot(m_builder, jstatInterval); });
    return eventCount;
}

GcLog TokenDispatcher::finishLog(Duration jstatInterval) &&
{
    resetState();
    m_builder.endStream();
    forEachParser(m_parsers, [&](auto& parser) { parser.finishInput(m_builder, jstatInterval); });
    if (m_overlongLineCount > 0)
        m_builder.addWarning(
            fmt::format("Lines skipped for exceeding the length limit of 1 MB: {}.", m_overlongLineCount),
            false);
    if (m_droppedMessageCount > 0) {
        m_builder.addWarning(
            fmt::format("The JVM dropped {} messages (-Xlog:async), so counts and totals are lower bounds.",
                        m_droppedMessageCount),
            true);
    }
    GcLog log = m_builder.finishLog();
    if (!m_firstStreamName.value_or("").empty() && !m_hasSeveralStreamNames) {
        for (Run& run : log.runs)
            run.streamName = *m_firstStreamName;
    }
    forEachParser(m_parsers, [&](auto& parser) { parser.finalizeLog(log); });
    return log;
}

std::optional<GcLog> TokenDispatcher::finishLogIfOrdered(Duration jstatInterval) &&
{
    resetState();
    if (needsReordering())
        return std::nullopt;
    GcLog log = std::move(*this).finishLog(jstatInterval);
    // The stream names were only sampled, so another run may have another name.
    if (log.runs.size() > 1 && !log.runs.front().streamName.empty()
        && log.runs.front().streamName == log.runs.back().streamName)
        return std::nullopt;
    // Reversed or repeated lines can break every record, so that no event shows the disorder.
    constexpr std::uint64_t maxEventsPerBrokenRecord = 16;
    const std::uint64_t brokenRecordCount = log.lineCounts.unrecognisedLineCount;
    if (brokenRecordCount > 0 && brokenRecordCount * maxEventsPerBrokenRecord > log.events.size())
        return std::nullopt;
    return log;
}

void TokenDispatcher::flushPendingEvents()
{
    forEachParser(m_parsers, [this](auto& parser) { parser.flush(m_builder); });
}

void TokenDispatcher::resetState()
{
    m_lastLineUptime = {};
    forEachParser(m_parsers, [this](auto& parser) { parser.resetState(m_builder); });
}

void TokenDispatcher::handleToken(const Timestamp& timestamp)
{
    m_timestamp = timestamp;
}

void TokenDispatcher::handleToken(const TimestampOnlyLine& timestampLine)
{
    m_builder.extendTimeRange(timestampLine.timestamp);
}

void TokenDispatcher::handleToken(const LogRecordContinued& record)
{
    if (record.start.isFound)
        m_logRecordDate = record.start.date;
    if (m_logRecordDate.hasValue())
        m_timestamp = {.date = m_logRecordDate, .isRelative = true, .isFromPrefix = true};
}

void TokenDispatcher::handleToken(const JvmStarted& /*started*/)
{
    resetState();
    m_builder.handleJvmBanner();
}

void TokenDispatcher::handleToken(const JvmVersion& version)
{
    m_builder.getCurrentRun().jvm.version = version.text;
}

void TokenDispatcher::handleToken(const JvmFlags& flags)
{
    JvmInfo& jvm = m_builder.getCurrentRun().jvm;
    common::applyFlags(flags.text, jvm);
    jvm.flagsLocation = m_builder.getLocation();
}

void TokenDispatcher::handleToken(const CollectorIdentified& identified)
{
    m_builder.setCollector(identified.collector, true);
    m_unconfirmedCollector = identified.collector;
}

void TokenDispatcher::handleToken(const JvmSize& size)
{
    m_builder.getCurrentRun().jvm.*size.field = size.size;
}

void TokenDispatcher::handleToken(const JvmCpuCount& cpus)
{
    m_builder.getCurrentRun().jvm.cpuCount = cpus.count;
}

void TokenDispatcher::handleToken(const JvmPreTouchEnabled& /*enabled*/)
{
    m_builder.getCurrentRun().jvm.hasPreTouch = true;
}

void TokenDispatcher::handleToken(const Rotation& rotation)
{
    flushPendingEvents();
    SourceInfo& source = m_builder.getSource();
    (rotation.opensFile ? source.createdAt : source.closedAt) = rotation.date;
    if (rotation.opensFile)
        m_builder.expectRotationBanner();
}

void TokenDispatcher::handleToken(const MessagesDropped& dropped)
{
    constexpr std::int64_t maxMessageCount = std::numeric_limits<std::int32_t>::max();
    m_droppedMessageCount += std::min(dropped.count, maxMessageCount);
}

Event& TokenDispatcher::beginSingleLineEvent(EventKind kind)
{
    flushPendingEvents();
    m_singleLineEvent.reset(Format::unknown);
    m_singleLineEvent.timestamp = m_timestamp;
    m_singleLineEvent.isEndTimestamp = true;
    m_singleLineEvent.event.kind = kind;
    m_singleLineEvent.event.location = m_builder.getLocation();
    return m_singleLineEvent.event;
}

void TokenDispatcher::handleToken(const SingleLineEvent& singleLineEvent)
{
    Event& event = beginSingleLineEvent(singleLineEvent.kind);
    event.markers = singleLineEvent.markers;
    event.cause = m_builder.internString(singleLineEvent.cause);
    event.duration = singleLineEvent.duration;
    // The date in the prefix of an error tells whether the error belongs to the run.
    if (singleLineEvent.kind == EventKind::OutOfMemory && m_timestamp.isFromPrefix)
        event.date = m_timestamp.date;
    m_singleLineEvent.format = singleLineEvent.format;
    m_singleLineEvent.collector = singleLineEvent.collector;
    m_builder.add(m_singleLineEvent);
}

void TokenDispatcher::handleToken(const HeapSampled& sampled)
{
    beginSingleLineEvent(EventKind::Sample).occupancy[sampled.pool] = sampled.occupancy;
    m_singleLineEvent.format = sampled.format;
    m_singleLineEvent.collector = sampled.collector;
    m_builder.add(m_singleLineEvent);
}

void TokenDispatcher::handleToken(const SafepointEntered& entered)
{
    m_safepointOperation = m_builder.internString(entered.operation);
}

void TokenDispatcher::handleToken(const SafepointEnded& ended)
{
    Event& event = beginSingleLineEvent(EventKind::Safepoint);
    event.cause = ended.operation.empty() ? std::exchange(m_safepointOperation, StringId::None)
                                          : m_builder.internString(ended.operation);
    event.duration = ended.total;
    event.timeToSafepoint = ended.timeToSafepoint;
    m_builder.add(m_singleLineEvent);
}

void TokenDispatcher::handleToken(const Trigger& trigger)
{
    flushPendingEvents();
    m_builder.setTrigger(trigger.cause);
}

} // namespace gclens
