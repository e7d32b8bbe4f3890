#pragma once

#include "jvmreports/nmt/usage_series.h"

namespace gclens::nmt {

/// What other inputs say about the JVM. Each value may be unknown.
struct JvmMemory {
    Bytes memoryLimit = {}; ///< Of the container or the host.
    Bytes maxHeap = {};
    Bytes usedHeap = {};
};

Diagnosis diagnoseUsage(const UsageSeries& series, const JvmMemory& jvm);
std::vector<std::string_view> getUsageFindingIds();

/// Returns the category outside the heap with the highest value of `getSize`, or null.
const CategorySeries* findLargestCategory(const UsageSeries& series,
                                          Bytes (CategorySeries::*getSize)() const);
/// Returns a sentence on the committed size, and on its largest part outside the heap.
std::string describeFootprint(const UsageSeries& series);

/// Returns a few words on what the JVM counts in a category, or nothing if it is a minor one.
std::string_view describeCategory(std::string_view name);

} // namespace gclens::nmt
