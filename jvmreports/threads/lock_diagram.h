#pragma once

#include "jvmreports/threads/locks.h"
#include "jvmreports/threads/search.h"

// The wait-for graph, reduced to what fits on a screen and arranged on a grid.
namespace gclens::threads {

/// A lock, a thread, or threads that wait for one lock with the same stack.
struct DiagramNode {
    std::string title;
    std::string subtitle;
    ThreadIndex thread = 0; ///< For a lock, its owner or else its first waiter.
    bool isLock = false;
    int column = 0;
    int row = 0;
    /// The node of the awaited lock, or of the owner. It is in the row above, unless the edge closes a cycle.
    std::optional<std::size_t> target = std::nullopt;
    bool isInCycle = false;
};

/// The threads and locks that depend on one thread, or on one lock without a known owner. That is the first
/// node. A cycle is in column 0.
struct DiagramTree {
    std::vector<DiagramNode> nodes;
    int columnCount = 0;
    int rowCount = 0;
};

struct LockDiagram {
    std::vector<DiagramTree> trees; ///< Deadlocks first, then by their most contended lock.
    std::size_t omittedLockCount = 0;
};

/// Has the trees in which a thread matches `filter`.
LockDiagram buildLockDiagram(const ThreadDump& dump, const LockGraph& graph, ThreadFilter& filter);

} // namespace gclens::threads
