#pragma once

#include "logparse/analysis/breakdown.h"

namespace gclens {

/// The titles of the cycles of generational Shenandoah. The event table does not tell old and global apart.
namespace shenandoah_cycle_titles {
constexpr std::string_view young = "Young cycle";
constexpr std::string_view oldOrGlobal = "Old or global cycle";
} // namespace shenandoah_cycle_titles

/// For a Shenandoah log: whether the event at `row` is the Final Mark pause of a young cycle.
inline bool isYoungFinalMark(const EventTable& events, EventIndex row)
{
    return events.getKind(row) == EventKind::Remark && !events.getMarkers(row).contains(Marker::OldGenMarked);
}

struct ConcurrentCycle {
    std::string_view title; ///< It is valid during the lifetime of the log.
    EventIndex row = 0; ///< The cycle's own event or, if the log has none, its first pause or phase.
    Duration start;
    Duration duration;
    /// G1's Mixed GCs that follow the cycle, from the start of the first to the end of the last.
    TimeRange mixedTime = {};
    EventIndex firstMixedRow = 0;
    std::uint32_t mixedGcCount = 0;
};

/// Returns the cycles of one segment of `view`. CMS, Shenandoah and JDK 8's G1 log only pauses and phases,
/// from which the cycles are assembled.
std::vector<ConcurrentCycle> findConcurrentCycles(const LogView& view, const LogView::ViewSegment& segment);

struct CycleStatistics {
    DurationGroup group;
    std::uint64_t mixedGcCount = 0;
};

/// Groups the cycles by title and cause, sorted by descending total duration.
std::vector<CycleStatistics> groupCyclesByCause(const LogView& view);

} // namespace gclens
