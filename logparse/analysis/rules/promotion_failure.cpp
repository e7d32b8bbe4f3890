#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

/// CMS does not compact the old generation, so promotion can fail despite enough total free space.
bool isOldGenFragmented(const RuleContext& context, EventIndex row)
{
    return context.collector == Collector::Cms
        && context.log.computeOldGenFreeBefore(row)
        > context.events.getOccupancy(row, MemoryPool::Young).usedBefore;
}

} // namespace

RuleResult detectPromotionFailure(const RuleContext& context)
{
    const EventIndexSpan failures = context.view.getEventsWithMarker(Marker::PromotionFailure);
    if (failures.empty()) {
        const bool canFail = context.collector != Collector::Zgc && context.collector != Collector::Shenandoah
            && context.collector != Collector::Epsilon;
        return canFail && !context.statistics.promotionFailureCount.hasValue()
            ? RuleResult(InsufficientData{"promotion failures (not logged)"})
            : NoFinding{};
    }
    std::vector<EventIndex> fullGcs;
    for (const EventIndex row : failures) {
        if (const std::optional<EventIndex> fullGc = context.findFollowingFullGc(row))
            fullGcs.push_back(*fullGc);
    }
    const bool isG1 = context.collector == Collector::G1;
    GcFinding finding{
        {.severity = Severity::Warning,
         .title = formatCount(failures.size(), isG1 ? "evacuation failure" : "promotion failure"),
         .detail = isG1 ? "G1 had no free region to evacuate live objects to (to-space "
                          "exhausted), and had to roll back part of the evacuation."
                        : "The old generation had insufficient space for the objects that a Young "
                          "GC promoted, so the JVM fell back to a Full GC."}};
    finding.events = context.findLongestEvents(failures);
    finding.affectedEvents = unionSorted(failures, fullGcs);
    if (!fullGcs.empty())
        appendSentence(finding.detail,
                       fmt::format("{} followed, included in the following totals.",
                                   formatCount(fullGcs.size(), "Full GC")));
    appendSentence(finding.detail, context.formatPauseCost(finding.affectedEvents));
    appendSentence(finding.detail, formatHeadroom(context));

    // Between failures, the same space shortage makes the JVM skip the Young GC and run a Full GC. An
    // isolated failure is not treated as the cause of those.
    constexpr std::size_t maxEventsPerFailure = 10;
    if (context.getAllocationFailureEvents().size() <= maxEventsPerFailure * failures.size())
        finding.consequentEvents = context.getAllocationFailureEvents();

    const EventIndex longestEvent = finding.events.front();
    if (isOldGenFragmented(context, longestEvent)) {
        appendSentence(finding.detail,
                       fmt::format("The old generation was fragmented: it had {} free, more than the young "
                                   "generation's entire occupancy, but no large enough contiguous block.",
                                   formatBytes(context.log.computeOldGenFreeBefore(longestEvent))));
        finding.recommendation = "CMS cycles do not compact the old generation. Starting them earlier "
                                 "preserves larger free blocks and delays the failure.";
        finding.flags = makeEarlyCmsCycleFlags();
        appendSentence(finding.recommendation, formatCollectorRecommendation(context));
        return finding;
    }
    if (context.getPeakLiveSet().hasValue()) {
        appendSentence(finding.detail,
                       hasLowHeadroom(context)
                           ? "That leaves too little headroom for a spike in surviving objects."
                           : "The live set fits; garbage or a spike in surviving objects used up the "
                             "headroom before the old generation was collected.");
    }
    // G1 recovered by itself from a spike, and most of its heap is free.
    constexpr double maxAmpleLiveSetRatio = 1.0 / 3;
    if (!(isG1 && fullGcs.empty() && context.computeSeverity(failures) == Severity::Note
          && context.getPeakLiveSet() <= context.getHeapSize() * maxAmpleLiveSetRatio)
        || context.run.jvm.findFlag("G1ReservePercent"))
        recommendLargerHeap(context, finding);
    if (isG1 && !hasLowHeadroom(context)) {
        appendSentence(finding.recommendation,
                       "Increase the G1 reserve of free regions, which absorbs such spikes.");
        finding.flags.emplace_back("-XX:G1ReservePercent=20");
    }
    return finding;
}

} // namespace gclens::rules
