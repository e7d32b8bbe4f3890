#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// The live size that a collection of the old generation logged; otherwise the heap used after it, which is
/// the live set plus any floating garbage.
struct LiveSetSample {
    EventIndex row = 0;
    double usedBytesOrPercent = 0; ///< In bytes, unless LiveSetSeries::isPercent is true.
};

struct LiveSetSeries {
    std::vector<LiveSetSample> afterFullGc;
    /// Unless the collector logged its live size, these are significantly higher than `afterFullGc`: they
    /// include objects that were allocated or became unreachable during the cycle.
    std::vector<LiveSetSample> afterConcurrentCycle;
    bool isPercent = false; ///< jstat -gcutil prints old generation usage only as a percentage.

    std::optional<LiveSetSample> findLatestSample() const;
    /// Returns the samples of both lists, in log order.
    std::span<const LiveSetSample> getSamples() const
    {
        return afterConcurrentCycle.empty() ? afterFullGc
            : afterFullGc.empty()           ? afterConcurrentCycle
                                            : mergedSamples;
    }

    std::vector<LiveSetSample> mergedSamples; ///< Filled only if both lists are non-empty.
};

LiveSetSeries computeLiveSetSeries(const LogView& view, const Run& run);
/// Returns the value of the last sample; unknown if there is none or it is a percentage.
Bytes findLatestLiveSet(const LogView& view, const Run& run);

} // namespace gclens
