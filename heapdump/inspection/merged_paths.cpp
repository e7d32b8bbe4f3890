#include "heapdump/inspection/merged_paths.h"

#include "heapdump/inspection/object_inspector.h"
#include "heapdump/inspection/object_lists.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace gclens::heapdump {
namespace {

class PathMerger {
public:
    PathMerger(const HeapDump& dump, const LoadContext& context)
        : m_dump(dump)
        , m_graph(dump.graph)
        , m_context(context)
        , m_reader(dump.graph)
        , m_isSelected(m_graph.getObjectCount())
        , m_isLinked(m_graph.getObjectCount())
        , m_firstChildren(m_graph.getObjectCount())
        , m_nextSiblings(m_graph.getObjectCount())
    {
    }

    MergedPaths mergePaths(std::span<const ObjectIndex> objects)
    {
        m_result.nodes.emplace_back();
        m_steps.emplace_back();
        for (const ObjectIndex object : objects)
            linkPath(object);
        addChildNodes(0, m_startGroups);
        // Breadth first, so that the size limit cuts the deepest nodes.
        for (std::uint32_t nodeIndex = 1; nodeIndex < m_result.nodes.size(); ++nodeIndex)
            expandNode(nodeIndex);
        std::vector<MergedPathNode>& nodes = m_result.nodes;
        for (std::size_t nodeIndex = nodes.size(); nodeIndex-- > 0;) {
            MergedPathNode& node = nodes[nodeIndex];
            for (const std::uint32_t child : node.children) {
                node.selectedCount += nodes[child].selectedCount;
                node.selectedBytes += nodes[child].selectedBytes;
            }
            std::ranges::stable_sort(node.children, [&](std::uint32_t left, std::uint32_t right) {
                return nodes[left].selectedBytes > nodes[right].selectedBytes;
            });
        }
        return std::move(m_result);
    }

private:
    /// By getGroupKey() and label.
    using ObjectGroups = std::map<std::pair<std::uint64_t, std::string>, std::vector<ObjectIndex>>;

    struct Step {
        std::vector<ObjectIndex> objects;
        std::size_t depth = 0;
    };

    /// Each class object is a group of its own.
    std::uint64_t getGroupKey(ObjectIndex object) const
    {
        return m_graph.isClassObject(object) ? std::uint64_t{object} << 32U | noClass
                                             : m_graph.getClassIndex(object);
    }

    void linkPath(ObjectIndex object)
    {
        if (m_isSelected[object])
            return;
        m_isSelected.setBit(object);
        if (m_dump.pathTree.getReachability(object) != Reachability::Strong) {
            ++m_result.unreachableCount;
            return;
        }
        while (!m_isLinked[object]) {
            m_isLinked.setBit(object);
            const ObjectIndex parent = m_dump.pathTree.getParent(object);
            if (parent == noObject) {
                const std::span<const GcRoot> roots = m_graph.findRoots(object);
                const std::string_view label
                    = roots.empty() ? "permanent class" : getRootKindName(roots.front().kind);
                m_startGroups[{getGroupKey(object), std::string(label)}].push_back(object);
                return;
            }
            m_nextSiblings[object] = std::exchange(m_firstChildren[parent], object + 1);
            object = parent;
        }
    }

    void expandNode(std::uint32_t nodeIndex)
    {
        constexpr std::size_t maxDepth = 64;
        constexpr std::size_t maxNodeCount = 20'000;
        constexpr std::size_t maxExactLabelCount = 64; // Each label is read from the file.
        m_context.advance();
        std::vector<ObjectIndex> objects = std::move(m_steps[nodeIndex].objects);
        MergedPathNode& node = m_result.nodes[nodeIndex];
        const bool isAtLimit = m_steps[nodeIndex].depth == maxDepth || m_result.nodes.size() >= maxNodeCount;
        const std::uint64_t ownKey = getGroupKey(node.object);
        const bool isArray = m_graph.getClass(node.object).elementType.has_value();
        const bool hasExactLabels = !isArray && objects.size() <= maxExactLabelCount;
        ObjectGroups groups;
        std::vector<ObjectIndex>* lastGroup = nullptr;
        for (std::size_t index = 0; index < objects.size(); ++index) {
            const ObjectIndex object = objects[index];
            node.objectCount += getGroupKey(object) == ownKey ? 1 : 0;
            if (m_isSelected[object]) {
                ++node.selectedCount;
                node.selectedBytes += m_graph.getShallowSize(object);
            }
            for (ObjectIndex child = m_firstChildren[object] - 1; child != noObject;
                 child = m_nextSiblings[child] - 1) {
                const std::uint64_t key = getGroupKey(child);
                if (key == ownKey || isAtLimit) {
                    node.isCut |= key != ownKey;
                    objects.push_back(child);
                    continue;
                }
                if (hasExactLabels && objects.size() <= maxExactLabelCount)
                    lastGroup = &groups[{key, findReferenceLabel(m_graph, m_reader, object, child)}];
                else if (!lastGroup || getGroupKey(lastGroup->front()) != key || hasExactLabels)
                    lastGroup = &groups[{key, {}}];
                lastGroup->push_back(child);
            }
        }
        if (hasExactLabels && objects.size() > maxExactLabelCount)
            groups = mergeLabels(groups); // The chain turned out to be long.
        addChildNodes(nodeIndex, groups);
    }

    static ObjectGroups mergeLabels(const ObjectGroups& groups)
    {
        ObjectGroups merged;
        for (const auto& [key, objects] : groups)
            merged[{key.first, {}}].append_range(objects);
        return merged;
    }

    std::string sampleLabels(const std::vector<ObjectIndex>& objects)
    {
        constexpr std::size_t sampleCount = 16;
        std::set<std::string> labels;
        // An odd stride, as keys and values tend to alternate.
        for (std::size_t index = 0; index < objects.size(); index += objects.size() / sampleCount | 1U) {
            const ObjectIndex parent = m_dump.pathTree.getParent(objects[index]);
            if (m_graph.getClass(parent).elementType && objects.size() > 1)
                return "[…]";
            labels.insert(findReferenceLabel(m_graph, m_reader, parent, objects[index]));
        }
        return fmt::to_string(fmt::join(labels, ", "));
    }

    void addChildNodes(std::uint32_t parentIndex, ObjectGroups& groups)
    {
        for (auto& [key, objects] : groups) {
            m_result.nodes[parentIndex].children.push_back(static_cast<std::uint32_t>(m_result.nodes.size()));
            m_result.nodes.push_back({.object = objects.front(),
                                      .label = key.second.empty() ? sampleLabels(objects) : key.second});
            m_steps.push_back({std::move(objects), m_steps[parentIndex].depth + 1});
        }
    }

    const HeapDump& m_dump;
    const ObjectGraph& m_graph;
    const LoadContext& m_context;
    ObjectReader m_reader;
    BitArray m_isSelected;
    BitArray m_isLinked;
    LargeArray<std::uint32_t> m_firstChildren; // The index plus 1, as in m_nextSiblings.
    LargeArray<std::uint32_t> m_nextSiblings;
    ObjectGroups m_startGroups;
    std::vector<Step> m_steps; // Parallel to m_result.nodes.
    MergedPaths m_result;
};

} // namespace

MergedPaths mergeRootPaths(const HeapDump& dump, std::span<const ObjectIndex> objects,
                           const LoadContext& context)
{
    return PathMerger(dump, context).mergePaths(objects);
}

} // namespace gclens::heapdump
