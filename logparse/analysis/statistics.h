#pragma once

#include "logparse/analysis/leak_bound.h"
#include "logparse/analysis/pause_statistics.h"

namespace gclens {

/// The metrics of a view, as defined in the command-line documentation. An unknown double is NaN.
struct Statistics {
    Format format = Format::unknown;
    Collector collector = Collector::Unknown; ///< Like `jvmVersion`, from the last run that reports it.
    std::string jvmVersion;
    std::size_t runCount = 0;
    Duration logDuration;

    Count pauseCount;
    Count fullGcCount;
    bool includesCountsBeforeStart = false; ///< The counts include GCs before the first jstat sample.
    Duration totalPauseTime;
    Duration maxPause;
    Duration medianPause;
    Duration p99Pause;
    PauseHistogram histogram;
    double throughput = unknownValue; ///< From 0 to 1.

    Count promotionFailureCount;
    Count oldGenFullGcCount;
    Count allocationStallCount;
    Duration allocationStallTime; ///< Summed over all threads.
    Count degeneratedGcCount;
    double cycleTimeRatio = unknownValue; ///< See computeCycleTimeRatio().

    Bytes allocated;
    Bytes promoted;
    double allocationRate = unknownValue; ///< Bytes per second.
    double promotionRate = unknownValue;
    Bytes liveSet;
    Duration liveSetAge; ///< From the GC that measured `liveSet` to the end of its run or of the range.

    Bytes maxHeap; ///< Of the last run.
    LeakBound leakBound; ///< Of the last run.
    PerMemoryPool<MemoryUsage> lastUsage;
};

Statistics statisticsOf(const LogView& view);

/// For example, "JDK 8 Parallel". Omits the version or the collector if it is unknown.
std::string describeJvm(const Statistics& statistics);

} // namespace gclens
