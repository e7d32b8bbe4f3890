#pragma once

#include "logparse/analysis/breakdown.h"
#include "logparse/details/event_details.h"

namespace gclens {

/// A kind of pause or cycle, or one of its phases, summed over events.
struct PhaseNode {
    DurationGroup group;
    double ratioOfRoot = 1; ///< Of the total duration of its top-level ancestor.
    // Summed over the events that log them.
    Duration workerMinTotal = {};
    Duration workerAverageTotal = {};
    Duration workerMaxTotal = {};
    std::uint64_t parallelCount = 0;
    std::vector<PhaseNode> children = {}; ///< By descending total duration.

    /// The slowest worker relative to the average one: 1 is a perfect balance. NaN for a serial phase.
    double getWorkerImbalance() const
    {
        return workerAverageTotal > 0s ? workerMaxTotal / workerAverageTotal : unknownValue;
    }
};

/// Returns a tree for each kind of pause that has phases, and then the trees of the concurrent phases.
std::vector<PhaseNode> computePhaseTrees(const LogView& view, const LogDetails& details);

/// The phase in which the longest pauses spend most of their time.
struct DominantPhase {
    std::string name;
    std::string parentName; ///< Empty for a top-level phase.
    std::size_t pauseCount = 0; ///< The longest 5 % of the pauses that have phases.
    double ratioOfPauses = 0;
    double ratioOutsidePhases = 0; ///< The part of those pauses that is in no logged phase.
    double workerImbalance = unknownValue;
    bool hasSubphases = false; ///< The log has any nested phase.
};

std::optional<DominantPhase> findDominantPhase(const LogView& view, const LogDetails& details);

} // namespace gclens
