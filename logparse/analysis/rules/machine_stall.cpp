#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

// CPU time as a ratio of real time. A running GC uses at least one full core.
constexpr double maxCpuTimeRatio = 0.5;

std::string getHostRecommendation()
{
    return "GC tuning will not help. Check the host at that time for swapping (si and so in vmstat), CPU "
           "throttling or steal time (cpu.stat in a container), a suspended virtual machine, and I/O "
           "contention on the disk with the GC log or /tmp, which the JVM writes to during pauses.";
}

constexpr Duration minImplausiblePause = 10s;
// Ten times the single-threaded GC time on slow hardware.
constexpr double maxSecondsPerGigabyte = 100;

/// Without CPU times, a stall is detectable only as a pause that is implausibly long for the heap usage.
RuleResult detectFromPauseDuration(const RuleContext& context)
{
    const EventTable& events = context.events;
    const std::vector<EventIndex> stalledPauses = filterEvents(context.longPauses, [&](EventIndex row) {
        return events.getDuration(row) >= minImplausiblePause && !isCausedByTool(events.getGcCause(row))
            && events.getDuration(row).toSeconds() > maxSecondsPerGigabyte
                * (events.getOccupancy(row, MemoryPool::Heap).usedBefore / mebibytes(1024));
    });
    if (stalledPauses.empty())
        return InsufficientData{"OS-level stalls (no CPU times)"};
    const EventIndex longestEvent = context.findLongestEvents(stalledPauses).front();
    GcFinding finding{
        {.severity = Severity::Warning,
         .title = "Probable OS-level stall of " + formatDuration(events.getDuration(longestEvent)),
         .detail = fmt::format("The pause {} is implausibly long for {} of used heap, which takes a few "
                               "seconds to collect. The usual cause is that part of the heap was swapped "
                               "out. This is inferred: the log has no CPU times to confirm it.",
                               formatEventTime(context.log, longestEvent),
                               formatBytes(events.getOccupancy(longestEvent, MemoryPool::Heap).usedBefore)),
         .recommendation = getHostRecommendation()}};
    finding.events = context.findLongestEvents(stalledPauses);
    finding.affectedEvents = stalledPauses;
    return finding;
}

} // namespace

RuleResult detectOsStall(const RuleContext& context)
{
    const EventTable& events = context.events;
    const EventIndexSpan pauses = context.view.getPauses();
    if (pauses.empty())
        return NoFinding{};
    constexpr std::size_t maxProbedPauseCount = 100;
    const auto hasCpuTimes = [&](EventIndex row) { return events.getCpuTimes(row).user.hasValue(); };
    if (std::ranges::none_of(pauses.last(std::min(maxProbedPauseCount, pauses.size())), hasCpuTimes))
        return detectFromPauseDuration(context);
    const std::vector<EventIndex> stalledPauses = filterEvents(context.longPauses, [&](EventIndex row) {
        const CpuTimes cpu = events.getCpuTimes(row);
        // A heap dump is I/O-bound, so low CPU time is expected.
        return events.getDuration(row) >= CpuTimes::minMeasurableDuration
            && cpu.user + cpu.sys < events.getDuration(row) * maxCpuTimeRatio
            && events.getGcCause(row) != GcCause::HeapDump;
    });
    if (stalledPauses.empty())
        return NoFinding{};

    GcFinding finding{{.severity = Severity::Warning}};
    finding.events = context.findLongestEvents(stalledPauses);
    finding.affectedEvents = stalledPauses;
    const EventIndex longestEvent = finding.events.front();
    const CpuTimes cpu = events.getCpuTimes(longestEvent);
    finding.title = fmt::format("OS-level stall of {}: real time far exceeds user + sys",
                                formatDuration(events.getDuration(longestEvent)));
    finding.detail
        = fmt::format("The pause {} took {} of real time but only {} of CPU time (user + sys), so the GC "
                      "threads were off-CPU, waiting for the OS.",
                      formatEventTime(context.log, longestEvent),
                      formatDuration(events.getDuration(longestEvent)), formatDuration(cpu.user + cpu.sys));
    if (stalledPauses.size() > 1)
        appendSentence(finding.detail,
                       fmt::format("{} show this pattern. {}",
                                   formatCount(stalledPauses.size(), "long pause"),
                                   context.formatPauseCost(stalledPauses)));
    finding.recommendation = getHostRecommendation();
    if (context.run.jvm.getMajorVersion() >= 17)
        finding.flags = {"-Xlog:async"};
    return finding;
}

} // namespace gclens::rules
