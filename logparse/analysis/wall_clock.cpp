#include "logparse/analysis/wall_clock.h"

namespace gclens {

WallTime computeRunDate(const GcLog& log, const Run& run, Duration time)
{
    const WallTime date = run.timeBaseOrigin + time;
    if (log.displayTimeZone.isSet())
        return log.displayTimeZone.convertDate(date);
    // Not every event has a date. The limit keeps the search constant in a log without dates.
    constexpr EventIndex maxSearchedRowCount = 100;
    // Start times are nearly sorted, which is sufficient for finding an adjacent event.
    EventIndex endRow = run.getFirstRow();
    for (EventIndex upperBound = run.getEndRow(); endRow < upperBound;) {
        const EventIndex middleRow = endRow + (upperBound - endRow) / 2;
        if (log.events.getStartTime(middleRow) <= time)
            endRow = middleRow + 1;
        else
            upperBound = middleRow;
    }
    for (EventIndex row = endRow; row > run.getFirstRow() && endRow - row < maxSearchedRowCount; --row) {
        if (const std::optional<int> offsetMinutes = log.events.getDate(row - 1).getOffsetMinutes();
            offsetMinutes && log.events.getKind(row - 1) != EventKind::OutOfMemory)
            return date.toUtcOffset(offsetMinutes);
    }
    return date;
}

std::vector<WallTime> resolveLocalDate(const GcLog& log, const Run& run, WallTime date)
{
    if (date.getOffsetMinutes() || !run.timeBaseOrigin.getOffsetMinutes())
        return {date};
    const auto findOffsetMinutes = [&](WallTime instant) {
        return computeRunDate(log, run, instant - run.timeBaseOrigin).getOffsetMinutes().value_or(0);
    };
    const auto applyOffsetAt = [&](WallTime instant) {
        const int offsetMinutes = findOffsetMinutes(instant);
        return WallTime(date.getLocalTime() - std::chrono::minutes(offsetMinutes), offsetMinutes);
    };
    const auto isValid
        = [&](WallTime candidate) { return candidate.getOffsetMinutes() == findOffsetMinutes(candidate); };
    // Every UTC offset is under 24 h, so these use the offsets before and after a transition near `date`.
    const WallTime earlier = applyOffsetAt(date - 24h);
    const WallTime later = applyOffsetAt(date + 24h);
    if (earlier.getOffsetMinutes() == later.getOffsetMinutes() || !isValid(later))
        return {earlier};
    if (!isValid(earlier) || earlier - run.timeBaseOrigin < run.getStartTime() - 1min)
        return {later};
    if (later - run.timeBaseOrigin > run.getEndTime())
        return {earlier};
    return {earlier, later};
}

bool mayBelongToRun(const GcLog& log, const Run& run, EventIndex row)
{
    // An error that is not about the heap can occur long after the last GC.
    constexpr Duration maxTimeAfterEnd = 1h;
    constexpr Duration maxTimeBeforeStart = 5min;
    constexpr Duration maxUtcOffset = 14h;
    const WallTime date = log.events.getDate(row);
    const Duration time = date.computeDurationSince(run.timeBaseOrigin);
    const Duration zoneTolerance
        = date.getOffsetMinutes() && run.timeBaseOrigin.getOffsetMinutes() ? Duration(0s) : maxUtcOffset;
    return !(time < run.getStartTime() - maxTimeBeforeStart - zoneTolerance)
        && !(time > run.getEndTime() + maxTimeAfterEnd + zoneTolerance);
}

bool isOutsideAllRuns(const GcLog& log, EventIndex row)
{
    const auto mayContainError = [&](const Run& run) { return mayBelongToRun(log, run, row); };
    return !mayContainError(log.findRun(row)) && std::ranges::none_of(log.runs, mayContainError);
}

} // namespace gclens
