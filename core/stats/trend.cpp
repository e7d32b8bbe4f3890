#include "core/stats/trend.h"

#include "core/stats/quantiles.h"

#include <numeric>

namespace gclens {
namespace {

/// Returns the running median of three points, minus its mean.
std::vector<double> computeCenteredMedians(SeriesSpan points)
{
    std::vector<double> values(points.size());
    for (std::size_t index = 0; index < points.size(); ++index) {
        values[index] = points[index].y;
        if (index > 0 && index + 1 < points.size()) {
            const auto [lower, upper] = std::minmax(points[index - 1].y, points[index + 1].y);
            values[index] = std::clamp(values[index], lower, upper);
        }
    }
    const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    for (double& value : values)
        value -= mean;
    return values;
}

} // namespace

std::vector<SeriesPoint> computeLowerEnvelope(SeriesSpan points, std::size_t bucketCount)
{
    if (points.size() <= bucketCount)
        return {points.begin(), points.end()};
    std::vector<SeriesPoint> envelope;
    const double start = points.front().x;
    const double bucketWidth = (points.back().x - start) / static_cast<double>(bucketCount);
    for (std::size_t bucketNumber = 1; !points.empty(); ++bucketNumber) {
        const auto end = bucketNumber >= bucketCount
            ? points.end()
            : std::ranges::lower_bound(points, start + bucketWidth * static_cast<double>(bucketNumber), {},
                                       &SeriesPoint::x);
        if (end != points.begin())
            envelope.push_back(*std::ranges::min_element(points.begin(), end, {}, &SeriesPoint::y));
        points = {end, points.end()};
    }
    return envelope;
}

std::optional<Ramp> findRamp(SeriesSpan points)
{
    // Regresses the values on clamp(x, first.x, last.x) - first.x, whose sums grow with `last`.
    const std::vector<double> values = computeCenteredMedians(points);
    std::optional<Ramp> bestRamp;
    double maxExplainedVariance = 0;
    double valueSumAfterFirst = 0;
    for (std::size_t first = 0; first < points.size(); ++first) {
        valueSumAfterFirst -= values[first];
        double valueSumAfterLast = valueSumAfterFirst;
        double offsetSum = 0;
        double squareSum = 0;
        double productSum = 0;
        for (std::size_t last = first + 1; last < points.size(); ++last) {
            const double offset = points[last].x - points[first].x;
            offsetSum += offset;
            squareSum += offset * offset;
            productSum += offset * values[last];
            valueSumAfterLast -= values[last];
            const auto laterCount = static_cast<double>(points.size() - 1 - last);
            const double totalOffset = offsetSum + laterCount * offset;
            const double variance = squareSum + laterCount * offset * offset
                - totalOffset * totalOffset / static_cast<double>(points.size());
            const double covariance = productSum + offset * valueSumAfterLast;
            if (variance > 0 && covariance > 0 && covariance * covariance > maxExplainedVariance * variance) {
                maxExplainedVariance = covariance * covariance / variance;
                bestRamp = {first, last};
            }
        }
    }
    return bestRamp;
}

std::optional<RegressionLine> fitTheilSen(SeriesSpan points)
{
    std::vector<double> slopes;
    for (std::size_t from = 0; from < points.size(); ++from) {
        for (const SeriesPoint& to : points.subspan(from + 1)) {
            if (to.x > points[from].x)
                slopes.push_back((to.y - points[from].y) / (to.x - points[from].x));
        }
    }
    if (points.size() < 3 || slopes.empty())
        return std::nullopt;
    RegressionLine line{.slope = selectQuantile(slopes, 0.5),
                        .minSlope = selectQuantile(slopes, 0.25),
                        .maxSlope = selectQuantile(slopes, 0.75)};
    std::vector<double> intercepts;
    intercepts.reserve(points.size());
    for (const SeriesPoint& point : points)
        intercepts.push_back(point.y - line.slope * point.x);
    line.intercept = selectQuantile(intercepts, 0.5);
    double squareSum = 0;
    for (const double intercept : intercepts)
        squareSum += (intercept - line.intercept) * (intercept - line.intercept);
    line.residualError = std::sqrt(squareSum / static_cast<double>(points.size() - 2));
    return line;
}

double computeMannKendallPValue(SeriesSpan points)
{
    if (points.size() < 2)
        return 1;
    double score = 0;
    for (std::size_t from = 0; from < points.size(); ++from) {
        for (const SeriesPoint& to : points.subspan(from + 1))
            score += (to.y > points[from].y ? 1 : 0) - (to.y < points[from].y ? 1 : 0);
    }
    // The normal approximation with a continuity correction. For four rising points: 0.045, against 1/24.
    const auto count = static_cast<double>(points.size());
    const double variance = count * (count - 1) * (2 * count + 5) / 18;
    return std::erfc((score - 1) / std::sqrt(2 * variance)) / 2;
}

} // namespace gclens
