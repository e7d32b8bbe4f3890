#include "logparse/model/gc_log.h"

namespace gclens {

bool GcLog::isComplete() const
{
    return std::ranges::none_of(warnings, &ParseWarning::hasDataLoss)
        && lineCounts.unrecognisedLineCount <= lineCounts.unrecognisedLines.size()
        && std::ranges::none_of(lineCounts.unrecognisedLines, &LineCounts::UnrecognisedLine::mayContainPause);
}

bool GcLog::hasJvmExited(const Run& run) const
{
    if (!run.snapshot || !run.snapshot->hasExitHeading)
        return false;
    // Up to JDK 8, a thread dump ends in the same summary. Later events show that the JVM continued.
    return run.isEmpty() || events.getLocation(run.getEndRow() - 1) < run.snapshot->location;
}

std::optional<EventIndex> GcLog::findPreviousPause(EventIndex row) const
{
    const EventIndex first
        = std::ranges::upper_bound(findRun(row).segments, row, {}, [](const ContiguousSegment& segment) {
              return segment.rows.to;
          })->rows.from;
    while (row-- > first) {
        if (isPause(events.getKind(row)))
            return row;
    }
    return std::nullopt;
}

Bytes GcLog::computeOldGenFreeBefore(EventIndex row) const
{
    std::optional<EventIndex> previous = findPreviousPause(row);
    // Unified CMS logs omit generation sizes for the two marking pauses, which do not resize the heap.
    for (int skippedCount = 0;
         previous && skippedCount < 2 && !events.getOccupancy(*previous, MemoryPool::Old).hasAnyValue();
         ++skippedCount)
        previous = findPreviousPause(*previous);
    if (!previous)
        return {};
    return (events.getOccupancy(*previous, MemoryPool::Old).committed
            - events.getOccupancy(row, MemoryPool::Old).usedBefore)
        .clampMin(Bytes(0));
}

} // namespace gclens
