#include "core/formatting.h"
#include "logparse/analysis/rules/rule_context.h"
#include "logparse/analysis/sizing/heap_model.h"
#include "logparse/analysis/sizing/heap_sizes.h"

#include <fmt/format.h>

// The members of HeapModel that choose the recommended heap size.
namespace gclens::sizing {
namespace {

// The default old generation is then twice the live set.
constexpr double liveSetFactor = 3;
// A heap in which the live set takes no more than this, and no finding asks for more, is large enough.
constexpr double maxAcceptedLiveSetRatio = 0.5;
constexpr double headroomGrowthFactor = 1.5;
constexpr double minSignificantGrowthFactor = 1.2;
// Headroom for the prediction error and for a higher load.
constexpr double overheadGoalRatio = 0.5;
constexpr double maxSearchFactor = 4;
// A larger heap is not worth its memory unless it removes this ratio of the pause time.
constexpr double minPauseTimeReduction = 0.2;

} // namespace

HeapRecommendation HeapModel::computeSmallestSafeHeap(const rules::RuleContext& context,
                                                      const HeapConstraints& constraints,
                                                      bool isExhausted) const
{
    const Bytes liveSet = m_liveSet.peak;
    if (!liveSet.hasValue())
        return {.reason = "The input has no heap size after a GC, so the live set is unknown."};
    const std::string liveSetText = fmt::format("{}{}",
                                                m_liveSet.isUpperBound ? "at most "
                                                    : isExhausted      ? "at least "
                                                                       : "",
                                                formatBytes(liveSet));
    HeapRecommendation result{.heapSize = roundUpHeapSize(liveSet * liveSetFactor),
                              .reason
                              = fmt::format("It holds three times the peak live set ({}).", liveSetText)};
    const auto requireSize = [&](Bytes size, std::string reason) {
        if (roundUpHeapSize(size) > result.heapSize)
            result = {.heapSize = roundUpHeapSize(size), .reason = std::move(reason)};
    };
    // In a large eden, much of the work can follow the last GC. Assume that the live set grew as before.
    const Bytes unobservedSize = computeAllocatedAfterLastGc(context.view);
    const Bytes finalLiveSet = liveSet * (1 + unobservedSize / context.statistics.allocated);
    if (finalLiveSet > liveSet * minSignificantGrowthFactor)
        requireSize(finalLiveSet * liveSetFactor,
                    fmt::format("It holds three times a live set of {}: {} at the last GC, extrapolated over "
                                "the {} allocated after it.",
                                formatBytes(finalLiveSet), liveSetText, formatBytes(unobservedSize)));
    const bool needsMoreHeadroom = constraints.needsMoreHeadroom || isExhausted;
    const Bytes current = getCurrentHeapSize();
    if (result.heapSize > current && !isExhausted
        && (m_liveSet.isUpperBound || (!needsMoreHeadroom && liveSet <= current * maxAcceptedLiveSetRatio)))
        result = {.heapSize = current,
                  .reason = fmt::format("The current heap holds the peak live set ({}), and the log does not "
                                        "show that a smaller one has enough headroom.",
                                        liveSetText)};

    if (needsMoreHeadroom && (m_collector == Collector::Zgc || m_collector == Collector::Shenandoah)) {
        // The log gives only a lower bound: allocation during a cycle exceeded the headroom.
        constexpr std::size_t maxCyclesPerFrequentFailure = 10;
        const bool isFrequent = context.getAllocationFailureEvents().size() * maxCyclesPerFrequentFailure
            >= context.view.getEventsOfKind(EventKind::Cycle).size();
        const double factor = isFrequent ? 4 : 2;
        const Bytes headroom = m_peakCommitted - liveSet;
        requireSize(liveSet + headroom * factor,
                    fmt::format("It holds the live set ({}) and {} times the {} of headroom that allocation "
                                "exhausted during a concurrent cycle.",
                                liveSetText, factor, formatBytes(headroom)));
    }
    if (needsMoreHeadroom)
        requireSize(
            m_peakCommitted * headroomGrowthFactor,
            fmt::format("It adds half to the {} heap that ran out of free space with a live set of {}.",
                        formatBytes(m_peakCommitted), liveSetText));
    requireSize(constraints.youngGenSize + liveSet * (liveSetFactor - 1),
                fmt::format("It holds a young generation of {} and twice the peak live set ({}).",
                            formatBytes(constraints.youngGenSize), liveSetText));
    requireSize(
        constraints.youngGenSize * 2,
        fmt::format("It is twice the young generation of {}.", formatBytes(constraints.youngGenSize)));
    requireSize(
        constraints.regionSize * minRegionCount,
        fmt::format("It holds {} regions of {}.", minRegionCount, formatBytes(constraints.regionSize)));
    return result;
}

bool HeapModel::meetsGoals(const HeapPrediction& prediction) const
{
    // The duration of a Full GC, and of a Young GC that is too long already, is not a matter of heap size.
    const GcCost logged = getLoggedCost();
    const double pauseGoal = m_goals.maxPause.toSeconds();
    const double p99Pause = m_loggedP99Pause.toSeconds();
    const bool addsLongFullGcs
        = prediction.cost.maxFullPauseSeconds > pauseGoal && logged.maxFullPauseSeconds == 0;
    const bool addsLongYoungGcs = m_collector != Collector::G1 && p99Pause <= pauseGoal
        && p99Pause * prediction.cost.meanYoungPauseSeconds / logged.meanYoungPauseSeconds > pauseGoal;
    return !addsLongFullGcs && !addsLongYoungGcs
        && prediction.gcOverheadRatio <= m_goals.maxGcOverheadRatio * overheadGoalRatio;
}

HeapRecommendation HeapModel::searchHeapSize(HeapRecommendation smallest,
                                             const HeapConstraints& constraints) const
{
    if (!smallest.heapSize.hasValue())
        return smallest;
    const Bytes current = getCurrentHeapSize();
    if (std::isnan(m_loggedOverheadRatio)) {
        // Without a prediction, the log shows that a heap is too small but not that a smaller one is enough.
        if (smallest.heapSize > current
            || (constraints.needsMoreHeadroom && smallest.heapSize > m_peakCommitted)
            || (m_costModel && smallest.heapSize == current))
            return smallest;
        return {.reason = fmt::format(
                    "The live set needs no larger heap, and the effect of another size is unknown. {}",
                    m_costModel ? "The log has no timestamps, or is shorter than a second."
                                : m_inapplicableReason)};
    }
    const bool loggedMeetsGoal = m_loggedOverheadRatio <= m_goals.maxGcOverheadRatio;
    if (smallest.heapSize == current && loggedMeetsGoal)
        return smallest;

    std::vector<HeapPrediction> candidates;
    const auto selectCandidate = [&](const HeapPrediction& candidate, std::string reason) {
        return HeapRecommendation{.heapSize = candidate.heapSize,
                                  .youngGenSize = m_costModel->hasCustomYoungGen()
                                      ? constraints.youngGenSize.valueOr(
                                            roundUpToMultiple(candidate.heapSize * (1.0 / 3), mebibytes(1)))
                                      : constraints.youngGenSize,
                                  .reason = std::move(reason)};
    };
    const Bytes largest
        = (m_peakCommitted * maxSearchFactor).clampMin(smallest.heapSize * headroomGrowthFactor);
    for (Bytes size = smallest.heapSize; size <= largest; size = getNextHeapSize(size)) {
        if (loggedMeetsGoal && size >= current && smallest.heapSize < current)
            return {.heapSize = current,
                    .reason = "The current heap meets the goals, and no smaller one is predicted to meet "
                              "them with headroom."};
        const HeapPrediction candidate = predictHeap(size, constraints.youngGenSize);
        if (!candidate.hasCost())
            continue;
        const std::string overheadText = fmt::format("The predicted GC overhead is {} in the worst minute.",
                                                     formatPercent(candidate.gcOverheadRatio));
        // A live set that requires a larger heap does not make the goal stricter than the logged heap met it.
        if (meetsGoals(candidate) || (loggedMeetsGoal && size >= current))
            return selectCandidate(
                candidate,
                fmt::format("{} {}",
                            candidates.empty()
                                ? smallest.reason
                                : "It is the smallest heap that meets the goals with headroom.",
                            overheadText));
        candidates.push_back(candidate);
    }
    if (candidates.empty())
        return smallest;
    const double lowestPauseTime
        = std::ranges::min(candidates | std::views::transform([](const HeapPrediction& candidate) {
                               return candidate.cost.pauseSeconds;
                           }));
    const auto knee = std::ranges::find_if(candidates, [&](const HeapPrediction& candidate) {
        // A heap that misses the goals is no reason to recommend a smaller one.
        return candidate.cost.pauseSeconds * (1 - minPauseTimeReduction) <= lowestPauseTime
            && candidate.heapSize >= m_peakCommitted;
    });
    const HeapPrediction& choice = knee == candidates.end()
        ? predictHeap(current.clampMin(smallest.heapSize), constraints.youngGenSize)
        : *knee;
    return selectCandidate(
        choice,
        fmt::format("{}No heap up to {} meets the goals with headroom: the predicted GC overhead is {} in "
                    "the worst minute, and a larger heap hardly reduces it.",
                    choice.heapSize == smallest.heapSize ? smallest.reason + ' ' : "",
                    formatBytes(candidates.back().heapSize), formatPercent(choice.gcOverheadRatio)));
}

} // namespace gclens::sizing
