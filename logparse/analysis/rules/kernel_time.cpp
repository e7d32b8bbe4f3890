#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/pause_comparison.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {

RuleResult detectHighKernelTime(const RuleContext& context)
{
    // Sys time as a ratio of the pause duration. Below this, the JVM was mostly off-CPU: an OS-level stall.
    constexpr double minSysTimeRatio = 0.25;
    const EventTable& events = context.events;
    const std::vector<EventIndex> pauses = filterEvents(context.longPauses, [&](EventIndex row) {
        const CpuTimes cpu = events.getCpuTimes(row);
        return cpu.sys >= CpuTimes::minMeasurableDuration && cpu.sys > cpu.user
            && cpu.sys >= events.getDuration(row) * minSysTimeRatio;
    });
    if (pauses.empty())
        return NoFinding{};
    GcFinding finding{{.severity = Severity::Warning}};
    finding.events = context.findLongestEvents(pauses);
    finding.affectedEvents = pauses;
    const EventIndex longestEvent = finding.events.front();
    const CpuTimes cpu = events.getCpuTimes(longestEvent);
    finding.title = fmt::format(
        "High sys time: kernel CPU time dominated {}",
        pauses.size() == 1 ? fmt::format("a {} pause", formatDuration(events.getDuration(longestEvent)))
                           : formatCount(pauses.size(), "long pause"));
    finding.detail = fmt::format(
        "The pause {} lasted {}, with {} of sys time and only {} of user time. The "
        "usual causes are page faults, and GC threads that yield while they wait for each other.",
        formatEventTime(context.log, longestEvent), formatDuration(events.getDuration(longestEvent)),
        formatDuration(cpu.sys), formatDuration(cpu.user));
    appendSentence(finding.detail,
                   formatPauseComparison(context.log, compareWithNeighbours(context.log, longestEvent)));
    finding.recommendation = "Check the host for memory pressure, CPU contention, and transparent huge pages "
                             "(THP) set to \"always\".";
    // Pre-touching a heap that is not yet committed could raise the memory use beyond what the host has.
    const Bytes maxHeap = context.run.jvm.maxHeap;
    if (events.getOccupancy(longestEvent, MemoryPool::Heap).committed >= maxHeap * 0.9) {
        appendSentence(finding.recommendation, "Pre-touch the heap at start-up, so that no pause has to.");
        finding.flags = {"-XX:+AlwaysPreTouch"};
    }
    return finding;
}

} // namespace gclens::rules
