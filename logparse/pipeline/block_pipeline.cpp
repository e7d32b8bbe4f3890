#include "logparse/pipeline/block_pipeline.h"

#include "core/tbb_sync_scope.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <deque>
#include <mutex>

namespace gclens {
namespace {

/// Reads blocks in order, scans them in parallel and consumes them in order.
class BlockPipeline {
public:
    explicit BlockPipeline(BlockProcessor& processor)
        : m_processor(processor)
    {
    }

    void processAllBlocks(unsigned threadCount)
    {
        // Start on one thread: parsing a small log takes less time than starting the workers.
        constexpr std::size_t singleThreadedBlockCount = 8;
        BlockJob& job = acquireJob();
        for (std::size_t count = 0; count < singleThreadedBlockCount || threadCount == 1; ++count) {
            if (!m_processor.readBlock(job))
                return;
            m_processor.scanBlock(job);
            m_processor.consumeBlock(job);
        }
        releaseJob(job);
        if (!m_processor.isAtEnd())
            processBlocksInParallel(threadCount);
    }

private:
    void processBlocksInParallel(unsigned threadCount)
    {
        constexpr unsigned maxDefaultThreadCount = 8; // The sequential parser is the bottleneck above this.
        constexpr std::size_t maxJobCountPerThread = 4;
        // oneTBB prints a warning if an arena requests more threads than there are cores.
        const int concurrency
            = std::min(static_cast<int>(threadCount > 0 ? threadCount : maxDefaultThreadCount),
                       tbb::info::default_concurrency());
        const auto readStage = [this](tbb::flow_control& control) {
            const TbbSyncScope scope(m_stageBoundaryCount);
            BlockJob& job = acquireJob();
            if (!m_processor.readBlock(job))
                control.stop();
            return &job;
        };
        const auto scanStage = [this](BlockJob* job) {
            const TbbSyncScope scope(m_stageBoundaryCount);
            m_processor.scanBlock(*job);
            return job;
        };
        const auto consumeStage = [this](BlockJob* job) {
            const TbbSyncScope scope(m_stageBoundaryCount);
            m_processor.consumeBlock(*job);
            releaseJob(*job);
        };
        // In a bound context, the cancellation of an enclosing loop would end the input early without an
        // error.
        tbb::task_group_context context(tbb::task_group_context::isolated);
        const TbbSyncScope scope(m_stageBoundaryCount);
        tbb::task_arena(concurrency).execute([&] {
            tbb::parallel_pipeline(
                static_cast<std::size_t>(concurrency) * maxJobCountPerThread,
                tbb::make_filter<void, BlockJob*>(tbb::filter_mode::serial_in_order, readStage)
                    & tbb::make_filter<BlockJob*, BlockJob*>(tbb::filter_mode::parallel, scanStage)
                    & tbb::make_filter<BlockJob*, void>(tbb::filter_mode::serial_in_order, consumeStage),
                context);
        });
    }

    /// Reuses the job that was released last, whose buffers are the most likely to be in the CPU cache.
    BlockJob& acquireJob()
    {
        const std::scoped_lock lock(m_idleJobsMutex);
        if (m_idleJobs.empty())
            return m_jobs.emplace_back();
        BlockJob* job = m_idleJobs.back();
        m_idleJobs.pop_back();
        return *job;
    }

    void releaseJob(BlockJob& job)
    {
        const std::scoped_lock lock(m_idleJobsMutex);
        m_idleJobs.push_back(&job);
    }

    BlockProcessor& m_processor;
    std::mutex m_idleJobsMutex;
    std::deque<BlockJob> m_jobs;
    std::vector<BlockJob*> m_idleJobs;
    std::atomic<std::size_t> m_stageBoundaryCount = 0;
};

} // namespace

void processBlocks(BlockProcessor& processor, unsigned threadCount)
{
    BlockPipeline(processor).processAllBlocks(threadCount);
}

} // namespace gclens
