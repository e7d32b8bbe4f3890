#include "logparse/formats/unified/g1_regions.h"

#include <algorithm>
#include <bit>

namespace gclens::unified {

void PauseRegions::add(const RegionCounts& regions)
{
    Count& count = m_counts[static_cast<std::size_t>(regions.kind)];
    count.before += regions.countBefore;
    count.after += regions.countAfter;
    m_hasHumongous |= regions.kind == RegionKind::Humongous;
    if (regions.kind == RegionKind::Eden) {
        m_hasEden = true;
        m_edenTarget = regions.targetCount;
    }
}

std::int64_t PauseRegions::countUsedRegionsBefore() const
{
    std::int64_t sum = 0;
    for (const Count& count : m_counts)
        sum += count.before;
    return sum;
}

void PauseRegions::applyToEvent(Event& pause, Bytes regionSize) const
{
    const OccupancyChange heap = pause.occupancy[MemoryPool::Heap];
    const auto toBytes
        = [&](std::int64_t regionCount) { return regionSize * static_cast<double>(regionCount); };
    // Partly filled regions are counted as full, so clamp each generation's usage to the heap usage.
    const auto sumRegionSizes = [&](RegionKind first, RegionKind second, Bytes committed) {
        return OccupancyChange{
            std::min(toBytes(getCount(first).before + getCount(second).before), heap.usedBefore),
            std::min(toBytes(getCount(first).after + getCount(second).after), heap.usedAfter), committed};
    };
    const Bytes youngCommitted = toBytes(m_edenTarget + getCount(RegionKind::Survivor).after);
    pause.occupancy[MemoryPool::Young]
        = sumRegionSizes(RegionKind::Eden, RegionKind::Survivor, youngCommitted);
    pause.occupancy[MemoryPool::Old] = sumRegionSizes(RegionKind::Old, RegionKind::Humongous,
                                                      (heap.committed - youngCommitted).clampMin(Bytes(0)));
    pause.humongous = {
        toBytes(getCount(RegionKind::Humongous).before), toBytes(getCount(RegionKind::Humongous).after), {}};
    // Promotion is computed from old regions only, because a Young GC also frees humongous regions.
    if (pause.kind == EventKind::Young)
        pause.promoted
            = toBytes(getCount(RegionKind::Old).after - getCount(RegionKind::Old).before).clampMin(Bytes(0));
}

Bytes RegionSizeEstimator::updateEstimate(const PauseRegions& counts, Bytes heapBefore)
{
    constexpr std::int64_t minRegionCount = 8; // With fewer, partly filled regions can halve the estimate.
    if (const std::int64_t regionCount = counts.countUsedRegionsBefore();
        regionCount >= minRegionCount && heapBefore > Bytes(0)) {
        const auto megabytes
            = static_cast<std::uint64_t>((heapBefore.getCount() / regionCount - 1) / mebibytes(1).getCount());
        if (const auto exponent = static_cast<std::size_t>(std::bit_width(megabytes));
            exponent < m_voteCounts.size())
            ++m_voteCounts[exponent];
    }
    const auto* maxVoteIterator = std::ranges::max_element(m_voteCounts);
    return *maxVoteIterator == 0 ? Bytes()
                                 : mebibytes(std::int64_t{1} << (maxVoteIterator - m_voteCounts.data()));
}

} // namespace gclens::unified
