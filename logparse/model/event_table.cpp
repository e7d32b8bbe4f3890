#include "logparse/model/event_table.h"

namespace gclens {

void EventTable::append(const Event& event, std::span<const Phase> phases,
                        std::span<const AgeTableEntry> ageTable)
{
    const EventIndex row = size();
    m_tags.append({event.kind, event.gcCause, event.markers, event.cause}, &m_chunkPool);
    m_locations.append(event.location, &m_chunkPool);
    m_startTimes.append(event.start, &m_chunkPool);
    m_durations.append(event.duration, &m_chunkPool);
    if (event.gcId.hasValue())
        m_gcIds.append(row, event.gcId.getCount());
    if (event.name != StringId::None)
        m_names.append(row, event.name, &m_chunkPool);
    if (event.date.hasValue())
        m_dates.append(row, event.date, &m_chunkPool);
    for (const MemoryPool pool : eventMemoryPools) {
        if (event.occupancy[pool].hasAnyValue())
            m_occupancy[pool].append(row, encodeOccupancy(event.occupancy[pool]), &m_chunkPool);
    }
    if (event.humongous.hasAnyValue())
        m_humongous.append(row, encodeOccupancy(event.humongous), &m_chunkPool);
    if (const CpuTimes& cpu = event.cpu; cpu.user.hasValue())
        m_cpuTimes.append(row,
                          {m_timeEncoder.encodeValue(cpu.user), m_timeEncoder.encodeValue(cpu.sys),
                           m_timeEncoder.encodeValue(cpu.real)},
                          &m_chunkPool);
    if (event.promoted.hasValue())
        m_promoted.append(row, event.promoted, &m_chunkPool);
    if (event.reclaimed.hasValue())
        m_reclaimed.append(row, event.reclaimed, &m_chunkPool);
    if (event.live.hasValue())
        m_live.append(row, event.live, &m_chunkPool);
    if (event.timeToSafepoint.hasValue())
        m_timesToSafepoint.append(row, event.timeToSafepoint, &m_chunkPool);
    if (event.tenuring)
        m_tenuring.append(row, *event.tenuring, &m_chunkPool);
    for (const Phase& phase : phases)
        m_phases.append(row, {m_phaseEncoder.encodeValue(phase.duration), phase.name}, &m_chunkPool);
    for (const AgeTableEntry& entry : ageTable)
        m_ageTables.append(row, {m_ageEncoder.encodeValue(entry.size), entry.age}, &m_chunkPool);
}

void EventTable::markTimestampsMissing(EventIndex first, EventIndex end, Duration start)
{
    m_startTimes.modifyRange(first, end, [&](std::size_t, Duration& storedStart) { storedStart = start; });
    addMarkerIf(first, end, Marker::MissingTimestamp, [](EventIndex) { return true; });
}

OccupancyChange EventTable::deriveOccupancy(EventIndex row, MemoryPool generation) const
{
    const auto* heap = m_occupancy[MemoryPool::Heap].find(row);
    const auto* other
        = m_occupancy[generation == MemoryPool::Young ? MemoryPool::Old : MemoryPool::Young].find(row);
    return heap && other ? subtractOccupancy(decodeOccupancy(*heap), decodeOccupancy(*other))
                         : OccupancyChange();
}

OccupancyChange EventTable::getHumongousOccupancy(EventIndex row) const
{
    const EncodedOccupancy* encoded = m_humongous.find(row);
    return encoded ? decodeOccupancy(*encoded) : OccupancyChange();
}

std::vector<Phase> EventTable::getPhases(EventIndex row) const
{
    std::vector<Phase> phases;
    m_phases.forEach(row, [&](EncodedPhase phase) {
        phases.push_back({phase.name, m_phaseEncoder.decodeValue(phase.duration)});
    });
    return phases;
}

std::vector<AgeTableEntry> EventTable::getAgeTable(EventIndex row) const
{
    std::vector<AgeTableEntry> ageTable;
    m_ageTables.forEach(row, [&](EncodedAgeEntry entry) {
        ageTable.push_back({entry.age, m_ageEncoder.decodeValue(entry.size)});
    });
    return ageTable;
}

std::optional<Tenuring> EventTable::getTenuring(EventIndex row) const
{
    const Tenuring* tenuring = m_tenuring.find(row);
    return tenuring ? std::optional(*tenuring) : std::nullopt;
}

CpuTimes EventTable::getCpuTimes(EventIndex row) const
{
    const auto* encoded = m_cpuTimes.find(row);
    if (!encoded)
        return {};
    return {m_timeEncoder.decodeValue((*encoded)[0]), m_timeEncoder.decodeValue((*encoded)[1]),
            m_timeEncoder.decodeValue((*encoded)[2])};
}

} // namespace gclens
