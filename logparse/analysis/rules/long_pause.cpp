#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/health.h"
#include "logparse/analysis/pause_comparison.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

/// For a copying or compacting pause whose duration the size of the surviving objects does not explain.
std::string formatUnexplainedPauseRecommendation(const PauseComparison& comparison)
{
    constexpr double minParallelCoreCount = 2;
    std::string text = comparison.survived.own.hasValue()
        ? fmt::format(
              "The {} that survived does not explain this pause, so resizing is unlikely to shorten it.",
              formatBytes(comparison.survived.own))
        : "The log does not show how much survived this pause, so its cause is unknown.";
    if (comparison.survived.own.hasValue()
        && comparison.userTime.own >= comparison.duration.own * minParallelCoreCount)
        appendSentence(
            text,
            "The GC threads were busy throughout. Idle GC threads spin while one of them is "
            "descheduled, takes page faults or follows a long chain of references. Check the host for CPU "
            "contention and swapping at that time, and whether -XX:ParallelGCThreads exceeds the free "
            "cores.");
    appendSentence(text,
                   comparison.phaseName == StringId::None
                       ? "GC phase logging or a JFR recording shows which phase takes the time."
                       : "Sub-phase logging or a JFR recording divides the slow phase further.");
    return text;
}

void addRecommendation(const RuleContext& context, EventIndex row, const PauseComparison& comparison,
                       GcFinding& finding)
{
    const EventKind kind = context.events.getKind(row);
    const CpuTimes cpu = context.events.getCpuTimes(row);
    if (isCausedByTool(context.events.getGcCause(row))) {
        finding.recommendation = "A heap dump or class histogram triggered this pause. Run these only when "
                                 "the JVM serves no traffic.";
    } else if (kind == EventKind::Remark && context.collector == Collector::Cms) {
        finding.recommendation
            = "The CMS remark phase scans the entire young generation and processes references. Run a Young "
              "GC just before remark, and enable parallel reference processing.";
        finding.flags = {"-XX:+CMSScavengeBeforeRemark", "-XX:+ParallelRefProcEnabled"};
    } else if (kind == EventKind::Remark && context.collector == Collector::G1) {
        finding.recommendation = "The G1 remark phase processes weak and soft references and unloads "
                                 "classes. Look for caches that hold a large number of such references.";
        if (context.run.format == Format::legacy)
            finding.flags = {"-XX:+ParallelRefProcEnabled"};
    } else if (kind <= EventKind::Full && !comparison.isExplainedBySurvivors()
               && (comparison.survived.own.hasValue() || comparison.isOutlier())) {
        finding.recommendation = formatUnexplainedPauseRecommendation(comparison);
    } else if (kind == EventKind::Full) {
        finding.recommendation
            = "Full GC duration is proportional to the live set, so a larger heap does not shorten it.";
        appendSentence(finding.recommendation, formatCollectorRecommendation(context));
    } else if (kind <= EventKind::Mixed && context.collector == Collector::G1) {
        finding.recommendation
            = "G1 sizes each GC to meet its pause time target, unless -Xmn or -XX:NewRatio fixes the young "
              "generation size. Set the target well below the pause goal.";
        finding.flags
            = {fmt::format("-XX:MaxGCPauseMillis={}",
                           std::clamp<std::int64_t>(context.goals.maxPause.getCount() / 4'000'000, 1, 100))};
    } else if (kind == EventKind::Young) {
        finding.recommendation = comparison.survived.own.hasValue()
            ? fmt::format("{} survived this pause, and Young GC duration is proportional to that size. A "
                          "smaller young "
                          "generation shortens each pause.",
                          formatBytes(comparison.survived.own))
            : "Young GC duration normally follows the size of the surviving objects, which this log does not "
              "show. "
              "Log the size of each generation to confirm that before resizing.";
        appendSentence(finding.recommendation, formatCollectorRecommendation(context));
    } else {
        finding.recommendation = "Enable GC phase logging to find the phase that dominates the pause.";
        appendSentence(finding.recommendation, formatCollectorRecommendation(context));
    }
    const bool isParallelPause = context.collector != Collector::Serial && kind <= EventKind::Mixed;
    if (isParallelPause && cpu.user + cpu.sys < context.events.getDuration(row) * 1.2)
        appendSentence(
            finding.recommendation,
            "User + sys time shows that this pause used only one core, so also check the CPU limit.");
}

} // namespace

RuleResult detectLongPause(const RuleContext& context)
{
    if (!context.statistics.maxPause.hasValue())
        return InsufficientData{"pause durations (no individual pause events)"};
    const std::vector<EventIndex>& pauses = context.longPauses;
    if (pauses.empty())
        return NoFinding{};
    GcFinding finding;
    finding.events = context.findLongestEvents(pauses);
    finding.consequentEvents = pauses;
    const EventIndex longestEvent = finding.events.front();
    const Duration maxPause = context.events.getDuration(longestEvent);
    // A root cause must explain the longest pauses. Exclude the shorter ones, which could outweigh them in
    // total.
    finding.affectedEvents = filterEvents(
        pauses, [&](EventIndex row) { return context.events.getDuration(row) >= maxPause * 0.5; });
    const std::string pauseGoalText = formatDuration(context.goals.maxPause);
    finding.severity
        = maxPause >= context.goals.maxPause * criticalPauseFactor ? Severity::Critical : Severity::Warning;
    finding.title = pauses.size() == 1
        ? "Long GC pause: " + formatDuration(maxPause)
        : fmt::format("{} exceeded the {} pause goal, max {}", formatCount(pauses.size(), "GC pause"),
                      pauseGoalText, formatDuration(maxPause));
    finding.detail = fmt::format(
        "The pause goal is {}; the median pause is {}. The max pause ({}) occurred {}.", pauseGoalText,
        formatDuration(context.statistics.medianPause), toString(context.events.getKind(longestEvent)),
        formatEventTime(context.log, longestEvent));
    if (const std::string_view cause = context.log.getCauseText(longestEvent); !cause.empty())
        appendSentence(finding.detail, fmt::format("Its GC cause is \"{}\".", cause));
    const PauseComparison comparison = compareWithNeighbours(context.log, longestEvent);
    appendSentence(finding.detail, formatPauseComparison(context.log, comparison));
    addRecommendation(context, longestEvent, comparison, finding);
    return finding;
}

} // namespace gclens::rules
