#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {

RuleResult detectHeapExhaustion(const RuleContext& context)
{
    if (context.thrashingIntervals.empty())
        return NoFinding{};
    const std::vector<EventIndex>& longestInterval
        = *std::ranges::max_element(context.thrashingIntervals, {}, &std::vector<EventIndex>::size);
    const EventTable& events = context.events;
    GcFinding finding{{.severity = Severity::Critical, .isEvidenceSequence = true}};
    for (const std::vector<EventIndex>& interval : context.thrashingIntervals)
        finding.affectedEvents.insert(finding.affectedEvents.end(), interval.begin(), interval.end());
    finding.events
        = {longestInterval.front(), longestInterval[longestInterval.size() / 2], longestInterval.back()};

    const MemoryPool pool = hasFixedOldGeneration(context.collector)
            && events.getOccupancy(longestInterval.back(), MemoryPool::Old).committed.hasValue()
        ? MemoryPool::Old
        : MemoryPool::Heap;
    const OccupancyChange occupancy = events.getOccupancy(longestInterval.back(), pool);
    if (context.run.counters) {
        finding.title = fmt::format("Heap exhaustion: GC thrashing for {}",
                                    formatCount(longestInterval.size(), "sample"));
        finding.detail
            = fmt::format("Starting {}, Full GCs ran back to back while the old generation stayed full.",
                          formatEventTime(context.log, longestInterval.front()));
    } else {
        finding.title = fmt::format("Heap exhaustion: {} reclaimed almost nothing",
                                    formatCount(longestInterval.size(), "back-to-back Full GC"));
        finding.detail
            = fmt::format("GC thrashing started {}. After the last Full GC, {} occupancy was still {} of {}.",
                          formatEventTime(context.log, longestInterval.front()),
                          pool == MemoryPool::Old ? "old generation" : "heap",
                          formatBytes(occupancy.usedAfter), formatBytes(occupancy.committed));
        appendSentence(finding.detail, context.formatPauseCost(longestInterval));
    }
    if (context.thrashingIntervals.size() > 1)
        appendSentence(finding.detail,
                       fmt::format("The log has {} GC thrashing intervals.",
                                   formatCount(context.thrashingIntervals.size())));
    finding.consequentEvents
        = unionSorted(context.getAllocationFailureEvents(), context.findOutOfMemoryErrors(MemoryPool::Heap));
    const Bytes maxHeapSize = context.run.jvm.maxHeap;
    if (events.getOccupancy(longestInterval.back(), MemoryPool::Heap).committed < maxHeapSize * 0.5) {
        appendSentence(finding.detail,
                       fmt::format("The JVM did not expand the heap, although the max heap size is {}. "
                                   "Parallel GC does not expand it when adaptive sizing is disabled.",
                                   formatBytes(maxHeapSize)));
        finding.recommendation = "Raise the initial heap size (-Xms).";
        finding.heapRequest = HeapRequest::FixedSize;
        return finding;
    }
    appendSentence(finding.detail,
                   "The live set does not fit in the heap, so the JVM spends most of its time in GC. This "
                   "continues until the application releases objects or fails with an OutOfMemoryError.");
    recommendLargerHeap(context, finding);
    appendSentence(finding.recommendation,
                   "If the live set is larger than expected, find out what retains it.");
    recommendHeapDump(context, finding);
    return finding;
}

} // namespace gclens::rules
