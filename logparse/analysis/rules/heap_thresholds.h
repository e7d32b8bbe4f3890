#pragma once

#include "logparse/analysis/rules/growth.h"

namespace gclens::rules {

inline Bytes getMaxHeapOrEstimate(const RuleContext& context)
{
    return context.run.jvm.maxHeap.valueOr(context.run.jvm.estimatedMaxHeap);
}

/// Returns 0 if the pauses have no heap sizes.
Bytes sumAllocationBetweenPauses(const EventTable& events, EventIndexSpan pauses);

/// Returns the values of `trend`, a trend of the live set, at which the run's collector exhausts the heap.
ExhaustionThresholds computeHeapThresholds(const RuleContext& context, const GrowthTrend& trend);

} // namespace gclens::rules
