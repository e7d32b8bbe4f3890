#include "workspace/fleet/outliers.h"

#include "core/formatting.h"
#include "core/stats/quantiles.h"
#include "logparse/analysis/metrics.h"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>

namespace gclens {
namespace {

/// A deviation must be large as well as unusual: the spread of equal JVMs can be almost zero.
struct OutlierCriterion {
    std::string_view metricId;
    double minRatio = 2; ///< To the median.
    double minDifference = 0; ///< From the median, in the metric's unit.
    /// For an hourly rate, the count that it is computed from. One event is no evidence of a rate.
    Count Statistics::* count = nullptr;
    std::string_view rateName = {}; ///< For an hourly rate, the subject of the reason.
    bool includesLowValues = false;
};

constexpr double bytesPerMebibyte = 1024 * 1024;
constexpr OutlierCriterion outlierCriteria[] = {
    {.metricId = "paused_pct", .minDifference = 1},
    {.metricId = "pause_max_s", .minRatio = 3, .minDifference = 0.1},
    {.metricId = "pause_p99_s", .minDifference = 0.025},
    {.metricId = "pause_p50_s", .minDifference = 0.01},
    {.metricId = "full_per_hour",
     .minRatio = 3,
     .minDifference = 1,
     .count = &Statistics::fullGcCount,
     .rateName = "The Full GC rate"},
    {.metricId = "stalls_per_hour",
     .minRatio = 3,
     .minDifference = 1,
     .count = &Statistics::allocationStallCount,
     .rateName = "The allocation stall rate"},
    {.metricId = "live_set_bytes", .minDifference = 64 * bytesPerMebibyte},
    {.metricId = "allocation_bytes_per_s",
     .minRatio = 3,
     .minDifference = 10 * bytesPerMebibyte,
     .includesLowValues = true},
};

struct RobustSpread {
    double median = unknownValue;
    double standardDeviation = unknownValue; ///< Estimated from the median absolute deviation (MAD).
};

/// Ignores unknown values. The result is unknown if too few remain.
RobustSpread computeRobustSpread(std::vector<double> values)
{
    constexpr double standardDeviationsPerMad = 1.4826; // For a normal distribution.
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.size() < minComparableJvmCount)
        return {};
    // The lower median is a value of the better half, even if exactly half of the JVMs are worse.
    const std::size_t rank = (values.size() - 1) / 2;
    const double median = selectByRank(values, rank);
    for (double& value : values)
        value = std::abs(value - median);
    return {median, standardDeviationsPerMad * selectByRank(values, values.size() / 2)};
}

std::string formatMetricReason(const MetricDescriptor& metric, std::string_view rateName, double value,
                               double median)
{
    const std::string subject = rateName.empty()
        ? fmt::format("{} is {}", metric.label, metric.formatValue(value))
        : fmt::format("{} is {} per hour", rateName, metric.formatValue(value));
    if (!(median > 0))
        return subject + "; the fleet median is 0.";
    const double ratio = value / median;
    const std::string ratioText = ratio < 1 ? formatPercent(ratio) + " of"
        : ratio < 10                        ? fmt::format("{:.1f} times", ratio)
                                            : formatCount(Count::fromDouble(ratio)) + " times";
    return fmt::format("{}, {} the fleet median of {}.", subject, ratioText, metric.formatValue(median));
}

void markMetricOutliers(std::span<FleetMember> jvms, const OutlierCriterion& criterion)
{
    constexpr double minRobustZScore = 3.5; // Iglewicz and Hoaglin's limit for the modified z-score.
    constexpr int minEventCount = 3;
    const GcMetric& metric = getGcMetric(criterion.metricId);
    std::vector<double> values;
    for (const FleetMember& jvm : jvms)
        values.push_back(metric.getValue({jvm.analysis->statistics}));
    const auto [median, standardDeviation] = computeRobustSpread(values);
    for (auto [jvm, value] : std::views::zip(jvms, values)) {
        const double difference = criterion.includesLowValues ? std::abs(value - median) : value - median;
        const auto [low, high] = std::minmax({value, median});
        if (!(difference > minRobustZScore * standardDeviation && difference >= criterion.minDifference
              && high >= criterion.minRatio * low)
            || (criterion.count && jvm.analysis->statistics.*criterion.count < minEventCount))
            continue;
        jvm.reasons.push_back(formatMetricReason(metric.descriptor, criterion.rateName, value, median));
        jvm.deviatingMetricIds.push_back(criterion.metricId);
        // Adding the minimum difference keeps the ratio finite, and comparable between metrics.
        jvm.deviationRatio = std::max(jvm.deviationRatio, high / (low + criterion.minDifference));
    }
}

void markFindingOutliers(std::span<FleetMember> jvms)
{
    std::map<std::string_view, std::size_t> affectedCounts;
    for (const FleetMember& jvm : jvms) {
        // Several artifacts of one JVM can have the same finding.
        for (const std::string_view id :
             jvm.getDiagnosis().findings | std::views::transform(&Finding::id) | std::ranges::to<std::set>())
            ++affectedCounts[id];
    }
    for (FleetMember& jvm : jvms) {
        for (const Finding& finding : jvm.getDiagnosis().findings) {
            // These two compare a metric with a goal, so equal JVMs near the goal fall on both sides of it.
            const bool isThresholdFinding = finding.id == "long-pause" || finding.id == "low-throughput";
            const std::size_t affectedCount = affectedCounts[finding.id];
            if (finding.severity == Severity::Note || !finding.causedBy.empty() || isThresholdFinding
                || 3 * affectedCount > jvms.size())
                continue;
            jvm.reasons.push_back(fmt::format("{} (found in {} of {} JVMs).", finding.title,
                                              formatCount(affectedCount), formatCount(jvms.size())));
        }
    }
}

void markRestartOutliers(std::span<FleetMember> jvms)
{
    constexpr double minExtraRestartCount = 3;
    std::vector<double> restartCounts;
    for (const FleetMember& jvm : jvms) {
        // Another run, such as a jstat table, can describe the same process.
        const auto processCount = std::ranges::count_if(jvm.analysis->view.getRuns(), &Run::hasPauses);
        restartCounts.push_back(static_cast<double>(std::max(processCount, 1Z) - 1));
    }
    const double median = computeRobustSpread(restartCounts).median;
    for (auto [jvm, restartCount] : std::views::zip(jvms, restartCounts)) {
        if (restartCount >= 2 * median + minExtraRestartCount)
            jvm.reasons.push_back(
                fmt::format("It restarted {} times; the fleet median is {}.", restartCount, median));
    }
}

/// A different setting can explain an outlier, but does not make one. `getValue` returns "" if it is unknown.
void addSettingReasons(std::span<FleetMember> jvms, std::string_view label,
                       std::string (*getValue)(const Statistics&))
{
    std::map<std::string, std::size_t> jvmCounts;
    for (const FleetMember& jvm : jvms)
        ++jvmCounts[getValue(jvm.analysis->statistics)];
    const auto& [commonValue, commonCount]
        = *std::ranges::max_element(jvmCounts, {}, [](const auto& entry) { return entry.second; });
    if (commonValue.empty() || 2 * commonCount <= jvms.size())
        return;
    for (FleetMember& jvm : jvms) {
        if (const std::string value = getValue(jvm.analysis->statistics);
            jvm.isOutlier() && !value.empty() && value != commonValue)
            jvm.reasons.push_back(fmt::format("{} is {}; {} of {} JVMs have {}.", label, value,
                                              formatCount(commonCount), formatCount(jvms.size()),
                                              commonValue));
    }
}

} // namespace

void markOutliers(std::span<FleetMember> jvms)
{
    if (jvms.size() < minComparableJvmCount)
        return;
    markFindingOutliers(jvms);
    for (const OutlierCriterion& criterion : outlierCriteria)
        markMetricOutliers(jvms, criterion);
    markRestartOutliers(jvms);
    addSettingReasons(jvms, "The collector", [](const Statistics& statistics) {
        return std::string(toString(statistics.collector));
    });
    addSettingReasons(jvms, "The JVM version",
                      [](const Statistics& statistics) { return statistics.jvmVersion; });
    addSettingReasons(jvms, "Max heap size", [](const Statistics& statistics) {
        return statistics.maxHeap.hasValue() ? formatBytes(statistics.maxHeap) : std::string();
    });
}

} // namespace gclens
