#pragma once

#include "heapdump/heap_dump.h"

namespace gclens::heapdump {

/// The objects of one class at one step of the paths from the GC roots. A chain of one class is one step.
struct MergedPathNode {
    ObjectIndex object = noObject; ///< One of them.
    std::int64_t objectCount = 0;
    /// The field of the parent that refers to them; at the top level, the kind of root. If the parent has
    /// many objects, it lists the fields in a sample.
    std::string label = {};
    std::int64_t selectedCount = 0; ///< The selected objects at or below this node.
    std::int64_t selectedBytes = 0; ///< Their shallow size.
    bool isCut = false; ///< The tree has reached its size limit, so this node's children are omitted.
    std::vector<std::uint32_t> children
        = {}; ///< Indices in MergedPaths::nodes, by descending `selectedBytes`.
};

struct MergedPaths {
    std::vector<MergedPathNode> nodes; ///< The first is the parent of the roots, and has no object.
    std::int64_t unreachableCount = 0; ///< Selected objects without a strong path.
};

/// Merges the PathTree's paths to `objects`, which may contain duplicates. Throws InputError and Cancelled.
MergedPaths mergeRootPaths(const HeapDump& dump, std::span<const ObjectIndex> objects,
                           const LoadContext& context = {});

} // namespace gclens::heapdump
