#include "logparse/analysis/rules/growth.h"

#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/wall_clock.h"

#include <fmt/core.h>

#include <numeric>

namespace gclens::rules {
namespace {

constexpr double startupSeconds = 300;

// After start-up, shorter growth is a burst of load.
constexpr double minGrowthSeconds = 60;
// A leak is critical if the time to exhaustion is below this multiple of the trend duration.
constexpr double criticalTimeToExhaustionRatio = 4;

double getEventX(const RuleContext& context, EventIndex row)
{
    return context.run.timeBase == TimeBase::None ? row : context.events.getStartTime(row).toSeconds();
}

/// The range of `x` that the view covers, including any idle time after its last event.
std::pair<double, double> getRangeOfX(const RuleContext& context)
{
    const std::vector<LogView::ViewSegment>& segments = context.view.getSegments();
    if (context.run.timeBase == TimeBase::None)
        return {segments.front().rows.from, segments.back().rows.to};
    return {segments.front().time.from.toSeconds(), segments.back().time.to.toSeconds()};
}

/// Converts `items` to a series of bounded size. It subsamples each interval of time separately, because GC
/// thrashing puts most GCs in a short time.
template <typename Item, typename GetRow, typename GetUsage>
std::vector<SeriesPoint> subsampleSeries(const RuleContext& context, std::span<const Item> items,
                                         GetRow getRow, GetUsage getUsage)
{
    constexpr int intervalCount = 256;
    constexpr std::size_t maxIntervalPointCount = 16;
    std::vector<SeriesPoint> points;
    const auto getX = [&](const Item& item) { return getEventX(context, std::invoke(getRow, item)); };
    const auto addPoint = [&](const Item& item) {
        if (const double x = getX(item), usage = std::invoke(getUsage, item); !std::isnan(x + usage))
            points.push_back(
                {points.empty() ? x : std::max(x, points.back().x), usage, std::invoke(getRow, item)});
    };
    if (items.size() <= intervalCount * maxIntervalPointCount / 4) {
        std::ranges::for_each(items, addPoint);
        return points;
    }
    auto begin = items.begin();
    for (int interval = 1; interval <= intervalCount; ++interval) {
        const double endX
            = std::lerp(getX(items.front()), getX(items.back()), 1.0 * interval / intervalCount);
        const auto end = interval == intervalCount
            ? items.end() - 1
            : std::ranges::lower_bound(begin, items.end() - 1, endX, {}, getX);
        const std::span<const Item> intervalItems(std::exchange(begin, end), end);
        for (std::size_t index = 0; index < intervalItems.size();
             index += 1 + intervalItems.size() / maxIntervalPointCount)
            addPoint(intervalItems[index]);
    }
    addPoint(items.back());
    return points;
}

/// True if `trend` took so much of the space that was free at its start that it is a leak even in start-up.
bool hasConsumedHeadroom(const RuleContext& context, const GrowthTrend& trend, MemoryPool pool, double limit)
{
    // A Metaspace limit is usually set just above what start-up needs.
    const double minHeadroomRatio = pool == MemoryPool::Heap ? 1.0 / 3 : 0.75;
    // Floating garbage builds up over the first few concurrent cycles.
    const EventIndex lastRow = trend.points.back().id;
    if (pool == MemoryPool::Heap && context.events.getKind(lastRow) != EventKind::Full
        && !context.events.getLiveBytes(lastRow).hasValue() && trend.points.size() < 2 * minTrendSampleCount)
        return false;
    // The measured extremes only move apart, so a later fit cannot undo the result.
    const double lowestUsage = std::ranges::min(trend.points, {}, &SeriesPoint::y).y;
    double highestUsage = trend.getEndUsage();
    for (std::size_t index = 1; index < trend.points.size(); ++index)
        highestUsage = std::max(highestUsage, std::min(trend.points[index - 1].y, trend.points[index].y));
    return highestUsage - lowestUsage >= (limit - lowestUsage) * minHeadroomRatio;
}

} // namespace

std::vector<SeriesPoint> toSeries(const RuleContext& context, std::span<const LiveSetSample> samples)
{
    return subsampleSeries(context, samples, &LiveSetSample::row, &LiveSetSample::usedBytesOrPercent);
}

std::vector<SeriesPoint> collectUsageSeries(const RuleContext& context, EventIndexSpan rows, MemoryPool pool)
{
    return subsampleSeries(context, rows, std::identity(), [&](EventIndex row) {
        // jstat prints 0 for Metaspace until the first GC.
        const Bytes used = context.events.getOccupancy(row, pool).usedAfter;
        return pool == MemoryPool::Metaspace && used == Bytes(0) ? unknownValue : used.toDouble();
    });
}

SeriesSpan selectPointsFrom(SeriesSpan points, double x)
{
    return {std::ranges::lower_bound(points, x, {}, &SeriesPoint::x), points.end()};
}

LeakSearch::LeakSearch(const RuleContext& context, MemoryPool pool, const GrowthCriteria& criteria)
    : m_context(context)
    , m_pool(pool)
    , m_criteria(criteria)
{
}

std::optional<GrowthTrend> LeakSearch::findLeak(SeriesSpan samples,
                                                const std::function<bool(const GrowthTrend&)>& predicate)
{
    const auto isContinuing
        = [&](const GrowthTrend& trend) { return !hasGrowthStopped(trend) && predicate(trend); };
    std::optional<GrowthTrend> leak
        = detectSustainedGrowth(samples, m_criteria, [&](const GrowthTrend& trend) {
              if (!isContinuing(trend))
                  return false;
              m_hasStartupGrowth
                  |= m_context.run.timeBase == TimeBase::None || trend.points.front().x < startupSeconds;
              return m_criteria.endsInExhaustion
                  || hasConsumedHeadroom(m_context, trend, m_pool, m_criteria.limit);
          });
    if (leak || m_context.run.timeBase == TimeBase::None)
        return leak;
    return detectSustainedGrowth(selectPointsFrom(samples, startupSeconds), m_criteria,
                                 [&](const GrowthTrend& trend) {
                                     return trend.getDuration() >= minGrowthSeconds && isContinuing(trend);
                                 });
}

/// True if the log continues well past `trend` without further growth. This is typical of start-up, which
/// triggers a few old generation GCs in quick succession and then none.
bool LeakSearch::hasGrowthStopped(const GrowthTrend& trend) const
{
    // Time since the last sample, as a multiple of the trend duration. Continued growth would have triggered
    // another GC within the first, and would show in the usage after any GC within the second.
    constexpr double maxGapRatio = 1.5;
    constexpr double minObservableGapRatio = 0.5;
    if (trend.isAtLimit)
        return false;
    if (getRangeOfX(m_context).second - trend.points.back().x > trend.getDuration() * maxGapRatio)
        return true;
    const EventIndexSpan rows = m_context.activity.getObservations(m_context.view);
    if (rows.empty())
        return false;
    const double gapDuration = getEventX(m_context, rows.back()) - trend.points.back().x;
    return gapDuration > trend.getDuration() * minObservableGapRatio
        && m_context.events.getOccupancy(rows.back(), m_pool).usedAfter.toDouble()
        < trend.getEndUsage() + trend.line.slope * gapDuration * minContinuedSlopeRatio;
}

/// Usage after any GC is an upper bound for the live data. True if it has not grown since `startX`.
bool LeakSearch::hasUpperBoundLevelledOff(double startX) const
{
    const EventIndexSpan rows = m_context.activity.getObservations(m_context.view);
    if (rows.empty())
        return false;
    // A JVM that has not needed another GC has retained less than one young generation since.
    if (getEventX(m_context, rows.back()) < startX)
        return m_context.events.mayHaveOccupancy(m_pool);
    const std::vector<SeriesPoint> usage = collectUsageSeries(m_context, rows, m_pool);
    const std::vector<SeriesPoint> envelope
        = computeLowerEnvelope(selectPointsFrom(usage, startX), minTrendSampleCount);
    return envelope.size() == minTrendSampleCount
        && !m_criteria.isSignificantGrowth(envelope.front().y, envelope.back().y);
}

std::optional<std::string> LeakSearch::findInconclusiveReason(SeriesSpan samples) const
{
    if (m_hasStartupGrowth && m_context.run.timeBase == TimeBase::None)
        return "usage grows, but without timestamps that may be start-up";
    if (m_hasStartupGrowth
        && selectPointsFrom(samples, startupSeconds + minGrowthSeconds).size() < minTrendSampleCount)
        return "too early to tell: the growth so far may be start-up";
    // The absence of a trend proves nothing. Usage must have stayed at its level for a quarter of the log.
    const auto [startX, endX] = getRangeOfX(m_context);
    const double minLevelDuration = (endX - startX) / 4;
    std::string sampleShortageText = m_pool == MemoryPool::Heap
        ? "too few old generation GCs"
        : "too few usage samples after old generation GCs";
    if (samples.empty() || samples.back().x < std::midpoint(startX, endX)) {
        const double levelStartX
            = std::max(startX + minLevelDuration, samples.empty() ? startX : samples.back().x);
        return hasUpperBoundLevelledOff(levelStartX) ? std::nullopt : std::optional(sampleShortageText);
    }
    const SeriesSpan recentSamples = selectPointsFrom(samples, samples.back().x - minLevelDuration);
    const SeriesSpan earlierSamples = samples.first(samples.size() - recentSamples.size());
    if (earlierSamples.empty())
        return sampleShortageText;
    const SeriesSpan latestSamples = recentSamples.last((recentSamples.size() + 1) / 2);
    if (m_criteria.isSignificantGrowth(std::ranges::max(earlierSamples, {}, &SeriesPoint::y).y,
                                       std::ranges::min(latestSamples, {}, &SeriesPoint::y).y))
        return "usage after GC is at a new peak, but not yet in a significant trend";
    return std::nullopt;
}

void recordTrend(const RuleContext& context, const GrowthTrend& trend, MemoryPool pool, GcFinding& finding)
{
    const std::size_t evidenceCount = std::min(minTrendSampleCount, trend.points.size());
    for (std::size_t index = 0; index < evidenceCount; ++index)
        finding.events.push_back(trend.points[index * (trend.points.size() - 1) / (evidenceCount - 1)].id);
    finding.isEvidenceSequence = true;
    if (pool == MemoryPool::Heap && context.liveSetSeries.isPercent)
        return;
    finding.leak = {pool, trend.points.front().id, trend.points.back().id,
                    Bytes::fromDouble(trend.getStartUsage()), Bytes::fromDouble(trend.getEndUsage())};
    if (context.run.timeBase != TimeBase::None)
        finding.leak->bytesPerSecond = trend.line.slope;
}

SeriesSpan selectForecastPoints(const GrowthTrend& trend)
{
    // The rate changes as a pool fills, so the recent half of the trend predicts best, if it has enough
    // points.
    const SeriesSpan recentPoints = SeriesSpan(trend.points).subspan(trend.points.size() / 2);
    return recentPoints.size() >= 2 * minTrendSampleCount ? recentPoints : trend.points;
}

void addForecast(const RuleContext& context, const GrowthTrend& trend, const ExhaustionThresholds& thresholds,
                 GcFinding& finding)
{
    // Applies even to a perfect fit, because the load will vary.
    constexpr double minSlopeUncertaintyRatio = 0.15;
    finding.severity = Severity::Warning;
    if (context.view.endsWithJvmExit(context.run)) {
        appendSentence(finding.detail,
                       "The JVM has exited, so there is no forecast. A batch job may retain "
                       "its results until it ends.");
        return;
    }
    if (!hasLeakRate(finding) || !thresholds.likely.hasValue())
        return;
    const std::optional<RegressionLine> recentLine = fitTheilSen(selectForecastPoints(trend));
    const RegressionLine& line = recentLine && recentLine->minSlope > 0 ? *recentLine : trend.line;
    const auto computeTimeAtThreshold = [&](Bytes threshold, double slope) {
        return Duration::fromSeconds(trend.points.back().x
                                     + (threshold.toDouble() - line.computeY(trend.points.back().x)) / slope);
    };
    const Duration logEnd = context.view.getSegments().back().time.to;
    finding.leak->predictedExhaustionTime
        = computeTimeAtThreshold(thresholds.likely + thresholds.thrashingOffset, line.slope).clampMin(logEnd);
    const Duration minTimeToExhaustion
        = computeTimeAtThreshold(thresholds.earliest,
                                 std::max(line.maxSlope, line.slope * (1 + minSlopeUncertaintyRatio)))
        - logEnd;
    const Duration maxTimeToExhaustion
        = computeTimeAtThreshold(
              thresholds.latest,
              std::clamp(line.minSlope, line.slope / 2, line.slope * (1 - minSlopeUncertaintyRatio)))
        - logEnd;
    const WallTime date = computeRunDate(context.log, context.run, finding.leak->predictedExhaustionTime);
    if (!(maxTimeToExhaustion > 0s)) {
        appendSentence(finding.detail,
                       "At the current growth rate, exhaustion is projected at about the end of the log.");
    } else {
        appendSentence(
            finding.detail,
            fmt::format(
                "At the current growth rate, usage reaches the {} limit {} {} after the end of the log, "
                "most likely {}.",
                formatBytes(thresholds.limit),
                minTimeToExhaustion > 0s ? "between " + formatDuration(minTimeToExhaustion) + " and"
                                         : "within",
                formatDuration(maxTimeToExhaustion),
                date.hasValue() ? "around " + formatDate(date)
                                : "after " + formatDuration(finding.leak->predictedExhaustionTime - logEnd)));
    }
    if (thresholds.thrashingOffset > Bytes(0))
        appendSentence(finding.detail,
                       "That includes the GC thrashing from when the old generation is full until the "
                       "OutOfMemoryError.");
    // GC thrashing is an outage too, so it does not lower the severity.
    if ((computeTimeAtThreshold(thresholds.likely, line.slope) - logEnd).toSeconds()
        < trend.getDuration() * criticalTimeToExhaustionRatio)
        finding.severity = Severity::Critical;
}

} // namespace gclens::rules
