#pragma once

#include "logparse/analysis/breakdown.h"
#include "logparse/details/event_details.h"

namespace gclens {

/// Groups ZGC's stalls, and the delays of Shenandoah's pacer in each cycle, by thread (`name`) and kind
/// (`detail`). Sorted by descending total duration.
std::vector<DurationGroup> groupStallsByThread(const LogView& view, const LogDetails& details);

ReferenceTotalsByType sumReferences(const LogView& view, const LogDetails& details);

/// The average sizes of one generation in one kind of cycle of ZGC or Shenandoah.
struct CycleSizeStatistics {
    std::string_view cycleName;
    std::string_view generationName; ///< Empty without generations.
    std::uint64_t cycleCount = 0;
    CycleSizes average = {};
};

std::vector<CycleSizeStatistics> computeCycleSizeStatistics(const LogView& view, const LogDetails& details);

/// The regions of one space of G1, over the pauses that log them.
struct G1SpaceStatistics {
    G1Space space = G1Space::Eden;
    Bytes averageBefore;
    Bytes averageAfter;
    Bytes maxBefore;
    Count maxRegionCount;
    EventIndex maxEvent = 0;
};

std::vector<G1SpaceStatistics> computeG1SpaceStatistics(const LogView& view, const LogDetails& details);

/// The tenuring distribution over time.
struct TenuringHistory {
    /// The averages of consecutive GCs.
    struct Interval {
        EventIndex firstEvent = 0;
        std::vector<double> bytesByAge; ///< Empty if the GCs log no age table.
        double threshold = unknownValue;
    };

    struct Age {
        int age = 0;
        Bytes averageSize; ///< Over all GCs that log an age table.
        double survivalRatio = unknownValue; ///< The bytes at `age` divided by those at `age` - 1.
    };

    std::vector<Interval> intervals; ///< At most 200, each with about the same number of GCs.
    std::vector<Age> ages;
};

TenuringHistory computeTenuringHistory(const LogView& view, const LogDetails& details);

/// Returns the events that have the statistics of a collection: ZGC's cycles, or else the pauses.
EventIndexSpan selectCollections(const LogView& view, const LogView::ViewSegment& segment);

} // namespace gclens
