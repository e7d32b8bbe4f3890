#pragma once

#include "logparse/model/event_table.h"
#include "logparse/pipeline/pending_event.h"

namespace gclens {

/// Whether the JVM start times (date minus uptime) `a` and `b`, sampled `interval` apart, can belong to the
/// same JVM.
bool isSameOrigin(WallTime a, WallTime b, Duration interval);

/// Converts the timestamps of one run to times on a single time base. It sets the run's `timeBase`,
/// `timeBaseOrigin` and segment times. Each run requires a new resolver, and every method must be passed that
/// run and the table that holds its events.
///
/// For each event, call resolveTime(), then isClockRestart(), then assignStartTime().
class TimeBaseResolver {
public:
    /// Returns the time of `pending.timestamp`, or no value if it cannot be converted to the run's time base.
    /// Discards a timestamp that is truncated. `sourceIndex` identifies the source that is being read.
    Duration resolveTime(Run& run, EventTable& events, PendingEvent& pending, std::uint32_t sourceIndex);
    /// Whether `pending`, at `time`, cannot be from the JVM that logged the earlier events of `run`.
    bool isClockRestart(const Run& run, const PendingEvent& pending, Duration time) const;
    /// After isClockRestart(): returns true, and corrects `time`, if only the wall clock jumped, because it
    /// was set or the host was suspended. `continuesGcIds` is whether the id of `pending` follows those of
    /// `run`.
    bool acceptClockStep(const Run& run, const EventTable& events, const PendingEvent& pending,
                         bool continuesGcIds, Duration& time);
    /// Sets the start time and date of `pending.event`. If `time` has no value and the run has no pause yet,
    /// the event's timestamp can become the time base.
    void assignStartTime(Run& run, EventTable& events, PendingEvent& pending, Duration time);

    /// Extends the time range of `run` to the `timestamp` of a line without an event.
    void extendTimeRange(Run& run, EventTable& events, const Timestamp& timestamp);
    bool isAfterLastEvent(const Run& run, const Timestamp& timestamp) const;
    /// Applies the corrections that require all events of `run`.
    void finishRun(Run& run, EventTable& events);

private:
    bool hasJvmTimeBase(const Run& run) const
    {
        return run.timeBase != TimeBase::None && !m_usesPrefixTimestamps;
    }
    bool isBackwardJump(const PendingEvent& pending, Duration time) const;
    Duration toRunTime(const Run& run, const Timestamp& timestamp) const;
    Duration tryAdoptTimeBase(Run& run, EventTable& events, const PendingEvent& pending);
    void setTimeBase(Run& run, EventTable& events, const Timestamp& timestamp, Duration timeSinceStart);
    void repairTruncatedTimestamp(Run& run, EventTable& events, PendingEvent& pending,
                                  std::uint32_t sourceIndex);

    bool m_hasPause = false;
    bool m_usesPrefixTimestamps = false;
    bool m_hasTimeAdvanced = false;
    Duration m_relativeOrigin; // The `elapsed` value at time zero of a relative time base.
    Duration m_dateCorrection = 0s; // Cancels the backward steps of the clock in a Date time base.
    Duration m_firstTime;
    Duration m_lastPauseStart;
    Duration m_lastPauseEnd;
    Duration m_lastTime;
    WallTime m_origin; // Latest estimate. Clock adjustments make it drift from Run::timeBaseOrigin.
};

} // namespace gclens
