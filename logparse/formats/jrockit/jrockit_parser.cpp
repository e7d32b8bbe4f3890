#include "logparse/formats/jrockit/jrockit_parser.h"

namespace gclens::jrockit {

void JrockitParser::consumeToken(LogBuilder& /*builder*/, const HeapChange& change)
{
    m_heap = change.occupancy;
}

// A concurrent collection pauses several times. One event for the sum would overstate the max pause, and one
// for the longest pause would understate the total, so the remainder is split into further events.
void JrockitParser::consumeToken(LogBuilder& builder, const Collection& collection,
                                 const Timestamp& timestamp)
{
    const std::int64_t pauseCount = collection.computeMinPauseCount();
    m_hasEstimatedPauses |= pauseCount > 1;
    Duration remainingTime = collection.pauseSum;
    for (std::int64_t index = 0; index < pauseCount; ++index) {
        m_pendingEvent.reset(Format(traits));
        m_pendingEvent.timestamp.elapsed = timestamp.elapsed + (collection.pauseSum - remainingTime);
        Event& event = m_pendingEvent.event;
        event.location = builder.getLocation();
        if (index == 0) {
            event.kind = collection.kind;
            event.duration = collection.longestPause;
            event.occupancy[MemoryPool::Heap] = m_heap;
        } else {
            event.name = builder.internString("Remainder of the sum of pauses");
            event.duration = Duration(remainingTime.getCount() / (pauseCount - index));
        }
        remainingTime = remainingTime - event.duration;
        builder.add(m_pendingEvent);
    }
}

void JrockitParser::finishInput(LogBuilder& builder, Duration /*sampleInterval*/) const
{
    if (m_hasEstimatedPauses)
        builder.addWarning("JRockit logs only the sum and the longest of the pauses of a concurrent "
                           "collection. The total pause time and the max pause are exact; the pause count is "
                           "a lower bound, and the percentiles are estimates.",
                           false);
}

} // namespace gclens::jrockit
