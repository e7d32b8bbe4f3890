#include "logparse/analysis/cycle_time.h"

#include "logparse/analysis/pause_statistics.h"

namespace gclens {
namespace {

/// A major collection overlaps minor ones, so this is the length of their union.
Duration computeZgcCycleTime(const EventTable& events, const LogView::ViewSegment& segment)
{
    // A cycle that is in progress at the end of the range is stored later, at most until the next major one.
    EventIndex row = segment.rows.to;
    for (bool isMajorCycle = false; row < segment.slice.rows.to && !isMajorCycle; ++row)
        isMajorCycle = events.getMarkers(row).contains(Marker::OldGenMarked);
    Duration total;
    for (Duration end = segment.time.to; row-- > segment.contiguousFirstRow;) {
        if (events.getKind(row) != EventKind::Cycle || !events.getDuration(row).hasValue())
            continue;
        const Duration start = events.getStartTime(row).clampMin(segment.time.from);
        addIfPresent(total, (std::min(end, events.getEndTime(row)) - start).clampMin(0s));
        end = std::min(end, start);
        if (end <= segment.time.from)
            break;
    }
    return total;
}

/// Shenandoah logs no duration for a cycle, and its phases do not overlap.
Duration computeShenandoahCycleTime(const LogView& view, const LogView::ViewSegment& segment)
{
    using enum EventKind;
    Duration total = 0s;
    for (const EventKind kind : {Concurrent, InitialMark, Remark, Cleanup, Relocate, Degenerated})
        total += sumDurations(view.getEvents(), LogView::getSubrange(view.getEventsOfKind(kind), segment));
    return std::min(total, segment.time.getLength());
}

} // namespace

double computeCycleTimeRatio(const LogView& view)
{
    Duration cycleTime;
    Duration elapsedTime;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        const Run& run = *segment.run;
        if (!view.isIncludedInTotals(run) || run.counters || !(segment.time.getLength() > 0s))
            continue;
        Duration time;
        if (run.jvm.collector == Collector::Zgc)
            time = computeZgcCycleTime(view.getEvents(), segment);
        else if (run.jvm.collector == Collector::Shenandoah && run.hasPauses)
            time = computeShenandoahCycleTime(view, segment);
        if (time.hasValue()) {
            addIfPresent(cycleTime, time);
            addIfPresent(elapsedTime, segment.time.getLength());
        }
    }
    return cycleTime / elapsedTime;
}

} // namespace gclens
