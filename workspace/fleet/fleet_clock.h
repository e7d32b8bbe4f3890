#pragma once

#include "workspace/fleet/fleet.h"

namespace gclens {

/// One time axis for all JVMs of a fleet, in seconds. If at least half of the JVMs have dates, a coordinate
/// is the local time since 1970. Otherwise it is the uptime, and the runs of a JVM are consecutive.
struct FleetClock {
    explicit FleetClock(const Fleet& fleet);

    bool usesDates = false;
    std::optional<int> utcOffsetMinutes; ///< Of the local time. Unset if no log has a time zone.
    Interval fullRange{0, 1};
    /// By JVM and by segment of its view: the coordinate of the time zero of the segment's run. NaN for a
    /// segment that lacks the timestamps of this clock.
    std::vector<std::vector<double>> segmentOffsets;
    std::size_t omittedJvmCount = 0; ///< JVMs that have no segment on this clock.
};

} // namespace gclens
