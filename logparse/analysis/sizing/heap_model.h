#pragma once

#include "logparse/analysis/diagnosis.h"
#include "logparse/analysis/sizing/gc_cost_model.h"

namespace gclens::rules {
struct RuleContext;
}

namespace gclens::sizing {

constexpr std::string_view leakReason = "The heap leaks, so no heap size is sufficient. Fix the leak first.";

/// What the findings of a run say about its heap.
struct HeapConstraints {
    bool isLeaking = false;
    bool needsMoreHeadroom = false; ///< The logged heap ran out of free space, with an effect on the goals.
    Bytes youngGenSize = {}; ///< A proposed -Xmn.
    Bytes regionSize = {}; ///< A proposed G1 region size.
};

struct HeapPrediction {
    Bytes heapSize;
    GcCost cost
        = {}; ///< Unknown if `reason` is set, except that `reason` can also explain a missing CPU time.
    double gcOverheadRatio = unknownValue; ///< In the worst minute.
    std::optional<bool> isOutOfMemory = std::nullopt;
    std::string reason = {};

    bool hasCost() const { return !std::isnan(cost.collectionCount); }
};

struct HeapRecommendation {
    Bytes heapSize = {};
    Bytes youngGenSize = {}; ///< Known if `heapSize` assumes another -Xmn than the logged one.
    std::string reason = {}; ///< What determines `heapSize`, or why it is unknown.
};

/// The source of every heap size in advice: for one run, the heap that the logged work needs, and what that
/// work would cost in another heap. It is immutable, and does not refer to the log.
class HeapModel {
public:
    HeapModel(const rules::RuleContext& context, const HeapConstraints& constraints);

    std::size_t getRunIndex() const { return m_runIndex; }
    bool isLeaking() const { return m_isLeaking; }
    Bytes getMaxHeapSize() const { return m_maxHeapSize; }
    Bytes getPeakCommitted() const { return m_peakCommitted; }
    /// The max heap size or, if the log does not have it, the peak committed size.
    Bytes getCurrentHeapSize() const { return m_maxHeapSize.valueOr(m_peakCommitted); }
    const LiveSetEstimate& getLiveSet() const { return m_liveSet; }
    /// The smallest heap in which the logged work completes. An upper bound if the live set is one.
    Bytes getMinimumHeapSize() const { return m_minimumHeapSize; }
    const HeapRecommendation& getRecommendation() const { return m_recommendation; }
    /// Why the model predicts no costs. Empty if it does.
    const std::string& getInapplicableReason() const { return m_inapplicableReason; }
    /// Sentences that state what the container size and the predictions assume.
    std::vector<std::string> listAssumptions() const;
    GcCost getLoggedCost() const { return m_costModel ? m_costModel->getLoggedCost() : GcCost(); }

    /// A memory limit for `heapSize` and the JVM's native memory.
    Bytes computeContainerSize(Bytes heapSize) const;
    /// Predicts the logged work with -Xms = -Xmx = `heapSize`, in a time that is independent of the log's
    /// size.
    HeapPrediction predictHeap(Bytes heapSize, Bytes youngGenSize = {}) const;
    /// Returns the minimum heap, and a size beyond the committed and the recommended one.
    std::pair<Bytes, Bytes> getHeapSizeRange() const;
    /// Returns conventional sizes in that range, or none if the model predicts no costs.
    std::vector<Bytes> listHeapSizes(std::size_t maxCount) const;

private:
    void buildCostModel(const rules::RuleContext& context, bool isExhausted);
    void measureOverhead(const rules::RuleContext& context);
    bool meetsGoals(const HeapPrediction& prediction) const;
    HeapRecommendation computeSmallestSafeHeap(const rules::RuleContext& context,
                                               const HeapConstraints& constraints, bool isExhausted) const;
    HeapRecommendation searchHeapSize(HeapRecommendation smallest, const HeapConstraints& constraints) const;

    std::size_t m_runIndex;
    Goals m_goals;
    bool m_isLeaking;
    Collector m_collector;
    Bytes m_maxHeapSize;
    Bytes m_peakCommitted;
    Bytes m_measuredNativeSize;
    Bytes m_nativeSize; ///< Native memory that is independent of the heap size.
    LiveSetEstimate m_liveSet;
    Bytes m_minimumHeapSize;
    double m_loggedOverheadRatio = unknownValue;
    Duration m_loggedP99Pause;
    std::optional<GcCostModel> m_costModel;
    std::string m_inapplicableReason;
    HeapRecommendation m_recommendation;
};

} // namespace gclens::sizing
