#pragma once

#include "logparse/model/gc_log.h"

// Conversions between a run's time base and displayed dates. The UTC offset is that of the display time zone
// or, without one, the logged offset. Either can change within a run.
namespace gclens {

/// Returns the date at `time` in the time base of `run`. Unknown if the run has no dates.
WallTime computeRunDate(const GcLog& log, const Run& run, Duration time);

/// Adds the UTC offset to a `date` that has none. Returns two dates, in order, if the local time occurs twice
/// during `run` because daylight saving time ends; otherwise one.
std::vector<WallTime> resolveLocalDate(const GcLog& log, const Run& run, WallTime date);

/// Returns false if the error at `row` has a date that is outside the time range of `run`. An error from an
/// application log is stored in the last run, whatever its date.
bool mayBelongToRun(const GcLog& log, const Run& run, EventIndex row);
/// Returns true if the date of the error at `row` is outside the time range of every run.
bool isOutsideAllRuns(const GcLog& log, EventIndex row);

} // namespace gclens
