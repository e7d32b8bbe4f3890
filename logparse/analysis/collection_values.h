#pragma once

#include "logparse/model/event_table.h"

#include <map>

// Values that are derived for each collection.
namespace gclens {

/// Returns the heap used before and after the event at `row`. Unknown for a sample, and for a pause that only
/// marks: its sizes are those of an arbitrary moment between two collections.
OccupancyChange getCollectedHeap(const EventTable& events, EventIndex row);

/// Returns the size that the log states as reclaimed, or else the decrease of the heap in a pause that
/// collects. Otherwise unknown: the application allocates during a concurrent cycle.
Bytes computeReclaimedBytes(const EventTable& events, EventIndex row);

/// Computes the time between the starts of consecutive events of one ContiguousSegment. Concurrent cycles
/// with different names, such as ZGC's minor and major ones, overlap and are separate sequences.
class EventIntervalTracker {
public:
    /// Call it in log order. Unknown for the first event of a sequence, and next to a missing timestamp.
    Duration processEvent(const EventTable& events, EventIndex row);

private:
    std::map<StringId, Duration> m_previousStartTimes;
};

} // namespace gclens
