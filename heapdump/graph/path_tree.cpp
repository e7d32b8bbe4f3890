#include "heapdump/paths.h"

#include <algorithm>

namespace gclens::heapdump {

/// A breadth-first search from each kind of root in turn.
class PathTree::Search {
public:
    Search(const ObjectGraph& graph, LargeArray<std::uint32_t>& links, const LoadContext& context)
        : m_graph(graph)
        , m_links(links)
        , m_context(context)
        , m_isVisited(graph.getObjectCount())
        , m_frontier(graph.getObjectCount())
    {
    }

    void findPaths()
    {
        // A path through a thread starts at that thread, although a thread group also refers to it.
        for (const GcRoot& root : m_graph.getRoots()) {
            if (root.kind == RootKind::Thread)
                visitObject(root.object, startLink);
        }
        const std::vector threads(m_frontier.begin(), m_frontier.begin() + std::exchange(m_frontierSize, 0));
        for (ClassIndex index = 0; m_graph.isClassObject(index); ++index) {
            if (m_graph.isPermanentClass(index) && m_graph.findObject(m_graph.getId(index)) == index)
                visitObject(index, startLink);
        }
        expandFrontier();
        searchFromRoots([](const GcRoot& root) {
            return root.kind == RootKind::SystemClass || root.kind == RootKind::JniGlobal
                || root.kind == RootKind::Unknown;
        });
        for (const ObjectIndex thread : threads) {
            const std::span<const Edge> edges = m_graph.getEdges(thread);
            const auto localCount
                = std::ranges::count_if(m_graph.findImplicitEdges(thread), &ImplicitEdge::isLocalVariable);
            visitTargets(thread, edges.first(edges.size() - static_cast<std::size_t>(localCount)));
        }
        expandFrontier();
        for (const ObjectIndex thread : threads)
            m_frontier[m_frontierSize++] = thread;
        expandFrontier();
        searchFromRoots([](const GcRoot&) { return true; });

        m_isWeakPhase = true;
        for (const ObjectIndex referent : std::exchange(m_referents, {}))
            visitObject(referent, weakLink);
        expandFrontier();
    }

private:
    void searchFromRoots(bool (*isSelected)(const GcRoot&))
    {
        for (const GcRoot& root : m_graph.getRoots()) {
            if (isSelected(root))
                visitObject(root.object, startLink);
        }
        expandFrontier();
    }

    void visitObject(ObjectIndex object, std::uint32_t link)
    {
        if (!m_isVisited[object]) {
            m_isVisited.setBit(object);
            m_links[object] = link;
            m_frontier[m_frontierSize++] = object;
        }
    }

    void visitTargets(ObjectIndex source, std::span<const Edge> edges)
    {
        const std::uint32_t link = m_isWeakPhase ? weakLink : source + firstParentLink;
        for (const Edge edge : edges) {
            if (edge.isStrong())
                visitObject(edge.bits, link);
            else if (edge.getTarget() != noObject && m_isWeakPhase)
                visitObject(edge.getTarget(), link);
            else if (edge.getTarget() != noObject)
                m_referents.push_back(edge.getTarget());
        }
        if (const ObjectIndex classObject = m_graph.getClassObject(source); classObject != noObject)
            visitObject(classObject, link);
    }

    void expandFrontier()
    {
        constexpr std::size_t prefetchDistance = 12;
        constexpr std::uint32_t cancellationInterval = 1U << 16U;
        for (LargeArray<ObjectIndex> sources(m_frontier.size()); m_frontierSize > 0;) {
            std::swap(sources, m_frontier);
            for (std::size_t index = 0, count = std::exchange(m_frontierSize, 0); index < count; ++index) {
                if (index + 2 * prefetchDistance < count) {
                    m_graph.prefetchObject(sources[index + 2 * prefetchDistance]);
                    __builtin_prefetch(m_graph.getEdges(sources[index + prefetchDistance]).data());
                }
                if (++m_visitedCount % cancellationInterval == 0)
                    m_context.advance();
                visitTargets(sources[index], m_graph.getEdges(sources[index]));
            }
        }
    }

    const ObjectGraph& m_graph;
    LargeArray<std::uint32_t>& m_links;
    const LoadContext& m_context;
    BitArray m_isVisited; // Unlike the links, it fits in the cache.
    LargeArray<ObjectIndex> m_frontier;
    std::size_t m_frontierSize = 0;
    std::vector<ObjectIndex> m_referents;
    bool m_isWeakPhase = false;
    std::uint32_t m_visitedCount = 0;
};

PathSignature PathTree::getSignature(const ObjectGraph& graph, ObjectIndex object) const
{
    PathSignature signature;
    for (ClassIndex& classIndex : signature) {
        object = object == noObject ? noObject : getParent(object);
        classIndex = object == noObject || graph.isClassObject(object) ? object : graph.getClassIndex(object);
    }
    return signature;
}

PathTree::PathTree(const ObjectGraph& graph, const LoadContext& context)
    : m_links(graph.getObjectCount())
{
    Search(graph, m_links, context).findPaths();
}

} // namespace gclens::heapdump
