#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {

RuleResult detectDegeneratedGc(const RuleContext& context)
{
    if (context.collector != Collector::Shenandoah)
        return NoFinding{};
    GcFinding finding{{.severity = Severity::Warning}};
    finding.affectedEvents = context.getAllocationFailureEvents();
    const std::vector<EventIndex> degeneratedGcs = filterEvents(finding.affectedEvents, [&](EventIndex row) {
        return context.events.getKind(row) == EventKind::Degenerated;
    });
    if (degeneratedGcs.empty())
        return NoFinding{};
    finding.events = context.findLongestEvents(degeneratedGcs);
    finding.title = formatCount(degeneratedGcs.size(), "Degenerated GC");
    finding.detail = "Allocation outpaced Shenandoah: the heap filled before the concurrent cycle finished, "
                     "so the cycle completed in a stop-the-world pause.";
    if (const std::size_t fullGcCount = finding.affectedEvents.size() - degeneratedGcs.size();
        fullGcCount > 0)
        appendSentence(finding.detail,
                       fmt::format("Shenandoah also fell back to {}, included in the following totals.",
                                   formatCount(fullGcCount, "Full GC")));
    appendSentence(finding.detail, context.formatPauseCost(finding.affectedEvents));
    appendSentence(finding.detail, formatHeadroom(context));
    recommendCycleHeadroom(context, finding);
    return finding;
}

} // namespace gclens::rules
