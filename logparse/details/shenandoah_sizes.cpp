#include "logparse/details/shenandoah_sizes.h"

namespace gclens {

bool isShenandoahCleanup(const GcLog& log, EventIndex row)
{
    return log.events.getKind(row) == EventKind::Concurrent && log.getEventName(row) == "Concurrent cleanup"
        && log.events.getOccupancy(row, MemoryPool::Heap).usedAfter.hasValue();
}

std::vector<ShenandoahCycleSizes> computeShenandoahCycleSizes(const LogView& view,
                                                              const LogView::ViewSegment& segment,
                                                              const LogDetails& details)
{
    if (segment.run->jvm.collector != Collector::Shenandoah)
        return {};
    const GcLog& log = view.getLog();
    const std::vector<ConcurrentCycle> cycles = findConcurrentCycles(view, segment);
    std::vector<ShenandoahCycleSizes> result;
    for (std::size_t index = 0; index < cycles.size(); ++index) {
        ShenandoahCycleSizes cycle{cycles[index].title};
        const EventIndex endRow = index + 1 < cycles.size() ? cycles[index + 1].row : segment.rows.to;
        for (EventIndex row = cycles[index].row; row < endRow; ++row) {
            if (log.events.getKind(row) == EventKind::Remark) {
                addIfPresent(cycle.sizes.garbage, getCycleSizes(log, details, row).young.garbage);
            } else if (isShenandoahCleanup(log, row) && view.containsEvent(segment, row)) {
                const OccupancyChange heap = log.events.getOccupancy(row, MemoryPool::Heap);
                addIfPresent(cycle.sizes.reclaimed, (heap.usedBefore - heap.usedAfter).clampMin(Bytes(0)));
                cycle.sizes.live = heap.usedAfter;
                cycle.row = row;
            }
        }
        if (cycle.sizes.live.hasValue())
            result.push_back(cycle);
    }
    return result;
}

} // namespace gclens
