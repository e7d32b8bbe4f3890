#include "heapdump/object_graph.h"

#include "heapdump/graph/id_index.h"

#include <algorithm>

namespace gclens::heapdump {

ObjectId ObjectGraph::getId(ObjectIndex object) const
{
    return m_ids->getId(object);
}

ObjectIndex ObjectGraph::findObject(ObjectId id) const
{
    return m_ids->findObject(id);
}

bool ObjectGraph::isPermanentClass(ClassIndex classIndex) const
{
    constexpr std::string_view builtInLoaderNames[]
        = {"jdk.internal.loader.ClassLoaders$AppClassLoader",
           "jdk.internal.loader.ClassLoaders$PlatformClassLoader", "sun.misc.Launcher$AppClassLoader",
           "sun.misc.Launcher$ExtClassLoader"};
    const ObjectId loaderId = getClasses()[classIndex].loaderId;
    const ObjectIndex loader = findObject(loaderId);
    return loaderId == 0
        || (loader != noObject && std::ranges::contains(builtInLoaderNames, getClass(loader).name));
}

std::vector<ObjectIndex> ObjectGraph::findReferrers(ObjectIndex object) const
{
    std::vector<ObjectIndex> referrers;
    const auto isMatch = [object](Edge edge) { return (edge.bits & ~Edge::weakFlag) == object; };
    const std::uint32_t* sourceEnd = m_edgeOffsets.begin();
    for (const Edge* edge = m_edges.begin();
         (edge = std::find_if(edge, m_edges.cend(), isMatch)) != m_edges.end();) {
        sourceEnd = std::upper_bound(sourceEnd, m_edgeOffsets.cend(), edge - m_edges.begin());
        referrers.push_back(static_cast<ObjectIndex>(sourceEnd - m_edgeOffsets.begin() - 1));
        edge = m_edges.begin() + *sourceEnd;
    }
    return referrers;
}

std::span<const ImplicitEdge> ObjectGraph::findImplicitEdges(ObjectIndex object) const
{
    return std::ranges::equal_range(m_implicitEdges, object, {}, &ImplicitEdge::source);
}

std::span<const GcRoot> ObjectGraph::findRoots(ObjectIndex object) const
{
    return std::ranges::equal_range(m_roots, object, {}, &GcRoot::object);
}

bool ObjectGraph::isOwnedByThread(const GcRoot& root) const
{
    return root.kind != RootKind::Thread && root.threadIndex
        && m_threads[*root.threadIndex].object != noObject;
}

} // namespace gclens::heapdump
