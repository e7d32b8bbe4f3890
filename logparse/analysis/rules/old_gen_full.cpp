#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

enum class FullGcReason : std::uint8_t { LargeAllocation, OldGenExpansion, InsufficientPromotionSpace };

// Minimum eden size as a ratio of the committed young generation, which includes one survivor space that is
// no larger than eden.
constexpr double minEdenRatio = 0.45;
constexpr double oldGenExpansionFactor = 1.05;
// Old generation occupancy after GC above which the next Full GC is imminent.
constexpr double highOccupancyRatio = 0.8;

/// One allocation can trigger several GCs with no allocation between them. Returns the first GC of the
/// sequence that ends at `row`.
EventIndex findFirstGcOfSequence(const RuleContext& context, EventIndex row)
{
    constexpr int maxSequenceLength = 4;
    const EventTable& events = context.events;
    for (int step = 0; step < maxSequenceLength; ++step) {
        const std::optional<EventIndex> previous = context.log.findPreviousPause(row);
        if (!previous
            || !(events.getOccupancy(row, MemoryPool::Heap).usedBefore
                     - events.getOccupancy(*previous, MemoryPool::Heap).usedAfter
                 <= kibibytes(64)))
            break;
        row = *previous;
    }
    return row;
}

Bytes findPreviousYoungCapacity(const RuleContext& context, EventIndex row)
{
    std::optional<EventIndex> previous = context.log.findPreviousPause(row);
    // Serial logs no generation sizes for a Young GC that it abandons for a Full GC.
    if (previous && !context.events.getOccupancy(*previous, MemoryPool::Young).hasAnyValue())
        previous = context.log.findPreviousPause(*previous);
    return previous ? context.events.getOccupancy(*previous, MemoryPool::Young).committed : Bytes();
}

FullGcReason classifyFullGc(const RuleContext& context, EventIndex row)
{
    const EventTable& events = context.events;
    const EventIndex first = findFirstGcOfSequence(context, row);
    const OccupancyChange youngGen = events.getOccupancy(first, MemoryPool::Young);
    // The committed size of an event is that after the GC, which may have expanded the young generation.
    const Bytes previousCapacity = findPreviousYoungCapacity(context, first);
    const Bytes youngCapacity = previousCapacity < youngGen.committed ? previousCapacity : youngGen.committed;
    // Up to JDK 21, Parallel runs a Young GC first, so an excerpt without that event is inconclusive.
    const bool isStandaloneFullGc = events.getGcCause(row) == GcCause::AllocationFailure
        && context.log.findPreviousPause(first)
        && (context.collector != Collector::Parallel || context.run.jvm.getMajorVersion() > 21);
    if ((events.getKind(first) == EventKind::Young || isStandaloneFullGc)
        && events.getGcCause(row) != GcCause::Ergonomics
        && youngGen.usedBefore < youngCapacity * minEdenRatio)
        return FullGcReason::LargeAllocation;
    const OccupancyChange oldGen = events.getOccupancy(row, MemoryPool::Old);
    if (oldGen.committed
        > (oldGen.usedBefore + context.log.computeOldGenFreeBefore(row)) * oldGenExpansionFactor)
        return FullGcReason::OldGenExpansion;
    // Parallel keeps the old generation just above its occupancy while it meets its throughput goal.
    const bool isShrunkByErgonomics = oldGen.usedAfter > oldGen.committed * highOccupancyRatio
        && oldGen.committed < context.run.jvm.maxHeap * 0.33
        && events.getOccupancy(row, MemoryPool::Heap).committed < context.run.jvm.maxHeap * 0.66;
    return isShrunkByErgonomics ? FullGcReason::OldGenExpansion : FullGcReason::InsufficientPromotionSpace;
}

std::string formatOldGenOccupancy(const RuleContext& context, EventIndex row, bool isOnlyFullGc)
{
    const OccupancyChange oldGen = context.events.getOccupancy(row, MemoryPool::Old);
    const Bytes freeBytes = context.log.computeOldGenFreeBefore(row);
    const std::string eventText
        = isOnlyFullGc ? "the Full GC" : "the Full GC " + formatEventTime(context.log, row);
    if (!freeBytes.hasValue())
        return fmt::format("Before {}, the old generation had {} used; after it, {}.", eventText,
                           formatBytes(oldGen.usedBefore), formatBytes(oldGen.usedAfter));
    return fmt::format(
        "Before {}, the old generation had {} committed - {} used = {} free; after it, {} used.", eventText,
        formatKilobytes(oldGen.usedBefore + freeBytes), formatKilobytes(oldGen.usedBefore),
        formatKilobytes(freeBytes), formatKilobytes(oldGen.usedAfter));
}

void explainLargeAllocation(const RuleContext& context, EventIndex row, GcFinding& finding)
{
    const OccupancyChange youngGen
        = context.events.getOccupancy(findFirstGcOfSequence(context, row), MemoryPool::Young);
    finding.title += " (large allocation did not fit in the old generation)";
    appendSentence(
        finding.detail,
        fmt::format("The young generation was collected at only {:.0f} % occupancy, so a single allocation "
                    "exceeded the free space in eden and did not fit in the old generation either. This is "
                    "inferred: the log does not record the allocation size.",
                    100 * (youngGen.usedBefore / youngGen.committed)));
    finding.recommendation = "Find the allocation site of the large array or buffer, and process the data in "
                             "chunks if possible.";
    if (hasLowHeadroom(context))
        recommendLargerHeap(context, finding);
    finding.consequentEvents = context.findOutOfMemoryErrors(MemoryPool::Heap);
}

/// True if the heap started larger than it was at `row`, so that its initial size is not the cause.
bool hasHeapShrunk(const RuleContext& context, EventIndex row)
{
    const JvmInfo& jvm = context.run.jvm;
    return jvm.initialHeap >= jvm.maxHeap
        || context.events.getOccupancy(context.view.getPauses().front(), MemoryPool::Old).committed
        > context.events.getOccupancy(row, MemoryPool::Old).committed * oldGenExpansionFactor;
}

void explainShrunkOldGen(const RuleContext& context, EventIndex row, GcFinding& finding)
{
    finding.title += " (old generation shrunk by adaptive sizing)";
    appendSentence(
        finding.detail,
        fmt::format(
            "The JVM had reduced the heap to {}, and keeps the old generation just above its occupancy. "
            "The cause is neither the initial heap size nor a memory shortage.",
            formatBytes(context.events.getOccupancy(row, MemoryPool::Heap).committed)));
    const JvmInfo& jvm = context.run.jvm;
    // Without adaptive sizing, Parallel never expands the heap beyond its initial size.
    if (context.collector == Collector::Parallel && jvm.initialHeap >= jvm.maxHeap) {
        finding.recommendation = "Parallel GC shrinks the heap even if -Xms equals -Xmx. Disable adaptive "
                                 "sizing to keep its size.";
        finding.flags = {"-XX:-UseAdaptiveSizePolicy"};
    } else {
        finding.recommendation = "Keep the heap from shrinking: set -Xms to its steady-state size.";
        finding.heapRequest = HeapRequest::FixedSize;
    }
}

void explainOldGenExpansion(const RuleContext& context, GcFinding& finding)
{
    const bool showsInitialSize = context.run.hasJvmStart || context.run.jvm.initialHeap.hasValue();
    finding.title += showsInitialSize ? " (old generation expanding from a small initial heap)"
                                      : " (old generation expanding)";
    appendSentence(finding.detail,
                   "The JVM runs a Full GC before it expands the old generation, so the cause is a heap "
                   "below its max size, not a memory shortage.");
    finding.recommendation = "Set the initial heap size (-Xms) to the steady-state heap size.";
    finding.heapRequest = HeapRequest::FixedSize;
}

void explainInsufficientPromotionSpace(const RuleContext& context, EventIndex row, GcFinding& finding)
{
    finding.title += " (old generation full)";
    appendSentence(finding.detail,
                   "The old generation had insufficient space for the expected promotion from the next Young "
                   "GC, so the JVM ran a Full GC.");
    appendSentence(finding.detail, formatHeadroom(context));
    const OccupancyChange oldGen = context.events.getOccupancy(row, MemoryPool::Old);
    if (hasLowHeadroom(context)) {
        recommendLargerHeap(context, finding);
    } else if (oldGen.usedAfter > oldGen.committed * highOccupancyRatio) {
        finding.recommendation = "The heap has enough headroom, but the old generation is undersized for the "
                                 "live set. Give the old generation its default two thirds of the heap.";
        // An -Xmn that the log does not show would override NewRatio.
        const Bytes youngGenSize = mebibytes(context.getHeapSize().getCount() / 3 / mebibytes(1).getCount());
        finding.flags = {context.run.jvm.flags.empty() && youngGenSize > Bytes(0)
                             ? "-Xmn" + formatOptionSize(youngGenSize)
                             : "-XX:NewRatio=2"};
    } else if (context.collector == Collector::Cms) {
        finding.recommendation = "CMS should collect the old generation before it fills. Lower the "
                                 "initiating occupancy so that cycles start earlier.";
        finding.flags = makeEarlyCmsCycleFlags();
    } else {
        finding.recommendation
            = fmt::format("A Full GC is how this collector normally reclaims the old generation{}. A larger "
                          "heap reduces Full GC frequency, not duration.",
                          finding.severity == Severity::Note ? ", and the GC overhead is low here" : "");
        appendSentence(finding.recommendation, formatCollectorRecommendation(context));
    }
}

} // namespace

RuleResult detectOldGenFull(const RuleContext& context)
{
    GcFinding finding;
    finding.affectedEvents = toVector(context.view.getEventsWithMarker(Marker::OldGenFull));
    if (finding.affectedEvents.empty())
        return NoFinding{};
    std::array<std::vector<EventIndex>, 3> eventsByReason;
    for (const EventIndex row : finding.affectedEvents)
        eventsByReason.at(static_cast<std::size_t>(classifyFullGc(context, row))).push_back(row);
    const auto* largestGroup = std::ranges::max_element(eventsByReason, {}, &std::vector<EventIndex>::size);
    const auto reason = static_cast<FullGcReason>(largestGroup - eventsByReason.data());

    finding.severity = context.computeSeverity(finding.affectedEvents);
    finding.events = context.findLongestEvents(*largestGroup);
    finding.title = formatCount(finding.affectedEvents.size(), "Full GC");
    finding.detail = context.formatPauseCost(finding.affectedEvents);
    appendSentence(
        finding.detail,
        formatOldGenOccupancy(context, finding.events.front(), finding.affectedEvents.size() == 1));
    if (reason == FullGcReason::LargeAllocation)
        explainLargeAllocation(context, finding.events.front(), finding);
    else if (reason == FullGcReason::OldGenExpansion && hasHeapShrunk(context, finding.events.front()))
        explainShrunkOldGen(context, finding.events.front(), finding);
    else if (reason == FullGcReason::OldGenExpansion)
        explainOldGenExpansion(context, finding);
    else
        explainInsufficientPromotionSpace(context, finding.events.front(), finding);
    if (const std::size_t otherReasonCount = finding.affectedEvents.size() - largestGroup->size();
        otherReasonCount > 0)
        appendSentence(
            finding.detail,
            fmt::format(
                "This applies to {} of the Full GCs; the old generation was full for other reasons in {}.",
                formatCount(largestGroup->size()), formatCount(otherReasonCount)));
    return finding;
}

} // namespace gclens::rules
