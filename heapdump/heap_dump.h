#pragma once

#include "heapdump/class_loaders.h"
#include "heapdump/direct_buffers.h"
#include "heapdump/dominator_tree.h"
#include "heapdump/suspects.h"
#include "heapdump/waste.h"

namespace gclens::heapdump {

struct ReachabilityTotals {
    std::int64_t weaklyReachableCount = 0;
    std::int64_t weaklyReachableBytes = 0;
    std::int64_t unreachableCount = 0;
    std::int64_t unreachableBytes = 0;
};

/// A fully analysed dump. It is shared as const, so any thread may use it.
struct HeapDump {
    ObjectGraph graph;
    DominatorTree dominators = {};
    PathTree pathTree = {};

    ReachabilityTotals reachability = {};
    std::vector<ReachabilityTotals> classReachability = {}; ///< By ClassIndex.
    std::vector<Suspect> suspects = {}; ///< Those with 10 % of the strongly reachable heap, largest first.
    std::vector<ClassLoader> classLoaders = {};
    std::vector<DuplicateClass> duplicateClasses = {};
    Waste waste = {};
    std::vector<DirectBufferGroup> directBuffers = {};

    const HeapHistogram& getHistogram() const { return graph.getHistogram(); }
    std::int64_t getStronglyReachableBytes() const { return dominators.getRetainedSize(noObject); }
    /// Throws InputError if the file has become unreadable.
    RootPath findPath(ObjectIndex object) const { return findRootPath(graph, pathTree, object); }
};

/// The dump exceeds a limit or the available memory. Its histogram is valid.
class DumpTooLargeError : public InputError {
public:
    using InputError::InputError;
};

/// The second stage. An unknown `availableMemory` is read from the system. Throws DumpTooLargeError before it
/// allocates the memory, InputError, and Cancelled.
std::shared_ptr<const HeapDump> analyseDump(const std::shared_ptr<const HeapHistogram>& histogram,
                                            const LoadContext& context = {}, Bytes availableMemory = {});

} // namespace gclens::heapdump
