#pragma once

#include "logparse/analysis/event_batch.h"

namespace gclens {

/// Bytes allocated since the previous event with occupancy data, and bytes promoted by this event. Either can
/// be unknown.
struct AllocationDelta {
    Bytes allocated;
    Bytes promoted;
    bool isSinceJvmStart = false; ///< The JVM's first collection: `allocated` is its heap used before GC.
    /// Between two counter samples, Young GCs promoted an unknown size, so the total is unknown too.
    bool hasUnobservedPromotion = false;
};

/// Returns the bytes that a Young GC promoted. Unknown for other events and after a promotion failure.
Bytes computePromotedBytes(const GcLog& log, EventIndex row);

/// The tracker's state after the events processed so far.
struct AllocationState {
    bool isAtRunStart = false;
    Bytes heapUsedAfter = {};
    Bytes youngUsedAfter = {};
    std::optional<EventIndex> lastSample = std::nullopt;
};

/// Computes allocation and promotion from consecutive events of one ContiguousSegment.
class AllocationTracker {
public:
    AllocationTracker(const EventBatch& batch, AllocationState& state);

    /// Must be called with consecutive, ascending values of `row`.
    AllocationDelta processEvent(EventIndex row);

private:
    AllocationDelta processCounterSample(EventIndex row);

    const EventTable& m_events;
    Collector m_collector;
    bool m_includesJvmStart;
    bool m_isAllocationHidden;
    const CounterSeries* m_counters;
    AllocationState& m_state;
};

/// Calls `visitor(row, delta)` for each event of `batch`. `state` carries over to the next batch.
template <typename Visitor>
void forEachAllocationDelta(const EventBatch& batch, AllocationState& state, Visitor visitor)
{
    // The delta of the first event in range needs the previous event with occupancy data, which is at most a
    // few rows earlier.
    constexpr EventIndex maxLookbackRowCount = 64;
    const EventIndex first = batch.rows.from;
    const EventIndex start = batch.isContinuation
        ? first
        : first - std::min(maxLookbackRowCount, first - batch.contiguousFirstRow);
    if (!batch.isContinuation)
        state = {.isAtRunStart = start == batch.runFirstRow};
    AllocationTracker tracker(batch, state);
    for (EventIndex row = start; row < batch.rows.to; ++row) {
        const AllocationDelta delta = tracker.processEvent(row);
        if (row >= first && batch.containsEvent(row))
            visitor(row, delta);
    }
}

struct AllocationTotals {
    Bytes allocated;
    Bytes allocatedBeforeFirstTimestamp; ///< Included in the total, but not in the rate.
    Bytes promoted;
    bool hasUnobservedPromotion = false;
};

AllocationTotals computeAllocationTotals(const LogView& view, const LogView::ViewSegment& segment);

} // namespace gclens
