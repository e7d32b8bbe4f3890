#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

std::vector<std::string> makeRecommendedLoggingFlags(const Run& run)
{
    const JdkRange versions = inferJdkRange(run);
    if (versions.min > 8)
        return {"-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags"};
    if (versions.max <= 8)
        return {"-Xloggc:gc.log", "-XX:+PrintGCDetails", "-XX:+PrintGCDateStamps",
                "-XX:+PrintGCApplicationStoppedTime"};
    return {"-Xloggc:gc.log", "-XX:+PrintGCDetails"}; // All JDKs accept these two flags.
}

} // namespace

RuleResult detectSparseLogging(const RuleContext& context)
{
    const Run& run = context.run;
    const EventIndexSpan pauses = context.view.getPauses();
    const EventIndexSpan observations = context.activity.getObservations(context.view);
    const EventIndexSpan loggedEvents
        = observations.empty() ? context.view.getEventsOfKind(EventKind::Cycle) : observations;
    if (loggedEvents.empty() || !run.format->vmName.empty())
        return NoFinding{};
    std::vector<std::string_view> missingData;
    if (run.timeBase == TimeBase::None)
        missingData.emplace_back("timestamps");
    if (pauses.empty())
        missingData.emplace_back("individual pause events");
    const bool isGenerational
        = context.collector != Collector::Zgc && context.collector != Collector::Shenandoah;
    if (isGenerational && !run.counters && !context.statistics.lastUsage[MemoryPool::Old].used.hasValue())
        missingData.emplace_back("per-generation sizes");
    if (missingData.empty())
        return NoFinding{};
    GcFinding finding{
        {.severity = Severity::Note,
         .title = fmt::format("Incomplete GC logging: no {}", fmt::join(missingData, " and no ")),
         .detail = "Metrics that depend on this data are shown as unknown, and the checks that require it "
                   "were skipped.",
         .recommendation
         = "Enable detailed GC logging. Its overhead is negligible, and it is recommended in production.",
         .flags = makeRecommendedLoggingFlags(run)}};
    finding.lines = {context.events.getLocation(loggedEvents.front())};
    if (run.timeBase == TimeBase::None && run.format == Format::legacy)
        appendSentence(finding.detail,
                       "Without timestamps and GC ids, the order of the lines cannot be verified.");
    if (run.format == Format::jfr)
        appendSentence(finding.detail, "A flight recording has generation sizes only for Parallel and G1.");
    if (run.counters && run.timeBase == TimeBase::None)
        appendSentence(finding.recommendation,
                       "For jstat output, specify the sampling interval, or run jstat with -t.");
    return finding;
}

} // namespace gclens::rules
