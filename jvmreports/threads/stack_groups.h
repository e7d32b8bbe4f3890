#pragma once

#include "jvmreports/threads/activity.h"

#include <array>
#include <span>

namespace gclens::threads {

/// The threads of one dump that have equal frames.
struct StackGroup {
    std::vector<ThreadIndex> threads;
    Activity activity = Activity::Internal; ///< Of the first thread.
};

/// Returns the groups by descending size, including those of one thread and that of the empty stack.
std::vector<StackGroup> groupByStack(const ThreadDump& dump, std::span<const ThreadIndex> threads);
std::vector<StackGroup> groupByStack(const ThreadDump& dump);

/// Moves the groups that only wait for work to the end, and keeps the order otherwise.
void sortByRelevance(std::vector<StackGroup>& groups);

/// Returns the name of a single thread, "http-exec-N", or "http-exec-N and 2 others".
std::string summarizeNames(const ThreadDump& dump, std::span<const ThreadIndex> threads);

/// Returns the number of threads in each state, indexed by ThreadState.
using StateCounts = std::array<std::size_t, std::to_underlying(ThreadState::Terminated) + 1>;
StateCounts countStates(const ThreadDump& dump);

} // namespace gclens::threads
