#include "heapdump/direct_buffers.h"

#include "heapdump/object_reader.h"

#include <algorithm>
#include <map>

namespace gclens::heapdump {
namespace {

struct BufferTally {
    ObjectIndex firstBuffer = noObject;
    std::int64_t count = 0;
    std::int64_t capacityBytes = 0;
};

/// Keyed by whether the buffers are mapped, and by their path. Those that await collection have no signature.
using BufferTallies = std::map<std::pair<bool, std::optional<PathSignature>>, BufferTally>;

BufferTallies tallyBuffers(const ObjectGraph& graph, const PathTree& pathTree, const LoadContext& context)
{
    std::vector<char> isBufferClass;
    for (const JavaClass& javaClass : graph.getClasses()) {
        isBufferClass.push_back(javaClass.instanceCount > 0
                                        && (javaClass.name == "java.nio.DirectByteBuffer"
                                            || javaClass.name == "java.nio.DirectByteBufferR")
                                    ? 1
                                    : 0);
    }
    BufferTallies tallies;
    if (!std::ranges::contains(isBufferClass, 1))
        return tallies;
    ObjectReader reader(graph);
    for (ObjectIndex object = 0; object < graph.getObjectCount(); ++object) {
        if (isBufferClass[graph.getClassIndex(object)] == 0)
            continue;
        context.advance();
        // A slice or a duplicate has its original as the attachment.
        const ObjectIndex attachment = reader.readObjectField(object, "att");
        const std::int64_t capacity = reader.readField(object, "capacity").value_or(Value()).toInteger();
        if ((attachment != noObject && isBufferClass[graph.getClassIndex(attachment)] != 0) || capacity <= 0
            || capacity > std::numeric_limits<std::int32_t>::max())
            continue;
        // A cleaner that has run links to itself, and has freed the memory.
        const ObjectIndex cleaner = reader.readObjectField(object, "cleaner");
        if (cleaner != noObject && reader.readObjectField(cleaner, "next") == cleaner)
            continue;
        const bool isHeld = pathTree.getReachability(object) == Reachability::Strong;
        BufferTally& tally
            = tallies[{reader.readObjectField(object, "fd") != noObject,
                       isHeld ? std::optional(pathTree.getSignature(graph, object)) : std::nullopt}];
        tally = {std::min(tally.firstBuffer, object), tally.count + 1, tally.capacityBytes + capacity};
    }
    return tallies;
}

} // namespace

std::vector<DirectBufferGroup> findDirectBuffers(const ObjectGraph& graph, const PathTree& pathTree,
                                                 const LoadContext& context)
{
    std::map<std::pair<bool, std::string>, DirectBufferGroup> groupsByOwner;
    for (const auto& [key, tally] : tallyBuffers(graph, pathTree, context)) {
        context.advance();
        RootPath path = findRootPath(graph, pathTree, tally.firstBuffer);
        // The JDK maps its module image in native code, so that buffer has no file descriptor.
        const bool isMapped = key.first || std::ranges::any_of(path.steps, [](const PathStep& step) {
                                  return step.className.starts_with("jdk.internal.jimage.");
                              });
        const std::string owner
            = path.steps.empty() ? "nothing; they await collection" : path.describeOwner();
        DirectBufferGroup& group
            = groupsByOwner.try_emplace({isMapped, owner}, owner, std::move(path), isMapped).first->second;
        group.count += tally.count;
        group.capacityBytes += tally.capacityBytes;
    }
    std::vector<DirectBufferGroup> groups;
    groups.reserve(groupsByOwner.size());
    for (auto& [key, group] : groupsByOwner)
        groups.push_back(std::move(group));
    std::ranges::stable_sort(groups, std::greater(), &DirectBufferGroup::capacityBytes);
    return groups;
}

} // namespace gclens::heapdump
