#include "workspace/fleet/fleet_series.h"

#include "core/stats/quantiles.h"
#include "workspace/fleet/outliers.h"

#include <ranges>

namespace gclens {
namespace {

/// A bucket should hold a few pauses of a typical JVM. Otherwise the charts show only when each GC ran.
std::size_t chooseBucketCount(const Fleet& fleet, double rangeSeconds)
{
    constexpr double pausesPerBucket = 3;
    std::vector<double> pauseCounts;
    for (const FleetMember& jvm : fleet.jvms) {
        const Statistics& statistics = jvm.analysis->statistics;
        if (statistics.logDuration > 0s && statistics.pauseCount > 0)
            pauseCounts.push_back(statistics.pauseCount.toDouble() * rangeSeconds
                                  / statistics.logDuration.toSeconds());
    }
    const double pauseCount = pauseCounts.empty() ? 0 : selectQuantile(pauseCounts, 0.5);
    return static_cast<std::size_t>(std::clamp(pauseCount / pausesPerBucket, 16.0, 120.0));
}

/// Computes the values of one JVM.
class BucketAccumulator {
public:
    BucketAccumulator(FleetSeries& series, std::size_t jvmIndex)
        : m_series(series)
        , m_view(series.fleet->jvms[jvmIndex].analysis->view)
        , m_heapBytes(initializeValues(series, FleetMetric::HeapAfterGc, jvmIndex))
        , m_overheadPercents(initializeValues(series, FleetMetric::GcOverhead, jvmIndex))
        , m_maxPauseSeconds(initializeValues(series, FleetMetric::MaxPause, jvmIndex))
        , m_coveredSeconds(series.bucketCount)
        , m_pauseSeconds(series.bucketCount)
    {
    }

    void addSegment(const LogView::ViewSegment& segment, double offset)
    {
        const Interval time{offset + segment.time.from.toSeconds(), offset + segment.time.to.toSeconds()};
        addHeapSizes(segment, offset, time);
        if (!segment.run->format->hasPauseEvents)
            return;
        forEachOverlap(time, [&](std::size_t bucket, double seconds) {
            m_coveredSeconds[bucket] += segment.run->format->omitsPauses ? 0 : seconds;
            m_maxPauseSeconds[bucket] = std::fmax(m_maxPauseSeconds[bucket], 0);
        });
        const EventTable& events = m_view.getEvents();
        for (const EventIndex row : LogView::getSubrange(m_view.getPauses(), segment)) {
            const double start = offset + events.getStartTime(row).toSeconds();
            const double durationSeconds = events.getDuration(row).toSeconds();
            forEachOverlap({start, start + durationSeconds}, [&](std::size_t bucket, double seconds) {
                m_pauseSeconds[bucket] += seconds;
                m_maxPauseSeconds[bucket] = std::fmax(m_maxPauseSeconds[bucket], durationSeconds);
            });
        }
    }

    void finishOverhead()
    {
        // A log starts and ends with a pause, so a small part of a bucket would have a false peak.
        for (std::size_t bucket = 0; bucket < m_series.bucketCount; ++bucket) {
            if (m_coveredSeconds[bucket] >= m_series.getBucketSeconds() / 2)
                m_overheadPercents[bucket]
                    = 100 * std::min(1.0, m_pauseSeconds[bucket] / m_coveredSeconds[bucket]);
        }
    }

private:
    static std::span<double> initializeValues(FleetSeries& series, FleetMetric metric, std::size_t jvmIndex)
    {
        std::vector<double>& values = series.metrics.at(std::to_underlying(metric)).valuesByJvm[jvmIndex];
        values.assign(series.bucketCount, unknownValue);
        return values;
    }

    /// Calls `visitor` with each bucket that `time` overlaps, and the length of the overlap.
    template <typename Visitor>
    void forEachOverlap(Interval time, Visitor visitor) const
    {
        if (!(time.to >= m_series.range.from && time.from <= m_series.range.to))
            return;
        const std::size_t lastBucket = m_series.findBucket(time.to);
        for (std::size_t bucket = m_series.findBucket(time.from); bucket <= lastBucket; ++bucket)
            visitor(bucket,
                    std::max(0.0,
                             std::min(time.to, m_series.getBucketStart(bucket + 1))
                                 - std::max(time.from, m_series.getBucketStart(bucket))));
    }

    void addHeapSizes(const LogView::ViewSegment& segment, double offset, Interval time)
    {
        const EventTable& events = m_view.getEvents();
        for (EventIndex row = segment.rows.from; row < segment.rows.to; ++row) {
            // The sizes of a marking pause include the young generation, which it does not collect.
            const EventKind kind = events.getKind(row);
            if (kind == EventKind::InitialMark || kind == EventKind::Remark || kind == EventKind::Cleanup)
                continue;
            const Bytes used = events.getOccupancy(row, MemoryPool::Heap).usedAfter;
            const double end = used.hasValue() ? offset + events.getEndTime(row).toSeconds() : unknownValue;
            if (end >= m_series.range.from && end <= m_series.range.to) {
                double& heapBytes = m_heapBytes[m_series.findBucket(end)];
                heapBytes = std::fmin(heapBytes, used.toDouble());
            }
        }
        double previousBytes = unknownValue;
        forEachOverlap(time, [&](std::size_t bucket, double /*seconds*/) {
            if (std::isnan(m_heapBytes[bucket]))
                m_heapBytes[bucket] = previousBytes;
            previousBytes = m_heapBytes[bucket];
        });
    }

    const FleetSeries& m_series;
    const LogView& m_view;
    std::span<double> m_heapBytes;
    std::span<double> m_overheadPercents;
    std::span<double> m_maxPauseSeconds;
    std::vector<double> m_coveredSeconds;
    std::vector<double> m_pauseSeconds;
};

void computeDistributions(FleetMetricSeries& series, const Fleet& fleet, std::size_t bucketCount)
{
    series.distributions.resize(bucketCount);
    std::vector<double> positiveValues;
    std::vector<double> values;
    for (std::size_t bucket = 0; bucket < bucketCount; ++bucket) {
        FleetMetricSeries::Distribution& distribution = series.distributions[bucket];
        values.clear();
        for (const auto& [jvm, jvmValues] : std::views::zip(fleet.jvms, series.valuesByJvm)) {
            const double value = jvmValues[bucket];
            if (std::isnan(value))
                continue;
            values.push_back(value);
            if (value > 0)
                positiveValues.push_back(value);
            series.maxValue = std::max(series.maxValue, value);
            if (!jvm.isOutlier()) {
                distribution.typicalMin = std::fmin(distribution.typicalMin, value);
                distribution.typicalMax = std::fmax(distribution.typicalMax, value);
            }
        }
        if (values.size() < minComparableJvmCount)
            continue;
        distribution.lowerQuartile = selectQuantile(values, 0.25);
        distribution.median = selectQuantile(values, 0.5);
        distribution.upperQuartile = selectQuantile(values, 0.75);
    }
    if (!positiveValues.empty())
        series.medianPositiveValue = selectQuantile(positiveValues, 0.5);
}

} // namespace

FleetSeries::FleetSeries(std::shared_ptr<const Fleet> sourceFleet, std::optional<Interval> visibleRange)
    : fleet(std::move(sourceFleet))
    , clock(*fleet)
    , range(visibleRange.value_or(clock.fullRange))
    , bucketCount(chooseBucketCount(*fleet, range.getLength()))
{
    for (FleetMetricSeries& series : metrics)
        series.valuesByJvm.resize(fleet->jvms.size());
    parallelFor(fleet->jvms.size(), true, [this](std::size_t jvmIndex) {
        BucketAccumulator accumulator(*this, jvmIndex);
        for (const auto& [segment, offset] : std::views::zip(
                 fleet->jvms[jvmIndex].analysis->view.getSegments(), clock.segmentOffsets[jvmIndex])) {
            if (!std::isnan(offset))
                accumulator.addSegment(segment, offset);
        }
        accumulator.finishOverhead();
    });
    for (FleetMetricSeries& series : metrics)
        computeDistributions(series, *fleet, bucketCount);
}

std::size_t FleetSeries::findBucket(double coordinate) const
{
    return static_cast<std::size_t>(std::clamp((coordinate - range.from) / getBucketSeconds(), 0.0,
                                               static_cast<double>(bucketCount - 1)));
}

} // namespace gclens
