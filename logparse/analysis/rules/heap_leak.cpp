#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/class_growth.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/rules/early_leak_estimate.h"
#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/rules/growth.h"
#include "logparse/analysis/rules/heap_thresholds.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

constexpr Bytes minGrowthBytes = mebibytes(2); // Unified logs print whole megabytes.
constexpr double minGrowthPercent = 5;
// Shenandoah evacuates a region with less garbage (-XX:ShenandoahGarbageThreshold) only when free space is
// low.
constexpr double shenandoahGarbageRatio = 0.25;

/// In the unit of the live set samples. NaN if unknown.
double findLiveSetLimit(const RuleContext& context)
{
    const std::span<const LiveSetSample> samples = context.liveSetSeries.getSamples();
    if (const Bytes maxHeap = getMaxHeapOrEstimate(context);
        maxHeap.hasValue() && !context.liveSetSeries.isPercent)
        return maxHeap.toDouble();
    // The few old generation GCs of start-up can all occur before the heap expands.
    if (samples.size() < 2 * minTrendSampleCount)
        return unknownValue;
    if (context.liveSetSeries.isPercent)
        return 100;
    // A heap that did not expand while the live set grew is at its max size.
    const Bytes firstCommitted = context.events.getOccupancy(samples.front().row, MemoryPool::Heap).committed;
    const Bytes lastCommitted = context.events.getOccupancy(samples.back().row, MemoryPool::Heap).committed;
    return lastCommitted < firstCommitted * (1 + minGrowthRatio) ? context.getHeapSize().toDouble()
                                                                 : unknownValue;
}

/// Returns the last heap OutOfMemoryError, or else the end of GC thrashing from which the JVM did not
/// recover. Later samples say nothing about a leak, because a thread that dies releases its objects.
std::optional<EventIndex> findFinalHeapExhaustion(const RuleContext& context)
{
    constexpr double recoveryRatio = 0.9;
    constexpr double maxShutdownDurationRatio = 0.1;
    if (const std::vector<EventIndex> errors = context.findOutOfMemoryErrors(MemoryPool::Heap);
        !errors.empty())
        return errors.back();
    if (context.thrashingIntervals.empty())
        return std::nullopt;
    const EventIndex lastRow = context.thrashingIntervals.back().back();
    const std::span<const LiveSetSample> samples = context.liveSetSeries.getSamples();
    const auto thrashingEnd = std::ranges::lower_bound(samples, lastRow, {}, &LiveSetSample::row);
    const bool isAtLogEnd = context.view.getSegments().back().time.to - context.events.getEndTime(lastRow)
        < context.statistics.logDuration * maxShutdownDurationRatio;
    const bool hasRecovered = !isAtLogEnd && thrashingEnd != samples.end()
        && samples.back().usedBytesOrPercent < thrashingEnd->usedBytesOrPercent * recoveryRatio;
    return hasRecovered ? std::nullopt : std::optional(lastRow);
}

/// True if the live set falls repeatedly after it has filled the heap, as when soft references are cleared. A
/// leak cannot release memory.
bool isReleasedUnderPressure(SeriesSpan fullGcSamples)
{
    // Serial alone varies by up to 5 %, which it leaves uncompacted in three of four Full GCs.
    constexpr double minReleasedRatio = 0.07;
    constexpr double atPeakRatio = 0.98;
    constexpr int minReleaseCount = 2;
    if (fullGcSamples.empty())
        return false;
    const double peak = std::ranges::max(fullGcSamples, {}, &SeriesPoint::y).y;
    int releaseCount = 0;
    for (const auto [previous, current, next] :
         fullGcSamples | std::views::drop_while([&](const SeriesPoint& sample) {
             return sample.y < peak * atPeakRatio;
         }) | std::views::adjacent<3>)
        releaseCount += previous.y - current.y > peak * minReleasedRatio && next.y > current.y ? 1 : 0;
    return releaseCount >= minReleaseCount;
}

/// True if the heap has free space, although the application allocated so much after `trend` that a leak
/// would have filled it once more. The JVM then thrashes because a bounded live set is too large.
bool isLiveSetBounded(const RuleContext& context, const GrowthTrend& trend, SeriesSpan fullGcSamples)
{
    constexpr double maxOccupancyRatio = 0.85;
    constexpr double minAllocationFactor = 4;
    if (fullGcSamples.empty()
        || !(fullGcSamples.back().y
             < context.events.getOccupancy(fullGcSamples.back().id, MemoryPool::Heap).committed.toDouble()
                 * maxOccupancyRatio))
        return false;
    const auto sumAllocation = [&](EventIndex firstRow, EventIndex endRow) {
        return sumAllocationBetweenPauses(context.events,
                                          LogView::getSubrange(context.view.getPauses(), firstRow, endRow));
    };
    const double allocationFactor = sumAllocation(trend.points.back().id, context.events.size())
        / sumAllocation(trend.points.front().id, trend.points.back().id + 1);
    return std::isfinite(allocationFactor) && allocationFactor >= minAllocationFactor
        && allocationFactor * (trend.getEndUsage() - trend.getStartUsage())
        > context.getHeapSize().toDouble();
}

SeriesSpan selectPointsUpToEvent(SeriesSpan points, EventIndex row)
{
    return {points.begin(), std::ranges::upper_bound(points, row, {}, &SeriesPoint::id)};
}

/// Omits the samples whose share of garbage differs from that of the others.
std::span<const LiveSetSample> selectComparableConcurrentSamples(const RuleContext& context)
{
    constexpr std::size_t learningCycleCount = 5; // The default of -XX:ShenandoahLearningSteps.
    const std::span<const LiveSetSample> samples = context.liveSetSeries.afterConcurrentCycle;
    // G1's last sample falls with each Mixed GC, until a later pause leaves more.
    if (context.collector == Collector::G1 && !samples.empty() && !context.view.getPauses().empty()
        && samples.back().row == context.view.getPauses().back())
        return samples.first(samples.size() - 1);
    // Shenandoah starts its learning cycles in an almost empty heap, so they leave less garbage.
    if (context.collector == Collector::Shenandoah && context.run.hasJvmStart
        && context.view.getSegments().front().rows.from == context.run.getFirstRow())
        return samples.subspan(std::min(learningCycleCount, samples.size()));
    return samples;
}

/// Samples after concurrent cycles include floating garbage, so they form a separate series.
std::optional<GrowthTrend> findLiveSetTrend(LeakSearch& search, SeriesSpan fullGcSamples,
                                            SeriesSpan concurrentSamples, const GrowthCriteria& criteria,
                                            double finalLiveSet)
{
    constexpr int maxTriedFullGcCount = 4;
    // A trend that ends below half of the final live set did not cause the exhaustion.
    const auto isRelevant = [&](const GrowthTrend& trend) {
        return !criteria.endsInExhaustion || trend.getEndUsage() >= finalLiveSet / 2;
    };
    // A Full GC that drops well below the start of the trend shows that the growth was garbage.
    const auto isConfirmed = [&](const GrowthTrend& trend) {
        return isRelevant(trend)
            && (fullGcSamples.empty()
                || fullGcSamples.back().x < trend.points.front().x + trend.getDuration() / 2
                || !criteria.isSignificantGrowth(fullGcSamples.back().y, trend.getStartUsage()));
    };
    std::optional<GrowthTrend> trend = search.findLeak(concurrentSamples, isConfirmed);
    // A Full GC removes the floating garbage, and that step down resembles the end of the growth before it.
    std::size_t triedSampleCount = 0;
    int triedFullGcCount = 0;
    for (const SeriesPoint& fullGc : fullGcSamples) {
        if (trend || triedFullGcCount == maxTriedFullGcCount)
            break;
        const SeriesSpan earlierSamples = selectPointsUpToEvent(concurrentSamples, fullGc.id);
        if (earlierSamples.size() >= minTrendSampleCount && earlierSamples.size() > triedSampleCount) {
            triedSampleCount = earlierSamples.size();
            ++triedFullGcCount;
            trend = search.findLeak(earlierSamples, isConfirmed);
        }
    }
    // Full GCs are more accurate, but may cover only the end of the growth, where GC overhead slows it.
    const std::optional<GrowthTrend> fullGcTrend = search.findLeak(fullGcSamples, isRelevant);
    return fullGcTrend && !(trend && trend->getDuration() > 2 * fullGcTrend->getDuration()) ? fullGcTrend
                                                                                            : trend;
}

std::string formatTopGrowingClasses(const GcLog& log)
{
    constexpr std::size_t maxClassCount = 3;
    std::vector<std::string> names;
    for (const ClassChange& change : computeClassChanges(log.histograms)) {
        if (change.isStrictlyIncreasing && names.size() < maxClassCount)
            names.push_back(fmt::format("{} (+{})", change.name, formatBytes(change.growth)));
    }
    return names.empty()
        ? ""
        : fmt::format("Top growing classes in the class histograms: {}.", fmt::join(names, ", "));
}

/// Returns the trend of `fullGcSamples` from `startX` on, if the live set has filled a fixed old generation
/// and still grows into eden, so that the OutOfMemoryError is yet to come.
std::optional<GrowthTrend> findGrowthIntoEden(const RuleContext& context, SeriesSpan fullGcSamples,
                                              double startX)
{
    if (context.view.endsWithJvmExit(context.run) || !context.findOutOfMemoryErrors(MemoryPool::Heap).empty())
        return std::nullopt;
    GrowthTrend trend{.points
                      = computeLowerEnvelope(selectPointsFrom(fullGcSamples, startX), envelopeBucketCount)};
    const std::optional<RegressionLine> line = fitTheilSen(selectForecastPoints(trend));
    if (!line || !(line->minSlope > 0))
        return std::nullopt;
    trend.line = *line;
    return computeHeapThresholds(context, trend).thrashingOffset > Bytes(0) ? std::optional(trend)
                                                                            : std::nullopt;
}

GcFinding makeHeapLeakFinding(const RuleContext& context, const GrowthTrend& trend, bool endsInExhaustion,
                              SeriesSpan fullGcSamples)
{
    GcFinding finding{{.severity = Severity::Critical}};
    recordTrend(context, trend, MemoryPool::Heap, finding);
    finding.affectedEvents = finding.events;
    const auto formatUsage = [&](double usage) {
        return context.liveSetSeries.isPercent
            ? fmt::format("{:.0f} % of the old generation", std::min(100.0, usage))
            : formatBytes(Bytes::fromDouble(usage));
    };
    const std::optional<GrowthTrend> forecastTrend
        = endsInExhaustion ? findGrowthIntoEden(context, fullGcSamples, trend.points.front().x) : trend;
    const EventIndex firstRow = trend.points.front().id;
    const std::span<const LiveSetSample> samples = context.liveSetSeries.getSamples();
    const auto oldGenGcCount
        = std::ranges::upper_bound(samples, trend.points.back().id, {}, &LiveSetSample::row)
        - std::ranges::lower_bound(samples, firstRow, {}, &LiveSetSample::row);
    finding.title = !hasLeakRate(finding)
        ? fmt::format("Heap memory leak: the live set grew from {} to {}", formatUsage(trend.getStartUsage()),
                      formatUsage(trend.getEndUsage()))
        : "Heap memory leak: the live set grows by " + formatRate(finding.leak->bytesPerSecond);
    finding.detail = fmt::format(
        "The live set grew from about {} to {} over {} old generation GCs{}, and {}. The growth started {} "
        "or earlier.",
        formatUsage(trend.getStartUsage()), formatUsage(trend.getEndUsage()), formatCount(oldGenGcCount),
        context.run.timeBase != TimeBase::None
            ? " in " + formatDuration(Duration::fromSeconds(trend.getDuration()))
            : "",
        forecastTrend ? "has not plateaued below the limit" : "plateaued only because the heap was full",
        formatEventTime(context.log, firstRow));
    if (forecastTrend) {
        addForecast(context, *forecastTrend, computeHeapThresholds(context, *forecastTrend), finding);
        if (endsInExhaustion)
            finding.severity = Severity::Critical;
        if (!getMaxHeapOrEstimate(context).hasValue() && !context.view.endsWithJvmExit(context.run))
            appendSentence(finding.detail,
                           "The max heap size (-Xmx) is not in the log; specify it to get a "
                           "time-to-exhaustion forecast.");
    }
    appendSentence(finding.detail, formatTopGrowingClasses(context.log));
    appendSentence(
        finding.detail,
        endsInExhaustion
            ? "A cache or a data set that does not fit in the heap shows the same trend."
            : "A cache that is still warming up shows the same trend until it reaches its size limit.");
    finding.recommendation
        = "Heap sizing and GC tuning cannot fix a memory leak: the application keeps the objects reachable.";
    recommendHeapDump(context, finding);
    if (endsInExhaustion || hasLowHeadroom(context)) {
        const std::vector<EventIndex> failuresSinceTrendStart = filterEvents(
            context.getAllocationFailureEvents(), [&](EventIndex row) { return row >= firstRow; });
        finding.consequentEvents
            = unionSorted(failuresSinceTrendStart, context.findOutOfMemoryErrors(MemoryPool::Heap));
        // jstat has no allocation failure events, so link the samples that show GC thrashing instead.
        if (context.run.counters) {
            for (const std::vector<EventIndex>& interval : context.thrashingIntervals)
                finding.consequentEvents = unionSorted(finding.consequentEvents, interval);
        }
    }
    return finding;
}

} // namespace

RuleResult detectHeapLeak(const RuleContext& context)
{
    const LiveSetSeries& liveSetSeries = context.liveSetSeries;
    const std::vector<SeriesPoint> samples = toSeries(context, liveSetSeries.getSamples());
    const std::vector<SeriesPoint> fullGcSamples = toSeries(context, liveSetSeries.afterFullGc);
    const std::vector<SeriesPoint> concurrentSamples
        = toSeries(context, selectComparableConcurrentSamples(context));
    const GrowthCriteria criteria{
        .minGrowth = liveSetSeries.isPercent ? minGrowthPercent : minGrowthBytes.toDouble(),
        .limit = findLiveSetLimit(context),
        .maxGarbageRatio = context.collector == Collector::Shenandoah ? shenandoahGarbageRatio : 0};
    if (const std::optional<EventIndex> exhaustion = findFinalHeapExhaustion(context)) {
        const bool hasSurvived = context.events.getKind(*exhaustion) != EventKind::OutOfMemory;
        if (hasSurvived && isReleasedUnderPressure(fullGcSamples))
            return NoFinding{};
        GrowthCriteria exhaustionCriteria = criteria;
        exhaustionCriteria.endsInExhaustion = true;
        LeakSearch search(context, MemoryPool::Heap, exhaustionCriteria);
        const SeriesSpan earlierSamples = selectPointsUpToEvent(samples, *exhaustion);
        if (const std::optional<GrowthTrend> trend
            = findLiveSetTrend(search, selectPointsUpToEvent(fullGcSamples, *exhaustion),
                               selectPointsUpToEvent(concurrentSamples, *exhaustion), exhaustionCriteria,
                               earlierSamples.empty() ? 0 : earlierSamples.back().y)) {
            if (hasSurvived && isLiveSetBounded(context, *trend, fullGcSamples))
                return NoFinding{};
            return makeHeapLeakFinding(context, *trend, true, fullGcSamples);
        }
    }
    LeakSearch search(context, MemoryPool::Heap, criteria);
    if (const std::optional<GrowthTrend> trend
        = findLiveSetTrend(search, fullGcSamples, concurrentSamples, criteria, 0))
        return makeHeapLeakFinding(context, *trend, false, fullGcSamples);
    if (const std::optional<std::string> reason = search.findInconclusiveReason(samples))
        return InsufficientData{
            fmt::format("heap leaks ({}{})", *reason,
                        formatEarlyLeakEstimate(context, fullGcSamples, concurrentSamples, criteria))};
    return NoFinding{};
}

} // namespace gclens::rules
