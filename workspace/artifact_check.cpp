#include "workspace/artifact_check.h"

#include "core/formatting.h"
#include "logparse/analysis/metrics.h"

namespace gclens {
namespace {

bool hasNoThreshold(const CheckThresholds& thresholds)
{
    return thresholds.metricThresholds.empty() && thresholds.forbiddenFindingIds.empty();
}

} // namespace

std::optional<CheckThresholds> selectThresholds(const CheckThresholds& thresholds, const CheckedKind& kind)
{
    CheckThresholds selection = thresholds;
    if (!kind.hasGcMetrics)
        selection.metricThresholds.clear();
    std::erase_if(selection.forbiddenFindingIds,
                  [&](const std::string& id) { return !std::ranges::contains(kind.findingIds, id); });
    return hasNoThreshold(selection) && !hasNoThreshold(thresholds) ? std::nullopt : std::optional(selection);
}

std::vector<CheckResult> checkArtifact(const Diagnosis& diagnosis, bool isComplete,
                                       const CheckThresholds& thresholds)
{
    using enum CheckResult::Status;
    std::vector<CheckResult> results;
    for (const std::string& id : thresholds.forbiddenFindingIds) {
        if (const Finding* finding = diagnosis.find(id))
            results.push_back({Failed, id, "absent", finding->title});
        else if (!isComplete || std::ranges::contains(diagnosis.skippedRuleIds, id))
            results.push_back({Indeterminate, id, "absent", getUnknownText()});
        else
            results.push_back({Passed, id, "absent", "absent"});
    }
    if (results.empty())
        results.push_back(checkCriticalFindings(diagnosis));
    if (!isComplete)
        results.push_back(makeIncompleteInputResult());
    return results;
}

std::vector<CheckResult> listUndecidableThresholds(const CheckThresholds& thresholds,
                                                   std::span<const CheckedKind> kinds)
{
    std::vector<CheckResult> results;
    const auto requireKind = [&](std::string_view name, std::string threshold, const auto& canDecide) {
        if (std::ranges::none_of(kinds,
                                 [&](const CheckedKind& kind) { return kind.isPresent && canDecide(kind); }))
            results.push_back(
                {CheckResult::Status::Indeterminate, std::string(name), std::move(threshold),
                 getUnknownText() + ": no " + std::string(std::ranges::find_if(kinds, canDecide)->label)});
    };
    for (const auto& [metricId, value] : thresholds.metricThresholds) {
        const MetricDescriptor& metric = getGcMetric(metricId).descriptor;
        requireKind(metric.label, formatThreshold(metric, value),
                    [](const CheckedKind& kind) { return kind.hasGcMetrics; });
    }
    for (const std::string& id : thresholds.forbiddenFindingIds)
        requireKind(id, "absent",
                    [&](const CheckedKind& kind) { return std::ranges::contains(kind.findingIds, id); });
    return results;
}

} // namespace gclens
