#pragma once

#include "logparse/model/snapshot.h"

#include <span>

namespace gclens {

struct ClassChange {
    /// Both are unknown if the histogram is truncated and omits the class.
    struct Sample {
        Count instanceCount;
        Bytes size;
    };

    std::string name;
    std::int64_t instanceCount = 0; ///< `instanceCount` and `size` are from the last histogram.
    Bytes size;
    /// Size change since the first histogram. Unknown if there is only one histogram, or if the first is
    /// truncated and omits this class.
    Bytes growth;
    Count instanceGrowth; ///< Unknown if `growth` is.
    bool isStrictlyIncreasing = false;
    std::vector<Sample> samples; ///< One for each histogram.
};

/// Returns the classes of the last histogram, sorted by descending growth, or by size if there is only one
/// histogram. Histograms have no timestamps, so `histograms` is assumed to be in chronological order.
std::vector<ClassChange> computeClassChanges(const std::vector<ClassHistogram>& histograms);

/// Returns the total of `changes`, which must not be empty.
ClassChange sumClassChanges(std::string name, std::span<const ClassChange* const> changes);

/// Names the class with the largest growth and, if that is an array or a JDK class, the application class
/// that grew with it. Returns "" if no class grew. `changes` is a result of computeClassChanges().
std::string formatClassGrowthHeadline(const std::vector<ClassChange>& changes);

} // namespace gclens
