#include "logparse/analysis/check.h"

#include "core/formatting.h"
#include "logparse/analysis/metrics.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using enum CheckResult::Status;

CheckResult::Status toCheckStatus(bool hasValue, bool isWithinThreshold)
{
    if (!hasValue)
        return Indeterminate;
    return isWithinThreshold ? Passed : Failed;
}

struct RunStatistics {
    std::ptrdiff_t runNumber = 0;
    Statistics statistics;
};

/// Returns nothing for a single run, whose statistics are those of `view`.
std::vector<RunStatistics> computeRunStatistics(const LogView& view)
{
    std::vector<RunStatistics> runs;
    for (const Run* run : view.getRuns()) {
        if (view.getRuns().size() > 1 && view.hasEventsInRun(*run))
            runs.push_back({run - view.getLog().runs.data() + 1, statisticsOf(view.selectRun(*run))});
    }
    return runs;
}

CheckResult checkMetric(const GcMetric& metric, double threshold, const Statistics& statistics,
                        const std::vector<RunStatistics>& runs)
{
    const MetricDescriptor& descriptor = metric.descriptor;
    const double value = metric.getValue({statistics});
    const bool isMinimum = descriptor.direction == MetricDirection::HigherIsBetter;
    CheckResult result{toCheckStatus(!std::isnan(value), isMinimum ? value >= threshold : value <= threshold),
                       std::string(descriptor.label), formatThreshold(descriptor, threshold),
                       descriptor.formatValue(value)};
    // `value` omits the runs in which the metric is unknown.
    const auto unknownRun = std::ranges::find_if(
        runs, [&](const RunStatistics& run) { return std::isnan(metric.getValue({run.statistics})); });
    if (result.status == Passed && unknownRun != runs.end()) {
        result.status = Indeterminate;
        result.measured = fmt::format("{} in run {}", getUnknownText(), unknownRun->runNumber);
    }
    return result;
}

CheckResult checkFinding(const GcDiagnosis& diagnosis, const std::string& id)
{
    if (const Finding* finding = diagnosis.find(id))
        return {Failed, id, "absent", finding->title};
    if (const auto reason = diagnosis.inconclusiveReasons.find(id);
        reason != diagnosis.inconclusiveReasons.end())
        return {Indeterminate, id, "absent", fmt::format("{}: {}", getUnknownText(), reason->second)};
    return {Passed, id, "absent", "absent"};
}

} // namespace

CheckResult makeIncompleteInputResult()
{
    return {Indeterminate, "Input", "complete input", "incomplete input"};
}

CheckResult checkCriticalFindings(const Diagnosis& diagnosis)
{
    const bool hasCriticalFinding
        = !diagnosis.findings.empty() && diagnosis.findings.front().severity == Severity::Critical;
    return {toCheckStatus(true, !hasCriticalFinding), "Critical findings", "none",
            hasCriticalFinding ? diagnosis.findings.front().title : "none"};
}

std::string formatThreshold(const MetricDescriptor& metric, double threshold)
{
    return (metric.direction == MetricDirection::HigherIsBetter ? "at least " : "at most ")
        + metric.formatValue(threshold);
}

std::vector<CheckResult> checkThresholds(const LogView& view, const Statistics& statistics,
                                         const GcDiagnosis& diagnosis, const CheckThresholds& thresholds)
{
    const std::vector<RunStatistics> runs = computeRunStatistics(view);
    std::vector<CheckResult> results;
    results.reserve(thresholds.metricThresholds.size() + thresholds.forbiddenFindingIds.size());
    for (const auto& [metricId, threshold] : thresholds.metricThresholds)
        results.push_back(checkMetric(getGcMetric(metricId), threshold, statistics, runs));
    for (const std::string& id : thresholds.forbiddenFindingIds)
        results.push_back(checkFinding(diagnosis, id));
    if (results.empty())
        results.push_back(checkCriticalFindings(diagnosis));

    const GcLog& log = view.getLog();
    const bool hasGap
        = std::ranges::any_of(view.getRuns(), [](const Run* run) { return run->segments.size() > 1; });
    if (!log.isComplete() || hasGap)
        results.push_back(makeIncompleteInputResult());
    else if (view.getPauses().empty() && view.getEventsOfKind(EventKind::Cycle).empty()
             && view.getEventsOfKind(EventKind::Sample).empty())
        results.push_back({Indeterminate, "Input", "contains GC events", "none"});
    return results;
}

} // namespace gclens
