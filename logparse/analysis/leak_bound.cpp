#include "logparse/analysis/leak_bound.h"

namespace gclens {

LeakBound computeLeakBound(const LogView& view, const Run& run)
{
    constexpr std::size_t maxPauseCount = 4096;
    constexpr int minIntervalCount = 3;
    constexpr double usableHeapRatio = 0.9; // One survivor space stays empty.
    const EventTable& events = view.getEvents();
    const LogView::ViewSegment& segment = view.getRunSegments(run).back();
    const EventIndexSpan pauses = LogView::getSubrange(view.getPauses(), segment);
    // The first half of a log may be start-up.
    const Duration startTime = segment.time.from + segment.time.getLength() * 0.5;
    Bytes retained(0);
    Duration elapsedTime = 0s;
    int intervalCount = 0;
    std::optional<EventIndex> previous;
    for (const EventIndex row : pauses.last(std::min(maxPauseCount, pauses.size()))) {
        const Bytes usedAfter = events.getOccupancy(row, MemoryPool::Heap).usedAfter;
        // These pauses neither empty eden nor reclaim the old generation, except under G1.
        if (events.getKind(row) > EventKind::Full && run.jvm.collector != Collector::G1)
            continue;
        if (previous && events.getKind(row) == EventKind::Young && events.getStartTime(row) >= startTime) {
            const Bytes increase = usedAfter - events.getOccupancy(*previous, MemoryPool::Heap).usedAfter;
            // A concurrent sweep hides what was promoted during it. Survivor sizes fluctuate in both
            // directions.
            const bool hasSweep = events.getOccupancy(row, MemoryPool::Old).usedBefore + mebibytes(1)
                < events.getOccupancy(*previous, MemoryPool::Old).usedAfter;
            if (increase.hasValue() && !hasSweep) {
                retained += increase;
                elapsedTime += events.getStartTime(row) - events.getStartTime(*previous);
                ++intervalCount;
            }
        }
        previous = events.getKind(row) <= EventKind::Full ? std::optional(row) : std::nullopt;
    }
    if (intervalCount < minIntervalCount || !(elapsedTime > 0s) || !(retained > Bytes(0))
        || run.format->omitsPauses)
        return {};
    LeakBound bound{.maxBytesPerSecond = retained.toDouble() / elapsedTime.toSeconds()};
    if (previous && !view.endsWithJvmExit(run)) {
        const Bytes headroom
            = run.jvm.maxHeap * usableHeapRatio - events.getOccupancy(*previous, MemoryPool::Heap).usedAfter;
        bound.earliestExhaustionTime
            = (events.getStartTime(*previous)
               + Duration::fromSeconds(headroom.toDouble() / bound.maxBytesPerSecond))
                  .clampMin(segment.time.to);
    }
    return bound;
}

} // namespace gclens
