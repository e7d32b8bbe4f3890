#pragma once

#include "heapdump/paths.h"

namespace gclens::heapdump {

/// The direct buffers that one field holds.
struct DirectBufferGroup {
    std::string owner; ///< RootPath::describeOwner(), or a note that they await collection.
    RootPath path; ///< To one of the buffers. It has no steps if they are not strongly reachable.
    bool isMapped = false; ///< They map files, and do not count towards -XX:MaxDirectMemorySize.
    std::int64_t count = 0;
    std::int64_t capacityBytes = 0; ///< Native memory, outside the heap.
};

/// Omits slices and duplicates, which share the memory of another buffer. The result is by descending
/// capacity.
std::vector<DirectBufferGroup> findDirectBuffers(const ObjectGraph& graph, const PathTree& pathTree,
                                                 const LoadContext& context);

} // namespace gclens::heapdump
