#pragma once

#include "logparse/analysis/concurrent_cycles.h"
#include "logparse/details/event_details.h"

namespace gclens {

/// Whether the event at `row` is a phase in which Shenandoah frees regions, and has the heap sizes.
bool isShenandoahCleanup(const GcLog& log, EventIndex row);

struct ShenandoahCycleSizes {
    std::string_view title; ///< See ConcurrentCycle.
    EventIndex row = 0; ///< The last cleanup of the cycle.
    /// Shenandoah logs no live size, so `live` is an upper bound: the heap used after the last cleanup.
    CycleSizes sizes = {};
};

/// Omits the cycles that were cancelled before their first cleanup.
std::vector<ShenandoahCycleSizes> computeShenandoahCycleSizes(const LogView& view,
                                                              const LogView::ViewSegment& segment,
                                                              const LogDetails& details);

} // namespace gclens
