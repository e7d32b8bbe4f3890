#include "logparse/pipeline/ordering/reordering.h"

#include "core/errors.h"
#include "logparse/formats/format_registry.h"
#include "logparse/model/source_locations.h"
#include "logparse/pipeline/ordering/duplicate_filter.h"
#include "logparse/pipeline/ordering/group_queue.h"
#include "logparse/pipeline/ordering/record_check.h"
#include "logparse/pipeline/ordering/resent_batch_finder.h"
#include "logparse/pipeline/ordering/tie_detector.h"
#include "logparse/pipeline/source_processor.h"
#include "logparse/pipeline/token_dispatcher.h"

#include <fmt/core.h>

namespace gclens {
namespace {

/// The first pass. Stores the lines that have tokens, and gives `dispatcher` only the line counts. If it
/// finds a resent batch, it must be repeated to omit those lines.
class KeyCollector final : public SourceProcessor {
public:
    KeyCollector(std::span<const PlannedSource> plan, std::size_t blockSize, const std::stop_token& stop,
                 std::vector<LineIndex>* lineIndexes, TokenDispatcher& dispatcher, LineStore& store,
                 ResentBatchFinder& batchFinder)
        : SourceProcessor(plan, blockSize, stop, lineIndexes)
        , m_dispatcher(dispatcher)
        , m_store(store)
        , m_batchFinder(batchFinder)
        , m_omitsResentLines(batchFinder.hasResentLines())
    {
    }

    void scanBlock(BlockJob& job) const override
    {
        SourceProcessor::scanBlock(job);
        computeLineKeys(job.tokenBlock, job.keyedLines);
    }

private:
    bool consumeTokens(const BlockJob& job) override
    {
        if (job.openedSource) {
            m_dispatcher.beginSource(job.openedSource->source->name, {.isSameJvm = true});
            m_batchFinder.beginSource();
        }
        const SourceLocation start = m_dispatcher.countLines(job.tokenBlock);
        for (const KeyedLine& line : job.keyedLines) {
            if (!m_omitsResentLines)
                m_batchFinder.addLine(line);
            else if (m_batchFinder.isResent(m_lineCount++))
                continue;
            m_store.addLine(line, {start.sourceIndex, start.lineNumber + line.lineIndex});
        }
        if (!job.readError.empty())
            m_dispatcher.reportReadError(job.readError);
        return true;
    }

    TokenDispatcher& m_dispatcher;
    LineStore& m_store;
    ResentBatchFinder& m_batchFinder;
    bool m_omitsResentLines;
    std::size_t m_lineCount = 0;
};

/// The second pass. Gives `dispatcher` the tokens of the sorted lines.
class SortedLineParser final : public BlockProcessor {
public:
    SortedLineParser(std::size_t blockSize, std::stop_token stop, TokenDispatcher& dispatcher,
                     LineStore& store, GroupQueue& queue)
        : m_blockSize(blockSize)
        , m_stop(std::move(stop))
        , m_dispatcher(dispatcher)
        , m_store(store)
        , m_queue(queue)
        , m_jvms(queue.getJvms())
    {
    }

    bool isAtEnd() const override { return m_jvms.empty(); }
    std::optional<SourceLocation> getFirstTie() const { return m_firstTie; }

    bool readBlock(BlockJob& job) override
    {
        if (isAtEnd())
            return false;
        if (m_stop.stop_requested())
            throw Cancelled();
        const GroupQueue::Jvm& jvm = m_jvms.front();
        job.startedStreamName.reset();
        if (m_position == 0) {
            job.startedStreamName = jvm.streamName;
            m_duplicateFilter = DuplicateFilter(jvm.hasAdjacentDuplicates);
        }
        job.followsGap = m_queue.peekEntry().followsMissingFile;
        job.text.size = 0;
        job.locations.clear();
        do {
            appendGroup(m_queue.peekEntry(), job);
            m_queue.popEntry();
        } while (++m_position < jvm.groupCount && job.text.size < m_blockSize
                 && !m_queue.peekEntry().followsMissingFile);
        if (m_position == jvm.groupCount) {
            m_jvms = m_jvms.subspan(1);
            m_position = 0;
            m_tieDetector = {};
        }
        return true;
    }

    void scanBlock(BlockJob& job) const override
    {
        job.lexer.scanBlock(getLexerRuleTable(), job.text, job.tokenBlock);
    }

    void consumeBlock(const BlockJob& job) override
    {
        if (job.startedStreamName)
            m_dispatcher.beginJvm(*job.startedStreamName);
        if (job.followsGap)
            m_dispatcher.beginSegment();
        m_dispatcher.consumeSortedBlock(job.tokenBlock, job.locations);
    }

private:
    void appendGroup(const GroupQueue::Entry& entry, BlockJob& job)
    {
        const std::size_t lineCount = job.locations.size();
        appendLines(entry, job);
        if (m_tieDetector.addGroup(entry.group, entry.inputIndex, job.locations.size() > lineCount)
            && !m_firstTie)
            m_firstTie = {entry.group.sourceIndex, m_store.readLines(entry.group).front().lineNumber};
    }

    void appendLines(const GroupQueue::Entry& entry, BlockJob& job)
    {
        const LineGroup& group = entry.group;
        TextBlock& block = job.text;
        for (const StoredLine& line : m_store.readLines(group)) {
            if (m_duplicateFilter.isDuplicate(group, entry.endLineHash, line))
                continue;
            if (const std::size_t size = block.size + line.text.size() + 1 + TextBlock::paddingBytes;
                size > block.buffer.size())
                block.buffer.resize(size + m_blockSize);
            block.size += line.text.copy(block.buffer.data() + block.size, line.text.size());
            block.buffer[block.size++] = '\n';
            job.locations.push_back({group.sourceIndex, line.lineNumber});
        }
    }

    std::size_t m_blockSize;
    std::stop_token m_stop;
    TokenDispatcher& m_dispatcher;
    LineStore& m_store;
    GroupQueue& m_queue;
    std::span<const GroupQueue::Jvm> m_jvms; // Those that are not completely read.
    std::size_t m_position = 0; // In the first of them.
    DuplicateFilter m_duplicateFilter{false};
    TieDetector m_tieDetector;
    std::optional<SourceLocation> m_firstTie;
};

} // namespace

GcLog parseInKeyOrder(std::span<const PlannedSource> plan, const ParseOptions& options,
                      const std::stop_token& stop, std::vector<LineIndex>* lineIndexes)
{
    TokenDispatcher dispatcher;
    LineStore store;
    ResentBatchFinder batchFinder;
    const auto collectKeys = [&](std::vector<LineIndex>* indexes) {
        KeyCollector collector(plan, options.blockSize, stop, indexes, dispatcher, store, batchFinder);
        collector.setNonGcTextObserver(options.observeNonGcText);
        processBlocks(collector, options.threadCount);
    };
    collectKeys(lineIndexes);
    if (batchFinder.hasResentLines()) {
        dispatcher = {};
        store = {};
        collectKeys(nullptr);
    }

    LineOrder order = computeLineOrder(store, plan, stop);
    GroupQueue queue(order, plan);
    order.jvms.clear();
    order.streams.clear();
    SortedLineParser parser(options.blockSize, stop, dispatcher, store, queue);
    processBlocks(parser, options.threadCount);

    dispatcher.resetState();
    const std::optional<SourceLocation> disorder = dispatcher.getFirstDisorder();
    GcLog log = std::move(dispatcher).finishLog(options.jstatInterval);
    for (const std::string& warning : order.warnings)
        log.warnings.push_back({warning, false});
    log.isReordered = true;
    const auto addWarning = [&log](fmt::format_string<std::string> reason, SourceLocation location) {
        log.warnings.push_back({"The order of the log is ambiguous: "
                                    + fmt::format(reason, formatSourceLocations(log, {location})),
                                false});
    };
    if (const std::optional<EventIndex> row = findIncompleteRecord(log))
        addWarning("lines with equal timestamps are in no fixed order, so events such as the one at {} lack "
                   "values. Export the lines with a second sort key, such as the file offset.",
                   log.events.getLocation(*row));
    if (const std::optional<SourceLocation> tie = parser.getFirstTie())
        addWarning("the lines near {} were sorted, but have equal timestamps, so one may be misplaced.",
                   *tie);
    if (disorder)
        addWarning("the event at {} repeats, overlaps or precedes an earlier event of its run. Events may be "
                   "counted twice, or be from several JVMs.",
                   *disorder);
    return log;
}

} // namespace gclens
