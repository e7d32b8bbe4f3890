#include "logparse/analysis/metrics.h"

#include <fmt/core.h>

#include <stdexcept>

namespace gclens {
namespace {

template <typename Value>
double toMetricValue(Value value)
{
    if constexpr (std::is_same_v<Value, double>)
        return value;
    else if constexpr (std::is_same_v<Value, Duration>)
        return value.toSeconds();
    else
        return value.toDouble();
}

template <auto field>
double getStatistic(const MetricInput& input)
{
    return toMetricValue(input.statistics.*field);
}

template <auto field>
double getLeakValue(const MetricInput& input)
{
    return input.heapLeak ? toMetricValue(input.heapLeak->*field) : unknownValue;
}

template <MemoryPool pool, Bytes MemoryUsage::* field>
double getLastUsage(const MetricInput& input)
{
    return toMetricValue(input.statistics.lastUsage[pool].*field);
}

template <Count Statistics::* field>
double computeHourlyRate(const MetricInput& input)
{
    const Statistics& statistics = input.statistics;
    const bool isComparable = statistics.logDuration > 0s && !statistics.includesCountsBeforeStart;
    return isComparable ? (statistics.*field).toDouble() * 3600 / statistics.logDuration.toSeconds()
                        : unknownValue;
}

} // namespace

std::span<const GcMetric> getGcMetrics()
{
    using enum MetricDirection;
    using enum MetricTextFormat::Visibility;
    static constexpr GcMetric metrics[] = {
        {.descriptor = {"duration_s", "Duration", MetricUnit::Seconds, Neutral},
         .getValue = getStatistic<&Statistics::logDuration>,
         .positions = {.runTable = 1}},
        {.descriptor = {"pauses", "Pauses", MetricUnit::Count, LowerIsBetter},
         .getValue = getStatistic<&Statistics::pauseCount>,
         .positions = {.textTable = 2, .metricsBar = 2, .runTable = 2}},
        {.descriptor = {"full", "Full GCs", MetricUnit::Count, LowerIsBetter},
         .getValue = getStatistic<&Statistics::fullGcCount>,
         .positions = {.textTable = 7, .metricsBar = 5, .shenandoahMetricsBar = 3, .runTable = 3}},
        {.descriptor = {"pause_total_s", "Total pause time", MetricUnit::Seconds, LowerIsBetter},
         .getValue = getStatistic<&Statistics::totalPauseTime>,
         .positions = {.textTable = 3},
         .textFormat = {IfKnown, "Pauses", "{} total"}},
        {.descriptor = {"pause_max_s", "Max pause", MetricUnit::Seconds, LowerIsBetter},
         .getValue = getStatistic<&Statistics::maxPause>,
         .positions = {.textTable = 6,
                       .metricsBar = 4,
                       .zgcMetricsBar = 5,
                       .shenandoahMetricsBar = 6,
                       .runTable = 5,
                       .comparison = 3},
         .textFormat = {IfPositive, "Pause duration", "max {}"},
         .affectsComparisonVerdict = true},
        {.descriptor = {"pause_p50_s", "Median pause", MetricUnit::Seconds, LowerIsBetter},
         .getValue = getStatistic<&Statistics::medianPause>,
         .positions = {.textTable = 4, .comparison = 5},
         .textFormat = {IfKnown, "Pause duration", "p50 {}"}},
        {.descriptor = {"pause_p99_s", "p99 pause", MetricUnit::Seconds, LowerIsBetter},
         .getValue = getStatistic<&Statistics::p99Pause>,
         .positions = {.textTable = 5, .metricsBar = 3, .shenandoahMetricsBar = 5, .comparison = 2},
         .textFormat = {IfRowExists, "Pause duration", "p99 {}"},
         .affectsComparisonVerdict = true},
        {.descriptor = {"throughput_pct", "Throughput", MetricUnit::Percent, HigherIsBetter},
         .getValue = [](const MetricInput& input) { return 100 * input.statistics.throughput; },
         .positions
         = {.textTable = 1, .metricsBar = 1, .zgcMetricsBar = 4, .shenandoahMetricsBar = 4, .runTable = 4}},
        {.descriptor = {"promotion_failures", "Promotion failures", MetricUnit::Count, LowerIsBetter},
         .getValue = getStatistic<&Statistics::promotionFailureCount>,
         .positions = {.textTable = 9},
         .textFormat = {IfKnown}},
        {.descriptor = {"old_full", "Full GCs (old generation full)", MetricUnit::Count, LowerIsBetter},
         .getValue = getStatistic<&Statistics::oldGenFullGcCount>,
         .positions = {.textTable = 8},
         .textFormat = {IfPositive, "Full GCs", "({} with old generation full)"}},
        {.descriptor = {"allocation_stalls", "Allocation stalls", MetricUnit::Count, LowerIsBetter},
         .getValue = getStatistic<&Statistics::allocationStallCount>,
         .positions = {.textTable = 10, .zgcMetricsBar = 1},
         .textFormat = {IfKnown}},
        {.descriptor = {"allocated_bytes", "Allocated", MetricUnit::Bytes, Neutral},
         .getValue = getStatistic<&Statistics::allocated>,
         .positions = {.textTable = 11}},
        {.descriptor = {"promoted_bytes", "Promoted", MetricUnit::Bytes, Neutral},
         .getValue = getStatistic<&Statistics::promoted>,
         .positions = {.textTable = 13}},
        {.descriptor = {"allocation_bytes_per_s", "Allocation rate", MetricUnit::BytesPerSecond, Neutral},
         .getValue = getStatistic<&Statistics::allocationRate>,
         .positions
         = {.textTable = 12, .metricsBar = 6, .zgcMetricsBar = 6, .shenandoahMetricsBar = 7, .comparison = 8},
         .textFormat = {IfKnown, "Allocated"}},
        {.descriptor = {"promotion_bytes_per_s", "Promotion rate", MetricUnit::BytesPerSecond, LowerIsBetter},
         .getValue = getStatistic<&Statistics::promotionRate>,
         .positions = {.textTable = 14, .metricsBar = 7, .comparison = 9},
         .textFormat = {IfKnown, "Promoted"}},
        {.descriptor = {"live_set_bytes", "Live set", MetricUnit::Bytes, Neutral},
         .getValue = getStatistic<&Statistics::liveSet>,
         .positions = {.textTable = 15,
                       .metricsBar = 8,
                       .zgcMetricsBar = 7,
                       .shenandoahMetricsBar = 8,
                       .runTable = 6,
                       .comparison = 10}},
        {.descriptor = {"live_set_age_s", "Live set age", MetricUnit::Seconds, Neutral},
         .getValue = getStatistic<&Statistics::liveSetAge>,
         .positions = {.textTable = 16, .metricsBar = 9, .zgcMetricsBar = 8, .shenandoahMetricsBar = 9},
         .textFormat = {IfPositive, "Live set", "(measured {} before the end)"}},
        {.descriptor = {"leak_bytes_per_s", "Leak rate", MetricUnit::BytesPerSecond, LowerIsBetter},
         .getValue = getLeakValue<&LeakTrend::bytesPerSecond>},
        {.descriptor
         = {"heap_exhausted_at_s", "Predicted heap exhaustion", MetricUnit::Seconds, HigherIsBetter},
         .getValue = getLeakValue<&LeakTrend::predictedExhaustionTime>},
        {.descriptor
         = {"leak_max_bytes_per_s", "Leak rate (upper bound)", MetricUnit::BytesPerSecond, LowerIsBetter},
         .getValue = [](const MetricInput& input) { return input.statistics.leakBound.maxBytesPerSecond; }},
        {.descriptor
         = {"heap_exhausted_earliest_s", "Earliest heap exhaustion", MetricUnit::Seconds, HigherIsBetter},
         .getValue =
             [](const MetricInput& input) {
                 return input.statistics.leakBound.earliestExhaustionTime.toSeconds();
             }},
        {.descriptor = {"heap_used_bytes", "Heap used", MetricUnit::Bytes, Neutral},
         .getValue = getLastUsage<MemoryPool::Heap, &MemoryUsage::used>},
        {.descriptor = {"heap_committed_bytes", "Heap committed", MetricUnit::Bytes, Neutral},
         .getValue = getLastUsage<MemoryPool::Heap, &MemoryUsage::committed>},
        {.descriptor = {"heap_max_bytes", "Max heap size", MetricUnit::Bytes, Neutral},
         .getValue = getStatistic<&Statistics::maxHeap>},
        {.descriptor = {"young_used_bytes", "Young generation used", MetricUnit::Bytes, Neutral},
         .getValue = getLastUsage<MemoryPool::Young, &MemoryUsage::used>},
        {.descriptor = {"young_committed_bytes", "Young generation committed", MetricUnit::Bytes, Neutral},
         .getValue = getLastUsage<MemoryPool::Young, &MemoryUsage::committed>},
        {.descriptor = {"old_used_bytes", "Old generation used", MetricUnit::Bytes, Neutral},
         .getValue = getLastUsage<MemoryPool::Old, &MemoryUsage::used>},
        {.descriptor = {"old_committed_bytes", "Old generation committed", MetricUnit::Bytes, Neutral},
         .getValue = getLastUsage<MemoryPool::Old, &MemoryUsage::committed>},
        {.descriptor = {"metaspace_used_bytes", "Metaspace used", MetricUnit::Bytes, Neutral},
         .getValue = getLastUsage<MemoryPool::Metaspace, &MemoryUsage::used>},
        {.descriptor = {"paused_pct", "GC overhead", MetricUnit::Percent, LowerIsBetter},
         .getValue = [](const MetricInput& input) { return 100 * (1 - input.statistics.throughput); },
         .positions = {.comparison = 1},
         .isInSummaryJson = false,
         .affectsComparisonVerdict = true},
        {.descriptor = {"full_per_hour", "Full GCs per hour", MetricUnit::PerHour, LowerIsBetter},
         .getValue = computeHourlyRate<&Statistics::fullGcCount>,
         .positions = {.comparison = 4},
         .isInSummaryJson = false,
         .affectsComparisonVerdict = true},
        {.descriptor = {"pauses_per_hour", "Pauses per hour", MetricUnit::PerHour, LowerIsBetter},
         .getValue = computeHourlyRate<&Statistics::pauseCount>,
         .positions = {.comparison = 6},
         .isInSummaryJson = false},
        {.descriptor = {"stalls_per_hour", "Allocation stalls per hour", MetricUnit::PerHour, LowerIsBetter},
         .getValue = computeHourlyRate<&Statistics::allocationStallCount>,
         .positions = {.comparison = 7},
         .isInSummaryJson = false},
        {.descriptor = {"stall_total_s", "Total stall time", MetricUnit::Seconds, LowerIsBetter},
         .getValue = getStatistic<&Statistics::allocationStallTime>,
         .positions = {.zgcMetricsBar = 2},
         .isInSummaryJson = false},
        {.descriptor = {"degenerated", "Degenerated GCs", MetricUnit::Count, LowerIsBetter},
         .getValue = getStatistic<&Statistics::degeneratedGcCount>,
         .positions = {.shenandoahMetricsBar = 1},
         .isInSummaryJson = false},
        {.descriptor = {"in_cycles_pct", "Time in cycles", MetricUnit::Percent, LowerIsBetter},
         .getValue = [](const MetricInput& input) { return 100 * input.statistics.cycleTimeRatio; },
         .positions = {.zgcMetricsBar = 3, .shenandoahMetricsBar = 2},
         .isInSummaryJson = false},
    };
    return metrics;
}

std::vector<const GcMetric*> selectGcMetrics(int MetricPositions::* position)
{
    std::vector<const GcMetric*> metrics;
    for (const GcMetric& metric : getGcMetrics()) {
        if (metric.positions.*position > 0)
            metrics.push_back(&metric);
    }
    std::ranges::sort(metrics, {},
                      [position](const GcMetric* metric) { return metric->positions.*position; });
    return metrics;
}

std::vector<const GcMetric*> selectHeaderMetrics(Collector collector)
{
    if (collector == Collector::Zgc)
        return selectGcMetrics(&MetricPositions::zgcMetricsBar);
    return selectGcMetrics(collector == Collector::Shenandoah ? &MetricPositions::shenandoahMetricsBar
                                                              : &MetricPositions::metricsBar);
}

const GcMetric& getGcMetric(std::string_view id)
{
    for (const GcMetric& metric : getGcMetrics()) {
        if (metric.descriptor.id == id)
            return metric;
    }
    throw std::out_of_range(fmt::format("Unknown metric id \"{}\".", id));
}

} // namespace gclens
