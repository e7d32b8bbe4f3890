#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace gclens {

/// Below this event count, a sequential pass finishes before another thread would start.
constexpr std::size_t minParallelEventCount = 50'000;

/// Calls `callback` with 0 to count - 1, in any order, on all cores if `useThreads`. Rethrows an exception
/// from any call.
void parallelFor(std::size_t count, bool useThreads, const std::function<void(std::size_t)>& callback);

inline void parallelInvoke(bool useThreads, const std::vector<std::function<void()>>& tasks)
{
    parallelFor(tasks.size(), useThreads, [&](std::size_t index) { tasks[index](); });
}

} // namespace gclens
