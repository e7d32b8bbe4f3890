#include "logparse/analysis/allocation.h"

#include "logparse/analysis/incremental_fold.h"

namespace gclens {
namespace {

[[gnu::always_inline]] inline Bytes computePromotion(const EventTable& events, EventIndex row,
                                                     const OccupancyChange& heap,
                                                     const OccupancyChange& young)
{
    if (events.getMarkers(row).contains(Marker::PromotionFailure))
        return {};
    if (const Bytes loggedBytes = events.getPromotedBytes(row);
        loggedBytes.hasValue() || events.getKind(row) != EventKind::Young)
        return loggedBytes;
    // The logged sizes are truncated, so the difference can be slightly negative.
    return ((heap.usedAfter - young.usedAfter) - (heap.usedBefore - young.usedBefore)).clampMin(Bytes(0));
}

} // namespace

Bytes computePromotedBytes(const GcLog& log, EventIndex row)
{
    return computePromotion(log.events, row, log.events.getOccupancy(row, MemoryPool::Heap),
                            log.events.getOccupancy(row, MemoryPool::Young));
}

AllocationTracker::AllocationTracker(const EventBatch& batch, AllocationState& state)
    : m_events(batch.events)
    , m_collector(batch.collector)
    , m_includesJvmStart(batch.hasJvmStart)
    // A recording has the heap only at the ends of a Shenandoah cycle, which hides what is allocated during
    // it.
    , m_isAllocationHidden(batch.isFromRecording && batch.collector == Collector::Shenandoah)
    , m_counters(batch.counters)
    , m_state(state)
{
}

AllocationDelta AllocationTracker::processEvent(EventIndex row)
{
    if (m_counters)
        return processCounterSample(row);
    const EventTable& events = m_events;
    const OccupancyChange heap = events.getOccupancy(row, MemoryPool::Heap);
    if (!heap.usedAfter.hasValue() || m_isAllocationHidden)
        return {};
    const OccupancyChange young = events.getOccupancy(row, MemoryPool::Young);

    // An empty old generation identifies the first collection, even without a JVM banner.
    const bool isFirstCollection = std::exchange(m_state.isAtRunStart, false)
        && (m_includesJvmStart || heap.usedBefore == young.usedBefore);
    if (isFirstCollection)
        m_state.heapUsedAfter = Bytes(0);

    Bytes allocated = heap.usedBefore - m_state.heapUsedAfter;
    if (m_collector == Collector::Zgc) {
        // The application allocates throughout a cycle, and cycles overlap, but allocation always equals heap
        // growth plus reclaimed bytes. Unknown if the log has no heap table.
        allocated = heap.usedAfter - m_state.heapUsedAfter + events.getReclaimedBytes(row);
    } else if (events.getKind(row) == EventKind::Concurrent) {
        allocated = heap.usedAfter.clampMin(heap.usedBefore) - m_state.heapUsedAfter;
    } else if (m_collector == Collector::Cms) {
        // A concurrent sweep frees old generation space between pauses, which offsets allocation in the heap
        // total. Young generation growth is a lower bound. In unified logs, CMS marking pauses do not print
        // the young generation, so they are skipped.
        if (!young.usedAfter.hasValue() && m_state.youngUsedAfter.hasValue())
            return {};
        allocated = allocated.clampMin(young.usedBefore - m_state.youngUsedAfter);
    }
    m_state.heapUsedAfter = heap.usedAfter;
    m_state.youngUsedAfter = young.usedAfter;
    return {m_collector == Collector::Zgc ? allocated : allocated.clampMin(Bytes(0)),
            computePromotion(events, row, heap, young), isFirstCollection};
}

// An estimate: assumes that eden was full at each Young GC between two samples.
[[gnu::noinline]] AllocationDelta AllocationTracker::processCounterSample(EventIndex row)
{
    const std::optional<EventIndex> previous = std::exchange(m_state.lastSample, row);
    // Generational ZGC counts pauses in YGC, and reports all memory outside the old generation as eden.
    if (!previous || m_collector == Collector::Zgc)
        return {};
    const CounterSeries& counters = *m_counters;

    const double youngGcCount
        = counters.getValue(Counter::YoungGcCount, row) - counters.getValue(Counter::YoungGcCount, *previous);
    const double allocatedBytes = counters.getValue(Counter::EdenUsedBytes, row)
        - counters.getValue(Counter::EdenUsedBytes, *previous)
        + youngGcCount * counters.getValue(Counter::EdenCapacityBytes, *previous);
    AllocationDelta delta{.allocated = Bytes::fromDouble(allocatedBytes).clampMin(Bytes(0)), .promoted = {}};
    if (youngGcCount > 0) {
        const Bytes oldGrowth = m_events.getOccupancy(row, MemoryPool::Old).usedAfter
            - m_events.getOccupancy(*previous, MemoryPool::Old).usedAfter;
        // An old generation GC in the same interval offsets the growth by an unknown size.
        const bool hasOnlyYoungGcs
            = counters.getPauseCount(row) - counters.getPauseCount(*previous) == youngGcCount;
        delta.hasUnobservedPromotion = !(hasOnlyYoungGcs && oldGrowth >= Bytes(0));
        delta.promoted = delta.hasUnobservedPromotion ? Bytes() : oldGrowth;
    }
    return delta;
}

AllocationTotals computeAllocationTotals(const LogView& view, const LogView::ViewSegment& segment)
{
    using State = std::pair<AllocationTotals, AllocationState>;
    const auto accumulateDeltas
        = [](State& state, const EventBatch& batch, Duration startTime) __attribute__((flatten)) {
              AllocationTotals totals = state.first;
              forEachAllocationDelta(batch, state.second, [&](EventIndex row, const AllocationDelta& delta) {
                  if (delta.isSinceJvmStart && !(batch.events.getStartTime(row) > startTime))
                      addIfPresent(totals.allocatedBeforeFirstTimestamp, delta.allocated);
                  else
                      addIfPresent(totals.allocated, delta.allocated);
                  addIfPresent(totals.promoted, delta.promoted);
                  totals.hasUnobservedPromotion |= delta.hasUnobservedPromotion;
              });
              state.first = totals;
          };
    return foldEvents<State>(FoldScope(view, segment), accumulateDeltas, segment.time.from).first;
}

} // namespace gclens
