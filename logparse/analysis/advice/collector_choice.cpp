#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/sizing/live_set_estimate.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

// Fewer long pauses are incidents, not a property of the collector.
constexpr std::size_t minLongPauseCount = 3;
constexpr std::size_t maxPausesPerLongPause = 1000;

/// Returns true if the collector's own work explains the duration of the pause at `row`.
bool isCollectorWork(const EventTable& events, EventIndex row)
{
    const GcCause cause = events.getGcCause(row);
    return !isExplicitGc(cause) && !isCausedByTool(cause) && !isCausedByMetaspace(cause)
        && !(events.getCpuTimes(row).user < events.getDuration(row) * 0.5);
}

std::string formatResources(const RuleContext& context)
{
    std::vector<std::string> facts;
    if (const sizing::LiveSetEstimate liveSet
        = sizing::estimatePeakLiveSet(context.view, context.liveSetSeries);
        liveSet.peak.hasValue())
        facts.push_back(fmt::format("the peak live set is {}{}", liveSet.isUpperBound ? "at most " : "",
                                    formatBytes(liveSet.peak)));
    if (context.run.jvm.cpuCount.hasValue())
        facts.push_back("the JVM has " + formatCount(context.run.jvm.cpuCount, "CPU"));
    return facts.empty() ? "" : fmt::format("; {}", fmt::join(facts, " and "));
}

std::string recommendForPauseGoal(const RuleContext& context)
{
    const std::vector<EventIndex> pauses = filterEvents(context.longPauses, [&](EventIndex row) {
        // G1's Full GCs show a lack of space, which is worse for a concurrent collector.
        return isCollectorWork(context.events, row)
            && (context.collector != Collector::G1 || context.events.getKind(row) != EventKind::Full);
    });
    if (pauses.size() < minLongPauseCount
        || pauses.size() < context.view.getPauses().size() / maxPausesPerLongPause)
        return {};
    const std::string evidence
        = fmt::format("{} of {} exceeded the {} pause goal, max {}{}", formatCount(pauses.size(), "pause"),
                      toString(context.collector), formatDuration(context.goals.maxPause),
                      formatDuration(context.events.getDuration(context.findLongestEvents(pauses).front())),
                      formatResources(context));
    const JdkRange versions = inferJdkRange(context.run);
    const Count cpuCount = context.run.jvm.cpuCount;
    if (hasFixedOldGeneration(context.collector) && !(cpuCount < 2)) {
        return fmt::format("G1 (-XX:+UseG1GC{}) suits the goals better: {}. It sizes each GC for a pause "
                           "time target, and collects the old generation incrementally.",
                           versions.min >= 8 ? "" : ", JDK 8 or later", evidence);
    }
    constexpr int minZgcCpuCount = 4;
    if (context.collector == Collector::G1 && !(cpuCount < minZgcCpuCount) && !hasLowHeadroom(context)) {
        return fmt::format("ZGC ({}) suits the goals better: {}. Its pauses take about 1 ms at any heap "
                           "size, at the cost of more CPU time and heap headroom.",
                           versions.min >= 23       ? "-XX:+UseZGC"
                               : versions.min >= 21 ? "-XX:+UseZGC -XX:+ZGenerational"
                                                    : "-XX:+UseZGC, best on JDK 21 or later",
                           evidence);
    }
    return {};
}

std::string recommendForOverheadGoal(const RuleContext& context)
{
    const double overheadRatio = 1 - context.statistics.throughput;
    const Count cpuCount = context.run.jvm.cpuCount;
    if (!(overheadRatio > context.goals.maxGcOverheadRatio) && !(cpuCount == 1))
        return {};
    // A Full GC takes up to 3 ms of CPU time for each live megabyte.
    const Duration fullGcPause = Duration(3ms)
        * (sizing::estimatePeakLiveSet(context.view, context.liveSetSeries).peak / mebibytes(1)
           / cpuCount.toDouble());
    if (!(fullGcPause <= context.goals.maxPause))
        return {};
    const bool isConcurrent
        = context.collector == Collector::Zgc || context.collector == Collector::Shenandoah;
    if (const std::size_t failureCount
        = isConcurrent && cpuCount == 1 ? context.getAllocationFailureEvents().size() : 0;
        failureCount > 0) {
        return fmt::format("Serial (-XX:+UseSerialGC) suits the goals better: {} had no spare CPU for its "
                           "concurrent work and fell behind {}{}. A Full GC would take about {}.",
                           toString(context.collector), formatCount(failureCount, "time"),
                           formatResources(context), formatDuration(fullGcPause));
    }
    constexpr int minParallelCpuCount = 4;
    if (overheadRatio > context.goals.maxGcOverheadRatio && context.statistics.logDuration >= 1min
        && !hasLowHeadroom(context)
        && ((context.collector == Collector::Serial && cpuCount >= minParallelCpuCount)
            || (context.collector == Collector::G1 && cpuCount >= 2))) {
        return fmt::format(
            "Parallel (-XX:+UseParallelGC) suits the goals better: GC overhead with {} is {}{}. It {}, and a "
            "Full GC would take about {}, within the pause goal.",
            toString(context.collector), formatPercent(overheadRatio), formatResources(context),
            context.collector == Collector::G1 ? "maintains no remembered sets" : "collects on all CPUs",
            formatDuration(fullGcPause));
    }
    return {};
}

} // namespace

std::string formatCollectorRecommendation(const RuleContext& context)
{
    if (!context.thrashingIntervals.empty() || !context.run.format->vmName.empty())
        return {};
    const std::string recommendation = recommendForPauseGoal(context);
    return recommendation.empty() && context.longPauses.empty() ? recommendForOverheadGoal(context)
                                                                : recommendation;
}

} // namespace gclens::rules
