#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// Duration statistics of the events that have the same `name` and `detail`.
struct DurationGroup {
    std::string name;
    std::string detail;
    std::uint64_t count = 0;
    Duration totalDuration = 0s;
    Duration maxDuration = 0s;
    EventIndex longestEvent = 0;

    /// An unknown `duration` makes the total and the maximum unknown.
    void addEvent(EventIndex row, Duration duration);

    Duration getAverageDuration() const { return totalDuration * (1.0 / static_cast<double>(count)); }
};

/// Sorts by descending total duration.
void sortByTotalDuration(std::vector<DurationGroup>& groups);

/// Groups pauses by title and cause, sorted by descending total duration.
std::vector<DurationGroup> groupPausesByCause(const LogView& view);

} // namespace gclens
