#include "heapdump/inspection/retention_summary.h"

#include "heapdump/inspection/object_lists.h"

#include <map>

namespace gclens::heapdump {
namespace {

class RetentionSummarizer {
public:
    RetentionSummarizer(const HeapDump& dump, std::int64_t totalBytes, const LoadContext& context)
        : m_graph(dump.graph)
        , m_tree(dump.dominators)
        , m_context(context)
        , m_reader(dump.graph)
        , m_minNodeBytes(totalBytes / 1000)
        , m_minSingleObjectBytes(totalBytes / 100)
    {
    }

    /// `objects` are those of `node`.
    void addChildren(RetentionNode& node, std::vector<ObjectIndex> objects, int depth)
    {
        constexpr int maxDepth = 16;
        m_context.advance();
        std::map<std::uint64_t, Group> groups = groupChildren(node, objects);
        objects = {};
        for (auto& [key, group] : groups) {
            RetentionNode& child = group.node;
            if (child.retainedBytes < m_minNodeBytes || depth == maxDepth)
                continue;
            if (group.objects.size() == 1)
                child.label
                    = findReferenceLabel(m_graph, m_reader, m_tree.getDominator(child.object), child.object);
            addChildren(child, std::move(group.objects), depth + 1);
            node.children.push_back(std::move(child));
        }
        std::ranges::stable_sort(node.children, std::greater(), &RetentionNode::retainedBytes);
    }

private:
    struct Group {
        RetentionNode node;
        std::int64_t maxMemberBytes = -1;
        std::vector<ObjectIndex> objects;
    };

    /// Appends the children that continue a chain to `objects`.
    std::map<std::uint64_t, Group> groupChildren(RetentionNode& node, std::vector<ObjectIndex>& objects) const
    {
        const bool canContinue = node.object != noObject && !m_graph.isClassObject(node.object);
        const ClassIndex chainClass = canContinue ? m_graph.getClassIndex(node.object) : noClass;
        std::map<std::uint64_t, Group> groups;
        for (std::size_t index = 0; index < objects.size(); ++index) {
            for (ObjectIndex child = m_tree.getFirstChild(objects[index]); child != noObject;
                 child = m_tree.getNextSibling(child)) {
                const ClassIndex classIndex = m_graph.getClassIndex(child);
                if (classIndex == chainClass) {
                    objects.push_back(child);
                    continue;
                }
                const std::int64_t size = m_tree.getRetainedSize(child);
                Group& group = groups[size >= m_minSingleObjectBytes ? std::uint64_t{child} << 32U | noClass
                                                                     : classIndex];
                group.objects.push_back(child);
                group.node.retainedBytes += size;
                if (size > group.maxMemberBytes) {
                    group.maxMemberBytes = size;
                    group.node.object = child;
                }
            }
        }
        node.objectCount = std::ssize(objects);
        return groups;
    }

    const ObjectGraph& m_graph;
    const DominatorTree& m_tree;
    const LoadContext& m_context;
    ObjectReader m_reader;
    std::int64_t m_minNodeBytes;
    std::int64_t m_minSingleObjectBytes;
};

} // namespace

RetentionNode summarizeRetention(const HeapDump& dump, ObjectIndex root, const LoadContext& context)
{
    RetentionNode node{.object = root, .retainedBytes = dump.dominators.getRetainedSize(root)};
    RetentionSummarizer(dump, node.retainedBytes, context).addChildren(node, {root}, 0);
    return node;
}

} // namespace gclens::heapdump
