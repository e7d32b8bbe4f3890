#include "logparse/pipeline/ordering/backward_parse.h"

#include "core/errors.h"
#include "core/io/file_stream.h"
#include "logparse/pipeline/ordering/direction.h"
#include "logparse/pipeline/ordering/record_check.h"
#include "logparse/pipeline/ordering/resent_batch_finder.h"
#include "logparse/pipeline/source_processor.h"
#include "logparse/pipeline/token_dispatcher.h"

namespace gclens {
namespace {

/// Whether `source` is longer than the sample, and the sample is one stream whose lines are reversed.
bool startsWithReversedLines(const TextSource& source)
{
    constexpr std::size_t sampleBytes = std::size_t{256} * 1024;
    TextBlock block;
    readText(*source.open(0), sampleBytes, block);
    if (block.size < sampleBytes)
        return false;
    block.size = findCompleteLinesLength({block.buffer.data(), block.size});
    TokenBlock tokens;
    Lexer().scanBlock(getLexerRuleTable(), block, tokens);
    std::vector<KeyedLine> lines;
    computeLineKeys(tokens, lines);
    LineStore store;
    for (const KeyedLine& line : lines)
        store.addLine(line, {0, line.lineIndex + 1});
    std::deque<LineStream> streams = store.takeStreams();
    return streams.size() == 1 && store.getLabels().size() <= 2
        && reverseIfNewestFirst(streams.front().groups, store) && streams.front().groups.front().isReversed;
}

/// The first pass. Finds the blocks and counts their lines. Copies a source that is not seekable.
class BlockIndexer final : public SourceProcessor {
public:
    BlockIndexer(const PlannedSource& planned, std::size_t blockSize, const std::stop_token& stop)
        : SourceProcessor({&planned, 1}, blockSize, stop, nullptr)
        , m_source(*planned.source)
    {
    }

    void scanBlock(BlockJob& job) const override
    {
        job.indexBlock = LineIndex::Block::fromTextBlock(job.text);
        job.tokenBlock.lineCount = job.text.followsLongLine ? 1 : 0;
        forEachLine(job.text.getText(), [&](std::span<char>) { ++job.tokenBlock.lineCount; });
    }

    const std::string& getReadError() const { return m_readError; }

    LineIndex takeIndex()
    {
        m_index.setSource(m_source.size ? m_source
                                        : TextSource{m_source.name, m_spool.size(),
                                                     m_spool.makeStreamFactory(0, m_spool.size())});
        return std::move(m_index);
    }

private:
    bool consumeTokens(const BlockJob& job) override
    {
        LineIndex::Block block = job.indexBlock;
        if (!m_source.size) {
            block.startOffset = {m_spool.size(), 0};
            m_spool.append(*makeMemoryStream({job.text.buffer.data(), job.text.size}), {});
        }
        m_index.append(block, job.tokenBlock.lineCount);
        m_readError += job.readError;
        return true;
    }

    const TextSource& m_source;
    Spool m_spool;
    LineIndex m_index;
    std::string m_readError;
};

/// The second pass. It ends at the first disorder.
class BackwardParser final : public BlockProcessor {
public:
    BackwardParser(const LineIndex& index, std::stop_token stop, TokenDispatcher& dispatcher)
        : m_index(index)
        , m_stop(std::move(stop))
        , m_dispatcher(dispatcher)
        , m_remainingBlockCount(index.getBlockCount())
    {
    }

    bool isAtEnd() const override { return m_hasDisorder || m_remainingBlockCount == 0; }

    bool readBlock(BlockJob& job) override
    {
        if (isAtEnd())
            return false;
        if (m_stop.stop_requested())
            throw Cancelled();
        job.blockIndex = --m_remainingBlockCount;
        return true;
    }

    void scanBlock(BlockJob& job) const override
    {
        job.firstLineNumber = m_index.readBlock(job.blockIndex, job.text);
        job.lexer.scanBlock(getLexerRuleTable(), job.text, job.tokenBlock);
        computeLineHashes(job.tokenBlock, job.lineHashes);
    }

    void consumeBlock(const BlockJob& job) override
    {
        if (m_hasDisorder)
            return;
        m_dispatcher.consumeBlockBackwards(job.tokenBlock, job.firstLineNumber);
        m_batchDetector.addBlock(job.tokenBlock, job.lineHashes, ResentBatchDetector::Direction::Backward);
        m_hasDisorder = m_dispatcher.needsReordering() || m_batchDetector.hasResentLines();
    }

    bool hasDisorder() const { return m_hasDisorder; }

private:
    const LineIndex& m_index;
    std::stop_token m_stop;
    TokenDispatcher& m_dispatcher;
    std::size_t m_remainingBlockCount;
    ResentBatchDetector m_batchDetector;
    std::atomic<bool> m_hasDisorder = false;
};

} // namespace

std::optional<GcLog> parseBackwards(std::span<const PlannedSource> plan, const ParseOptions& options,
                                    const std::stop_token& stop, std::vector<LineIndex>* lineIndexes)
{
    if (plan.size() != 1 || !startsWithReversedLines(*plan.front().source))
        return std::nullopt;
    BlockIndexer indexer(plan.front(), options.blockSize, stop);
    processBlocks(indexer, options.threadCount);
    LineIndex index = indexer.takeIndex();

    TokenDispatcher dispatcher;
    dispatcher.beginSource(plan.front().source->name, {});
    BackwardParser parser(index, stop, dispatcher);
    processBlocks(parser, options.threadCount);
    if (!indexer.getReadError().empty())
        dispatcher.reportReadError(indexer.getReadError());
    std::optional<GcLog> log = parser.hasDisorder()
        ? std::nullopt
        : std::move(dispatcher).finishLogIfOrdered(options.jstatInterval);
    if (!log || findIncompleteRecord(*log))
        return std::nullopt;
    log->isReordered = true;
    if (lineIndexes)
        lineIndexes->push_back(std::move(index));
    return log;
}

} // namespace gclens
