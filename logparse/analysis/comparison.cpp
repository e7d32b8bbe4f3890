#include "logparse/analysis/comparison.h"

#include "core/formatting.h"
#include "logparse/analysis/metrics.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens {
namespace {

constexpr double minSignificantChangeRatio = 0.10;
constexpr double minSignificantFindingRateRatio = 2; // Leak rates and stall times vary widely between runs.
constexpr double allocationRateTolerance = 0.20; // A larger relative change adds a caveat.
constexpr double maxLogDurationRatio = 3; // The max pause increases with the pause count.

Trend classifyTrend(const MetricDelta& delta)
{
    if (std::isnan(delta.getRelativeChange()))
        return Trend::Unknown;
    if (std::abs(delta.getRelativeChange()) < minSignificantChangeRatio)
        return Trend::Same;
    const bool isLowerBetter = delta.metric.direction == MetricDirection::LowerIsBetter;
    return (delta.getRelativeChange() < 0) == isLowerBetter ? Trend::Better : Trend::Worse;
}

/// Whether the pause metrics describe the input: it has a pause, and few that could not be parsed.
bool hasReadablePauses(const ComparisonInput& input)
{
    const LineCounts& lineCounts = input.view.getLog().lineCounts;
    const auto unlistedCount = lineCounts.unrecognisedLineCount - lineCounts.unrecognisedLines.size();
    const auto listedCount
        = std::ranges::count_if(lineCounts.unrecognisedLines, &LineCounts::UnrecognisedLine::mayContainPause);
    const double unreadableCount
        = listedCount > 0 ? static_cast<double>(listedCount) + static_cast<double>(unlistedCount) : 0;
    return unreadableCount < input.statistics.pauseCount.toDouble() * minSignificantChangeRatio;
}

/// Returns the rate that tells two findings of equal severity apart, or NaN if the finding has none.
double computeFindingRate(const ComparisonInput& input, std::string_view id)
{
    if (id == "allocation-stall")
        return sumDurations(input.view.getEvents(), input.view.getEventsWithMarker(Marker::AllocationStall))
                   .toSeconds()
            / input.statistics.logDuration.toSeconds();
    if (id != "heap-leak" && id != "metaspace-leak")
        return unknownValue;
    const LeakTrend* leak
        = input.diagnosis.findLeak(id == "heap-leak" ? MemoryPool::Heap : MemoryPool::Metaspace);
    return leak ? leak->bytesPerSecond : unknownValue;
}

Trend classifyTrend(const FindingDelta& delta, const ComparisonInput& before, const ComparisonInput& after)
{
    if (!delta.after && after.diagnosis.inconclusiveReasons.contains(delta.id))
        return Trend::Unknown;
    if (delta.before != delta.after)
        return delta.after > delta.before ? Trend::Worse : Trend::Better;
    const double rateRatio = computeFindingRate(after, delta.id) / computeFindingRate(before, delta.id);
    if (rateRatio >= minSignificantFindingRateRatio)
        return Trend::Worse;
    return rateRatio <= 1 / minSignificantFindingRateRatio ? Trend::Better : Trend::Same;
}

std::vector<FindingDelta> compareFindings(const ComparisonInput& before, const ComparisonInput& after)
{
    std::vector<FindingDelta> deltas;
    for (const rules::GcRule& rule : rules::getRegisteredRules()) {
        const Finding* beforeFinding = before.diagnosis.find(rule.id);
        const Finding* afterFinding = after.diagnosis.find(rule.id);
        // A symptom is a metric that crossed a goal, possibly by an insignificant change.
        if (rule.role == CausalRole::Symptom || (!beforeFinding && !afterFinding))
            continue;
        const auto getSeverity = [](const Finding* finding) {
            return finding ? std::optional(finding->severity) : std::nullopt;
        };
        FindingDelta delta{rule.id, (afterFinding ? afterFinding : beforeFinding)->title,
                           getSeverity(beforeFinding), getSeverity(afterFinding)};
        delta.trend = classifyTrend(delta, before, after);
        if (std::max(delta.before, delta.after) > Severity::Note)
            deltas.push_back(std::move(delta));
    }
    return deltas;
}

std::string describeChange(const MetricDelta& delta)
{
    std::string label(delta.metric.label);
    if (!label.starts_with("GC") && !label.starts_with("Full GC"))
        label.front() = static_cast<char>(std::tolower(label.front()));
    return fmt::format("{} from {} to {}", label, delta.metric.formatValue(delta.before),
                       delta.metric.formatValue(delta.after));
}

std::string describeChange(const FindingDelta& delta)
{
    if (!delta.after)
        return fmt::format("resolved finding {}", delta.id);
    const std::string_view change = delta.trend == Trend::Worse ? "more severe" : "less severe";
    return fmt::format("{} finding {} ({})", delta.before ? change : "new", delta.id, delta.title);
}

std::string describeChanges(const Comparison& comparison, Trend trend)
{
    std::vector<std::string> descriptions;
    const auto appendMatches = [&](const auto& deltas) {
        for (const auto& delta : deltas) {
            if (delta.trend == trend)
                descriptions.push_back(describeChange(delta));
        }
    };
    appendMatches(comparison.findings);
    appendMatches(comparison.deltas);
    return fmt::format("{}", fmt::join(descriptions, ", "));
}

bool exceedsSavedPauseTime(const FindingDelta& delta, const ComparisonInput& before,
                           const ComparisonInput& after)
{
    return delta.id == "allocation-stall" && delta.trend == Trend::Worse
        && computeFindingRate(after, delta.id) - computeFindingRate(before, delta.id)
        > after.statistics.throughput - before.statistics.throughput;
}

/// Shorter pauses compensate neither for a new critical finding nor for a greater time in allocation stalls.
/// A critical finding that was resolved does.
bool hasOverridingFinding(const Comparison& comparison, const ComparisonInput& before,
                          const ComparisonInput& after)
{
    const auto isOverriding = [&](const FindingDelta& delta) {
        return (delta.after == Severity::Critical && delta.before != Severity::Critical)
            || exceedsSavedPauseTime(delta, before, after);
    };
    const auto isNoLongerCritical = [](const FindingDelta& delta) {
        return delta.before == Severity::Critical && delta.after != Severity::Critical
            && delta.trend == Trend::Better;
    };
    return std::ranges::any_of(comparison.findings, isOverriding)
        && std::ranges::none_of(comparison.findings, isNoLongerCritical);
}

void assignVerdict(const ComparisonInput& before, const ComparisonInput& after, Comparison& comparison)
{
    const std::string better = describeChanges(comparison, Trend::Better);
    const std::string worse = describeChanges(comparison, Trend::Worse);
    const bool hasCommonMetric = std::ranges::any_of(
        comparison.deltas, [](const MetricDelta& delta) { return delta.trend != Trend::Unknown; });
    if (!worse.empty() && (better.empty() || hasOverridingFinding(comparison, before, after))) {
        comparison.verdict = Trend::Worse;
        comparison.summary = fmt::format("Worse: {}.", worse);
    } else if (!worse.empty()) {
        comparison.verdict = Trend::Mixed;
        comparison.summary = fmt::format("Mixed. Better: {}. Worse: {}.", better, worse);
    } else if (!hasCommonMetric) {
        comparison.summary = "The two inputs have no pause metric in common, so they cannot be compared.";
    } else if (!better.empty()) {
        comparison.verdict = Trend::Better;
        comparison.summary = fmt::format("Better: {}.", better);
    } else {
        comparison.verdict = Trend::Same;
        comparison.summary
            = "No significant change: no metric that affects the verdict changed by 10 % or more.";
    }
}

void addWorkloadCaveats(const Statistics& before, const Statistics& after, std::vector<std::string>& caveats)
{
    if (std::abs(after.allocationRate / before.allocationRate - 1) >= allocationRateTolerance) {
        caveats.push_back(fmt::format("The workloads differ: the allocation rate changed from {} "
                                      "to {}, so the results are not directly comparable.",
                                      formatRate(before.allocationRate), formatRate(after.allocationRate)));
    }
    if (before.logDuration > after.logDuration * maxLogDurationRatio
        || after.logDuration > before.logDuration * maxLogDurationRatio) {
        caveats.push_back(fmt::format(
            "The durations differ: {} and {}. The longer input is more likely to contain a long pause.",
            formatDuration(before.logDuration), formatDuration(after.logDuration)));
    }
    if (after.allocationStallCount > 0U)
        caveats.push_back(fmt::format("The second input has {}, which the pause metrics do not include.",
                                      formatCount(after.allocationStallCount, "allocation stall")));
}

void addInputCaveat(const ComparisonInput& input, std::string_view ordinal, std::vector<std::string>& caveats)
{
    if (!hasReadablePauses(input))
        caveats.push_back(fmt::format(
            "The {} input has too few readable pauses for its pause metrics to be compared.", ordinal));
    else if (!input.view.getLog().isComplete())
        caveats.push_back(
            fmt::format("The {} input is incomplete, so its metrics may omit pauses.", ordinal));
}

void addFindingCaveats(const GcDiagnosis& beforeDiagnosis, Comparison& comparison)
{
    std::vector<std::string_view> unchangedIds;
    std::vector<std::string_view> unverifiedIds;
    std::vector<std::string_view> possiblyOldIds;
    for (const FindingDelta& delta : comparison.findings) {
        if (delta.trend == Trend::Same)
            unchangedIds.push_back(delta.id);
        else if (delta.trend == Trend::Unknown)
            unverifiedIds.push_back(delta.id);
        else if (beforeDiagnosis.inconclusiveReasons.contains(delta.id))
            possiblyOldIds.push_back(delta.id);
    }
    const auto addCaveat = [&](std::string_view description, const std::vector<std::string_view>& ids) {
        if (!ids.empty())
            comparison.caveats.push_back(fmt::format("{}: {}.", description, fmt::join(ids, ", ")));
    };
    addCaveat("Findings in both inputs", unchangedIds);
    addCaveat("Findings of the first input that the second lacks the data for", unverifiedIds);
    addCaveat("Findings of the second input that the first lacks the data for", possiblyOldIds);
}

} // namespace

std::string_view toString(Trend trend)
{
    switch (trend) {
    case Trend::Unknown: break;
    case Trend::Same: return "same";
    case Trend::Better: return "better";
    case Trend::Worse: return "worse";
    case Trend::Mixed: return "mixed";
    }
    return {};
}

ComparisonInput::ComparisonInput(const LogView& logView, const Goals& goals)
    : view(logView)
    , statistics(statisticsOf(logView))
    , diagnosis(diagnose(logView, statistics, goals))
{
}

Comparison compareLogs(const ComparisonInput& before, const ComparisonInput& after)
{
    Comparison comparison;
    const bool arePausesComparable = hasReadablePauses(before) && hasReadablePauses(after);
    for (const GcMetric* metric : selectGcMetrics(&MetricPositions::comparison)) {
        MetricDelta delta{metric->descriptor, metric->getValue({before.statistics}),
                          metric->getValue({after.statistics})};
        if (metric->affectsComparisonVerdict && arePausesComparable)
            delta.trend = classifyTrend(delta);
        if (metric->affectsComparisonVerdict || !std::isnan(delta.before) || !std::isnan(delta.after))
            comparison.deltas.push_back(delta);
    }
    comparison.findings = compareFindings(before, after);
    assignVerdict(before, after, comparison);
    addWorkloadCaveats(before.statistics, after.statistics, comparison.caveats);
    addInputCaveat(before, "first", comparison.caveats);
    addInputCaveat(after, "second", comparison.caveats);
    addFindingCaveats(before.diagnosis, comparison);
    return comparison;
}

} // namespace gclens
