#pragma once

#include "logparse/analysis/breakdown.h"

namespace gclens {

inline constexpr std::array pausePercentiles{50.0, 90.0, 99.0, 99.9};

struct PauseTypeStatistics {
    DurationGroup group;
    std::array<Duration, pausePercentiles.size()> percentiles;
};

/// Returns the statistics of all pauses, and then those of each title by descending total duration. Returns
/// nothing if `view` has no pause.
std::vector<PauseTypeStatistics> computePauseTypeStatistics(const LogView& view);

struct PauseBucket {
    TimeRange durations; ///< The upper bound of the last possible bucket is unknown.
    DurationGroup group = {};
};

/// Returns buckets with round bounds, from that of the shortest pause to that of the longest.
std::vector<PauseBucket> computePauseBuckets(const LogView& view);

/// The minimum mutator utilisation (MMU) for one window length.
struct MutatorUtilisation {
    Duration windowLength;
    double minRatio = 1; ///< The lowest ratio of any window in which the application is not paused.
    EventIndex worstEvent = 0; ///< The first pause of that window.
};

/// Omits the windows that are longer than every segment of `view`, and all but the longest with a ratio of 0.
std::vector<MutatorUtilisation> computeMmu(const LogView& view);

} // namespace gclens
