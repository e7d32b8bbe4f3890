#pragma once

#include "jfr/profile/profile.h"

namespace gclens::jfr {

/// The weight per second of a profile over time, by the method that is responsible: see findSiteFrame().
struct SiteSeries {
    /// Windows of equal length, over one of Recording::coveredRanges.
    struct Segment {
        const Recording* recording = nullptr;
        Duration startTime;
        Duration windowLength;
        std::vector<std::vector<double>>
            rates; ///< By method, then by window. The last is of all other methods.
    };

    std::vector<std::string_view> methods; ///< Those with the highest total weight.
    std::vector<Segment> segments;
};

/// Omits inflated samples. The result refers to `recordings`.
SiteSeries computeSiteSeries(std::span<const RecordingPtr> recordings, ProfileKind kind,
                             std::size_t maxMethodCount);

} // namespace gclens::jfr
