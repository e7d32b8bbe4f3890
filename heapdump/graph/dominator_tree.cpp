#include "heapdump/dominator_tree.h"

#include <algorithm>

namespace gclens::heapdump {

DominatorTree::DominatorTree(const ObjectGraph& graph, LargeArray<ObjectIndex> dominators,
                             const LoadContext& context)
    : m_rootIndex(graph.getObjectCount())
    , m_dominators(std::move(dominators))
    , m_firstChildren(std::size_t{m_rootIndex} + 1)
    , m_nextSiblings(m_rootIndex)
    , m_retainedWords(std::size_t{m_rootIndex} + 1,
                      static_cast<std::uint64_t>(graph.getHistogram().shallowBytes) / wordSize)
    , m_classRetainedSizes(graph.getClasses().size())
{
    constexpr std::uint32_t progressInterval = 1U << 16U;
    context.startStage(LoadStage::RetainedSizes, m_rootIndex);
    for (ObjectIndex object = m_rootIndex; object-- > 0;) {
        if (m_dominators[object] != noObject)
            m_nextSiblings[object] = std::exchange(m_firstChildren[m_dominators[object]], object + 1);
    }

    // A traversal without a stack. A subtree's size is the growth of the running total during its visit.
    std::vector<std::uint32_t> openInstanceCounts(m_classRetainedSizes.size());
    std::uint64_t totalWords = 0;
    std::uint32_t visitedCount = 0;
    for (ObjectIndex object = getFirstChild(noObject); object < m_rootIndex;) {
        if (++visitedCount % progressInterval == 0)
            context.advance(progressInterval);
        m_retainedWords.setValue(object, totalWords);
        totalWords += static_cast<std::uint64_t>(graph.getShallowSize(object)) / wordSize;
        ++openInstanceCounts[graph.getClassIndex(object)];
        ObjectIndex next = getFirstChild(object);
        for (; next == noObject && object != m_rootIndex; object = m_dominators[object]) {
            const std::uint64_t retainedWords = totalWords - m_retainedWords[object];
            m_retainedWords.setValue(object, retainedWords);
            const ClassIndex classIndex = graph.getClassIndex(object);
            if (--openInstanceCounts[classIndex] == 0)
                m_classRetainedSizes[classIndex] += static_cast<std::int64_t>(retainedWords * wordSize);
            next = getNextSibling(object);
        }
        object = next;
    }
    m_retainedWords.setValue(m_rootIndex, totalWords);
}

std::size_t DominatorTree::countChildren(ObjectIndex object) const
{
    std::size_t count = 0;
    for (ObjectIndex child = getFirstChild(object); child != noObject; child = getNextSibling(child))
        ++count;
    return count;
}

std::vector<ObjectIndex> DominatorTree::findLargestChildren(ObjectIndex object, std::size_t maxCount) const
{
    std::vector<std::pair<std::int64_t, ObjectIndex>> children; // By negated size, and then by index.
    for (ObjectIndex child = getFirstChild(object); child != noObject; child = getNextSibling(child))
        children.emplace_back(-getRetainedSize(child), child);
    const auto end = children.begin() + static_cast<std::ptrdiff_t>(std::min(maxCount, children.size()));
    std::ranges::nth_element(children, end);
    std::sort(children.begin(), end);
    std::vector<ObjectIndex> largestChildren;
    for (const auto& [negatedSize, child] : std::span(children.begin(), end))
        largestChildren.push_back(child);
    return largestChildren;
}

} // namespace gclens::heapdump
