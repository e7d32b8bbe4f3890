#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {

RuleResult detectConcurrentModeFailure(const RuleContext& context)
{
    const EventIndexSpan failures = context.view.getEventsWithMarker(Marker::ConcurrentModeFailure);
    if (failures.empty())
        return NoFinding{};
    GcFinding finding{{.severity = Severity::Warning,
                       .title = formatCount(failures.size(), "concurrent mode failure"),
                       .detail
                       = "The old generation filled before the CMS cycle finished, so the JVM fell back "
                         "to a single-threaded, stop-the-world Full GC."}};
    finding.events = context.findLongestEvents(failures);
    finding.affectedEvents = toVector(failures);
    finding.consequentEvents = context.getAllocationFailureEvents();
    appendSentence(finding.detail, context.formatPauseCost(failures));

    const OccupancyChange oldGen = context.events.getOccupancy(finding.events.front(), MemoryPool::Old);
    const double liveSetRatio = oldGen.usedAfter / oldGen.committed;
    // Above this live set ratio, no initiating occupancy gives a cycle both garbage to reclaim and time to
    // finish.
    constexpr double maxLiveSetRatio = 0.5;
    if (!std::isnan(liveSetRatio)) {
        appendSentence(
            finding.detail,
            fmt::format("Old generation occupancy after that Full GC was {:.0f} %: {}.", 100 * liveSetRatio,
                        liveSetRatio > maxLiveSetRatio
                            ? "the old generation has too little headroom for a concurrent cycle to finish"
                            : "the old generation is large enough, but the cycle started too late or ran too "
                              "slowly"));
    }
    // The midpoint of the live set and the occupancy at the failure, rounded to 10 %.
    const double initiatingPercent = std::clamp(
        10 * std::round(5 * (liveSetRatio + std::min(1.0, oldGen.usedBefore / oldGen.committed))), 40.0,
        70.0);
    const double currentPercent = findCmsInitiatingPercent(context);
    if (liveSetRatio <= maxLiveSetRatio && !(currentPercent <= initiatingPercent)) {
        finding.recommendation = fmt::format(
            "Lower the initiating occupancy to {} % so that CMS cycles start earlier.", initiatingPercent);
        finding.flags = {fmt::format("-XX:CMSInitiatingOccupancyFraction={}", initiatingPercent),
                         "-XX:+UseCMSInitiatingOccupancyOnly"};
        return finding;
    }
    if (liveSetRatio <= maxLiveSetRatio)
        finding.recommendation = fmt::format(
            "Cycles already start at {:.0f} % occupancy, so they need more free space to finish in.",
            currentPercent);
    recommendLargerHeap(context, finding);
    return finding;
}

} // namespace gclens::rules
