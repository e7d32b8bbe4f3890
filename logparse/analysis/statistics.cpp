#include "logparse/analysis/statistics.h"

#include "logparse/analysis/activity/gc_activity.h"
#include "logparse/analysis/allocation.h"
#include "logparse/analysis/cycle_time.h"
#include "logparse/analysis/live_set.h"
#include "logparse/analysis/pause_statistics.h"

#include <fmt/core.h>

#include <ranges>

namespace gclens {
namespace {

bool hasGenerationLogging(const EventTable& events, const Run& run)
{
    return events.mayHaveOccupancy(MemoryPool::Old)
        && std::ranges::any_of(std::views::iota(run.getFirstRow(), run.getEndRow()), [&](EventIndex row) {
               return isPause(events.getKind(row)) && events.getOccupancy(row, MemoryPool::Old).hasAnyValue();
           });
}

bool hasPromotionFailureLogging(const EventTable& events, const Run& run)
{
    const Collector collector = run.jvm.collector;
    if (run.format != Format::unified && run.format != Format::legacy)
        return run.format->reportsPromotionFailures;
    // Plain -verbose:gc shows a failure only under Parallel and G1, and plain -Xlog:gc only under G1.
    if (collector == Collector::G1 || (run.format == Format::legacy && collector == Collector::Parallel))
        return true;
    return hasFixedOldGeneration(collector) && hasGenerationLogging(events, run);
}

bool canHidePromotionFailures(const EventTable& events, const Run& run)
{
    const bool isConcurrentCollector
        = run.jvm.collector == Collector::Zgc || run.jvm.collector == Collector::Shenandoah;
    return (run.hasPauses || run.counters) && !isConcurrentCollector
        && !hasPromotionFailureLogging(events, run);
}

void addPauseStatistics(const LogView& view, Statistics& statistics)
{
    Duration timedPauseTime;
    Duration elapsedTime;
    bool hasPauseEvents = false;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        if (!view.isIncludedInTotals(*segment.run))
            continue;
        const PauseTotals totals = getGcActivity(*segment.run).computePauseTotals(view, segment);
        addIfPresent(statistics.pauseCount, totals.pauseCount);
        addIfPresent(statistics.fullGcCount, totals.fullGcCount);
        addIfPresent(statistics.totalPauseTime, totals.pauseTime);
        addIfPresent(timedPauseTime, totals.timedPauseTime);
        addIfPresent(elapsedTime, totals.elapsedTime);
        statistics.includesCountsBeforeStart |= totals.includesCountsBeforeStart;
        hasPauseEvents |= totals.hasPauseEvents;
    }
    if (elapsedTime > 0s)
        statistics.throughput = std::max(0.0, 1 - timedPauseTime / elapsedTime);
    if (!hasPauseEvents)
        return;

    statistics.histogram = computePauseHistogram(view);
    if (std::ranges::any_of(view.getRuns(), [](const Run* run) { return run->format->omitsPauses; })) {
        statistics.maxPause = statistics.histogram.maxPause;
        statistics.histogram.median = statistics.histogram.p99 = {};
        return;
    }
    statistics.maxPause = statistics.histogram.maxPause.valueOr(0s);
    statistics.medianPause = statistics.histogram.median;
    statistics.p99Pause = statistics.histogram.p99;
}

void addMarkerCounts(const LogView& view, Statistics& statistics)
{
    const auto countMarkedEvents = [&](Marker marker, auto isLoggedInRun) {
        const std::size_t eventCount = view.getEventsWithMarker(marker).size();
        return eventCount > 0 || std::ranges::any_of(view.getRuns(), isLoggedInRun) ? Count(eventCount)
                                                                                    : Count();
    };
    const EventTable& events = view.getEvents();
    statistics.promotionFailureCount = countMarkedEvents(
        Marker::PromotionFailure, [&](const Run* run) { return hasPromotionFailureLogging(events, *run); });
    if (statistics.promotionFailureCount == 0 && std::ranges::any_of(view.getRuns(), [&](const Run* run) {
            return canHidePromotionFailures(events, *run);
        }))
        statistics.promotionFailureCount = {};
    statistics.oldGenFullGcCount = countMarkedEvents(Marker::OldGenFull, [&](const Run* run) {
        return hasFixedOldGeneration(run->jvm.collector) && hasGenerationLogging(events, *run);
    });
    statistics.allocationStallCount = countMarkedEvents(Marker::AllocationStall, [](const Run* run) {
        return run->jvm.collector == Collector::Zgc
            && (run->format == Format::unified
                || (run->format == Format::jfr && run->jvm.getMajorVersion() >= 15));
    });
    if (statistics.allocationStallCount.hasValue())
        statistics.allocationStallTime
            = sumDurations(events, view.getEventsWithMarker(Marker::AllocationStall));
    if (std::ranges::any_of(view.getRuns(), [](const Run* run) {
            return run->jvm.collector == Collector::Shenandoah && run->hasPauses;
        }))
        statistics.degeneratedGcCount = view.getEventsOfKind(EventKind::Degenerated).size();
    statistics.cycleTimeRatio = computeCycleTimeRatio(view);
}

void addAllocationStatistics(const LogView& view, Statistics& statistics)
{
    struct RateTotals {
        Bytes bytes;
        Duration duration;
    };
    RateTotals allocation;
    RateTotals promotion;
    bool hasUnobservedPromotion = false;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        // The omitted pauses have reclaimed an unknown size.
        if (!view.isIncludedInTotals(*segment.run) || segment.run->format->omitsPauses)
            continue;
        const AllocationTotals segmentTotals = computeAllocationTotals(view, segment);
        addIfPresent(statistics.allocated, segmentTotals.allocatedBeforeFirstTimestamp);
        const auto addAmount = [&](Bytes amount, Bytes& total, RateTotals& rateTotals) {
            addIfPresent(total, amount.clampMin(Bytes(0)));
            if (amount.hasValue() && segment.time.to > segment.time.from) {
                addIfPresent(rateTotals.bytes, amount.clampMin(Bytes(0)));
                addIfPresent(rateTotals.duration, segment.time.getLength());
            }
        };
        addAmount(segmentTotals.allocated, statistics.allocated, allocation);
        addAmount(segmentTotals.promoted, statistics.promoted, promotion);
        hasUnobservedPromotion |= segmentTotals.hasUnobservedPromotion;
    }
    statistics.allocationRate = allocation.bytes.toDouble() / allocation.duration.toSeconds();
    if (hasUnobservedPromotion)
        statistics.promoted = {};
    else
        statistics.promotionRate = promotion.bytes.toDouble() / promotion.duration.toSeconds();
}

MemoryUsage findLastUsage(const LogView& view, const LogView::ViewSegment& segment, MemoryPool pool)
{
    const EventTable& events = view.getEvents();
    MemoryUsage usage;
    std::optional<SourceLocation> location;
    for (EventIndex row = segment.rows.to;
         events.mayHaveOccupancy(pool) && row-- > segment.rows.from && !location;) {
        if (const OccupancyChange occupancy = events.getOccupancy(row, pool);
            occupancy.hasAnyValue() && view.containsEvent(segment, row)) {
            usage = {occupancy.usedAfter, occupancy.committed, {}};
            location = events.getLocation(row);
        }
    }
    const std::optional<HeapSnapshot>& snapshot = segment.run->snapshot;
    if (snapshot && LogView::reachesRunEnd(segment) && snapshot->location > location) {
        const MemoryUsage snapshotUsage = (*snapshot)[pool];
        // G1 prints only a generation's used size, which can exceed the last event's committed size.
        const Bytes committedBefore = snapshotUsage.used > usage.committed ? Bytes() : usage.committed;
        usage = {snapshotUsage.used.valueOr(usage.used), snapshotUsage.committed.valueOr(committedBefore),
                 snapshotUsage.maximum};
    }
    return usage;
}

void addLatestValues(const LogView& view, Statistics& statistics)
{
    for (const Run* run : view.getRuns()) {
        statistics.format = run->format == Format::unknown ? statistics.format : run->format;
        statistics.collector
            = run->jvm.collector == Collector::Unknown ? statistics.collector : run->jvm.collector;
        statistics.jvmVersion = run->jvm.version.empty() ? statistics.jvmVersion : run->jvm.version;
        statistics.maxHeap = run->jvm.maxHeap;
    }
    for (const Run* run : view.getRuns() | std::views::reverse) {
        if (const std::optional<LiveSetSample> sample = getGcActivity(*run).findLatestLiveSet(view, *run)) {
            statistics.liveSet = Bytes::fromDouble(sample->usedBytesOrPercent);
            statistics.liveSetAge
                = (view.getRunSegments(*run).back().time.to - view.getEvents().getEndTime(sample->row))
                      .clampMin(0s);
            break;
        }
    }
    if (!view.getRuns().empty())
        statistics.leakBound = computeLeakBound(view, *view.getRuns().back());
    // Use a single run, so that memory pools of different JVMs are not combined.
    const Run* selectedRun = nullptr;
    for (const LogView::ViewSegment& segment : view.getSegments() | std::views::reverse) {
        if (!view.isIncludedInTotals(*segment.run) || (selectedRun && selectedRun != segment.run))
            continue;
        for (const MemoryPool pool : eventMemoryPools) {
            MemoryUsage& usage = statistics.lastUsage[pool];
            if (!usage.used.hasValue() && !usage.committed.hasValue())
                usage = findLastUsage(view, segment, pool);
            selectedRun = usage.used.hasValue() || usage.committed.hasValue() ? segment.run : selectedRun;
        }
    }
}

} // namespace

Statistics statisticsOf(const LogView& view)
{
    Statistics statistics;
    statistics.runCount = view.getRuns().size();
    statistics.logDuration = view.computeLogDuration();
    // The tasks write to disjoint fields of `statistics`.
    constexpr std::array tasks{addAllocationStatistics, addPauseStatistics, addLatestValues, addMarkerCounts};
    parallelFor(tasks.size(), view.shouldParallelize(),
                [&](std::size_t index) { tasks.at(index)(view, statistics); });
    return statistics;
}

std::string describeJvm(const Statistics& statistics)
{
    JvmInfo jvm;
    jvm.version = statistics.jvmVersion;
    const std::string_view collector = toString(statistics.collector);
    if (const std::optional<int> major = jvm.getMajorVersion())
        return fmt::format("JDK {}{}{}", *major, collector.empty() ? "" : " ", collector);
    if (statistics.format == Format::jstat)
        return fmt::format("jstat{}{}", collector.empty() ? "" : ", ", collector);
    if (!statistics.format->vmName.empty())
        return std::string(statistics.format->vmName);
    return collector.empty() ? "Unknown collector" : std::string(collector);
}

} // namespace gclens
