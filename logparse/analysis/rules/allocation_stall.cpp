#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/pause_statistics.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {

RuleResult detectAllocationStall(const RuleContext& context)
{
    const EventIndexSpan stalls = context.view.getEventsWithMarker(Marker::AllocationStall);
    if (stalls.empty())
        return NoFinding{};
    const EventTable& events = context.events;
    GcFinding finding;
    finding.events = context.findLongestEvents(stalls);
    finding.affectedEvents = toVector(stalls);
    const Duration maxStallDuration = events.getDuration(finding.events.front());
    // ZGC is chosen for 1 ms pauses, so even a few 10 ms stalls violate the latency target.
    constexpr std::size_t maxMinorStallCount = 3;
    finding.severity
        = stalls.size() <= maxMinorStallCount && maxStallDuration < 10ms ? Severity::Note : Severity::Warning;
    finding.title = fmt::format("{}, max {}", formatCount(stalls.size(), "allocation stall"),
                                formatDuration(maxStallDuration));
    finding.detail = fmt::format(
        "Allocation outpaced ZGC: the heap filled before the concurrent cycle finished, and allocating "
        "threads blocked. Total stall time is {}; the longest stall was {}. Allocation stalls are not "
        "stop-the-world pauses, so the pause metrics exclude them.",
        formatDuration(sumDurations(events, stalls)), formatEventTime(context.log, finding.events.front()));
    appendSentence(finding.detail, formatHeadroom(context));

    const std::vector<EventIndex> longestCycles
        = findLongestEventIndices(events, context.view.getEventsOfKind(EventKind::Cycle), 1);
    const Duration cycleDuration
        = longestCycles.empty() ? Duration() : events.getDuration(longestCycles.front());
    const Bytes allocatedPerCycle
        = Bytes::fromDouble(context.statistics.allocationRate * cycleDuration.toSeconds());
    if (allocatedPerCycle.hasValue()) {
        appendSentence(finding.detail,
                       fmt::format("At the average allocation rate of {}, the application allocates {} "
                                   "during the longest concurrent cycle ({}).",
                                   formatRate(context.statistics.allocationRate),
                                   formatBytes(allocatedPerCycle), formatDuration(cycleDuration)));
    }
    recommendCycleHeadroom(context, finding);
    appendSentence(finding.recommendation,
                   "If the allocation rate is bursty, raise the allocation spike tolerance so that cycles "
                   "start earlier.");
    finding.flags.emplace_back("-XX:ZAllocationSpikeTolerance=5");
    return finding;
}

} // namespace gclens::rules
