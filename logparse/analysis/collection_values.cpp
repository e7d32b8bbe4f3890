#include "logparse/analysis/collection_values.h"

#include <utility>

namespace gclens {

OccupancyChange getCollectedHeap(const EventTable& events, EventIndex row)
{
    using enum EventKind;
    const EventKind kind = events.getKind(row);
    return kind == Sample || kind == InitialMark || kind == Remark || kind == Cleanup
        ? OccupancyChange()
        : events.getOccupancy(row, MemoryPool::Heap);
}

Bytes computeReclaimedBytes(const EventTable& events, EventIndex row)
{
    const OccupancyChange heap = events.getOccupancy(row, MemoryPool::Heap);
    const bool isCollection = isPause(events.getKind(row))
        && (heap.usedBefore != heap.usedAfter || events.getKind(row) <= EventKind::Full);
    return events.getReclaimedBytes(row).valueOr(
        isCollection ? (heap.usedBefore - heap.usedAfter).clampMin(Bytes(0)) : Bytes());
}

Duration EventIntervalTracker::processEvent(const EventTable& events, EventIndex row)
{
    const Duration start
        = events.getMarkers(row).contains(Marker::MissingTimestamp) ? Duration() : events.getStartTime(row);
    const StringId sequence = isPause(events.getKind(row)) ? StringId::None : events.getNameId(row);
    const Duration interval = start - std::exchange(m_previousStartTimes[sequence], start);
    return interval >= 0s ? interval : Duration();
}

} // namespace gclens
