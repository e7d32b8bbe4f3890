#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/rules/metaspace_advice.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

GcFinding makeMetaspaceExhaustionFinding(const RuleContext& context, EventIndex row)
{
    const JvmInfo& jvm = context.run.jvm;
    GcFinding finding{
        {.severity = Severity::Critical,
         .title
         = fmt::format("{} exhaustion: a GC could not free enough class metadata", jvm.getMetaspaceName()),
         .detail = fmt::format(
             "{} was at its {}limit {}, and stayed there after a GC. The JVM then throws an "
             "OutOfMemoryError. The limit applies to the committed size, so the used size can be far lower.",
             jvm.getMetaspaceName(), jvm.maxMetaspace.hasValue() ? formatBytes(jvm.maxMetaspace) + ' ' : "",
             formatEventTime(context.log, row))}};
    finding.events = {row};
    finding.affectedEvents = unionSorted(context.findMetaspaceFullGcs(), finding.events);
    finding.consequentEvents = context.findOutOfMemoryErrors(MemoryPool::Metaspace);
    recommendLargerMetaspace(context, finding);
    return finding;
}

} // namespace

RuleResult detectMetaspaceGc(const RuleContext& context)
{
    if (const std::optional<EventIndex> exhaustion = context.findMetaspaceExhaustion())
        return makeMetaspaceExhaustionFinding(context, *exhaustion);
    // Almost every application exceeds the initial threshold once.
    constexpr std::size_t minFullGcCount = 2;
    const std::vector<EventIndex> fullGcs = context.findMetaspaceFullGcs();
    if (fullGcs.empty()
        || (fullGcs.size() < minFullGcCount && context.computeSeverity(fullGcs) == Severity::Note))
        return NoFinding{};
    const std::string_view poolName = context.run.jvm.getMetaspaceName();
    GcFinding finding{
        {.severity = context.computeSeverity(fullGcs),
         .title = fmt::format("{} threshold triggered {}", poolName, formatCount(fullGcs.size(), "Full GC")),
         .detail = fmt::format("Each time class loading pushes {} past its GC threshold (high-water mark), "
                               "the JVM runs a Full GC before it raises the threshold.",
                               poolName)}};
    finding.events = context.findLongestEvents(fullGcs);
    finding.affectedEvents = fullGcs;
    appendSentence(finding.detail, context.formatPauseCost(fullGcs));
    Bytes peakUsage = context.statistics.lastUsage[MemoryPool::Metaspace].used;
    for (const EventIndex row : fullGcs)
        peakUsage = peakUsage.valueOr(Bytes(0)).clampMin(
            context.events.getOccupancy(row, MemoryPool::Metaspace).usedBefore);
    const Bytes recommendedSize = roundUpOptionSize(peakUsage > Bytes(0) ? peakUsage * 2 : mebibytes(256));
    const std::string_view option = context.run.jvm.hasPermGen ? "PermSize" : "MetaspaceSize";
    finding.recommendation = peakUsage > Bytes(0)
        ? fmt::format("{} usage peaked at {}. Set the initial threshold well above that.", poolName,
                      formatBytes(peakUsage))
        : "Set the initial threshold above the application's class metadata footprint.";
    if (!recommendedSize.hasValue())
        return finding;
    // The limit may protect a container, so the threshold stays within it.
    const Bytes limit = context.run.jvm.maxMetaspace;
    if (!(limit < mebibytes(1)))
        finding.flags = {fmt::format("-XX:{}={}", option,
                                     formatOptionSize(limit < recommendedSize ? limit : recommendedSize))};
    return finding;
}

} // namespace gclens::rules
