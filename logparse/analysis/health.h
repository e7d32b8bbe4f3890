#pragma once

#include "logparse/analysis/metrics.h"

namespace gclens {

/// Multiple of the pause goal at which health checks fail and requests time out.
constexpr double criticalPauseFactor = 10;
constexpr double criticalGcOverheadRatio = 0.5;

/// The status of a verdict or a metric. Unrated means that no goal applies, or that the data is insufficient.
enum class Health : std::uint8_t { Unrated, Good, Warning, Critical };

Health toHealth(Severity severity);
Health evaluateHealth(const Diagnosis& diagnosis);

/// Compares the value of `metric` in `statistics`, which may describe a part of the log, with `goals`.
Health evaluateMetricHealth(const GcMetric& metric, const Statistics& statistics, const Diagnosis& diagnosis,
                            const Goals& goals);

} // namespace gclens
