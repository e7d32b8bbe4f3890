#pragma once

#include "logparse/pipeline/block_pipeline.h"
#include "logparse/pipeline/pipeline.h"

#include <atomic>

namespace gclens {

/// The base class of the passes that read and scan sources from start to end.
class SourceProcessor : public BlockProcessor {
public:
    /// If `lineIndexes` is not null, appends the data needed to reread the lines.
    SourceProcessor(std::span<const PlannedSource> plan, std::size_t blockSize, std::stop_token stop,
                    std::vector<LineIndex>* lineIndexes);

    void setNonGcTextObserver(NonGcTextObserver observer) { m_observeNonGcText = std::move(observer); }

    bool isAtEnd() const final { return m_isAborted || (!m_reader && m_plan.empty()); }
    bool readBlock(BlockJob& job) override;
    void scanBlock(BlockJob& job) const override;
    void consumeBlock(const BlockJob& job) final;

private:
    /// Returns false to abort the pass.
    virtual bool consumeTokens(const BlockJob& job) = 0;

    std::span<const PlannedSource> m_plan;
    std::size_t m_blockSize;
    std::stop_token m_stop;
    std::vector<LineIndex>* m_lineIndexes;
    NonGcTextObserver m_observeNonGcText;
    const TextSource* m_source = nullptr;
    std::optional<BlockReader> m_reader;
    bool m_hasUnterminatedLine = false;
    std::atomic<bool> m_isAborted = false;
};

} // namespace gclens
