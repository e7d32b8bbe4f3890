#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// Trends in a series whose noise is not normally distributed. Every series must be sorted by `x`. Except for
// computeLowerEnvelope(), the functions take quadratic time.
namespace gclens {

struct SeriesPoint {
    double x = 0;
    double y = 0;
    std::uint32_t id = 0; ///< Identifies the point for the caller.
};

using SeriesSpan = std::span<const SeriesPoint>;

/// Returns the lowest point of each of `bucketCount` equal intervals of `x`, or all points if there are at
/// most `bucketCount`.
std::vector<SeriesPoint> computeLowerEnvelope(SeriesSpan points, std::size_t bucketCount);

/// The indices of two change points. The series rises between them, and is constant before and after.
struct Ramp {
    std::size_t firstIndex = 0;
    std::size_t lastIndex = 0;
};

/// Returns the rising ramp with the least squared error, ignoring isolated outliers. Returns nullopt if no
/// rising ramp fits better than a constant.
std::optional<Ramp> findRamp(SeriesSpan points);

struct RegressionLine {
    double intercept = 0;
    double slope = 0;
    double minSlope = 0; ///< `minSlope` and `maxSlope` are the quartiles of the pairwise slopes.
    double maxSlope = 0;
    double residualError = 0; ///< The standard deviation of the points around the line.

    double computeY(double x) const { return intercept + slope * x; }
};

/// The Theil-Sen estimator: the slope is the median of the slopes between all pairs of points. Returns
/// nullopt if there are fewer than three points, or all have the same `x`.
std::optional<RegressionLine> fitTheilSen(SeriesSpan points);

/// The one-sided Mann-Kendall test: the probability that points in random order rise at least as
/// consistently.
double computeMannKendallPValue(SeriesSpan points);

} // namespace gclens
