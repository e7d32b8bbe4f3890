#pragma once

#include "heapdump/object_graph.h"

namespace gclens::heapdump {

/// Dominators and retained sizes over strong references. Only strongly reachable objects are in the tree.
/// noObject stands for its virtual root.
class DominatorTree {
public:
    DominatorTree() = default;
    /// `dominators` is the result of computeDominators().
    DominatorTree(const ObjectGraph& graph, LargeArray<ObjectIndex> dominators, const LoadContext& context);

    /// Returns noObject for a top-level object, and for one that is not in the tree.
    ObjectIndex getDominator(ObjectIndex object) const
    {
        return m_dominators[object] >= m_rootIndex ? noObject : m_dominators[object];
    }
    /// Returns 0 if the object is not in the tree, and the size of the whole tree for noObject.
    std::int64_t getRetainedSize(ObjectIndex object) const
    {
        return static_cast<std::int64_t>(m_retainedWords[toNode(object)] * wordSize);
    }
    /// Returns the sum over the instances that no instance of the same class dominates.
    std::int64_t getClassRetainedSize(ClassIndex classIndex) const
    {
        return m_classRetainedSizes[classIndex];
    }

    /// The children are in ascending index order. Both functions return noObject if there is none.
    ObjectIndex getFirstChild(ObjectIndex object) const { return m_firstChildren[toNode(object)] - 1; }
    ObjectIndex getNextSibling(ObjectIndex object) const { return m_nextSiblings[object] - 1; }
    std::size_t countChildren(ObjectIndex object) const;
    /// Returns the `maxCount` largest children, by descending retained size.
    std::vector<ObjectIndex> findLargestChildren(ObjectIndex object, std::size_t maxCount) const;

private:
    /// Every object size is a multiple of this.
    static constexpr std::uint64_t wordSize = 8;

    std::uint32_t toNode(ObjectIndex object) const { return std::min(object, m_rootIndex); }

    std::uint32_t m_rootIndex = 0;
    LargeArray<ObjectIndex> m_dominators;
    LargeArray<std::uint32_t> m_firstChildren; // The index plus 1, as in m_nextSiblings.
    LargeArray<std::uint32_t> m_nextSiblings;
    PackedArray m_retainedWords;
    std::vector<std::int64_t> m_classRetainedSizes;
};

} // namespace gclens::heapdump
