#include "logparse/analysis/pause_distribution.h"

#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/pause_statistics.h"

#include <map>

namespace gclens {
namespace {

PauseTypeStatistics summarizePauses(const EventTable& events, EventIndexSpan rows, std::string_view title)
{
    PauseTypeStatistics statistics{.group = {.name = std::string(title)}};
    for (const EventIndex row : rows)
        statistics.group.addEvent(row, events.getDuration(row));
    std::ranges::copy(computePercentiles(events, rows, {std::from_range, pausePercentiles}),
                      statistics.percentiles.begin());
    return statistics;
}

/// Pauses in nanoseconds, on a clock on which they do not overlap.
struct PauseTimeline {
    std::vector<EventIndex> rows;
    std::vector<std::int64_t> starts;
    std::vector<std::int64_t> precedingTotals{0}; ///< It has one more element than `starts`.
};

PauseTimeline buildPauseTimeline(const LogView& view, const LogView::ViewSegment& segment)
{
    const EventTable& events = view.getEvents();
    PauseTimeline timeline;
    Duration previousEnd;
    for (const EventIndex row : LogView::getSubrange(view.getPauses(), segment)) {
        // Timestamps are in milliseconds, so consecutive short pauses can appear to overlap.
        const Duration start = events.getStartTime(row).clampMin(previousEnd);
        const Duration end = start + events.getDuration(row);
        if (!end.hasValue() || events.getMarkers(row).contains(Marker::MissingTimestamp))
            continue;
        previousEnd = end;
        timeline.rows.push_back(row);
        timeline.starts.push_back(start.getCount());
        timeline.precedingTotals.push_back(timeline.precedingTotals.back() + (end - start).getCount());
    }
    return timeline;
}

/// One of the worst windows starts with a pause, so only those are tested.
void updateWorstWindow(const PauseTimeline& timeline, MutatorUtilisation& utilisation)
{
    const std::int64_t length = utilisation.windowLength.getCount();
    const std::vector<std::int64_t>& totals = timeline.precedingTotals;
    for (std::size_t first = 0, last = 0; first < timeline.starts.size(); ++first) {
        const std::int64_t windowEnd = timeline.starts[first] + length;
        while (last + 1 < timeline.starts.size() && timeline.starts[last + 1] < windowEnd)
            ++last;
        const std::int64_t pausedTime = totals[last] - totals[first]
            + std::min(totals[last + 1] - totals[last], windowEnd - timeline.starts[last]);
        if (const double ratio = 1 - static_cast<double>(pausedTime) / static_cast<double>(length);
            ratio < utilisation.minRatio) {
            utilisation.minRatio = ratio;
            utilisation.worstEvent = timeline.rows[first];
        }
    }
}

} // namespace

std::vector<PauseTypeStatistics> computePauseTypeStatistics(const LogView& view)
{
    const EventTable& events = view.getEvents();
    if (view.getPauses().empty())
        return {};
    std::map<std::pair<EventKind, StringId>, std::vector<EventIndex>> rowsByType;
    for (const EventIndex row : view.getPauses())
        rowsByType[{events.getKind(row), events.getNameId(row)}].push_back(row);
    std::vector<PauseTypeStatistics> result{summarizePauses(events, view.getPauses(), "All pauses")};
    for (const std::vector<EventIndex>& rows : rowsByType | std::views::values)
        result.push_back(summarizePauses(events, rows, getEventTitle(view.getLog(), rows.front())));
    std::ranges::stable_sort(result, std::greater(), [](const PauseTypeStatistics& statistics) {
        return statistics.group.totalDuration.getCount();
    });
    return result;
}

std::vector<PauseBucket> computePauseBuckets(const LogView& view)
{
    static constexpr auto bounds = std::to_array<Duration>({0s,
                                                            10us,
                                                            20us,
                                                            50us,
                                                            100us,
                                                            500us,
                                                            1ms,
                                                            5ms,
                                                            10ms,
                                                            20ms,
                                                            50ms,
                                                            100ms,
                                                            200ms,
                                                            500ms,
                                                            1s,
                                                            2s,
                                                            5s,
                                                            10s,
                                                            {}});
    std::vector<PauseBucket> buckets;
    for (const auto [from, to] : bounds | std::views::pairwise)
        buckets.push_back({{from, to}});
    for (const EventIndex row : view.getPauses()) {
        const Duration duration = view.getEvents().getDuration(row);
        std::ranges::partition_point(buckets, [&](const PauseBucket& bucket) {
            return bucket.durations.to <= duration;
        })->group.addEvent(row, duration);
    }
    const auto isUsed = [](const PauseBucket& bucket) { return bucket.group.count > 0; };
    buckets.erase(std::ranges::find_if(buckets | std::views::reverse, isUsed).base(), buckets.end());
    buckets.erase(buckets.begin(), std::ranges::find_if(buckets, isUsed));
    return buckets;
}

std::vector<MutatorUtilisation> computeMmu(const LogView& view)
{
    static constexpr auto windowLengths
        = std::to_array<Duration>({2ms, 10ms, 50ms, 100ms, 500ms, 1s, 5s, 10s, 1min, 10min, 1h});
    std::vector<MutatorUtilisation> result;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        if (segment.run->format->omitsPauses)
            return {};
        const PauseTimeline timeline = buildPauseTimeline(view, segment);
        for (std::size_t index = 0; index < windowLengths.size() && !timeline.rows.empty()
             && windowLengths.at(index) <= segment.time.getLength();
             ++index) {
            if (index == result.size())
                result.push_back({windowLengths.at(index), 1, timeline.rows.front()});
            updateWorstWindow(timeline, result[index]);
        }
    }
    while (result.size() > 1 && result[1].minRatio <= 0)
        result.erase(result.begin());
    return result;
}

} // namespace gclens
