#pragma once

#include "heapdump/object_graph.h"

namespace gclens::heapdump {

/// Returns the immediate dominator of each object: the object count for the virtual root, and noObject if the
/// object is not strongly reachable. Takes O(m log n) time on any graph, and does not recurse.
LargeArray<ObjectIndex> computeDominators(const ObjectGraph& graph, const LoadContext& context);

} // namespace gclens::heapdump
