#include "logparse/pipeline/ordering/group_queue.h"

#include "logparse/pipeline/ordering/duplicate_filter.h"

#include <ranges>

namespace gclens {
namespace {

/// The result of orderSources() applies only where the two files are still adjacent.
bool followsMissingFile(const LineGroup& group, const LineGroup& previous,
                        std::span<const PlannedSource> plan)
{
    return group.sourceIndex != previous.sourceIndex && plan[group.sourceIndex].continuity.followsGap
        && !group.isReversed && !previous.isReversed;
}

} // namespace

GroupQueue::GroupQueue(const LineOrder& order, std::span<const PlannedSource> plan)
{
    static_assert(std::is_trivially_copyable_v<Entry>);
    for (const OrderedJvm& jvm : order.jvms) {
        const LineGroups& groups = jvm.stream->groups;
        m_jvms.push_back(
            {jvm.stream->name, jvm.groupIndexes.size(), hasAdjacentDuplicates(groups, jvm.groupIndexes)});
        std::int64_t nextIndex = -1;
        for (const auto [position, index] : std::views::enumerate(jvm.groupIndexes)) {
            const bool isAdjacent = std::exchange(nextIndex, index + 1) == index;
            const Entry entry{
                groups[index], index,
                isAdjacent && followsMissingFile(groups[index], groups[index - 1], plan),
                findEndLineHash(groups,
                                std::span(jvm.groupIndexes).subspan(static_cast<std::size_t>(position)))};
            m_entryBytes.append({reinterpret_cast<const char*>(&entry), sizeof entry});
        }
    }
}

const GroupQueue::Entry& GroupQueue::peekEntry()
{
    constexpr std::size_t maxCachedEntryCount = 2048;
    if (m_cacheIndex == m_cache.size()) {
        m_cache.resize(
            std::min(maxCachedEntryCount,
                     static_cast<std::size_t>(m_entryBytes.size() - m_readOffset) / sizeof(Entry)));
        const std::span bytes(reinterpret_cast<char*>(m_cache.data()), m_cache.size() * sizeof(Entry));
        m_entryBytes.read(m_readOffset, bytes);
        m_readOffset += std::ssize(bytes);
        m_cacheIndex = 0;
    }
    return m_cache[m_cacheIndex];
}

} // namespace gclens
