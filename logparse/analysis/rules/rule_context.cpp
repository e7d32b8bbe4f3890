#include "logparse/analysis/rules/rule_context.h"

#include "core/formatting.h"
#include "core/stats/quantiles.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/pause_statistics.h"
#include "logparse/analysis/wall_clock.h"

#include <fmt/core.h>

#include <ranges>

namespace gclens::rules {
namespace {

std::vector<EventIndex> findPausesExceeding(const LogView& view, const Statistics& statistics,
                                            Duration pauseGoal)
{
    if (!(statistics.maxPause > pauseGoal))
        return {};
    return filterPauses(
        view,
        [](const EventTable& events, EventIndex row, Duration goal) {
            return events.getDuration(row) > goal;
        },
        pauseGoal);
}

Bytes computePeakLiveSet(const LiveSetSeries& liveSetSeries)
{
    if (liveSetSeries.isPercent || !liveSetSeries.findLatestSample())
        return {};
    if (!liveSetSeries.afterFullGc.empty())
        return Bytes::fromDouble(
            std::ranges::max(liveSetSeries.afterFullGc, {}, &LiveSetSample::usedBytesOrPercent)
                .usedBytesOrPercent);
    // The maximum after concurrent cycles is a floating garbage spike, so use the median of the second half
    // of the samples, which excludes warm-up.
    std::vector<LiveSetSample> secondHalf(liveSetSeries.afterConcurrentCycle.begin()
                                              + std::ssize(liveSetSeries.afterConcurrentCycle) / 2,
                                          liveSetSeries.afterConcurrentCycle.end());
    return Bytes::fromDouble(
        selectQuantile(secondHalf, 0.5, &LiveSetSample::usedBytesOrPercent).usedBytesOrPercent);
}

} // namespace

RuleContext::RuleContext(const LogView& runView, const Statistics& runStatistics, const Goals& userGoals)
    : view(runView)
    , statistics(runStatistics)
    , goals(userGoals)
    , log(view.getLog())
    , events(view.getEvents())
    , run(*view.getRuns().front())
    , collector(run.jvm.collector)
    , activity(getGcActivity(run))
{
    parallelInvoke(view.shouldParallelize(),
                   {[this] { thrashingIntervals = activity.findThrashingIntervals(view, run); },
                    [this] { liveSetSeries = computeLiveSetSeries(view, run); },
                    [this] { longPauses = findPausesExceeding(view, statistics, goals.maxPause); }});
}

Bytes RuleContext::getPeakLiveSet() const
{
    return m_peakLiveSet.getOrCompute([this] { return computePeakLiveSet(liveSetSeries); });
}

Bytes RuleContext::getHeapSize() const
{
    if (run.jvm.maxHeap.hasValue())
        return run.jvm.maxHeap;
    return m_heapSize.getOrCompute([this] {
        Bytes maxCommitted = statistics.lastUsage[MemoryPool::Heap].committed;
        for (const LiveSetSample& sample : liveSetSeries.getSamples())
            maxCommitted = maxCommitted.clampMin(events.getOccupancy(sample.row, MemoryPool::Heap).committed);
        return maxCommitted;
    });
}

const std::vector<EventIndex>& RuleContext::getAllocationFailureEvents() const
{
    return m_allocationFailureEvents.getOrCompute([this] {
        const std::vector<EventIndex> forcedGcs = filterEvents(
            unionSorted(view.getFullGcs(), view.getEventsOfKind(EventKind::Degenerated)),
            [&](EventIndex row) {
                const GcCause cause = events.getGcCause(row);
                return !isExplicitGc(cause) && !isCausedByMetaspace(cause) && !isCausedByTool(cause);
            });
        return unionSorted(unionSorted(view.getEventsWithMarker(Marker::PromotionFailure),
                                       view.getEventsWithMarker(Marker::AllocationStall)),
                           forcedGcs);
    });
}

Duration RuleContext::getOverheadWindowLength() const
{
    if (std::isnan(statistics.throughput) || !(statistics.logDuration >= minEvaluatedDuration))
        return {};
    return statistics.logDuration < maxOverheadWindowLength ? statistics.logDuration
                                                            : maxOverheadWindowLength;
}

const OverheadWindow& RuleContext::getWorstOverheadWindow() const
{
    return m_worstOverheadWindow.getOrCompute([this] {
        const Duration length = getOverheadWindowLength();
        return length.hasValue() ? activity.findWorstOverheadWindow(view, length) : OverheadWindow();
    });
}

std::vector<EventIndex> RuleContext::findMetaspaceFullGcs() const
{
    return filterEvents(view.getFullGcs(),
                        [&](EventIndex row) { return isCausedByMetaspace(events.getGcCause(row)); });
}

std::optional<EventIndex> RuleContext::findMetaspaceExhaustion() const
{
    constexpr std::size_t maxSearchedGcCount = 8;
    constexpr double maxFreedRatio = 0.05;
    constexpr double minOccupancyRatio = 0.98;
    const EventIndexSpan gcs
        = collector == Collector::Zgc ? view.getEventsOfKind(EventKind::Cycle) : view.getPauses();
    for (const EventIndex row : gcs | std::views::reverse | std::views::take(maxSearchedGcCount)) {
        if (events.getKind(row) != EventKind::Full && events.getKind(row) != EventKind::Cycle)
            continue;
        const OccupancyChange metaspace = events.getOccupancy(row, MemoryPool::Metaspace);
        if (metaspace.usedBefore - metaspace.usedAfter > metaspace.usedBefore * maxFreedRatio)
            return std::nullopt;
        if (events.getGcCause(row) == GcCause::MetaspaceExhausted
            || metaspace.usedAfter >= run.jvm.maxMetaspace * minOccupancyRatio)
            return row;
    }
    return std::nullopt;
}

std::vector<EventIndex> RuleContext::findOutOfMemoryErrors(MemoryPool pool) const
{
    return filterEvents(view.getEventsOfKind(EventKind::OutOfMemory), [&](EventIndex row) {
        if (!mayBelongToRun(log, run, row))
            return false;
        const std::string_view message = log.getCauseText(row);
        if (pool == MemoryPool::Metaspace)
            return message.starts_with("Metaspace") || message.starts_with("PermGen")
                || message.starts_with("Compressed class");
        return message.starts_with("Java heap space") || message.starts_with("GC overhead");
    });
}

std::optional<EventIndex> RuleContext::findFollowingFullGc(EventIndex row) const
{
    const auto next = std::ranges::upper_bound(view.getFullGcs(), row);
    if (events.getKind(row) == EventKind::Full || next == view.getFullGcs().end()
        || events.getMarkers(*next).contains(Marker::Explicit) || log.findPreviousPause(*next) != row)
        return std::nullopt;
    return *next;
}

std::vector<EventIndex> RuleContext::findLongestEvents(EventIndexSpan rows) const
{
    constexpr std::size_t maxEvidenceCount = 5;
    if (!rows.empty() && !events.getDuration(rows.front()).hasValue())
        return {rows.begin(),
                rows.begin() + static_cast<std::ptrdiff_t>(std::min(maxEvidenceCount, rows.size()))};
    return findLongestEventIndices(events, rows, maxEvidenceCount);
}

std::string RuleContext::formatPauseCost(EventIndexSpan rows) const
{
    const EventIndex longestEvent = findLongestEvents(rows).front();
    if (rows.size() == 1)
        return fmt::format("The pause lasted {}, {}.", formatDuration(events.getDuration(longestEvent)),
                           formatEventTime(log, longestEvent));
    const double overheadRatio = computeGcOverheadRatio(rows);
    return fmt::format(
        "Total pause time is {}{}; max pause is {}, {}.", formatDuration(sumDurations(events, rows)),
        overheadRatio <= 1 ? fmt::format(" ({} GC overhead)", formatPercent(overheadRatio)) : "",
        formatDuration(events.getDuration(longestEvent)), formatEventTime(log, longestEvent));
}

double RuleContext::computeGcOverheadRatio(EventIndexSpan rows) const
{
    return sumDurations(events, rows) / statistics.logDuration;
}

Severity RuleContext::computeSeverity(EventIndexSpan pauses) const
{
    const bool exceedsPauseGoal = std::ranges::any_of(
        pauses, [&](EventIndex row) { return events.getDuration(row) > goals.maxPause; });
    // A single cause that uses more than half of the GC overhead goal is a warning.
    return exceedsPauseGoal || computeGcOverheadRatio(pauses) > goals.maxGcOverheadRatio / 2
        ? Severity::Warning
        : Severity::Note;
}

std::vector<EventIndex> unionSorted(EventIndexSpan a, EventIndexSpan b)
{
    std::vector<EventIndex> rows;
    rows.reserve(a.size() + b.size());
    std::ranges::set_union(a, b, std::back_inserter(rows));
    return rows;
}

} // namespace gclens::rules
