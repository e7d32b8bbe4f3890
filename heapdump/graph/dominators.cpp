#include "heapdump/graph/dominators.h"

#include "core/parallel.h"

#include <algorithm>
#include <numeric>
#include <utility>

// The Semi-NCA algorithm (Georgiadis, 2005), on preorder numbers, with two changes:
// - The depth-first search removes each subtree that has one incoming edge and no outgoing one, as its
//   objects are dominated by their parents. That is about half of a typical heap: strings, boxes and arrays.
// - The ancestor search uses skew-binary jump pointers, because the plain walk is quadratic on shared chains.
namespace gclens::heapdump {
namespace {

template <typename Callback>
void forEachIndex(std::size_t count, Callback callback)
{
    constexpr std::size_t blockSize = std::size_t{1} << 18U;
    parallelFor(count / blockSize + 1, count > blockSize, [=](std::size_t block) {
        for (std::size_t index = block * blockSize; index < std::min(count, (block + 1) * blockSize); ++index)
            callback(index);
    });
}

class DominatorSolver {
public:
    DominatorSolver(const ObjectGraph& graph, const LoadContext& context)
        : m_graph(graph)
        , m_context(context)
        , m_objectCount(graph.getObjectCount())
    {
    }

    LargeArray<ObjectIndex> solve()
    {
        markSharedObjects();
        searchDepthFirst();
        groupPredecessors();
        computeSemidominators();
        computeImmediateDominators();
        return convertToObjects();
    }

private:
    using Number = std::uint32_t;

    static constexpr Number rootNumber = 1;
    /// Marks an entry of m_numbers that holds the dominator of a removed object.
    static constexpr std::uint32_t removedFlag = 1U << 31U;
    static constexpr std::uint32_t progressInterval = 1U << 16U;

    /// One small array holds all that the search reads about a target, so that it stays in the cache.
    enum class State : std::uint8_t {
        Unreferenced,
        Unique, ///< It has one incoming edge.
        Shared,
        Visited, ///< It is shared.
        Root,
    };

    struct Frame {
        ObjectIndex object;
        std::uint32_t nextEdge;
        std::uint32_t endEdge;
    };

    struct NonTreeEdge {
        Number source;
        /// An object during the search, then its number, and then a position in m_predecessors.
        std::uint32_t target;
    };

    State getState(ObjectIndex object) const
    {
        return static_cast<State>(m_states[object / 2] >> object % 2 * 4 & 0xfU);
    }
    void setState(ObjectIndex object, State state)
    {
        const unsigned change = std::to_underlying(getState(object)) ^ std::to_underlying(state);
        m_states[object / 2] ^= static_cast<std::uint8_t>(change << object % 2 * 4);
    }

    void markSharedObjects()
    {
        m_states = LargeArray<std::uint8_t>(m_objectCount / 2 + 1);
        for (const Edge edge : m_graph.getAllEdges()) {
            if (edge.isStrong())
                setState(edge.bits,
                         getState(edge.bits) == State::Unreferenced ? State::Unique : State::Shared);
        }
        for (ObjectIndex object = 0; m_graph.isClassObject(object); ++object)
            setState(object, State::Shared);
        for (const GcRoot& root : m_graph.getRoots()) {
            if (!m_graph.isOwnedByThread(root))
                setState(root.object, State::Root);
        }
    }

    void searchDepthFirst()
    {
        m_numbers = LargeArray<Number>(m_objectCount);
        m_parents = LargeArray<Number>(std::size_t{m_objectCount} + 2);
        m_nonTreeEdges = LargeArray<NonTreeEdge>(m_graph.getEdgeCount() + m_objectCount);
        const LargeArray<Frame> stack(std::size_t{m_objectCount} + 1);
        for (const GcRoot& root : m_graph.getRoots()) {
            if (getState(root.object) == State::Root && m_numbers[root.object] == 0)
                searchFromRoot(root.object, stack.begin());
        }
        m_states = {};
    }

    /// Ignores edges into roots, whose dominator is the virtual root in any case.
    void searchFromRoot(ObjectIndex root, Frame* const stack)
    {
        constexpr std::uint32_t prefetchDistance = 4;
        const Edge* const edges = m_graph.getAllEdges().data();
        Frame* top = stack;
        *top = {m_objectCount, 0, 0};
        Number current = rootNumber;
        ObjectIndex target = root;
        for (State state = State::Unique;;) {
            if (state == State::Visited) {
                m_nonTreeEdges[m_nonTreeEdgeCount++] = {current, target};
            } else if (state != State::Root) {
                if (++m_visitedCount % progressInterval == 0)
                    m_context.advance(progressInterval);
                const std::span<const Edge> targetEdges = m_graph.getEdges(target);
                const ObjectIndex classObject
                    = findClassEdge(target, state == State::Unique ? top->object : m_objectCount);
                if (targetEdges.empty() && classObject == noObject && state == State::Unique) {
                    m_numbers[target] = removedFlag | top->object;
                } else {
                    if (state == State::Shared)
                        setState(target, State::Visited);
                    m_parents[++m_lastNumber] = current;
                    current = m_numbers[target] = m_lastNumber;
                    const auto firstEdge = static_cast<std::uint32_t>(targetEdges.data() - edges);
                    prefetchCluster(target, top->object, firstEdge);
                    *++top = {target, firstEdge, firstEdge + static_cast<std::uint32_t>(targetEdges.size())};
                    if (classObject != noObject) {
                        target = classObject;
                        state = getState(target);
                        continue;
                    }
                }
            }
            for (; top->nextEdge == top->endEdge; --top) {
                if (top == stack)
                    return;
                finishObject(top->object, top[-1].object, current);
                current = m_parents[current];
            }
            if (top->endEdge - top->nextEdge > 2 * prefetchDistance) {
                prefetchTarget(edges[top->nextEdge + 2 * prefetchDistance]);
                if (const Edge laterEdge = edges[top->nextEdge + prefetchDistance]; laterEdge.isStrong())
                    __builtin_prefetch(m_graph.getEdges(laterEdge.bits).data());
            }
            const Edge edge = edges[top->nextEdge++];
            target = edge.bits;
            state = edge.isStrong() ? getState(target) : State::Root;
        }
    }

    /// An object's children usually follow it in the file. After a jump to a distant object, the search is
    /// therefore about to need the targets of the next edges, whichever object has them.
    void prefetchCluster(ObjectIndex object, ObjectIndex parent, std::uint32_t firstEdge) const
    {
        constexpr std::uint32_t maxNearDistance = 32;
        constexpr std::size_t clusterEdgeCount = 14;
        if (object - parent + maxNearDistance <= 2 * maxNearDistance)
            return;
        const std::span<const Edge> edges = m_graph.getAllEdges().subspan(firstEdge);
        for (const Edge edge : edges.first(std::min(edges.size(), clusterEdgeCount)))
            prefetchTarget(edge);
    }

    void prefetchTarget(Edge edge) const
    {
        const ObjectIndex target = edge.isStrong() ? edge.bits : 0;
        __builtin_prefetch(&m_states[target / 2]);
        m_graph.prefetchObject(target);
    }

    /// Removes the object if its subtree has been removed, and if it has no other edges than that from
    /// `parent`.
    void finishObject(ObjectIndex object, ObjectIndex parent, Number number)
    {
        const bool hasNonTreeEdge
            = m_nonTreeEdgeCount > 0 && m_nonTreeEdges[m_nonTreeEdgeCount - 1].source == number;
        if (number == m_lastNumber && !hasNonTreeEdge && getState(object) != State::Visited) {
            m_numbers[object] = removedFlag | parent;
            --m_lastNumber;
        }
    }

    /// Returns noObject if the edge to the class is redundant, as it is if a dominator has it too.
    /// `dominator` is the object count if none is known.
    ObjectIndex findClassEdge(ObjectIndex object, ObjectIndex dominator) const
    {
        const ObjectIndex classObject = m_graph.getClassObject(object);
        const bool isRedundant = classObject == noObject || getState(classObject) == State::Root
            || (dominator != m_objectCount && m_graph.getClassIndex(dominator) == classObject);
        return isRedundant ? noObject : classObject;
    }

    /// A counting sort of the non-tree edges by target.
    void groupPredecessors()
    {
        const std::span edges(m_nonTreeEdges.begin(), m_nonTreeEdgeCount);
        forEachIndex(edges.size(),
                     [&](std::size_t index) { edges[index].target = m_numbers[edges[index].target]; });
        m_predecessorOffsets = LargeArray<std::uint32_t>(std::size_t{m_lastNumber} + 1);
        for (const NonTreeEdge& edge : edges)
            ++m_predecessorOffsets[edge.target];
        std::partial_sum(m_predecessorOffsets.begin(), m_predecessorOffsets.end(),
                         m_predecessorOffsets.begin());
        m_context.advance();
        m_predecessors = LargeArray<Number>(edges.size());
        // The two loops are faster than one, whose second cache miss depends on the first.
        for (NonTreeEdge& edge : edges)
            edge.target = --m_predecessorOffsets[edge.target];
        forEachIndex(edges.size(),
                     [&](std::size_t index) { m_predecessors[edges[index].target] = edges[index].source; });
        m_nonTreeEdges = {};
    }

    void computeSemidominators()
    {
        struct Link {
            Number ancestor;
            Number minSemidominator; ///< On the tree path from this node up to `ancestor`, which is excluded.
        };
        constexpr std::size_t prefetchDistance = 16;
        LargeArray<Link> forest(std::size_t{m_lastNumber} + 1);
        m_semidominators = std::move(m_predecessorOffsets); // Each offset is read just before it is replaced.
        std::size_t endOffset = m_predecessors.size();
        for (Number node = m_lastNumber; node > rootNumber; --node) {
            if (node % progressInterval == 0)
                m_context.advance(progressInterval);
            Number semidominator = m_parents[node];
            for (const std::size_t offset = m_semidominators[node]; endOffset > offset;) {
                Number source = m_predecessors[--endOffset];
                __builtin_prefetch(
                    &forest[m_predecessors[endOffset - std::min(endOffset, prefetchDistance)]]);
                semidominator = std::min(semidominator, source);
                while (source > node) { // Path halving.
                    Link& link = forest[source];
                    if (link.ancestor > node) {
                        const Link next = forest[link.ancestor];
                        link = {next.ancestor, std::min(link.minSemidominator, next.minSemidominator)};
                    }
                    semidominator = std::min(semidominator, link.minSemidominator);
                    source = link.ancestor;
                }
            }
            m_semidominators[node] = semidominator;
            forest[node] = {m_parents[node], semidominator};
        }
        m_predecessors = {};
    }

    /// Replaces each parent with the immediate dominator: its deepest dominator not after the semidominator.
    void computeImmediateDominators()
    {
        struct Jump {
            Number ancestor;
            std::uint32_t length;
        };
        LargeArray<Jump> jumps(std::size_t{m_lastNumber} + 1);
        jumps[rootNumber] = {rootNumber, 0};
        for (Number node = rootNumber + 1; node <= m_lastNumber; ++node) {
            const Number semidominator = m_semidominators[node];
            Number dominator = m_parents[node];
            while (dominator > semidominator)
                dominator = jumps[dominator].ancestor > semidominator ? jumps[dominator].ancestor
                                                                      : m_parents[dominator];
            m_parents[node] = dominator;
            const Jump first = jumps[dominator];
            const Jump second = jumps[first.ancestor];
            jumps[node] = first.length == second.length ? Jump{second.ancestor, 2 * first.length + 1}
                                                        : Jump{dominator, 1};
        }
        m_context.advance();
    }

    LargeArray<ObjectIndex> convertToObjects()
    {
        LargeArray<ObjectIndex> objectsByNumber = std::move(m_semidominators);
        forEachIndex(m_objectCount, [&](std::size_t object) {
            if (const Number number = m_numbers[object]; number != 0 && number < removedFlag)
                objectsByNumber[number] = static_cast<ObjectIndex>(object);
        });
        objectsByNumber[0] = noObject; // The parent of number 0, which unvisited objects have, is 0.
        objectsByNumber[rootNumber] = m_objectCount;
        forEachIndex(objectsByNumber.size(),
                     [&](std::size_t node) { m_parents[node] = objectsByNumber[m_parents[node]]; });
        forEachIndex(m_objectCount, [&](std::size_t object) {
            std::uint32_t& entry = m_numbers[object];
            const ObjectIndex dominator = m_parents[entry < removedFlag ? entry : 0];
            entry = entry < removedFlag ? dominator : entry - removedFlag;
        });
        return std::move(m_numbers);
    }

    const ObjectGraph& m_graph;
    const LoadContext& m_context;
    std::uint32_t m_objectCount;
    LargeArray<std::uint8_t> m_states; // Two in each byte.
    LargeArray<Number> m_numbers; // By object. 0 until it is visited.
    Number m_lastNumber = rootNumber;
    std::uint32_t m_visitedCount = 0;
    LargeArray<Number> m_parents;
    LargeArray<NonTreeEdge> m_nonTreeEdges;
    std::size_t m_nonTreeEdgeCount = 0;
    LargeArray<std::uint32_t> m_predecessorOffsets;
    LargeArray<Number> m_predecessors;
    LargeArray<Number> m_semidominators;
};

} // namespace

LargeArray<ObjectIndex> computeDominators(const ObjectGraph& graph, const LoadContext& context)
{
    // The search visits every object, and about half of them remain for the semidominators.
    context.startStage(LoadStage::Dominators, std::int64_t{graph.getObjectCount()} * 3 / 2);
    return DominatorSolver(graph, context).solve();
}

} // namespace gclens::heapdump
