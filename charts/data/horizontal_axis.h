#pragma once

#include "charts/data/ticks.h"

namespace gclens {

/// The x axis that the panels of a timeline share.
class HorizontalAxis {
public:
    virtual ~HorizontalAxis() = default;

    /// Returns the range of the data, plus a margin.
    virtual Interval getFullRange() const = 0;
    /// If `wallClock` is true and the data has dates, the labels are times of day.
    virtual std::vector<Tick> computeTicks(Interval range, int maxTickCount, bool wallClock) const = 0;
    /// Returns the title for computeTicks(): "Uptime", "Time, from 2027-01-03 (UTC+05:30)".
    virtual std::string formatTitle(Interval range, bool wallClock) const = 0;
    /// Returns the positions in `range` at which the data is interrupted, in ascending order.
    virtual std::vector<Tick> findDiscontinuities(Interval range) const = 0;
    /// If false, a duration has no width on this axis.
    virtual bool isInSeconds() const { return true; }
};

} // namespace gclens
