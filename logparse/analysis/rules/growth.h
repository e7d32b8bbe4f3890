#pragma once

#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/sustained_growth.h"

// Shared by the heap and Metaspace leak rules: separates a leak from start-up, and forecasts exhaustion.
namespace gclens::rules {

/// In a series, `x` is in seconds, or the event index if the run has no timestamps, and `id` is the event
/// index. A long series is subsampled.
std::vector<SeriesPoint> toSeries(const RuleContext& context, std::span<const LiveSetSample> samples);

/// The usage of `pool` after each of `rows` that reports it.
std::vector<SeriesPoint> collectUsageSeries(const RuleContext& context, EventIndexSpan rows, MemoryPool pool);

SeriesSpan selectPointsFrom(SeriesSpan points, double x);

/// Tests the series of one memory pool for a leak.
class LeakSearch {
public:
    /// Stores a reference to `context`.
    LeakSearch(const RuleContext& context, MemoryPool pool, const GrowthCriteria& criteria);

    /// Returns a trend in `samples` that satisfies `predicate`, and that start-up does not explain.
    std::optional<GrowthTrend> findLeak(SeriesSpan samples,
                                        const std::function<bool(const GrowthTrend&)>& predicate);

    /// After findLeak() has found nothing: returns why a leak cannot be ruled out, or nullopt if it can.
    /// `samples` is the usage after the old generation GCs.
    std::optional<std::string> findInconclusiveReason(SeriesSpan samples) const;

private:
    bool hasGrowthStopped(const GrowthTrend& trend) const;
    bool hasUpperBoundLevelledOff(double startX) const;

    const RuleContext& m_context;
    MemoryPool m_pool;
    GrowthCriteria m_criteria;
    bool m_hasStartupGrowth = false;
};

/// The values of the trend line at which a memory pool is exhausted.
struct ExhaustionThresholds {
    Bytes limit;
    Bytes earliest;
    Bytes likely;
    Bytes latest;
    /// How far the line rises beyond `likely` while GC thrashing delays the OutOfMemoryError.
    Bytes thrashingOffset = Bytes(0);
};

/// The points of `trend` that a forecast extrapolates.
SeriesSpan selectForecastPoints(const GrowthTrend& trend);

/// Sets the growth rate, trend line and evidence of `finding`.
void recordTrend(const RuleContext& context, const GrowthTrend& trend, MemoryPool pool, GcFinding& finding);

/// Sets the severity of a leak that has not exhausted its pool. Adds the forecast if the JVM is still
/// running, the run has timestamps and `thresholds` are known.
void addForecast(const RuleContext& context, const GrowthTrend& trend, const ExhaustionThresholds& thresholds,
                 GcFinding& finding);

inline bool hasLeakRate(const GcFinding& finding)
{
    return finding.leak && !std::isnan(finding.leak->bytesPerSecond);
}

} // namespace gclens::rules
