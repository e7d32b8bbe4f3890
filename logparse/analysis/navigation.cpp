#include "logparse/analysis/navigation.h"

namespace gclens {
namespace {

std::optional<EventIndex> findNextInLogOrder(EventIndexSpan rows, std::optional<EventIndex> current,
                                             bool backwards)
{
    if (rows.empty())
        return std::nullopt;
    if (!current)
        return backwards ? rows.back() : rows.front();
    const auto next
        = backwards ? std::ranges::lower_bound(rows, *current) : std::ranges::upper_bound(rows, *current);
    if (next == (backwards ? rows.begin() : rows.end()))
        return std::nullopt;
    return *(backwards ? next - 1 : next);
}

} // namespace

std::optional<EventIndex> findEventAt(const GcLog& log, SourceLocation location)
{
    // Events are stored in order of completion, so their first lines are only approximately sorted.
    std::optional<EventIndex> best;
    for (EventIndex row = 0; row < log.events.size(); ++row) {
        const SourceLocation start = log.events.getLocation(row);
        if (start.sourceIndex == location.sourceIndex && start <= location
            && (!best || start > log.events.getLocation(*best)))
            best = row;
    }
    return best;
}

std::optional<EventIndex> findNextEvent(const LogView& view, NavigationTarget target,
                                        std::optional<EventIndex> current, bool backwards)
{
    const EventTable& events = view.getEvents();
    if (target == NavigationTarget::FullGc)
        return findNextInLogOrder(view.getFullGcs(), current, backwards);
    if (target == NavigationTarget::Marker) {
        const EventIndexSpan errors = view.getEventsOfKind(EventKind::OutOfMemory);
        std::vector<EventIndex> rows(errors.begin(), errors.end());
        for (const Marker marker : {Marker::PromotionFailure, Marker::ConcurrentModeFailure,
                                    Marker::OldGenFull, Marker::AllocationStall})
            std::ranges::copy(view.getEventsWithMarker(marker), std::back_inserter(rows));
        std::ranges::copy(view.getEventsOfKind(EventKind::Degenerated), std::back_inserter(rows));
        std::ranges::sort(rows);
        return findNextInLogOrder(rows, current, backwards);
    }
    const auto getRank = [&](EventIndex row) {
        return std::pair(backwards ? -events.getDuration(row).valueOr(0s).getCount()
                                   : events.getDuration(row).valueOr(0s).getCount(),
                         backwards ? row : ~row);
    };
    const auto rankUpperBound
        = current ? getRank(*current) : std::pair(std::numeric_limits<std::int64_t>::max(), EventIndex{});
    std::optional<EventIndex> best;
    std::pair bestRank(std::numeric_limits<std::int64_t>::min(), EventIndex{});
    for (const EventIndex row : view.getPauses()) {
        if (const auto rank = getRank(row); rank > bestRank && rank < rankUpperBound) {
            bestRank = rank;
            best = row;
        }
    }
    return best;
}

} // namespace gclens
