#include "logparse/analysis/safepoints.h"

#include <map>

namespace gclens {
namespace {

/// Returns the rows after the previous safepoint and before the next one.
EventRange findRowsAroundSafepoint(const EventTable& events, EventIndex row, EventRange limits)
{
    constexpr EventIndex maxDistance = 32; // A safepoint has at most a few pauses.
    EventRange rows{row, row + 1};
    while (rows.from > limits.from && row - rows.from < maxDistance
           && events.getKind(rows.from - 1) != EventKind::Safepoint)
        --rows.from;
    while (rows.to < limits.to && rows.to - row < maxDistance
           && events.getKind(rows.to) != EventKind::Safepoint)
        ++rows.to;
    return rows;
}

} // namespace

Duration sumEnclosedPauses(const EventTable& events, EventIndex row, EventRange candidates)
{
    // A recording, which has no lines, has exact times, and pauses whose short safepoints it omits.
    const bool hasExactTimes = events.getLocation(row).lineNumber == 0;
    Duration total = 0s;
    for (EventIndex otherRow = candidates.from; otherRow < candidates.to; ++otherRow) {
        if (hasExactTimes
            && !(events.getStartTime(otherRow) >= events.getStartTime(row)
                 && events.getStartTime(otherRow) < events.getEndTime(row)))
            continue;
        // A legacy log can print the safepoint line inside the record of the pause that it contains.
        if (isPause(events.getKind(otherRow))
            && (otherRow < row || events.getStartTime(otherRow) + 1ms < events.getEndTime(row)))
            total += events.getDuration(otherRow).valueOr(0s);
    }
    return total;
}

bool repeatsGcPause(const EventTable& events, EventIndex row)
{
    if (events.getKind(row) != EventKind::Safepoint)
        return false;
    const Duration pauseTime = sumEnclosedPauses(events, row, findRowsAroundSafepoint(events, row, {0, row}));
    const Duration otherTime = events.getDuration(row) - pauseTime;
    return pauseTime > 0s && otherTime >= -1ms
        && otherTime <= std::clamp<Duration>(pauseTime * 0.25, 2ms, 20ms);
}

std::vector<SafepointStatistics> groupSafepointsByOperation(const LogView& view)
{
    const EventTable& events = view.getEvents();
    std::map<std::pair<StringId, bool>, SafepointStatistics> groups;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        const EventRange limits{segment.contiguousFirstRow, segment.slice.rows.to};
        for (const EventIndex row :
             LogView::getSubrange(view.getEventsOfKind(EventKind::Safepoint), segment)) {
            const Duration pauseTime
                = sumEnclosedPauses(events, row, findRowsAroundSafepoint(events, row, limits));
            const Duration timeToSafepoint = events.getTimeToSafepoint(row);
            // Without the name of the operation, only the pauses tell the safepoints of GCs from the others.
            const StringId operation = events.getCauseId(row);
            SafepointStatistics& statistics
                = groups[{operation, operation == StringId::None && pauseTime > 0s}];
            statistics.group.addEvent(
                row, (events.getDuration(row) - pauseTime).clampMin(timeToSafepoint).clampMin(0s));
            statistics.enclosesPauses |= pauseTime > 0s;
            statistics.maxTimeToSafepoint
                = statistics.maxTimeToSafepoint.valueOr(timeToSafepoint).clampMin(timeToSafepoint);
        }
    }
    auto result = groups | std::views::values | std::ranges::to<std::vector>();
    for (SafepointStatistics& statistics : result)
        statistics.group.name = view.getLog().getCauseText(statistics.group.longestEvent);
    std::ranges::stable_sort(result, std::greater(), [](const SafepointStatistics& statistics) {
        return statistics.group.totalDuration.getCount();
    });
    return result;
}

} // namespace gclens
