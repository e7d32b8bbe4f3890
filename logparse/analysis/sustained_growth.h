#pragma once

#include "core/stats/trend.h"
#include "core/units.h"

#include <functional>

// Separates the sustained growth of a memory pool from noise, steps, load cycles and a plateau. The result is
// independent of the time scale. docs/findings.md describes the method.
namespace gclens {

/// With fewer samples, no order is significant. Exhaustion counts as one more sample.
constexpr std::size_t minTrendSampleCount = 4;

/// A longer series is reduced to its lower envelope of this many points.
constexpr std::size_t envelopeBucketCount = 32;

/// Growth as a ratio of the earlier usage. Caches and pools fluctuate by less.
constexpr double minGrowthRatio = 0.10;

/// Growth has levelled off if it continues at less than this ratio of its rate.
constexpr double minContinuedSlopeRatio = 1.0 / 3;

struct GrowthCriteria {
    double minGrowth = 0; ///< In the unit of the samples. Smaller growth is rounding error.
    double limit = unknownValue;
    bool endsInExhaustion = false;
    /// The ratio of a sample that may be garbage. A decrease in garbage can hide that much growth.
    double maxGarbageRatio = 0;

    bool isSignificantGrowth(double from, double to) const
    {
        return to - from >= std::max(minGrowth, from * minGrowthRatio);
    }
};

struct GrowthTrend {
    RegressionLine line;
    std::vector<SeriesPoint> points; ///< The part of the lower envelope that `line` is fitted to.
    bool isAtLimit = false; ///< Usage cannot rise further, so a plateau does not refute the trend.

    double getStartUsage() const { return std::max(0.0, line.computeY(points.front().x)); }
    double getEndUsage() const { return line.computeY(points.back().x); }
    double getDuration() const { return points.back().x - points.front().x; }
};

/// Returns the longest trend that lasts to the end of `samples` or to the limit, and satisfies `predicate`.
std::optional<GrowthTrend> detectSustainedGrowth(SeriesSpan samples, const GrowthCriteria& criteria,
                                                 const std::function<bool(const GrowthTrend&)>& predicate);

} // namespace gclens
