#pragma once

#include "logparse/analysis/live_set.h"

namespace gclens::sizing {

struct LiveSetEstimate {
    Bytes peak;
    /// No late old generation GC measured the live set, so `peak` includes promoted garbage.
    bool isUpperBound = false;
};

/// `view` must contain one run, and `series` must be its live set samples.
LiveSetEstimate estimatePeakLiveSet(const LogView& view, const LiveSetSeries& series);

/// Returns the bytes that the JVM allocated between the last pause of `view` and a heap summary after it, as
/// at its exit. No GC measured how much of that is live. Zero if there is no such summary.
Bytes computeAllocatedAfterLastGc(const LogView& view);

/// Returns the highest `getValue(element)` in an evenly spaced, bounded sample that includes the last
/// element. Ignores unknown values.
template <typename Element, typename GetValue>
Bytes findSampledMaximum(std::span<const Element> elements, GetValue getValue)
{
    constexpr std::size_t maxSampleCount = 1024;
    const std::size_t stride = 1 + elements.size() / maxSampleCount;
    Bytes maximum;
    for (std::size_t offset = 0; offset < elements.size(); offset += stride) {
        const Bytes value = getValue(elements[elements.size() - 1 - offset]);
        maximum = maximum.valueOr(value).clampMin(value);
    }
    return maximum;
}

} // namespace gclens::sizing
