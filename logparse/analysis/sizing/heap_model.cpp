#include "logparse/analysis/sizing/heap_model.h"

#include "core/formatting.h"
#include "logparse/analysis/advice/jvm_option.h"
#include "logparse/analysis/rules/rule_context.h"
#include "logparse/analysis/sizing/heap_sizes.h"

#include <fmt/format.h>

namespace gclens::sizing {
namespace {

constexpr double minCollectionCount = 5;
// In a heap that is fuller than this, promoted garbage in the live set estimate decides the Full GC count.
constexpr double maxUnmeasuredOccupancyRatio = 0.6;
constexpr double maxHumongousGcRatio = 0.25;

/// The ratio of the heap that the live set can fill before the JVM throws OutOfMemoryError.
double getUsableHeapRatio(Collector collector)
{
    switch (collector) {
    case Collector::Serial:
    case Collector::Cms: return 0.95;
    case Collector::G1: return 0.92;
    default: return 0.88;
    }
}

/// Returns true if the run has a heap OutOfMemoryError, or ends while it is thrashing.
bool endsInExhaustion(const rules::RuleContext& context)
{
    if (!context.findOutOfMemoryErrors(MemoryPool::Heap).empty())
        return true;
    if (context.thrashingIntervals.empty())
        return false;
    // G1 logs a few other pauses after its last Full GC.
    constexpr std::size_t maxTrailingCount = 10;
    // With a full old generation, Serial and Parallel still make progress while a Full GC empties eden.
    constexpr double minReclaimedRatio = 0.15;
    const EventIndex lastRow = context.thrashingIntervals.back().back();
    const OccupancyChange heap = context.events.getOccupancy(lastRow, MemoryPool::Heap);
    return !(heap.usedBefore - heap.usedAfter >= heap.committed * minReclaimedRatio)
        && LogView::getSubrange(context.activity.getObservations(context.view), lastRow,
                                context.run.getEndRow())
               .size()
        <= maxTrailingCount;
}

Bytes findPeakCommitted(const rules::RuleContext& context)
{
    const auto getCommitted = [&](EventIndex row) {
        const OccupancyChange heap = context.events.getOccupancy(row, MemoryPool::Heap);
        return heap.committed.valueOr(heap.usedBefore);
    };
    Bytes peak = context.statistics.lastUsage[MemoryPool::Heap].committed;
    for (const EventIndexSpan rows :
         {context.activity.getObservations(context.view), context.view.getEventsOfKind(EventKind::Cycle)}) {
        const Bytes maximum = findSampledMaximum(rows, getCommitted);
        peak = peak.valueOr(maximum).clampMin(maximum);
    }
    return peak > Bytes(0) ? peak : Bytes();
}

Bytes estimateNativeSize(const rules::RuleContext& context)
{
    // A GC log has no figure for the code cache, thread stacks and malloc arenas.
    constexpr Bytes unloggedSize = mebibytes(192);
    constexpr Bytes defaultMetaspaceSize = mebibytes(128);
    const MemoryUsage& metaspace = context.statistics.lastUsage[MemoryPool::Metaspace];
    // At a GC, JDK 8 logs the reserved size in place of the committed one, so derive it from the used size.
    return unloggedSize + (metaspace.used * 1.5).valueOr(defaultMetaspaceSize)
        + findSizeFlag(context.run.jvm, "MaxDirectMemorySize").valueOr(Bytes(0));
}

} // namespace

HeapModel::HeapModel(const rules::RuleContext& context, const HeapConstraints& constraints)
    : m_runIndex(static_cast<std::size_t>(&context.run - context.log.runs.data()))
    , m_goals(context.goals)
    , m_isLeaking(constraints.isLeaking)
    , m_collector(context.collector)
    , m_maxHeapSize(context.run.jvm.maxHeap)
    , m_peakCommitted(findPeakCommitted(context))
    , m_measuredNativeSize(context.run.jvm.nativeMemory)
    , m_nativeSize(addNativeMemoryMargin(m_measuredNativeSize).valueOr(estimateNativeSize(context)))
    , m_liveSet(estimatePeakLiveSet(context.view, context.liveSetSeries))
    , m_loggedP99Pause(context.statistics.p99Pause)
{
    const bool isExhausted = endsInExhaustion(context);
    // A short job that completed has a finite live set, even if that grew until the end.
    constexpr Duration maxJobDuration = 5min;
    const bool isCompletedJob = !isExhausted && context.statistics.logDuration <= maxJobDuration
        && context.view.endsWithJvmExit(context.run);
    const bool isUnbounded = m_isLeaking && !isCompletedJob;
    if (!isExhausted && !isUnbounded) {
        m_minimumHeapSize
            = roundUpToMultiple(m_liveSet.peak * (1 / getUsableHeapRatio(m_collector)), mebibytes(1));
        // The work did complete in the logged heap.
        if (m_minimumHeapSize > m_maxHeapSize)
            m_minimumHeapSize = m_maxHeapSize;
    }
    if (isUnbounded) {
        m_inapplicableReason = m_recommendation.reason = leakReason;
        return;
    }
    buildCostModel(context, isExhausted);
    measureOverhead(context);
    m_recommendation
        = searchHeapSize(computeSmallestSafeHeap(context, constraints, isExhausted), constraints);
    if (m_isLeaking)
        m_recommendation.reason.insert(
            0,
            "The live set grew until the JVM exited, so the sizes hold only for the logged amount of work. ");

    // From 32 GB, references take 8 bytes instead of 4, so up to 48 GB hold no more objects than 31 GB.
    constexpr Bytes maxCompressedOopsHeapSize = mebibytes(31L * 1024);
    if (Bytes& size = m_recommendation.heapSize; m_collector != Collector::Zgc
        && size > maxCompressedOopsHeapSize && size < mebibytes(48L * 1024)
        && getCurrentHeapSize() < mebibytes(32L * 1024)) {
        size = maxCompressedOopsHeapSize.clampMin(getCurrentHeapSize());
        m_recommendation.reason += " It is limited to stay below 32 GB, which keeps compressed oops enabled.";
    }
}

void HeapModel::buildCostModel(const rules::RuleContext& context, bool isExhausted)
{
    if (isExhausted) {
        m_inapplicableReason
            = "The heap was exhausted, so the log does not show the complete work or its peak live set.";
    } else if (context.run.counters || !context.run.format->hasPauseEvents
               || context.run.format->omitsPauses) {
        m_inapplicableReason = "Predictions require a GC log that has every collection.";
    } else if (m_collector != Collector::Serial && m_collector != Collector::Parallel
               && m_collector != Collector::G1) {
        m_inapplicableReason
            = fmt::format("Predictions cover HotSpot's Serial, Parallel and G1 collectors, {}.",
                          m_collector == Collector::Unknown ? "and the log names none of them"
                                                            : fmt::format("not {}", toString(m_collector)));
    } else if (!context.run.format->vmName.empty()) {
        m_inapplicableReason = fmt::format("Predictions cover HotSpot, not {}.", context.run.format->vmName);
    }
    if (!m_inapplicableReason.empty())
        return;
    AllocationProfile profile = buildAllocationProfile(context.view, context.liveSetSeries, m_liveSet);
    if (profile.intervals.empty() || profile.youngGcs.count < minCollectionCount
        || !m_peakCommitted.hasValue() || !m_liveSet.peak.hasValue())
        m_inapplicableReason
            = fmt::format("Predictions require {} Young GCs with heap sizes.", minCollectionCount);
    else if (profile.humongousGcCount > maxHumongousGcRatio * profile.youngGcs.count)
        m_inapplicableReason = "Humongous allocations, not a full eden, trigger many of the GCs. The model "
                               "does not cover them.";
    else if (profile.forcedFullGcs.count > profile.youngGcs.count / 2)
        m_inapplicableReason = "System.gc(), Metaspace or a tool, not a full eden, triggers many of the GCs. "
                               "Their count is independent of the heap size.";
    else
        m_costModel.emplace(std::move(profile), context.run.jvm, m_peakCommitted, m_liveSet.peak);
}

void HeapModel::measureOverhead(const rules::RuleContext& context)
{
    const OverheadWindow& window = context.getWorstOverheadWindow();
    if (!m_costModel || window.rows.empty())
        return;
    // The heap size determines how often a pause occurs, so one long pause does not scale with it.
    const double maxPauseRatio = context.events.getDuration(context.findLongestEvents(window.rows).front())
        / context.getOverheadWindowLength();
    m_loggedOverheadRatio
        = std::min(0.99,
                   maxPauseRatio > window.overheadRatio / 2
                       ? std::fmax(window.overheadRatio - maxPauseRatio, 1 - context.statistics.throughput)
                       : window.overheadRatio);
}

Bytes HeapModel::computeContainerSize(Bytes heapSize) const
{
    // Card tables, marking bitmaps and remembered sets grow with the heap.
    const double gcDataRatio = hasFixedOldGeneration(m_collector) ? 0.05 : 0.10;
    return roundUpToMultiple(heapSize * (1 + gcDataRatio) + m_nativeSize, mebibytes(64));
}

HeapPrediction HeapModel::predictHeap(Bytes heapSize, Bytes youngGenSize) const
{
    HeapPrediction prediction{.heapSize = heapSize};
    if (youngGenSize >= heapSize) {
        prediction.reason = fmt::format("The young generation ({}) must be smaller than the heap.",
                                        formatBytes(youngGenSize));
        return prediction;
    }
    if (heapSize >= m_minimumHeapSize) {
        prediction.isOutOfMemory = false;
    } else if (m_minimumHeapSize.hasValue() && !m_liveSet.isUpperBound) {
        prediction.isOutOfMemory = true;
        prediction.reason = fmt::format("The live set of {} does not fit.", formatBytes(m_liveSet.peak));
        return prediction;
    }
    if (!m_costModel) {
        prediction.reason = m_inapplicableReason;
        return prediction;
    }
    if (m_liveSet.isUpperBound && heapSize < m_peakCommitted
        && m_liveSet.peak > heapSize * maxUnmeasuredOccupancyRatio) {
        prediction.reason
            = fmt::format("No late old generation GC measured how much of the {} in use is live.",
                          formatBytes(m_liveSet.peak));
        return prediction;
    }
    prediction.cost = m_costModel->predictCost(heapSize, youngGenSize);
    if (std::isnan(prediction.cost.cpuSeconds))
        prediction.reason = "The log has no CPU times.";
    // The application's own time stays the same.
    const double pauseToMutatorRatio = m_loggedOverheadRatio / (1 - m_loggedOverheadRatio)
        * prediction.cost.pauseSeconds / getLoggedCost().pauseSeconds;
    prediction.gcOverheadRatio = pauseToMutatorRatio / (1 + pauseToMutatorRatio);
    return prediction;
}

std::vector<std::string> HeapModel::listAssumptions() const
{
    std::vector<std::string> assumptions;
    if (m_recommendation.heapSize.hasValue() && m_measuredNativeSize.hasValue())
        assumptions.push_back(
            fmt::format("The container limit allows {} outside the heap: the peak of {} that Native Memory "
                        "Tracking measured, and a margin for what it does not track. That holds only if "
                        "native memory has stopped growing.",
                        formatBytes(m_nativeSize), formatBytes(m_measuredNativeSize)));
    else if (m_recommendation.heapSize.hasValue())
        assumptions.push_back(
            fmt::format("The container limit allows {} for Metaspace, code and threads; add the direct "
                        "buffers and native libraries that the log does not show.",
                        formatBytes(m_nativeSize)));
    if (!m_costModel)
        return assumptions;
    assumptions.emplace_back("Predictions are for the same work as in the log, with -Xms equal to -Xmx.");
    if (m_costModel->hasCustomYoungGen())
        assumptions.emplace_back("The logged young generation has a custom size. Predictions use the "
                                 "default, a third of the heap, unless one is specified.");
    if (m_costModel->isEdenLimited())
        assumptions.emplace_back("G1's pause time target or -Xmn limits eden in this log, so a larger heap "
                                 "hardly reduces the Young GC count.");
    return assumptions;
}

std::pair<Bytes, Bytes> HeapModel::getHeapSizeRange() const
{
    const Bytes smallest = m_minimumHeapSize.clampMin(mebibytes(2));
    return {smallest, (smallest * 4).clampMin(m_peakCommitted * 2).clampMin(m_recommendation.heapSize * 2)};
}

std::vector<Bytes> HeapModel::listHeapSizes(std::size_t maxCount) const
{
    if (!m_costModel)
        return {};
    const auto [smallest, largest] = getHeapSizeRange();
    std::vector<Bytes> sizes;
    for (Bytes size = roundUpHeapSize(smallest); size.hasValue() && (sizes.empty() || sizes.back() < largest);
         size = getNextHeapSize(size))
        sizes.push_back(size);
    const std::size_t stride = (sizes.size() + maxCount - 1) / maxCount;
    return sizes | std::views::stride(std::max<std::size_t>(stride, 1)) | std::ranges::to<std::vector>();
}

} // namespace gclens::sizing
