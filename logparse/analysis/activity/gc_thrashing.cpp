#include "logparse/analysis/activity/gc_thrashing.h"

namespace gclens {
namespace {

// For logs with heap totals only, which include survivor spaces and unusable space.
constexpr double minHeapOccupancyRatio = 0.80;
constexpr double maxOldGenReclaimedRatio = 0.05;
// Parallel continually resizes the young generation by small amounts.
constexpr double heapExpansionFactor = 1.1;
// Even an ineffective Full GC reclaims the garbage in eden.
constexpr double maxHeapReclaimedRatio = 0.15;
// Mutator time between two Full GCs, as a multiple of the pause duration.
constexpr double maxMutatorToPauseRatio = 3;

bool isIneffectiveFullGc(const GcLog& log, const Run& run, EventIndex row)
{
    const EventTable& events = log.events;
    if (events.getMarkers(row).contains(Marker::Explicit))
        return false;
    const OccupancyChange heap = events.getOccupancy(row, MemoryPool::Heap);
    // The heap is not exhausted if it is still expanding, or if it is under 50 % occupied (the old generation
    // is then only undersized).
    const std::optional<EventIndex> previous = log.findPreviousPause(row);
    if ((previous
         && heap.committed > events.getOccupancy(*previous, MemoryPool::Heap).committed * heapExpansionFactor)
        || heap.usedAfter < heap.committed * 0.5)
        return false;
    if (const OccupancyChange oldGen = events.getOccupancy(row, MemoryPool::Old);
        oldGen.committed.hasValue() && hasFixedOldGeneration(run.jvm.collector))
        return oldGen.usedAfter >= oldGen.committed * minOldGenOccupancyRatio
            && oldGen.usedBefore - oldGen.usedAfter < oldGen.committed * maxOldGenReclaimedRatio;
    return heap.usedAfter >= heap.committed * minHeapOccupancyRatio
        && heap.usedBefore - heap.usedAfter < heap.committed * maxHeapReclaimedRatio;
}

bool isBackToBack(const GcLog& log, EventIndex previous, EventIndex row)
{
    const EventTable& events = log.events;
    // G1 attempts Young GCs between the Full GCs.
    return log.findPreviousPause(row) == previous
        || events.getStartTime(row) - events.getEndTime(previous)
        <= events.getDuration(row) * maxMutatorToPauseRatio;
}

} // namespace

ThrashingIntervals findFullGcThrashingIntervals(const LogView& view, const Run& run)
{
    ThrashingIntervalBuilder builder;
    EventIndex previous = 0;
    for (const EventIndex row : view.getFullGcs()) {
        if (isIneffectiveFullGc(view.getLog(), run, row))
            builder.add(row, isBackToBack(view.getLog(), previous, row));
        else
            builder.closeInterval();
        previous = row;
    }
    return builder.takeIntervals();
}

} // namespace gclens
