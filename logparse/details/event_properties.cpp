#include "logparse/details/event_properties.h"

#include "core/formatting.h"
#include "logparse/analysis/allocation.h"
#include "logparse/analysis/collection_values.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/details/event_details.h"

#include <fmt/format.h>

namespace gclens {
namespace {

class PropertyList {
public:
    PropertyList(const GcLog& log, const LogDetails& details, EventIndex row)
        : m_log(log)
        , m_events(log.events)
        , m_details(details)
        , m_row(row)
    {
    }

    std::vector<EventProperty> build() &&
    {
        addTimes();
        addOccupancy();
        addCycleSizes();
        addTenuringAndReferences();
        return std::move(m_properties);
    }

private:
    void add(std::string_view name, std::string_view value)
    {
        if (!value.empty())
            m_properties.push_back({std::string(name), std::string(value)});
    }
    void add(std::string_view name, Bytes size) { add(name, size.hasValue() ? formatBytes(size) : ""); }
    void add(std::string_view name, Count count) { add(name, count.hasValue() ? formatCount(count) : ""); }
    void add(std::string_view name, Duration time) { add(name, time.hasValue() ? formatDuration(time) : ""); }
    void addChange(std::string_view name, Bytes before, Bytes after)
    {
        if (before.hasValue() && after.hasValue() && m_events.getKind(m_row) != EventKind::Sample)
            add(name, fmt::format("{} → {}", formatBytes(before), formatBytes(after)));
        else
            add(name, after);
    }

    void addTimes()
    {
        const EventKind kind = m_events.getKind(m_row);
        add("Duration", m_events.getDuration(m_row));
        if (const std::string_view cause = m_log.getCauseText(m_row);
            !cause.empty() && kind != EventKind::Stall) {
            add(kind == EventKind::Safepoint         ? "VM operation"
                    : kind == EventKind::OutOfMemory ? "Message"
                                                     : "Cause",
                cause);
            m_properties.back().explanation = describeCause(m_log, m_row);
        }
        add("Thread", getStalledThread(m_log, m_details, m_row));
        add("Time to safepoint", m_events.getTimeToSafepoint(m_row));
        if (const CpuTimes cpu = m_events.getCpuTimes(m_row); cpu.user.hasValue())
            add("User / sys", fmt::format("{} / {}", formatDuration(cpu.user), formatDuration(cpu.sys)));
    }

    void addOccupancy()
    {
        const std::array poolNames{"Heap", "Young gen", "Old gen",
                                   m_log.findRun(m_row).jvm.getMetaspaceName()};
        const auto spaces = getG1Spaces(m_log, m_details, m_row);
        const bool hasG1Spaces = spaces.front().usedAfter.hasValue();
        for (const MemoryPool pool : eventMemoryPools) {
            const OccupancyChange occupancy = m_events.getOccupancy(m_row, pool);
            if (!hasG1Spaces || (pool != MemoryPool::Young && pool != MemoryPool::Old))
                addChange(poolNames.at(std::to_underlying(pool)), occupancy.usedBefore, occupancy.usedAfter);
            if (pool != MemoryPool::Heap)
                continue;
            add("Heap committed", occupancy.committed);
            for (const auto [index, space] : spaces | std::views::enumerate) {
                const std::string_view title = getG1SpaceTitle(static_cast<G1Space>(index));
                addChange(title, space.usedBefore, space.usedAfter);
                if (space.usedAfter.hasValue() && space.regionCountAfter.hasValue())
                    m_properties.back().explanation
                        = fmt::format("{} regions: {} → {}", title, formatCount(space.regionCountBefore),
                                      formatCount(space.regionCountAfter));
            }
        }
        add("IHOP threshold", getMarkingThreshold(m_log, m_details, m_row));
        if (m_events.getMarkers(m_row).contains(Marker::OldGenFull))
            add("Old gen free", m_log.computeOldGenFreeBefore(m_row));
    }

    void addCycleSizes()
    {
        const CycleSizes sizes = getCycleSizes(m_log, m_details, m_row).computeTotal();
        add("Live", m_events.getLiveBytes(m_row).valueOr(sizes.live));
        add("Garbage", sizes.garbage);
        add("Reclaimed", computeReclaimedBytes(m_events, m_row));
        add("Promoted", computePromotedBytes(m_log, m_row));
    }

    void addTenuringAndReferences()
    {
        const EventTenuring tenuring = getEventTenuring(m_log, m_details, m_row);
        add("Tenuring threshold", tenuring.threshold);
        for (const AgeTableEntry& entry : tenuring.ages)
            add(entry.age == 0 ? "Live in eden" : fmt::format("Age {}", entry.age), entry.size);
        ReferenceTotalsByType references;
        addEventReferences(m_log, m_details, m_row, references);
        for (const auto [index, totals] : references | std::views::enumerate) {
            if (totals.discoveredCount > 0)
                add(getReferenceTypeTitle(static_cast<ReferenceType>(index)),
                    formatCount(totals.discoveredCount) + " discovered");
        }
    }

    const GcLog& m_log;
    const EventTable& m_events;
    const LogDetails& m_details;
    EventIndex m_row;
    std::vector<EventProperty> m_properties;
};

} // namespace

std::vector<EventProperty> listEventProperties(const GcLog& log, const LogDetails& details, EventIndex row)
{
    return PropertyList(log, details, row).build();
}

} // namespace gclens
