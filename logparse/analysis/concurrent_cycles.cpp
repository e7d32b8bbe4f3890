#include "logparse/analysis/concurrent_cycles.h"

#include "logparse/analysis/event_explanation.h"

#include <map>

namespace gclens {
namespace {

/// Returns the pauses and phases that belong to cycles, in the order in which they ran.
std::vector<EventIndex> findCycleMembers(const LogView& view, const LogView::ViewSegment& segment)
{
    const EventTable& events = view.getEvents();
    std::vector<EventIndex> rows;
    for (EventIndex row = segment.rows.from; row < segment.rows.to; ++row) {
        const EventKind kind = events.getKind(row);
        const std::string_view name = view.getLog().getEventName(row);
        const bool isG1Start = name == g1_pause_names::initialMark;
        const bool isMember = isG1Start || (kind >= EventKind::InitialMark && kind <= EventKind::Relocate)
            || (kind == EventKind::Concurrent && name != "Concurrent uncommit");
        if (!isMember || !view.containsEvent(segment, row))
            continue;
        // The record of a G1 pause stays open for detail lines, so the first phases can be stored before it.
        auto position = rows.end();
        while (isG1Start && position != rows.begin() && events.getKind(position[-1]) == EventKind::Concurrent
               && events.getEndTime(position[-1]) >= events.getStartTime(row))
            --position;
        rows.insert(position, row);
    }
    return rows;
}

std::vector<ConcurrentCycle> assembleCycles(const LogView& view, const LogView::ViewSegment& segment)
{
    const GcLog& log = view.getLog();
    const EventTable& events = log.events;
    const bool isGenerationalShenandoah = segment.run->jvm.collector == Collector::Shenandoah
        && std::ranges::any_of(LogView::getSubrange(view.getEventsOfKind(EventKind::Remark), segment),
                               std::bind_front(isYoungFinalMark, std::cref(events)));
    std::vector<ConcurrentCycle> cycles;
    bool hasPause = false;
    for (const EventIndex row : findCycleMembers(view, segment)) {
        const EventKind kind = events.getKind(row);
        const std::string_view name = log.getEventName(row);
        const bool isG1Start = name == g1_pause_names::initialMark;
        const bool startsCycle = cycles.empty()
            || (segment.run->format == Format::unified || segment.run->format == Format::jfr
                    ? events.getGcId(row) != events.getGcId(cycles.back().row)
                    : isG1Start || name == "Concurrent reset"
                        || (kind == EventKind::InitialMark && hasPause));
        if (startsCycle)
            cycles.push_back({getEventKindTitle(EventKind::Cycle), row, events.getStartTime(row), {}});
        ConcurrentCycle& cycle = cycles.back();
        // An old cycle starts with a young one, whose GC id it shares.
        if (isGenerationalShenandoah && kind == EventKind::Remark)
            cycle.title = isYoungFinalMark(events, row) ? shenandoah_cycle_titles::young
                                                        : shenandoah_cycle_titles::oldOrGlobal;
        // Only pauses have the cause.
        if (isPause(kind) && (startsCycle || !hasPause))
            cycle.row = row;
        hasPause = (hasPause && !startsCycle) || isPause(kind);
        const Duration duration = events.getEndTime(row) - cycle.start;
        cycle.duration = cycle.duration.valueOr(duration).clampMin(duration);
    }
    return cycles;
}

void addMixedGcs(const LogView& view, const LogView::ViewSegment& segment,
                 std::vector<ConcurrentCycle>& cycles)
{
    const EventTable& events = view.getEvents();
    for (const EventIndex row : LogView::getSubrange(view.getEventsOfKind(EventKind::Mixed), segment)) {
        // A cycle's event is stored at its end, and the first Mixed GC can precede the last phase.
        auto cycle = std::ranges::upper_bound(cycles, row, {}, &ConcurrentCycle::row);
        if (cycle != cycles.end() && cycle->start < events.getStartTime(row))
            ++cycle;
        if (cycle == cycles.begin())
            continue;
        --cycle;
        if (cycle->mixedGcCount++ == 0) {
            cycle->firstMixedRow = row;
            cycle->mixedTime.from = events.getStartTime(row);
        }
        cycle->mixedTime.to = events.getEndTime(row);
    }
}

} // namespace

std::vector<ConcurrentCycle> findConcurrentCycles(const LogView& view, const LogView::ViewSegment& segment)
{
    const EventTable& events = view.getEvents();
    const Collector collector = segment.run->jvm.collector;
    std::vector<ConcurrentCycle> cycles;
    if (collector == Collector::Cms || collector == Collector::Shenandoah
        || (collector == Collector::G1 && segment.run->format == Format::legacy)) {
        if (!LogView::getSubrange(view.getEventsOfKind(EventKind::Concurrent), segment).empty())
            cycles = assembleCycles(view, segment);
    } else {
        for (const EventIndex row : LogView::getSubrange(view.getEventsOfKind(EventKind::Cycle), segment))
            cycles.push_back(
                {getEventTitle(view.getLog(), row), row, events.getStartTime(row), events.getDuration(row)});
    }
    addMixedGcs(view, segment, cycles);
    return cycles;
}

std::vector<CycleStatistics> groupCyclesByCause(const LogView& view)
{
    std::map<std::pair<std::string_view, std::string_view>, CycleStatistics> groups;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        for (const ConcurrentCycle& cycle : findConcurrentCycles(view, segment)) {
            CycleStatistics& statistics = groups[{cycle.title, view.getLog().getCauseText(cycle.row)}];
            statistics.group.addEvent(cycle.row, cycle.duration);
            statistics.mixedGcCount += cycle.mixedGcCount;
        }
    }
    std::vector<CycleStatistics> result;
    for (auto& [key, statistics] : groups) {
        std::tie(statistics.group.name, statistics.group.detail) = key;
        result.push_back(std::move(statistics));
    }
    std::ranges::stable_sort(result, std::greater(), [](const CycleStatistics& statistics) {
        return statistics.group.totalDuration.getCount();
    });
    return result;
}

} // namespace gclens
