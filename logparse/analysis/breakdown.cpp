#include "logparse/analysis/breakdown.h"

#include "logparse/analysis/event_explanation.h"

#include <map>

namespace gclens {

void DurationGroup::addEvent(EventIndex row, Duration duration)
{
    if (count++ == 0 || duration > maxDuration)
        longestEvent = row;
    totalDuration += duration;
    maxDuration = duration.hasValue() ? maxDuration.clampMin(duration) : Duration();
}

void sortByTotalDuration(std::vector<DurationGroup>& groups)
{
    std::ranges::stable_sort(groups, std::greater(),
                             [](const DurationGroup& group) { return group.totalDuration.getCount(); });
}

std::vector<DurationGroup> groupPausesByCause(const LogView& view)
{
    const EventTable& events = view.getEvents();
    std::map<std::tuple<EventKind, StringId, StringId>, DurationGroup> groups;
    for (const EventIndex row : view.getPauses())
        groups[{events.getKind(row), events.getNameId(row), events.getCauseId(row)}].addEvent(
            row, events.getDuration(row));
    auto result = groups | std::views::values | std::ranges::to<std::vector>();
    for (DurationGroup& group : result) {
        group.name = getEventTitle(view.getLog(), group.longestEvent);
        group.detail = view.getLog().getCauseText(group.longestEvent);
    }
    sortByTotalDuration(result);
    return result;
}

} // namespace gclens
