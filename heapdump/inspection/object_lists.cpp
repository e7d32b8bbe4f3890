#include "heapdump/inspection/object_lists.h"

#include <numeric>

namespace gclens::heapdump {
namespace {

/// Returns the position of each class in the order of their names.
std::vector<std::int64_t> computeClassNameRanks(const std::vector<JavaClass>& classes)
{
    std::vector<ClassIndex> order(classes.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(
        order, [&](ClassIndex left, ClassIndex right) { return classes[left].name < classes[right].name; });
    std::vector<std::int64_t> ranks(classes.size());
    for (std::int64_t rank = 0; const ClassIndex classIndex : order)
        ranks[classIndex] = rank++;
    return ranks;
}

} // namespace

std::vector<ObjectIndex> findDominatedObjects(const DominatorTree& dominators, ObjectIndex object)
{
    std::vector<ObjectIndex> children;
    for (ObjectIndex child = dominators.getFirstChild(object); child != noObject;
         child = dominators.getNextSibling(child))
        children.push_back(child);
    return children;
}

std::vector<ObjectIndex> findInstances(const ObjectGraph& graph, std::span<const ClassIndex> classIndexes)
{
    std::vector<std::uint8_t> isSelected(graph.getClasses().size());
    std::int64_t instanceCount = 0;
    for (const ClassIndex classIndex : classIndexes) {
        if (std::exchange(isSelected[classIndex], 1) == 0)
            instanceCount += graph.getClasses()[classIndex].instanceCount;
    }
    if (instanceCount == 0)
        return {};
    std::vector<ObjectIndex> instances;
    instances.reserve(static_cast<std::size_t>(instanceCount));
    for (ObjectIndex object = 0, end = graph.getObjectCount(); object < end; ++object) {
        if (isSelected[graph.getClassIndex(object)] != 0)
            instances.push_back(object);
    }
    return instances;
}

std::vector<ObjectIndex> findDominatorChain(const HeapDump& dump, ObjectIndex object, std::size_t maxDepth)
{
    if (dump.pathTree.getReachability(object) != Reachability::Strong)
        return {};
    std::vector<ObjectIndex> chain;
    for (; object != noObject; object = dump.dominators.getDominator(object)) {
        if (chain.size() == maxDepth)
            return {};
        chain.push_back(object);
    }
    std::ranges::reverse(chain);
    return chain;
}

Bytes findRetainedSize(const HeapDump& dump, ObjectIndex object)
{
    return dump.pathTree.getReachability(object) == Reachability::Strong
        ? Bytes(dump.dominators.getRetainedSize(object))
        : Bytes();
}

std::string findReferenceLabel(const ObjectGraph& graph, ObjectReader& reader, ObjectIndex source,
                               ObjectIndex target)
{
    constexpr std::uint32_t maxSearchedLength = 4096;
    if (source == noObject || graph.getArrayLength(source) > maxSearchedLength)
        return {};
    const std::optional<Reference> reference = reader.findReference(source, target);
    return reference ? reference->label : std::string();
}

std::vector<std::uint32_t> selectFirstObjects(const HeapDump& dump, std::span<const ObjectIndex> objects,
                                              ObjectOrder order, std::size_t count)
{
    const ObjectGraph& graph = dump.graph;
    const std::vector<std::int64_t> nameRanks = order.key == ObjectOrder::Key::ClassName
        ? computeClassNameRanks(graph.getClasses())
        : std::vector<std::int64_t>();
    const auto computeKey = [&](ObjectIndex object) {
        if (object == noObject)
            return std::numeric_limits<std::int64_t>::max();
        const std::int64_t key = order.key == ObjectOrder::Key::RetainedSize
            ? dump.dominators.getRetainedSize(object)
            : order.key == ObjectOrder::Key::ShallowSize
            ? graph.getShallowSize(object)
            : nameRanks[graph.isClassObject(object) ? object : graph.getClassIndex(object)];
        return order.isDescending ? -key : key;
    };
    // Whenever there are enough candidates, the later half is dropped, and its best key becomes the bound.
    std::vector<std::pair<std::int64_t, std::uint32_t>> candidates;
    std::optional<std::int64_t> keyBound;
    count = std::min(count, objects.size());
    const auto dropCandidates = [&] {
        const auto boundary = candidates.begin() + static_cast<std::ptrdiff_t>(count);
        std::nth_element(candidates.begin(), boundary, candidates.end());
        keyBound = boundary->first;
        candidates.resize(count);
    };
    for (std::uint32_t position = 0; position < objects.size(); ++position) {
        const std::int64_t key = computeKey(objects[position]);
        if (keyBound && key >= *keyBound)
            continue;
        candidates.emplace_back(key, position);
        if (candidates.size() > 8 * count)
            dropCandidates();
    }
    if (candidates.size() > count)
        dropCandidates();
    std::ranges::sort(candidates);
    std::vector<std::uint32_t> positions(count);
    for (std::size_t index = 0; index < count; ++index)
        positions[index] = candidates[index].second;
    return positions;
}

std::vector<std::int64_t> computeGroupRetainedSizes(const HeapDump& dump,
                                                    std::span<const std::vector<ClassIndex>> groups,
                                                    const LoadContext& context)
{
    // The extra group has the classes that are in no other.
    std::vector<std::size_t> groupByClass(dump.graph.getClasses().size(), groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
        for (const ClassIndex classIndex : groups[group])
            groupByClass[classIndex] = group;
    }
    std::vector<std::int64_t> sizes(groups.size() + 1);
    std::vector<std::uint32_t> ancestorCounts(groups.size() + 1);
    const DominatorTree& tree = dump.dominators;
    const auto getGroup = [&](ObjectIndex object) { return groupByClass[dump.graph.getClassIndex(object)]; };
    std::uint16_t stepCount = 0;
    for (ObjectIndex object = tree.getFirstChild(noObject); object != noObject;) {
        if (++stepCount == 0)
            context.advance();
        if (ancestorCounts[getGroup(object)]++ == 0)
            sizes[getGroup(object)] += tree.getRetainedSize(object);
        ObjectIndex next = tree.getFirstChild(object);
        for (; next == noObject && object != noObject; object = tree.getDominator(object)) {
            --ancestorCounts[getGroup(object)];
            next = tree.getNextSibling(object);
        }
        object = next;
    }
    sizes.pop_back();
    return sizes;
}

} // namespace gclens::heapdump
