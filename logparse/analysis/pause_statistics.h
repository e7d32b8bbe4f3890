#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

Duration sumDurations(const EventTable& events, EventIndexSpan rows);

/// Returns the `count` longest events in `rows`, sorted by descending duration.
std::vector<EventIndex> findLongestEventIndices(const EventTable& events, EventIndexSpan rows,
                                                std::size_t count);

/// Returns the exact nearest-rank percentile for each of `percents`. `rows` must not be empty.
std::vector<Duration> computePercentiles(const EventTable& events, EventIndexSpan rows,
                                         const std::vector<double>& percents);

/// Pause counts in logarithmic buckets, so that both a cluster at 1 ms and a single 20 s pause are visible.
struct PauseHistogram {
    std::vector<double> edges; ///< In seconds. The size is the bucket count plus 1.
    std::vector<std::array<std::uint32_t, pauseKindCount>> counts;
    Duration median;
    Duration p99;
    Duration maxPause;
    Collector collector = Collector::Unknown; ///< It determines the names of the kinds.
};

PauseHistogram computePauseHistogram(const LogView& view);

} // namespace gclens
