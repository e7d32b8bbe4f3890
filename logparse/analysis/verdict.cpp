#include "logparse/analysis/verdict.h"

#include "core/formatting.h"
#include "logparse/analysis/class_growth.h"

#include <fmt/format.h>

namespace gclens {
namespace {

std::string formatVerdictWithoutEvents(const LogView& view)
{
    const GcLog& log = view.getLog();
    if (std::string headline = formatClassGrowthHeadline(computeClassChanges(log.histograms));
        !headline.empty())
        return headline;
    if (std::ranges::any_of(view.getRuns(), [](const Run* run) { return run->counters.has_value(); }))
        return "These counters have insufficient data to evaluate the JVM's health.";
    if (log.events.size() > 0)
        return "There are no GC events to evaluate.";
    return "A snapshot covers a single point in time. A GC log is required to evaluate the JVM's health.";
}

/// Returns "; cannot check heap leaks (too few old generation GCs)", with a clause for each rule that can be
/// critical and lacked data in some run.
std::string formatUncheckedCriticalRules(const GcDiagnosis& diagnosis)
{
    std::string text;
    for (const std::string_view ruleId :
         {"heap-leak", "metaspace-leak", "heap-exhausted", "long-pause", "low-throughput"}) {
        if (const auto reason = diagnosis.inconclusiveReasons.find(ruleId);
            reason != diagnosis.inconclusiveReasons.end())
            text += "; " + reason->second;
    }
    return text;
}

} // namespace

std::string formatVerdict(const LogView& view, const Statistics& statistics, const GcDiagnosis& diagnosis)
{
    const std::vector<Finding>& findings = diagnosis.findings;
    if (!findings.empty() && findings.front().severity > Severity::Note) {
        const Finding& root = findings.front();
        const bool endsInError = std::ranges::any_of(findings, [&](const Finding& finding) {
            return finding.id == "out-of-memory" && finding.causedBy == root.id;
        });
        const auto otherRootCauseCount
            = std::ranges::count_if(findings,
                                    [](const Finding& finding) {
                                        return finding.causedBy.empty() && finding.severity > Severity::Note;
                                    })
            - 1;
        return fmt::format("{}{}.{}", root.title, endsInError ? ", which ended in an OutOfMemoryError" : "",
                           otherRootCauseCount > 0
                               ? fmt::format(" {} attention too.",
                                             otherRootCauseCount == 1
                                                 ? "One other problem needs"
                                                 : fmt::format("{} other problems need", otherRootCauseCount))
                               : "");
    }
    const Count collectionCount = statistics.pauseCount.valueOr(view.getPauses().size())
        + view.getEventsOfKind(EventKind::Cycle).size();
    if (collectionCount == 0)
        return formatVerdictWithoutEvents(view);
    std::vector<std::string> metrics;
    if (!std::isnan(statistics.throughput))
        metrics.push_back("throughput is " + formatPercent(statistics.throughput));
    if (statistics.maxPause.hasValue())
        metrics.push_back("the max pause is " + formatDuration(statistics.maxPause));
    if (statistics.logDuration < minEvaluatedDuration)
        return fmt::format("The log is too short to evaluate{}{}.", metrics.empty() ? "" : ": ",
                           fmt::join(metrics, " and "));
    constexpr std::size_t minCollectionCount = 10;
    const std::string uncheckedText = formatUncheckedCriticalRules(diagnosis);
    const bool isHealthy = collectionCount >= minCollectionCount && metrics.size() == 2
        && view.getLog().isComplete() && uncheckedText.empty();
    return fmt::format("{}{}{}{}.", isHealthy ? "Healthy" : "No problems detected in the available data",
                       metrics.empty() ? "" : ": ", fmt::join(metrics, " and "), uncheckedText);
}

} // namespace gclens
