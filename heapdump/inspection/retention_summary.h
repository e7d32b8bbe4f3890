#pragma once

#include "heapdump/heap_dump.h"

namespace gclens::heapdump {

/// A large object of the dominator tree, or the small objects of one class below the same parent.
struct RetentionNode {
    ObjectIndex object = noObject; ///< Of a group, the largest member.
    std::int64_t objectCount = 1; ///< Includes the links of a chain of one class.
    std::int64_t retainedBytes = 0;
    std::string label = {}; ///< The field that refers to a single object, if its parent has one.
    std::vector<RetentionNode> children = {}; ///< By descending size. Negligible ones are omitted.
};

/// Reduces the dominator tree below `root`, which may be noObject, to the few hundred nodes that a treemap
/// can show. Throws InputError and Cancelled.
RetentionNode summarizeRetention(const HeapDump& dump, ObjectIndex root, const LoadContext& context = {});

} // namespace gclens::heapdump
