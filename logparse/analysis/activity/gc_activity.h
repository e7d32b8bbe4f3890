#pragma once

#include "logparse/analysis/activity/gc_overhead.h"
#include "logparse/analysis/activity/gc_thrashing.h"
#include "logparse/analysis/live_set.h"

namespace gclens {

/// The pauses of one view segment. A value that the input does not give is unknown.
struct PauseTotals {
    Count pauseCount;
    Count fullGcCount;
    Duration pauseTime;
    /// The numerator and denominator of GC overhead. Both are unknown without timestamps.
    Duration timedPauseTime;
    Duration elapsedTime;
    bool hasPauseEvents = false; ///< The durations of individual pauses are known.
    bool includesCountsBeforeStart = false;
};

/// The GC metrics that can be derived both from logged events and from sampled counters. Statistics and rules
/// use this interface, and so work on either kind of run.
class GcActivity {
public:
    virtual ~GcActivity() = default;

    /// The events that show the collector's state over time: pauses or samples.
    virtual EventIndexSpan getObservations(const LogView& view) const = 0;
    virtual PauseTotals computePauseTotals(const LogView& view, const LogView::ViewSegment& segment) const
        = 0;
    /// Leaves LiveSetSeries::mergedSamples empty.
    virtual LiveSetSeries findLiveSetSamples(const LogView& view, const Run& run) const = 0;
    /// Returns nullopt if there is no sample in bytes.
    virtual std::optional<LiveSetSample> findLatestLiveSet(const LogView& view, const Run& run) const = 0;

    // For these two, `view` must contain only one run.
    virtual ThrashingIntervals findThrashingIntervals(const LogView& view, const Run& run) const = 0;
    virtual OverheadWindow findWorstOverheadWindow(const LogView& view, Duration windowLength) const = 0;
};

const GcActivity& getEventActivity();
const GcActivity& getCounterActivity();

inline const GcActivity& getGcActivity(const Run& run)
{
    return run.counters ? getCounterActivity() : getEventActivity();
}

} // namespace gclens
