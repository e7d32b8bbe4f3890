#include "logparse/analysis/sustained_growth.h"

#include "core/stats/quantiles.h"

#include <expected>
#include <numeric>

namespace gclens {
namespace {

constexpr double maxPValue = 0.05;
// A difference must exceed this multiple of its standard error.
constexpr double minSignalToNoiseRatio = 3;
// As a ratio of the duration of the growth. Leaks stall for less, as the load varies.
constexpr double minPlateauDurationRatio = 0.25;
// Usage as a ratio of the limit. No collector can use all of a memory pool.
constexpr double atLimitRatio = 0.9;

enum class Rejection : std::uint8_t { Inconclusive, GrowthEnded };

/// True if `laterPoints` show that usage has levelled off or lost half of its growth.
bool hasGrowthEnded(const GrowthTrend& trend, SeriesSpan laterPoints, double lastSampleX,
                    const GrowthCriteria& criteria)
{
    if (laterPoints.empty() || trend.isAtLimit)
        return false;
    if (laterPoints.back().y < std::midpoint(trend.getStartUsage(), trend.getEndUsage()))
        return true;
    const double endX = trend.points.back().x;
    // A decrease in garbage can hide continued growth for this long.
    const double maxHiddenDuration = trend.line.slope > 0
        ? std::min(trend.getDuration(), trend.getEndUsage() * criteria.maxGarbageRatio / trend.line.slope)
        : 0;
    if (lastSampleX - endX < trend.getDuration() * minPlateauDurationRatio + maxHiddenDuration)
        return false;
    // The points just after the change point are near both the line and a plateau.
    const SeriesSpan tail
        = laterPoints.last(std::min(laterPoints.size(), std::max(2UZ, laterPoints.size() / 2)));
    const double maxNoise
        = minSignalToNoiseRatio * trend.line.residualError / std::sqrt(static_cast<double>(tail.size()));
    const auto plateauPointCount = std::ranges::count_if(tail, [&](const SeriesPoint& point) {
        return point.y - trend.getEndUsage() < trend.line.slope * (point.x - endX) * minContinuedSlopeRatio
            && trend.line.computeY(point.x) - point.y > maxNoise;
    });
    return 2 * plateauPointCount > std::ssize(tail);
}

/// True if `points` still rise, fast enough to reach `limit` within `duration`. Near the limit, GC overhead
/// and allocation stalls slow the application, and its leak with it.
bool isApproachingLimit(SeriesSpan points, double limit, double duration)
{
    const std::optional<RegressionLine> line = fitTheilSen(points);
    return line && computeMannKendallPValue(points) <= maxPValue
        && line->computeY(points.back().x + duration) >= limit * atLimitRatio;
}

/// The highest level that `samples` held before `x`, ignoring short spikes.
double findEarlierPeak(SeriesSpan samples, double x)
{
    const SeriesSpan earlier(samples.begin(), std::ranges::lower_bound(samples, x, {}, &SeriesPoint::x));
    const std::size_t windowSize = std::max(3UZ, earlier.size() / envelopeBucketCount);
    double peak = 0;
    for (std::size_t index = 0; index < earlier.size(); index += windowSize / 2) {
        std::vector window(std::from_range,
                           earlier.subspan(index, std::min(windowSize, earlier.size() - index)));
        peak = std::max(peak, selectByRank(window, (window.size() - 1) / 2, &SeriesPoint::y).y);
    }
    return peak;
}

/// Tests the ramp that best fits `samples` from `firstIndex` on.
std::expected<GrowthTrend, Rejection> fitGrowth(SeriesSpan samples, std::size_t firstIndex,
                                                const GrowthCriteria& criteria)
{
    const std::vector<SeriesPoint> envelope
        = computeLowerEnvelope(samples.subspan(firstIndex), envelopeBucketCount);
    const std::optional<Ramp> ramp = findRamp(envelope);
    const std::size_t minPointCount = minTrendSampleCount - (criteria.endsInExhaustion ? 1 : 0);
    if (!ramp || ramp->lastIndex - ramp->firstIndex + 1 < minPointCount)
        return std::unexpected(Rejection::Inconclusive);
    const SeriesSpan fromRampStart = SeriesSpan(envelope).subspan(ramp->firstIndex);
    const SeriesSpan laterPoints = SeriesSpan(envelope).subspan(ramp->lastIndex + 1);
    GrowthTrend trend{.isAtLimit = criteria.endsInExhaustion
                          || std::ranges::all_of(SeriesSpan(envelope).last(2), [&](const SeriesPoint& point) {
                                       return point.y >= criteria.limit * atLimitRatio;
                                   })};
    const auto fitTrend = [&trend](SeriesSpan points) {
        trend.points.assign_range(points);
        trend.line = fitTheilSen(points).value_or(RegressionLine());
    };
    fitTrend(fromRampStart.first(fromRampStart.size() - laterPoints.size()));
    if (hasGrowthEnded(trend, laterPoints, samples.back().x, criteria)
        && !isApproachingLimit(laterPoints, criteria.limit, trend.getDuration()))
        return std::unexpected(Rejection::GrowthEnded);
    if (!trend.isAtLimit && !laterPoints.empty())
        fitTrend(fromRampStart);

    std::vector<SeriesPoint> rankedPoints = trend.points;
    if (criteria.endsInExhaustion)
        rankedPoints.push_back({.x = samples.back().x, .y = std::numeric_limits<double>::infinity()});
    // Growth must exceed the earlier peak, which the rising phase of a load cycle does not.
    if (computeMannKendallPValue(rankedPoints) > maxPValue
        || trend.getEndUsage() - trend.getStartUsage() < minSignalToNoiseRatio * trend.line.residualError
        || !criteria.isSignificantGrowth(
            std::max(trend.getStartUsage(), findEarlierPeak(samples, trend.points.front().x)),
            trend.getEndUsage()))
        return std::unexpected(Rejection::Inconclusive);
    return trend;
}

/// Searches all of `samples`, then repeatedly the last half of the time, where earlier changes cannot hide a
/// recent trend.
std::expected<GrowthTrend, Rejection> searchGrowth(SeriesSpan samples, const GrowthCriteria& criteria,
                                                   const std::function<bool(const GrowthTrend&)>& predicate)
{
    Rejection rejection = Rejection::Inconclusive;
    for (std::size_t firstIndex = 0; samples[firstIndex].x < samples.back().x;) {
        std::expected<GrowthTrend, Rejection> trend = fitGrowth(samples, firstIndex, criteria);
        if (trend && predicate(*trend))
            return trend;
        rejection = trend ? rejection : std::max(rejection, trend.error());
        const double middleX = std::midpoint(samples[firstIndex].x, samples.back().x);
        firstIndex = static_cast<std::size_t>(std::ranges::upper_bound(samples, middleX, {}, &SeriesPoint::x)
                                              - samples.begin());
        // Each further test is another chance of a false positive, so it needs more samples.
        if (samples.size() - firstIndex < 2 * minTrendSampleCount)
            break;
    }
    return std::unexpected(rejection);
}

} // namespace

std::optional<GrowthTrend> detectSustainedGrowth(SeriesSpan samples, const GrowthCriteria& criteria,
                                                 const std::function<bool(const GrowthTrend&)>& predicate)
{
    if (samples.empty())
        return std::nullopt;
    if (const auto [lowest, highest] = std::ranges::minmax(samples, {}, &SeriesPoint::y);
        !criteria.isSignificantGrowth(lowest.y, highest.y))
        return std::nullopt;
    // In a short series, one noisy sample can make the test inconclusive. A trend in the samples before it
    // then stands, until later samples show that the growth has ended.
    const std::size_t maxOmittedCount
        = samples.size() > 2 * envelopeBucketCount ? 0 : 2 * minTrendSampleCount;
    for (std::size_t omittedCount = 0; omittedCount <= std::min(maxOmittedCount, samples.size() - 1);
         ++omittedCount) {
        GrowthCriteria prefixCriteria = criteria;
        prefixCriteria.endsInExhaustion &= omittedCount == 0;
        std::expected<GrowthTrend, Rejection> trend
            = searchGrowth(samples.first(samples.size() - omittedCount), prefixCriteria, predicate);
        if (trend) {
            trend->isAtLimit = criteria.endsInExhaustion
                || (trend->isAtLimit && samples.back().y >= criteria.limit * atLimitRatio);
            return hasGrowthEnded(*trend, samples.last(omittedCount), samples.back().x, criteria)
                ? std::nullopt
                : std::optional(*trend);
        }
        if (trend.error() == Rejection::GrowthEnded)
            break;
    }
    return std::nullopt;
}

} // namespace gclens
