#include "jfr/gc/collection.h"

#include "logparse/lexer/cursor.h"

namespace gclens::jfr {

std::span<const RecordedEvent* const> Collection::findEvents(EventType type) const
{
    return std::ranges::equal_range(m_events, type, {}, &RecordedEvent::getType);
}

std::string_view Collection::findText(EventType type, std::string_view field) const
{
    const auto events = findEvents(type);
    return events.empty() ? std::string_view() : m_recording.getText(*events.front(), field);
}

Bytes Collection::findSize(EventType type, std::string_view when, std::string_view field) const
{
    constexpr std::size_t summaryCount = 2;
    const auto events = findEvents(type);
    for (const RecordedEvent* event : events.first(std::min(events.size(), summaryCount))) {
        if (m_recording.getText(*event, "when") == when)
            return event->getSize(field);
    }
    return {};
}

void Collection::applySizes(Event& event) const
{
    constexpr std::string_view before = "Before GC";
    constexpr std::string_view after = "After GC";
    const auto findChange = [&](EventType type, std::string_view usedField, std::string_view committedField) {
        return OccupancyChange{findSize(type, before, usedField), findSize(type, after, usedField),
                               findSize(type, after, committedField)};
    };
    event.occupancy[MemoryPool::Heap]
        = findChange(EventType::HeapSummary, "heapUsed", "heapSpace.committedSize");
    event.occupancy[MemoryPool::Metaspace]
        = findChange(EventType::MetaspaceSummary, "metaspace.used", "metaspace.committed");
    // The other generation is derived. JFR has no generation sizes for Serial, CMS, ZGC and Shenandoah.
    event.occupancy[MemoryPool::Old]
        = findChange(EventType::ParallelHeapSummary, "oldObjectSpace.used", "oldObjectSpace.size");
    const OccupancyChange eden = findChange(EventType::G1HeapSummary, "edenUsedSize", "edenTotalSize");
    const OccupancyChange survivor
        = findChange(EventType::G1HeapSummary, "survivorUsedSize", "survivorUsedSize");
    event.occupancy[MemoryPool::Young]
        = {eden.usedBefore + survivor.usedBefore, eden.usedAfter + survivor.usedAfter,
           eden.committed + survivor.committed};
}

void Collection::applyPauseDetails(GcEvent& pause) const
{
    constexpr std::size_t maxPhaseCount = 64;
    const auto findFirstFrom = [](std::span<const RecordedEvent* const> events, Duration time) {
        return std::span(std::ranges::partition_point(
                             events, [time](const RecordedEvent* event) { return event->time < time; }),
                         events.end());
    };
    for (const RecordedEvent* phase : findFirstFrom(findEvents(EventType::PausePhase), pause.event.start)) {
        if (phase->time >= pause.getEndTime() || pause.phases.size() == maxPhaseCount)
            break;
        pause.phases.emplace_back(trimSpaces(m_recording.getText(*phase, "name")), phase->duration);
    }
    // It is recorded at the end of the pause.
    if (const auto times = findFirstFrom(findEvents(EventType::GcCpuTime), pause.event.start);
        !times.empty()) {
        const auto readTime = [&](std::string_view field) {
            return Duration::fromDouble(times.front()->getSize(field).toDouble());
        };
        pause.event.cpu = {readTime("userTime"), readTime("systemTime"), readTime("realTime")};
    }
}

void Collection::applyTenuring(GcEvent& pause) const
{
    constexpr std::size_t maxAge = 16;
    const auto isAge = [](double value) { return value >= 0 && value <= maxAge; };
    const auto collections = findEvents(EventType::YoungCollection);
    const auto configurations = m_recording.findEvents(EventType::SurvivorConfiguration);
    if (!collections.empty() && !configurations.empty()) {
        const double threshold = collections.front()->getNumber("tenuringThreshold");
        const double maxThreshold = configurations.front().getNumber("maxTenuringThreshold");
        if (isAge(threshold) && isAge(maxThreshold))
            pause.event.tenuring
                = {static_cast<std::uint8_t>(threshold), static_cast<std::uint8_t>(maxThreshold)};
    }
    const auto entries = findEvents(EventType::TenuringDistribution);
    for (const RecordedEvent* entry : entries.first(std::min(entries.size(), maxAge))) {
        if (isAge(entry->getNumber("age")) && entry->getSize("size") > Bytes(0))
            pause.ageTable.push_back(
                {static_cast<std::uint8_t>(entry->getNumber("age")), entry->getSize("size")});
    }
}

std::map<std::int64_t, Collection> groupByGcId(const Recording& recording)
{
    std::map<std::int64_t, Collection> collections;
    for (const RecordedEvent& event : recording.events) {
        if (const Count gcId = Count::fromDouble(event.getNumber("gcId")); gcId >= 0)
            collections.try_emplace(gcId.getCount(), recording, gcId.getCount())
                .first->second.addEvent(event);
    }
    return collections;
}

} // namespace gclens::jfr
