#include "logparse/analysis/rules/heap_thresholds.h"

#include "core/stats/quantiles.h"

#include <cmath>

namespace gclens::rules {
namespace {

/// Returns ExhaustionThresholds::thrashingOffset for a collector with a fixed old generation.
///
/// Once the old generation is full, the application allocates the free space between two Full GCs, and a
/// constant ratio of that leaks. The free space therefore decays exponentially, in
/// ln(free / minFree) * allocationRate / leakRate Full GCs, during which nothing leaks.
Bytes computeThrashingOffset(const RuleContext& context, const GrowthTrend& trend, Bytes oldGenSize,
                             Bytes usableHeapSize, double minFreeRatio)
{
    constexpr std::size_t maxPauseCount = 4096;
    constexpr std::size_t recentFullGcCount = 5;
    const EventTable& events = context.events;
    const SeriesSpan points = selectForecastPoints(trend);
    EventIndexSpan pauses
        = LogView::getSubrange(context.view.getPauses(), points.front().id, points.back().id + 1);
    pauses = pauses.last(std::min(maxPauseCount, pauses.size()));
    const EventIndexSpan fullGcs = context.view.getFullGcs();
    std::vector<double> fullGcSeconds;
    for (const EventIndex row : fullGcs.last(std::min(recentFullGcCount, fullGcs.size()))) {
        if (events.getDuration(row).hasValue())
            fullGcSeconds.push_back(events.getDuration(row).toSeconds());
    }
    if (pauses.size() < 2 || fullGcSeconds.empty())
        return Bytes(0);

    const Bytes allocated = sumAllocationBetweenPauses(events, pauses);
    Duration fullGcTime = 0s;
    for (const EventIndex row : pauses.subspan(1)) {
        if (events.getKind(row) == EventKind::Full)
            fullGcTime += events.getDuration(row);
    }
    const double elapsedSeconds
        = (events.getEndTime(pauses.back()) - events.getEndTime(pauses.front())).toSeconds();
    const double headroom = usableHeapSize.toDouble() - trend.getEndUsage();
    const double freeBytes = std::min(headroom, (usableHeapSize - oldGenSize).toDouble());
    const double minFreeBytes = usableHeapSize.toDouble() * minFreeRatio;
    if (!(elapsedSeconds > 0) || !(freeBytes > minFreeBytes))
        return Bytes(0);
    // The slope of the trend already includes the Full GC overhead so far, which must not count twice.
    const double offset
        = (std::log(freeBytes / minFreeBytes) * allocated.toDouble() * selectQuantile(fullGcSeconds, 0.5)
           - headroom * fullGcTime.toSeconds())
        / elapsedSeconds;
    return offset > 0 ? Bytes::fromDouble(offset) : Bytes(0);
}

} // namespace

Bytes sumAllocationBetweenPauses(const EventTable& events, EventIndexSpan pauses)
{
    Bytes allocated(0);
    Bytes previousUsedAfter;
    for (const EventIndex row : pauses) {
        const OccupancyChange heap = events.getOccupancy(row, MemoryPool::Heap);
        if (heap.usedBefore > previousUsedAfter)
            allocated += heap.usedBefore - previousUsedAfter;
        previousUsedAfter = heap.usedAfter.valueOr(previousUsedAfter);
    }
    return allocated;
}

ExhaustionThresholds computeHeapThresholds(const RuleContext& context, const GrowthTrend& trend)
{
    const Bytes maxHeap = getMaxHeapOrEstimate(context);
    const EventIndex lastRow = trend.points.back().id;
    // ZGC needs free pages to relocate into, so it fails before its live size reaches the limit.
    if (context.events.getLiveBytes(lastRow).hasValue())
        return {maxHeap, maxHeap * 0.75, maxHeap * 0.9, maxHeap};
    // Samples after concurrent cycles include garbage that G1 and ZGC retain until they need the space.
    const bool isConcurrentSample
        = context.events.getKind(lastRow) != EventKind::Full && context.collector != Collector::Shenandoah;
    if (!hasFixedOldGeneration(context.collector))
        return isConcurrentSample ? ExhaustionThresholds{maxHeap, maxHeap * 0.9, maxHeap * 1.1, maxHeap * 1.2}
                                  : ExhaustionThresholds{maxHeap, maxHeap * 0.85, maxHeap, maxHeap};
    // Back-to-back Full GCs start when the old generation is full, and the OutOfMemoryError follows when eden
    // is full too. The committed size excludes one survivor space, and Parallel leaves the other empty too.
    const Bytes committed = context.events.getOccupancy(lastRow, MemoryPool::Heap).committed;
    const Bytes oldGenCommitted = context.events.getOccupancy(lastRow, MemoryPool::Old).committed;
    const bool isFullyExpanded = committed > maxHeap * 0.85;
    const Bytes oldGenSize
        = isFullyExpanded && oldGenCommitted.hasValue() ? oldGenCommitted : maxHeap * (2.0 / 3);
    const double emptySurvivorCount = context.collector == Collector::Parallel ? 2 : 1;
    const Bytes usableHeapSize = isFullyExpanded && committed < maxHeap
        ? maxHeap - (maxHeap - committed) * emptySurvivorCount
        : maxHeap * 0.93;
    // The default of -XX:GCHeapFreeLimit. Serial and CMS can continue until a single allocation fails.
    constexpr double likelyFreeRatio = 0.02;
    constexpr double lowestFreeRatio = 0.0001;
    const auto computeOffset = [&](double minFreeRatio) {
        return computeThrashingOffset(context, trend, oldGenSize, usableHeapSize, minFreeRatio);
    };
    return {maxHeap, oldGenSize, usableHeapSize, maxHeap + computeOffset(lowestFreeRatio),
            computeOffset(likelyFreeRatio)};
}

} // namespace gclens::rules
