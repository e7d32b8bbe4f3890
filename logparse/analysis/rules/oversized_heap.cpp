#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/sizing/heap_model.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

// The log of a JVM that is still running must cover more than start-up and a short period after it.
constexpr Duration minObservedDuration = 15min;
constexpr double minOversizeFactor = 2;
constexpr Bytes minSavedSize = mebibytes(256);

} // namespace

RuleResult detectOversizedHeap(const RuleContext& context)
{
    // A limit that the JVM never committed costs no memory.
    const Bytes committed = context.statistics.lastUsage[MemoryPool::Heap].committed;
    const bool hasExited = context.view.endsWithJvmExit(context.run) && context.run.hasJvmStart
        && context.view.getSegments().front().rows.from == context.run.getFirstRow();
    if (!(committed > minSavedSize) || !(hasExited || context.statistics.logDuration >= minObservedDuration)
        || context.view.getPauses().empty())
        return NoFinding{};
    const sizing::HeapModel model(context, {});
    const Bytes size = model.getRecommendation().heapSize;
    if (!(size * minOversizeFactor <= committed && committed - size >= minSavedSize))
        return NoFinding{};

    const sizing::LiveSetEstimate& liveSet = model.getLiveSet();
    const sizing::HeapPrediction prediction = model.predictHeap(size);
    GcFinding finding{
        {.severity = Severity::Note,
         .title = fmt::format("Oversized heap: {} committed for a live set of {}{}", formatBytes(committed),
                              liveSet.isUpperBound ? "at most " : "", formatBytes(liveSet.peak)),
         .detail = fmt::format("A heap of {} saves {}. For the same work it needs about {} instead of {}.",
                               formatBytes(size), formatBytes(committed - size),
                               formatCount(Count::fromDouble(prediction.cost.collectionCount), "GC"),
                               formatCount(Count::fromDouble(model.getLoggedCost().collectionCount))),
         .recommendation = "Size the heap from a log that includes the peak load."}};
    finding.heapRequest = HeapRequest::Smaller;
    finding.events = {context.liveSetSeries.findLatestSample()
                          .value_or(LiveSetSample{context.view.getPauses().back()})
                          .row};
    return finding;
}

} // namespace gclens::rules
