#pragma once

#include "logparse/analysis/rules/growth.h"

namespace gclens::rules {

/// Returns a clause, starting with "; ", on how long the heap would last if growth that does not yet prove a
/// leak were one. Returns an empty string if nothing grows.
std::string formatEarlyLeakEstimate(const RuleContext& context, SeriesSpan fullGcSamples,
                                    SeriesSpan concurrentSamples, const GrowthCriteria& criteria);

} // namespace gclens::rules
