#pragma once

#include "logparse/analysis/sizing/allocation_profile.h"

namespace gclens::sizing {

enum class EdenPolicy : std::uint8_t {
    Default, ///< The collector's own sizing.
    AtMostLogged, ///< G1, if its pause time target limits eden.
    Logged,
};

struct HeapLayout {
    Collector collector = Collector::Serial; ///< Serial, Parallel or G1.
    Bytes heapSize = {}; ///< If unknown, the logged committed size at each point.
    Bytes youngGenSize = {}; ///< If unknown, the collector's default.
    EdenPolicy edenPolicy = EdenPolicy::Default;
};

/// The collections of a replay. Counts are fractional, and sizes are in bytes.
struct ReplayTotals {
    double youngGcCount = 0;
    double copiedSize = 0;
    // `copiedSize` under the two extreme assumptions about object lifetimes.
    double copiedSizeIfConstant = 0; ///< Each Young GC copies the logged size, whatever the size of eden.
    double copiedSizeIfProportional = 0; ///< It copies the logged ratio of eden.
    double fullGcCount = 0; ///< Excludes AllocationProfile::forcedFullGcs.
    double fullGcLiveSize = 0; ///< The sum of the live set over these Full GCs.
    double markedSize = 0; ///< The sum of the live set over G1's marking cycles.
};

/// Simulates the work of `profile`, which must have an interval, in `layout`. The step count is bounded.
ReplayTotals replayAllocations(const AllocationProfile& profile, const HeapLayout& layout);

} // namespace gclens::sizing
