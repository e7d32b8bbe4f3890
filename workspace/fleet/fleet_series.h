#pragma once

#include "workspace/fleet/fleet_clock.h"

namespace gclens {

enum class FleetMetric : std::uint8_t {
    HeapAfterGc, ///< In bytes: the minimum of the bucket, or the last value before it.
    GcOverhead, ///< In percent.
    MaxPause, ///< In seconds: the longest pause that overlaps the bucket, or 0 if there is none.
};

constexpr std::size_t fleetMetricCount = 3;

/// One metric of every JVM, by time bucket. A value is NaN where the log does not give it.
struct FleetMetricSeries {
    struct Distribution {
        double lowerQuartile = unknownValue;
        double median = unknownValue;
        double upperQuartile = unknownValue;
        double typicalMin = unknownValue; ///< Of the JVMs that are not outliers, like `typicalMax`.
        double typicalMax = unknownValue;
    };

    std::vector<std::vector<double>> valuesByJvm; ///< In the order of Fleet::jvms.
    std::vector<Distribution> distributions; ///< By bucket.
    double maxValue = 0;
    double medianPositiveValue = unknownValue;
};

/// The metrics of a fleet in equal time buckets. Its size does not depend on the event count.
struct FleetSeries {
    /// `visibleRange` is in the coordinates of FleetClock; std::nullopt selects all.
    FleetSeries(std::shared_ptr<const Fleet> sourceFleet, std::optional<Interval> visibleRange);

    const FleetMetricSeries& getMetric(FleetMetric metric) const
    {
        return metrics.at(std::to_underlying(metric));
    }
    double getBucketSeconds() const { return range.getLength() / static_cast<double>(bucketCount); }
    double getBucketStart(std::size_t bucket) const
    {
        return range.from + static_cast<double>(bucket) * getBucketSeconds();
    }
    /// Returns the nearest bucket for a coordinate outside `range`.
    std::size_t findBucket(double coordinate) const;

    std::shared_ptr<const Fleet> fleet;
    FleetClock clock;
    Interval range;
    std::size_t bucketCount = 1;
    std::array<FleetMetricSeries, fleetMetricCount> metrics;
};

} // namespace gclens
