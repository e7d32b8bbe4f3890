#include "core/parallel.h"

#include "core/tbb_sync_scope.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>

namespace gclens {

void parallelFor(std::size_t count, bool useThreads, const std::function<void(std::size_t)>& callback)
{
    if (!useThreads) {
        for (std::size_t index = 0; index < count; ++index)
            callback(index);
        return;
    }
    std::atomic<std::size_t> boundaryCount = 0;
    const TbbSyncScope loopScope(boundaryCount);
    const auto runTask = [&](std::size_t index) {
        const TbbSyncScope taskScope(boundaryCount);
        callback(index);
    };
    // Without isolation, a thread that waits here could start an outer task that needs a mutex that it holds.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0UZ, count, runTask, tbb::simple_partitioner()); });
}

} // namespace gclens
