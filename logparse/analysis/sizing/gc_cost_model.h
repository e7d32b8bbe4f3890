#pragma once

#include "logparse/analysis/sizing/replay.h"

namespace gclens::sizing {

/// The collections for the logged work in one heap size. A time is NaN if the log lacks that kind of time.
struct GcCost {
    double collectionCount = unknownValue; ///< Young, Mixed and Full GCs.
    double minCollectionCount = unknownValue;
    double maxCollectionCount = unknownValue;
    double fullGcCount = unknownValue;
    double cpuSeconds = unknownValue; ///< User + sys time of the pauses.
    double minCpuSeconds = unknownValue;
    double maxCpuSeconds = unknownValue;
    double pauseSeconds = unknownValue;
    double meanYoungPauseSeconds = unknownValue;
    double maxFullPauseSeconds = 0; ///< At the peak live set. Zero if heap occupancy causes no Full GC.
};

/// Prices a replay, and corrects it by the error of a replay of the logged configuration.
class GcCostModel {
public:
    /// `profile` must have an interval.
    GcCostModel(AllocationProfile profile, const JvmInfo& jvm, Bytes peakCommitted, Bytes peakLiveSet);

    /// Predicts for -Xms = -Xmx = `heapSize`. An unknown `youngGenSize` selects the collector's default.
    GcCost predictCost(Bytes heapSize, Bytes youngGenSize = {}) const;
    GcCost getLoggedCost() const;

    /// True if the logged Serial or Parallel heap has a young generation of another size than the default.
    bool hasCustomYoungGen() const { return m_hasCustomYoungGen; }
    /// True if G1's eden was far smaller than its free space, which predictions then assume too.
    bool isEdenLimited() const { return m_edenPolicy == EdenPolicy::AtMostLogged; }

private:
    AllocationProfile m_profile;
    Collector m_collector;
    Bytes m_peakCommitted;
    Bytes m_peakLiveSet;
    bool m_hasCustomYoungGen = false;
    EdenPolicy m_edenPolicy = EdenPolicy::Default;
    ReplayTotals m_baseline; ///< The replay of the logged configuration.
};

} // namespace gclens::sizing
