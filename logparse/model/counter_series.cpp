#include "logparse/model/counter_series.h"

#include <cmath>

namespace gclens {

double CounterSeries::getFullGcCount(EventIndex row) const
{
    return m_oldGcCounting == OldGcCounting::FullGcs ? getValue(Counter::OldGcCount, row) : unknownValue;
}

double CounterSeries::getCyclePauseCount(EventIndex row) const
{
    const bool isInOldGcCount
        = (m_oldGcCounting == OldGcCounting::CyclePauses || m_oldGcCounting == OldGcCounting::CyclePhases)
        && hasCounter(Counter::OldGcCount);
    return getValue(isInOldGcCount ? Counter::OldGcCount : Counter::ConcurrentPauseCount, row);
}

double CounterSeries::getPauseCount(EventIndex row) const
{
    // The Young GC count alone, as from jstat -gcnew, does not cover all pauses.
    if (!hasCounter(Counter::OldGcCount) || m_oldGcCounting == OldGcCounting::CyclePhases)
        return unknownValue;
    const auto getOrZero = [&](Counter counter) {
        const double count = getValue(counter, row);
        return std::isnan(count) ? 0 : count;
    };
    return getOrZero(Counter::YoungGcCount) + getOrZero(Counter::ConcurrentPauseCount)
        + (m_oldGcCounting == OldGcCounting::Nothing ? 0 : getOrZero(Counter::OldGcCount));
}

} // namespace gclens
