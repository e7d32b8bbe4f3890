#include "logparse/analysis/rules/early_leak_estimate.h"

#include "core/formatting.h"
#include "logparse/analysis/rules/heap_thresholds.h"

#include <fmt/format.h>

#include <numeric>

namespace gclens::rules {
namespace {

std::string formatLeakBound(const RuleContext& context)
{
    const auto [maxBytesPerSecond, earliestExhaustionTime] = context.statistics.leakBound;
    if (std::isnan(maxBytesPerSecond))
        return {};
    std::string text = "; promotion gives an upper bound of " + formatRate(maxBytesPerSecond);
    const Duration timeToExhaustion = earliestExhaustionTime - context.view.getSegments().back().time.to;
    if (!timeToExhaustion.hasValue())
        return text;
    return timeToExhaustion > 0s ? fmt::format("{}, at which the heap would last at least another {}", text,
                                               formatDuration(timeToExhaustion))
                                 : text + ", and the heap is almost full";
}

/// Fits a line to the samples in the second half of the time, as the first half is more likely to be
/// start-up. Returns nullopt unless they grow, up to a large part of the heap, and are recent.
std::optional<GrowthTrend> fitRecentGrowth(const RuleContext& context, SeriesSpan samples,
                                           const GrowthCriteria& criteria)
{
    constexpr double minUsedHeapRatio = 0.4;
    const auto [startTime, endTime] = context.view.getSegments().back().time;
    const SeriesSpan recentSamples
        = selectPointsFrom(samples, std::midpoint(startTime.toSeconds(), endTime.toSeconds()));
    GrowthTrend trend{.points = computeLowerEnvelope(recentSamples, envelopeBucketCount)};
    if (trend.points.size() < 2 || !(endTime.toSeconds() - trend.points.back().x < trend.getDuration()))
        return std::nullopt;
    const SeriesPoint& first = trend.points.front();
    const double slope = (trend.points.back().y - first.y) / trend.getDuration();
    trend.line = fitTheilSen(trend.points).value_or(RegressionLine{first.y - slope * first.x, slope});
    const bool isLargeGrowth = criteria.isSignificantGrowth(trend.getStartUsage(), trend.getEndUsage())
        && trend.getEndUsage() >= getMaxHeapOrEstimate(context).toDouble() * minUsedHeapRatio;
    return isLargeGrowth ? std::optional(trend) : std::nullopt;
}

std::string formatConditionalForecast(const RuleContext& context, const GrowthTrend& trend)
{
    const ExhaustionThresholds thresholds = computeHeapThresholds(context, trend);
    const Duration logEnd = context.view.getSegments().back().time.to;
    const Duration timeToExhaustion
        = Duration::fromSeconds(((thresholds.likely + thresholds.thrashingOffset).toDouble()
                                 - trend.line.computeY(logEnd.toSeconds()))
                                / trend.line.slope);
    if (!(timeToExhaustion > 0s))
        return {};
    return fmt::format(
        "; the live set grew from {} to {}, and if that continues the heap lasts about another {}",
        formatBytes(Bytes::fromDouble(trend.getStartUsage())),
        formatBytes(Bytes::fromDouble(trend.getEndUsage())), formatDuration(timeToExhaustion));
}

} // namespace

std::string formatEarlyLeakEstimate(const RuleContext& context, SeriesSpan fullGcSamples,
                                    SeriesSpan concurrentSamples, const GrowthCriteria& criteria)
{
    if (context.run.timeBase != TimeBase::None && !context.liveSetSeries.isPercent
        && !context.view.endsWithJvmExit(context.run)) {
        const std::optional<GrowthTrend> trend
            = fitRecentGrowth(context, fullGcSamples, criteria).or_else([&] {
                  return fitRecentGrowth(context, concurrentSamples, criteria);
              });
        if (std::string forecast = trend ? formatConditionalForecast(context, *trend) : ""; !forecast.empty())
            return forecast;
    }
    return formatLeakBound(context);
}

} // namespace gclens::rules
