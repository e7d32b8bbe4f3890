#include "logparse/pipeline/old_gen_full.h"

namespace gclens {
namespace {

bool followsPromotionFailure(const GcLog& log, EventIndex row)
{
    const EventTable& events = log.events;
    const std::optional<EventIndex> previousPause = log.findPreviousPause(row);
    return previousPause && events.getKind(*previousPause) == EventKind::Young
        && events.getMarkers(*previousPause).contains(Marker::PromotionFailure);
}

bool isCausedByFullOldGen(const GcLog& log, EventIndex row)
{
    const EventTable& events = log.events;
    const Markers markers = events.getMarkers(row);
    if (markers.contains(Marker::PromotionFailure) || markers.contains(Marker::ConcurrentModeFailure)
        || markers.contains(Marker::ConcurrentModeInterrupted)
        || !events.getOccupancy(row, MemoryPool::Old).usedBefore.hasValue()
        || followsPromotionFailure(log, row))
        return false;
    const GcCause cause = events.getGcCause(row);
    if (cause == GcCause::None)
        return log.computeOldGenFreeBefore(row) < events.getOccupancy(row, MemoryPool::Young).usedBefore;
    return cause == GcCause::AllocationFailure || cause == GcCause::Ergonomics;
}

} // namespace

void markOldGenFullGcs(GcLog& log, EventIndex firstRow)
{
    log.events.addMarkerIf(firstRow, log.events.size(), Marker::OldGenFull, [&](EventIndex row) {
        return log.events.getKind(row) == EventKind::Full && isCausedByFullOldGen(log, row);
    });
}

} // namespace gclens
