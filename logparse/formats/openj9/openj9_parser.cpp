#include "logparse/formats/openj9/openj9_parser.h"

#include <fmt/core.h>

namespace gclens::openj9 {

void OpenJ9Parser::consumeToken(LogBuilder& builder, const ExclusiveStarted& started,
                                const Timestamp& timestamp)
{
    if (m_hasCollection)
        builder.markLineUnrecognised(m_pendingEvent.event.location, true);
    // A concurrent scavenge copies most objects between its two pauses. Attribute that work to the second.
    const Bytes promoted = m_hasCollection ? Bytes() : m_pendingEvent.event.promoted;
    const Bytes survivorBytes = m_hasCollection ? Bytes(0) : m_survivorBytes;
    const Markers markers = m_hasCollection ? Markers() : m_pendingEvent.event.markers;
    resetState(builder);
    m_concurrentSurvivorBytes = survivorBytes;
    m_concurrentPromotedBytes = promoted.valueOr(Bytes(0));
    m_pendingEvent.event.promoted = promoted;
    m_pendingEvent.event.markers = markers;
    m_pendingEvent.timestamp = timestamp;
    m_pendingEvent.timestamp.date = correctDate(builder, started, timestamp.date);
    m_pendingEvent.event.location = builder.getLocation();
}

/// The dates are local time without a zone, so daylight saving time moves them. Consecutive ids show that the
/// JVM continued, and the logged interval for how long.
WallTime OpenJ9Parser::correctDate(LogBuilder& builder, const ExclusiveStarted& started, WallTime date)
{
    constexpr std::int64_t maxIdStep = 100;
    constexpr double zoneStepSeconds = 1800;
    const std::int64_t idStep = started.id - std::exchange(m_lastPauseId, started.id);
    if (idStep == 0 && date - m_lastPauseDate == Duration(0s))
        builder.reportDisorder();
    const double stepSeconds = (date - std::exchange(m_lastPauseDate, date) - started.interval).toSeconds();
    if (idStep < 0) {
        m_dateCorrection = 0s;
    } else if (idStep > 0 && idStep <= maxIdStep && std::abs(stepSeconds) > 60
               && (stepSeconds < 0 || std::abs(std::remainder(stepSeconds, zoneStepSeconds)) < 2)) {
        m_dateCorrection = m_dateCorrection - Duration::fromSeconds(std::round(stepSeconds));
        builder.addWarning(fmt::format("The date jumps at {}:{} while the JVM continues. Later dates are "
                                       "shown on the earlier clock.",
                                       builder.getSource().name, builder.getLocation().lineNumber),
                           false);
    }
    return date + m_dateCorrection;
}

void OpenJ9Parser::consumeToken(LogBuilder& builder, const ExclusiveEnded& ended, const Timestamp& timestamp)
{
    if (timestamp.date + m_dateCorrection - m_pendingEvent.timestamp.date < 0s)
        builder.reportDisorder(); // It ends an earlier pause.
    if (m_hasCollection) {
        if (!m_pendingEvent.timestamp.hasValue()) {
            m_pendingEvent.timestamp = timestamp;
            m_pendingEvent.isEndTimestamp = true;
        }
        Event& event = m_pendingEvent.event;
        event.duration = ended.duration;
        event.cpu.real = ended.duration;
        excludeConcurrentCopies();
        m_pendingEvent.format = Format::openJ9;
        m_pendingEvent.collector = Collector::OpenJ9;
        builder.add(m_pendingEvent);
    }
    resetState(builder);
}

// Until the scavenge ends, the used sizes include both the copies and their originals. The copies would
// otherwise count as allocation.
void OpenJ9Parser::excludeConcurrentCopies()
{
    const auto subtractBytes = [&](MemoryPool pool, Bytes size) {
        Bytes& used = m_pendingEvent.event.occupancy[pool].usedBefore;
        used = (used - size).clampMin(Bytes(0));
    };
    subtractBytes(MemoryPool::Heap, m_concurrentSurvivorBytes + m_concurrentPromotedBytes);
    subtractBytes(MemoryPool::Young, m_concurrentSurvivorBytes);
    subtractBytes(MemoryPool::Old, m_concurrentPromotedBytes);
}

void OpenJ9Parser::updateEventKind(LogBuilder& builder, EventKind kind)
{
    Event& event = m_pendingEvent.event;
    if (!m_hasCollection || kind == EventKind::Full)
        event.kind = kind;
    if (event.location.lineNumber == 0)
        event.location = builder.getLocation();
    m_hasCollection = true;
}

void OpenJ9Parser::consumeToken(LogBuilder& builder, const CollectionStarted& started)
{
    // A duplicated <gc-start> line has no <gc-end> before it, and keeps the target.
    if (!m_hasCollection || m_memInfoTarget != MemInfoTarget::Before)
        m_memInfoTarget = m_hasCollection ? MemInfoTarget::None : MemInfoTarget::Before;
    updateEventKind(builder, started.kind);
}

void OpenJ9Parser::consumeToken(LogBuilder& builder, const CollectionEnded& ended)
{
    updateEventKind(builder, ended.kind);
    m_memInfoTarget = MemInfoTarget::After;
    CpuTimes& cpu = m_pendingEvent.event.cpu;
    cpu.user = cpu.user.valueOr(0s) + ended.user;
    cpu.sys = cpu.sys.valueOr(0s) + ended.sys;
}

void OpenJ9Parser::consumeToken(LogBuilder& /*builder*/, const Memory& memory)
{
    if (m_memInfoTarget == MemInfoTarget::None)
        return;
    PerMemoryPool<OccupancyChange>& sizes = m_pendingEvent.event.occupancy;
    const auto usedField = m_memInfoTarget == MemInfoTarget::Before ? &OccupancyChange::usedBefore
                                                                    : &OccupancyChange::usedAfter;
    const auto setPoolSizes = [&](MemoryPool pool) {
        sizes[pool].*usedField = memory.used;
        sizes[pool].committed = memory.total;
    };
    switch (memory.pool) {
    case Pool::Heap: setPoolSizes(MemoryPool::Heap); break;
    case Pool::Nursery: setPoolSizes(MemoryPool::Young); break;
    case Pool::Tenure: setPoolSizes(MemoryPool::Old); break;
    case Pool::Survivor:
        // The empty survivor half of the nursery reports free="0", so subtract it from the used sizes.
        if (m_nurseryIncludesSurvivor) {
            for (const MemoryPool pool : {MemoryPool::Heap, MemoryPool::Young})
                sizes[pool].*usedField = (sizes[pool].*usedField - memory.used).clampMin(Bytes(0));
        }
        break;
    }
    m_nurseryIncludesSurvivor = memory.pool == Pool::Nursery;
}

void OpenJ9Parser::consumeToken(LogBuilder& builder, const Cause& cause)
{
    if (m_pendingEvent.event.cause == StringId::None)
        m_pendingEvent.event.cause = builder.internString(cause.text);
}

void OpenJ9Parser::consumeToken(LogBuilder& /*builder*/, const Copied& copied)
{
    addIfPresent(copied.pool == Pool::Tenure ? m_pendingEvent.event.promoted : m_survivorBytes, copied.size);
}

void OpenJ9Parser::consumeToken(LogBuilder& builder, const PhaseTime& phase)
{
    m_pendingEvent.add(Phase{builder.internString(phase.name), phase.duration});
}

void OpenJ9Parser::consumeToken(LogBuilder& /*builder*/, Marker marker)
{
    m_pendingEvent.event.markers.add(marker);
}

void OpenJ9Parser::resetState(LogBuilder& /*builder*/)
{
    m_pendingEvent.reset(Format::openJ9);
    m_memInfoTarget = MemInfoTarget::None;
    m_hasCollection = false;
    m_survivorBytes = m_concurrentSurvivorBytes = m_concurrentPromotedBytes = Bytes(0);
}

} // namespace gclens::openj9
