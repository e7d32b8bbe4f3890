#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/health.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

} // namespace

RuleResult detectLowThroughput(const RuleContext& context)
{
    const Statistics& statistics = context.statistics;
    const Duration windowLength = context.getOverheadWindowLength();
    if (!windowLength.hasValue())
        return InsufficientData{statistics.logDuration.hasValue()
                                    ? "throughput (log duration too short, or no pause data)"
                                    : "throughput (no timestamps)"};
    const OverheadWindow& worstWindow = context.getWorstOverheadWindow();
    if (worstWindow.overheadRatio <= context.goals.maxGcOverheadRatio)
        return NoFinding{};

    const bool isShortLog = windowLength < maxOverheadWindowLength;
    GcFinding finding{
        {.severity = worstWindow.overheadRatio >= criticalGcOverheadRatio && !isShortLog ? Severity::Critical
                                                                                         : Severity::Warning,
         .title = fmt::format("GC overhead is {:.0f} % {}", 100 * std::min(worstWindow.overheadRatio, 1.0),
                              isShortLog ? "on average" : "in the worst minute"),
         .detail = isShortLog
             ? fmt::format("The log duration is only {}, so this is the average over the whole log.",
                           formatDuration(windowLength))
             : fmt::format("That one-minute window started {}. Throughput over the whole log is {}.",
                           formatEventTime(context.log, worstWindow.rows.front()),
                           formatPercent(statistics.throughput))}};
    finding.events = context.findLongestEvents(worstWindow.rows);
    finding.affectedEvents = {worstWindow.rows.begin(), worstWindow.rows.end()};
    appendSentence(
        finding.detail,
        fmt::format("The GC overhead goal is at most {:.3g} %.", 100 * context.goals.maxGcOverheadRatio));
    if (statistics.allocationRate > 0)
        appendSentence(
            finding.detail,
            fmt::format("The average allocation rate is {}.", formatRate(statistics.allocationRate)));
    finding.recommendation = "GC frequency is proportional to the allocation rate, and the cost of each GC "
                             "to the live data. Reducing either lowers the GC overhead.";
    finding.heapRequest = HeapRequest::LowerOverhead;
    return finding;
}

} // namespace gclens::rules
