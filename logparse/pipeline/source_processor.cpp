#include "logparse/pipeline/source_processor.h"

#include "logparse/formats/format_registry.h"

namespace gclens {

SourceProcessor::SourceProcessor(std::span<const PlannedSource> plan, std::size_t blockSize,
                                 std::stop_token stop, std::vector<LineIndex>* lineIndexes)
    : m_plan(plan)
    , m_blockSize(blockSize)
    , m_stop(std::move(stop))
    , m_lineIndexes(lineIndexes)
{
}

/// The last job of each source has an empty block and any read error.
bool SourceProcessor::readBlock(BlockJob& job)
{
    if (isAtEnd())
        return false;
    job.openedSource = nullptr;
    job.readError.clear();
    if (!m_reader) {
        job.openedSource = &m_plan.front();
        m_plan = m_plan.subspan(1);
        const std::int64_t offset = job.openedSource->resumeOffset.value_or(0);
        m_source = job.openedSource->source;
        m_reader.emplace(m_source->open(offset), offset, m_blockSize, m_stop);
    }
    job.source = m_source;
    job.endsInMidLine = false;
    if (!m_reader->read(job.text)) {
        job.readError = m_reader->getReadError();
        job.endsInMidLine = std::exchange(m_hasUnterminatedLine, false);
        m_reader.reset();
    } else if (job.text.size > 0) {
        m_hasUnterminatedLine = job.text.getText().back() != '\n' && job.text.getText().back() != '\r';
    }
    return true;
}

void SourceProcessor::scanBlock(BlockJob& job) const
{
    if (m_lineIndexes)
        job.indexBlock = LineIndex::Block::fromTextBlock(job.text);
    job.lexer.scanBlock(getLexerRuleTable(), job.text, job.tokenBlock);
    if (m_observeNonGcText && job.tokenBlock.nonGcLineCount > 0)
        m_observeNonGcText(*job.source, std::string_view(job.text.getText()));
}

void SourceProcessor::consumeBlock(const BlockJob& job)
{
    if (m_isAborted)
        return;
    if (!consumeTokens(job))
        m_isAborted = true;
    if (!m_lineIndexes)
        return;
    if (job.openedSource)
        (job.openedSource->resumeOffset ? m_lineIndexes->back() : m_lineIndexes->emplace_back())
            .setSource(*job.openedSource->source);
    m_lineIndexes->back().append(job.indexBlock, job.tokenBlock.lineCount);
}

} // namespace gclens
