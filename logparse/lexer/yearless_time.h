#pragma once

#include "core/units.h"

#include <cmath>

namespace gclens {

/// A syslog prefix has no year, so its time restarts each January. Returns `time` in the year that is closest
/// to `reference`, or unchanged if `reference` has no value.
inline Duration unwrapYearlessTime(Duration time, Duration reference)
{
    const Duration year = std::chrono::days(365);
    const Duration distance = reference - time;
    return distance.hasValue() ? time + year * std::round(distance.toSeconds() / year.toSeconds()) : time;
}

} // namespace gclens
