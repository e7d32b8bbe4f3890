#pragma once

#include "logparse/model/counter_series.h"
#include "logparse/model/event_table.h"

namespace gclens {

/// Returns the increase per second of a cumulative `counter` between two samples, or NaN if it is unknown.
inline double computeCounterRate(const EventTable& events, const CounterSeries& counters, Counter counter,
                                 EventIndex firstRow, EventIndex lastRow)
{
    const Duration interval = events.getStartTime(lastRow) - events.getStartTime(firstRow);
    const double increase = counters.getValue(counter, lastRow) - counters.getValue(counter, firstRow);
    return interval > 0s && increase >= 0 ? increase / interval.toSeconds() : unknownValue;
}

/// Returns the CPU usage of the process between two samples. 1 is one core.
inline double computeCpuRatio(const EventTable& events, const CounterSeries& counters, EventIndex firstRow,
                              EventIndex lastRow)
{
    return computeCounterRate(events, counters, Counter::UserCpuSeconds, firstRow, lastRow)
        + computeCounterRate(events, counters, Counter::SystemCpuSeconds, firstRow, lastRow);
}

} // namespace gclens
