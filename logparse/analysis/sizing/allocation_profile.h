#pragma once

#include "logparse/analysis/sizing/live_set_estimate.h"

namespace gclens::sizing {

/// The collections of one kind, in total. The two times are NaN if the log does not have them.
struct GcWork {
    double count = 0;
    double processedBytes = 0; ///< Copied by Young GCs; live at the other collections.
    double cpuSeconds = 0;
    double pauseSeconds = 0;
};

/// A range of the allocation axis, with the mean of its Young GCs. Sizes are in bytes.
struct AllocationInterval {
    double endOffset = 0; ///< The bytes allocated from the start of the profile to the end of this interval.
    double edenSize = 0; ///< Allocated between two Young GCs.
    double copiedSize = 0; ///< Copied to a survivor space or promoted by one Young GC.
    double retainedSize = 0; ///< The increase in heap used after GC, from one Young GC to the next.
    double liveSetSize = 0; ///< An upper bound, at `endOffset`.
    double committedSize = 0;
    double forcedFullGcCount = 0; ///< Full GCs that System.gc(), Metaspace or a tool caused.
};

/// The work of one run, with allocated bytes as the clock, so that it is independent of the heap size.
struct AllocationProfile {
    std::vector<AllocationInterval> intervals;
    bool includesJvmStart = false;
    double initialUsedSize = 0;
    double maxYoungCommittedSize = unknownValue;
    double humongousGcCount = 0; ///< Young GCs that a humongous allocation triggered.

    GcWork youngGcs; ///< Includes Mixed GCs.
    GcWork fullGcs; ///< Those that heap occupancy caused.
    GcWork forcedFullGcs;
    GcWork markingCycles; ///< G1's Remark and Cleanup pauses.
};

/// `view` must contain one run. A long log is sampled, so the time and the number of intervals are bounded.
AllocationProfile buildAllocationProfile(const LogView& view, const LiveSetSeries& liveSetSeries,
                                         const LiveSetEstimate& liveSet);

} // namespace gclens::sizing
