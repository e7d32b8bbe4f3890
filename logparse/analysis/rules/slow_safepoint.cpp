#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/safepoints.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

// Ratio of the safepoint time above which one component dominates.
constexpr double dominantRatio = 0.5;

/// True if the VM operation name `operation` denotes a GC.
bool isGcOperation(std::string_view operation)
{
    return std::ranges::any_of(
        std::array{"GC", "Collect", "CMS", "G1", "Shenandoah", "ZMark", "ZRelocate", "XMark", "XRelocate"},
        [&](std::string_view substring) { return operation.contains(substring); });
}

/// The part of the safepoint at `row` that is not GC pause time.
Duration computeNonGcTime(const EventTable& events, const StringPool& strings, bool hasPauses, EventIndex row,
                          EventIndex previous, EventIndex next)
{
    Duration nonGcTime = events.getDuration(row) - sumEnclosedPauses(events, row, {previous + 1, next});
    // If the log has no pause events, only the time to safepoint is known to be non-GC time.
    const std::string_view operation = strings.getString(events.getCauseId(row));
    if (!hasPauses && (operation.empty() || isGcOperation(operation)))
        nonGcTime = 0s;
    return nonGcTime.clampMin(events.getTimeToSafepoint(row)).clampMin(0s);
}

struct SafepointTotals {
    Duration totalTime = 0s;
    Duration nonGcTime = 0s; ///< Safepoint time outside GC pauses.
    Duration maxNonGcTime = 0s; ///< The maximum non-GC time of a single safepoint.
    EventIndex worstEvent = 0;

    void add(const SafepointTotals& laterTotals)
    {
        totalTime += laterTotals.totalTime;
        nonGcTime += laterTotals.nonGcTime;
        if (laterTotals.maxNonGcTime > maxNonGcTime)
            std::tie(maxNonGcTime, worstEvent) = std::tuple(laterTotals.maxNonGcTime, laterTotals.worstEvent);
    }
};

/// Measures the last of `safepoints`. `next` is the row of the following safepoint, or the end of the
/// segment.
SafepointTotals measureLastSafepoint(const EventTable& events, const StringPool& strings, bool hasPauses,
                                     EventIndexSpan safepoints, EventIndex next)
{
    const EventIndex row = safepoints.back();
    // A recording omits short safepoints, so the neighbouring ones can be far away.
    if (events.getLocation(row).lineNumber == 0) {
        const Duration nonGcTime
            = (events.getDuration(row) - sumEnclosedPauses(events, row, {row - std::min(row, 32U), row}))
                  .clampMin(0s);
        return {events.getDuration(row), nonGcTime, nonGcTime, row};
    }
    // The first safepoint may contain a pause that precedes the input.
    const Duration nonGcTime = safepoints.size() == 1
        ? events.getTimeToSafepoint(row).valueOr(0s)
        : computeNonGcTime(events, strings, hasPauses, row, safepoints[safepoints.size() - 2], next);
    return {events.getDuration(row), nonGcTime, nonGcTime, row};
}

SafepointTotals computeSafepointTotals(const RuleContext& context, const LogView::ViewSegment& segment)
{
    // A safepoint is evaluated only when the next one is available.
    const auto addBatch = [](SafepointTotals& totals, const EventBatch& batch, bool hasPauses) {
        const EventIndexSpan rows = batch.selectEventsSoFar(EventKind::Safepoint);
        const std::size_t firstNewIndex = rows.size() - batch.selectEvents(EventKind::Safepoint).size();
        for (std::size_t index = std::max(firstNewIndex, 1UZ); index < rows.size(); ++index)
            totals.add(
                measureLastSafepoint(batch.events, batch.strings, hasPauses, rows.first(index), rows[index]));
    };
    const bool viewHasPauses = !context.view.getPauses().empty();
    auto totals = foldEvents<SafepointTotals>(FoldScope(context.view, segment), addBatch, viewHasPauses);
    if (const EventIndexSpan rows
        = LogView::getSubrange(context.view.getEventsOfKind(EventKind::Safepoint), segment);
        !rows.empty())
        totals.add(measureLastSafepoint(context.events, context.log.stringPool, viewHasPauses, rows,
                                        segment.slice.rows.to));
    return totals;
}

} // namespace

RuleResult detectSlowSafepoint(const RuleContext& context)
{
    const EventIndexSpan safepoints = context.view.getEventsOfKind(EventKind::Safepoint);
    if (safepoints.empty())
        return context.view.getPauses().empty() ? RuleResult(NoFinding{})
                                                : InsufficientData{"non-GC safepoints (no safepoint lines)"};
    const EventTable& events = context.events;
    SafepointTotals totals{.worstEvent = safepoints.front()};
    for (const LogView::ViewSegment& segment : context.view.getSegments())
        totals.add(computeSafepointTotals(context, segment));
    const auto [totalTime, nonGcTime, maxNonGcTime, worstEvent] = totals;
    const bool exceedsPauseGoal = maxNonGcTime > context.goals.maxPause
        && maxNonGcTime > events.getDuration(worstEvent) * dominantRatio;
    // Non-GC time below a tenth of the GC overhead goal is negligible, whatever its ratio of safepoint time.
    const bool hasHighNonGcOverhead = nonGcTime > totalTime * dominantRatio
        && nonGcTime > context.statistics.logDuration * (context.goals.maxGcOverheadRatio / 10)
        && nonGcTime > context.goals.maxPause;
    if (!exceedsPauseGoal && !hasHighNonGcOverhead)
        return NoFinding{};

    const bool hasLongTimeToSafepoint = events.getTimeToSafepoint(worstEvent) > maxNonGcTime * dominantRatio;
    const std::string_view operation = context.log.getCauseText(worstEvent);
    GcFinding finding{{.severity = Severity::Warning}};
    finding.events = {worstEvent};
    finding.title = !exceedsPauseGoal
        ? fmt::format("Non-GC safepoints account for {:.0f} % of total safepoint time",
                      100 * (nonGcTime / totalTime))
        : hasLongTimeToSafepoint
        ? fmt::format("Time to safepoint reached {}", formatDuration(events.getTimeToSafepoint(worstEvent)))
        : fmt::format("Non-GC safepoint paused the application for {}", formatDuration(maxNonGcTime));
    finding.detail = fmt::format("Total safepoint time is {}, of which {} is outside GC pauses and excluded "
                                 "from the pause metrics. The worst safepoint{} occurred {} and lasted {}.",
                                 formatDuration(totalTime), formatDuration(nonGcTime),
                                 operation.empty() ? "" : fmt::format(" ({})", operation),
                                 formatEventTime(context.log, worstEvent),
                                 formatDuration(events.getDuration(worstEvent)));
    if (hasLongTimeToSafepoint) {
        finding.recommendation
            = "One thread was slow to reach the safepoint and blocked all the others. Typical causes are a "
              "long counted loop, a large array copy, a page fault or CPU starvation. Enable the safepoint "
              "timeout to log that thread next time.";
        finding.flags = {"-XX:+SafepointTimeout",
                         fmt::format("-XX:SafepointTimeoutDelay={}",
                                     std::max<std::int64_t>(1, maxNonGcTime.getCount() / 2'000'000))};
        return finding;
    }
    finding.recommendation = "Thread dumps, profilers, class redefinition, biased lock revocation and "
                             "blocked GC log writes all cause stop-the-world time outside GC.";
    if (operation.empty()) {
        appendSentence(finding.recommendation, "Enable safepoint logging to identify the VM operation.");
        finding.flags = inferJdkRange(context.run).min > 8
            ? std::vector<std::string>{"-Xlog:safepoint:file=safepoints.log"}
            : std::vector<std::string>{"-XX:+PrintSafepointStatistics",
                                       "-XX:PrintSafepointStatisticsCount=1"};
    }
    return finding;
}

} // namespace gclens::rules
