#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

/// A pause beside the medians of the nearest pauses of its kind.
struct PauseComparison {
    template <typename Value>
    struct Values {
        Value own;
        Value median;
    };

    static constexpr std::size_t minNeighbourCount = 3;

    std::size_t neighbourCount = 0;
    Values<Duration> duration;
    Values<Bytes> survived; ///< What the pause had to copy or mark.
    Values<Duration> userTime;
    Values<Duration> sysTime;
    StringId phaseName = StringId::None; ///< The phase that exceeds its median the most.
    Values<Duration> phaseDuration;

    /// True if the pause is several times as long as its neighbours.
    bool isOutlier() const;
    /// True if `phaseName` has at least half of the time by which the pause exceeds the median.
    bool hasDominantPhase() const;
    /// True if the size of the surviving objects accounts for the duration.
    bool isExplainedBySurvivors() const;
};

/// `row` must be a pause.
PauseComparison compareWithNeighbours(const GcLog& log, EventIndex row);

/// Returns sentences that say what differs from the neighbours, or an empty string if the pause is no
/// outlier.
std::string formatPauseComparison(const GcLog& log, const PauseComparison& comparison);

} // namespace gclens
