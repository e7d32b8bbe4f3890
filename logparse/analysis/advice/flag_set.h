#pragma once

#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/sizing/heap_model.h"

namespace gclens::rules {

/// Returns what `findings`, the root causes in one run, require of its heap.
sizing::HeapConstraints collectHeapConstraints(std::span<GcFinding* const> findings);

/// Removes from `finding` all that depends on the heap size, for a run that the heap model does not describe.
void removeHeapRequest(GcFinding& finding);

/// Merges the flags that `findings` propose into one set for the JVM of `context`, with every heap size from
/// `model`. Replaces the flags of each finding with its subset of the result, and completes its
/// recommendation. `findings` are root causes, by descending severity.
std::vector<FlagChange> consolidateFlags(const RuleContext& context, const sizing::HeapModel& model,
                                         std::span<GcFinding* const> findings);

} // namespace gclens::rules
