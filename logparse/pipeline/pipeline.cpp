#include "logparse/pipeline/pipeline.h"

#include "logparse/pipeline/ordering/backward_parse.h"
#include "logparse/pipeline/ordering/reordering.h"
#include "logparse/pipeline/ordering/resent_batch_finder.h"
#include "logparse/pipeline/source_processor.h"
#include "logparse/pipeline/token_dispatcher.h"

namespace gclens {
namespace {

/// Parses the lines in input order.
class SequentialParser final : public SourceProcessor {
public:
    SequentialParser(TokenDispatcher& dispatcher, std::span<const PlannedSource> plan, std::size_t blockSize,
                     const std::stop_token& stop, std::vector<LineIndex>* lineIndexes)
        : SourceProcessor(plan, blockSize, stop, lineIndexes)
        , m_dispatcher(dispatcher)
    {
    }

    void enableAbortOnDisorder() { m_abortsOnDisorder = true; }
    void enableResentBatchSearch() { m_searchesResentBatches = true; }
    bool hasResentBatch() const { return m_batchDetector.hasResentLines(); }

    void scanBlock(BlockJob& job) const override
    {
        SourceProcessor::scanBlock(job);
        if (m_searchesResentBatches)
            computeLineHashes(job.tokenBlock, job.lineHashes);
    }

private:
    bool consumeTokens(const BlockJob& job) override
    {
        if (job.openedSource && !job.openedSource->resumeOffset) {
            m_dispatcher.beginSource(job.openedSource->source->name, job.openedSource->continuity);
            m_batchDetector.beginSource();
        }
        if (m_searchesResentBatches)
            m_batchDetector.addBlock(job.tokenBlock, job.lineHashes, ResentBatchDetector::Direction::Forward);
        m_dispatcher.consumeBlock(job.tokenBlock);
        // Without a reset, the next file's first line would complete the record with a partial number.
        if (job.endsInMidLine)
            m_dispatcher.resetState();
        if (!job.readError.empty())
            m_dispatcher.reportReadError(job.readError);
        return !m_abortsOnDisorder || !(m_dispatcher.needsReordering() || hasResentBatch());
    }

    TokenDispatcher& m_dispatcher;
    bool m_abortsOnDisorder = false;
    bool m_searchesResentBatches = false;
    ResentBatchDetector m_batchDetector;
};

/// Returns nullopt if the lines must be reordered.
std::optional<GcLog> parseInInputOrder(std::span<const PlannedSource> plan, const ParseOptions& options,
                                       const std::stop_token& stop, std::vector<LineIndex>* lineIndexes)
{
    TokenDispatcher dispatcher;
    SequentialParser parser(dispatcher, plan, options.blockSize, stop, lineIndexes);
    parser.enableAbortOnDisorder();
    if (options.searchesResentBatches)
        parser.enableResentBatchSearch();
    parser.setNonGcTextObserver(options.observeNonGcText);
    processBlocks(parser, options.threadCount);
    if (parser.hasResentBatch())
        return std::nullopt;
    return std::move(dispatcher).finishLogIfOrdered(options.jstatInterval);
}

} // namespace

void runParsePipeline(TokenDispatcher& dispatcher, std::span<const PlannedSource> plan,
                      const ParseOptions& options, const std::stop_token& stop,
                      std::vector<LineIndex>* lineIndexes)
{
    SequentialParser parser(dispatcher, plan, options.blockSize, stop, lineIndexes);
    parser.setNonGcTextObserver(options.observeNonGcText);
    processBlocks(parser, options.threadCount);
}

GcLog parseSources(std::span<const PlannedSource> plan, const ParseOptions& options,
                   const std::stop_token& stop, std::vector<LineIndex>* lineIndexes)
{
    const std::size_t initialIndexCount = lineIndexes ? lineIndexes->size() : 0;
    if (std::optional<GcLog> log = parseInInputOrder(plan, options, stop, lineIndexes))
        return std::move(*log);
    if (lineIndexes)
        lineIndexes->resize(initialIndexCount);
    if (std::optional<GcLog> log = parseBackwards(plan, options, stop, lineIndexes))
        return std::move(*log);
    return parseInKeyOrder(plan, options, stop, lineIndexes);
}

} // namespace gclens
