#include "tests/support/hprof_writer.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>
#include <gmock/gmock.h>

#include <random>

namespace gclens::heapdump {
namespace {

using BoostGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;

/// A dump, and the same graph for Boost. Vertex 0 is the virtual root.
struct RandomHeap {
    HprofWriter writer;
    std::vector<ObjectId> ids{0};
    std::vector<std::pair<std::size_t, std::size_t>> edges;

    std::size_t addVertex(ObjectId id)
    {
        ids.push_back(id);
        return ids.size() - 1;
    }
};

RandomHeap buildRandomHeap(unsigned seed)
{
    constexpr std::size_t fieldCount = 3;
    std::mt19937 random(seed);
    RandomHeap heap;
    // The second class has a loader of its own, so the edges from its instances decide its dominator.
    const std::size_t loader = heap.addVertex(heap.writer.addInstance("java.lang.ClassLoader"));
    heap.writer.addClass("Node", {{"a"}, {"b"}, {"c"}});
    const std::size_t pluginClass
        = heap.addVertex(heap.writer.addClass("PluginNode", {}, "Node", heap.ids[loader]));
    heap.edges = {{pluginClass, loader}, {loader, pluginClass}};
    const std::size_t firstNode = heap.ids.size();
    const std::size_t nodeCount = 2 + random() % 150;
    for (std::size_t index = 0; index < nodeCount; ++index) {
        const bool isPlugin = random() % 8 < seed % 4;
        const std::size_t vertex = heap.addVertex(heap.writer.addInstance(isPlugin ? "PluginNode" : "Node"));
        if (isPlugin)
            heap.edges.emplace_back(vertex, pluginClass);
    }
    // The seed varies the shape, from a tree or a chain with a few extra edges to a dense graph.
    const std::size_t edgePercent = 35 + random() % 65;
    const std::size_t maxDistance = seed % 3 == 0 ? nodeCount : 2 + random() % 12;
    for (std::size_t slot = 0; slot < nodeCount * fieldCount; ++slot) {
        const std::size_t source = slot / fieldCount;
        const std::size_t target
            = random() % 10 == 0 ? random() % nodeCount : source + 1 + random() % maxDistance;
        if (random() % 100 >= edgePercent || target >= nodeCount)
            continue;
        heap.writer.setValue(heap.ids[firstNode + source], slot % fieldCount, heap.ids[firstNode + target]);
        heap.edges.emplace_back(firstNode + source, firstNode + target);
    }
    for (std::size_t index = 0; index < 1 + seed % 3; ++index) {
        const std::size_t root = firstNode + (index == 0 ? 0 : random() % nodeCount);
        heap.writer.addRoot(heap.ids[root]);
        heap.edges.emplace_back(0, root);
    }
    return heap;
}

/// Returns null_vertex() for the root and for each unreachable vertex.
std::vector<std::size_t> computeBoostDominators(const RandomHeap& heap)
{
    // Boost's implementation requires that every vertex with an edge is reachable.
    BoostGraph graph(heap.ids.size());
    std::vector<bool> isReached(heap.ids.size());
    for (std::vector<std::size_t> pendingVertices{0}; !pendingVertices.empty();) {
        const std::size_t vertex = pendingVertices.back();
        pendingVertices.pop_back();
        for (const auto& [source, target] : heap.edges) {
            if (source != vertex)
                continue;
            add_edge(source, target, graph);
            if (!isReached[target])
                pendingVertices.push_back(target);
            isReached[target] = true;
        }
    }
    std::vector<std::size_t> dominators(heap.ids.size(), BoostGraph::null_vertex());
    lengauer_tarjan_dominator_tree(
        graph, 0, make_iterator_property_map(dominators.begin(), get(boost::vertex_index, graph)));
    return dominators;
}

TEST(Dominators, AgreeWithBoostGraphOnRandomGraphs)
{
    for (unsigned seed = 0; seed < 150; ++seed) {
        const RandomHeap heap = buildRandomHeap(seed);
        const auto dump = analyseDumpBytes(heap.writer.writeDump());
        const ObjectGraph& graph = dump->graph;
        const std::vector<std::size_t> dominators = computeBoostDominators(heap);
        std::vector<std::int64_t> retainedSizes(heap.ids.size());
        for (std::size_t vertex = 1; vertex < heap.ids.size(); ++vertex) {
            for (std::size_t owner = vertex; dominators[owner] != BoostGraph::null_vertex();
                 owner = dominators[owner])
                retainedSizes[owner] += graph.getShallowSize(graph.findObject(heap.ids[vertex]));
        }
        for (std::size_t vertex = 1; vertex < heap.ids.size(); ++vertex) {
            const ObjectIndex object = graph.findObject(heap.ids[vertex]);
            const bool isReachable = dominators[vertex] != BoostGraph::null_vertex();
            ASSERT_EQ(dump->pathTree.getReachability(object) == Reachability::Strong, isReachable) << seed;
            ASSERT_EQ(dump->dominators.getDominator(object),
                      graph.findObject(isReachable ? heap.ids[dominators[vertex]] : 0))
                << seed;
            ASSERT_EQ(dump->dominators.getRetainedSize(object), retainedSizes[vertex]) << seed;
        }
    }
}

TEST(Dominators, ReferentIsNoEdgeUnlessASubclassDeclaresIt)
{
    HprofWriter writer;
    writer.addClass("Entry", {{"referent"}}, "java.lang.ref.Reference");
    const ObjectId value = writer.addInstance("Value");
    const ObjectId key = writer.addString("key");
    const ObjectId entry = writer.addInstance("Entry", {value, key});
    writer.addRoot(entry);
    writer.addInstance("Garbage");
    const auto dump = analyseDumpBytes(writer.writeDump());
    EXPECT_EQ(dump->dominators.getRetainedSize(dump->graph.findObject(entry)), 24 + 16);
    EXPECT_EQ(dump->pathTree.getReachability(dump->graph.findObject(key)), Reachability::Weak);
    EXPECT_THAT(dump->findPath(dump->graph.findObject(key)).steps, testing::IsEmpty());
    EXPECT_EQ(dump->reachability.weaklyReachableCount, 2); // The string and its array.
    EXPECT_EQ(dump->reachability.unreachableCount, 1);
}

} // namespace
} // namespace gclens::heapdump
