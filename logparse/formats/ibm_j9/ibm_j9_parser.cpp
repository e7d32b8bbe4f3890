#include "logparse/formats/ibm_j9/ibm_j9_parser.h"

namespace gclens::ibm_j9 {

void IbmJ9Parser::consumeToken(LogBuilder& builder, const PauseStarted& started, const Timestamp& timestamp)
{
    if (m_state != State::Idle)
        builder.markLineUnrecognised(m_pendingEvent.event.location, true);
    m_pendingEvent.reset(Format(traits));
    m_pendingEvent.timestamp = timestamp;
    m_pendingEvent.collector = Collector::OpenJ9;
    m_pendingEvent.event.cause = builder.internString(started.cause);
    m_pendingEvent.event.location = builder.getLocation();
    m_state = State::BeforeCollection;
}

void IbmJ9Parser::consumeToken(LogBuilder& /*builder*/, const CollectionStarted& started)
{
    if (m_state == State::Idle)
        return;
    if (m_pendingEvent.event.kind != EventKind::Full)
        m_pendingEvent.event.kind = started.kind;
    m_state = State::InCollection;
}

void IbmJ9Parser::consumeToken(LogBuilder& /*builder*/, const CollectionEnded& /*ended*/)
{
    if (m_state == State::InCollection)
        m_state = State::AfterCollection;
}

// The sizes after </gc> include the allocation that caused the pause, so they are not used.
void IbmJ9Parser::consumeToken(LogBuilder& /*builder*/, const SpaceUsage& usage)
{
    OccupancyChange& sizes = m_pendingEvent.event.occupancy[usage.pool];
    if (m_state == State::BeforeCollection) {
        sizes.usedBefore = usage.used;
    } else if (m_state == State::InCollection) {
        sizes.usedAfter = usage.used;
        sizes.committed = usage.total;
    }
}

void IbmJ9Parser::consumeToken(LogBuilder& /*builder*/, const Promoted& promoted)
{
    addIfPresent(m_pendingEvent.event.promoted, promoted.size);
}

void IbmJ9Parser::consumeToken(LogBuilder& /*builder*/, Marker marker)
{
    m_pendingEvent.event.markers.add(marker);
}

void IbmJ9Parser::consumeToken(LogBuilder& builder, const TotalTime& time)
{
    if (m_state == State::Idle || m_state == State::InCollection)
        return;
    PerMemoryPool<OccupancyChange>& sizes = m_pendingEvent.event.occupancy;
    const OccupancyChange young = sizes[MemoryPool::Young];
    // EventTable derives the old generation. The policies without a nursery log the heap as "tenured".
    const OccupancyChange old = std::exchange(sizes[MemoryPool::Old], {});
    sizes[MemoryPool::Heap] = young.hasAnyValue()
        ? OccupancyChange{young.usedBefore + old.usedBefore, young.usedAfter + old.usedAfter,
                          young.committed + old.committed}
        : old;
    m_pendingEvent.event.duration = time.duration;
    builder.add(m_pendingEvent);
    m_state = State::Idle;
}

void IbmJ9Parser::resetState(LogBuilder& /*builder*/)
{
    m_state = State::Idle;
}

} // namespace gclens::ibm_j9
