#include "logparse/analysis/rules/gc_rule.h"

namespace gclens::rules {

// Each rule is defined in a file of its own, and described in docs/findings.md.
// NOLINTBEGIN(readability-redundant-declaration): redundant only within the unity build.
RuleResult detectAllocationStall(const RuleContext& context);
RuleResult detectBadFlag(const RuleContext& context);
RuleResult detectConcurrentModeFailure(const RuleContext& context);
RuleResult detectDegeneratedGc(const RuleContext& context);
RuleResult detectExplicitGc(const RuleContext& context);
RuleResult detectHeapExhaustion(const RuleContext& context);
RuleResult detectHeapLeak(const RuleContext& context);
RuleResult detectHumongousAllocation(const RuleContext& context);
RuleResult detectHighKernelTime(const RuleContext& context);
RuleResult detectLongPause(const RuleContext& context);
RuleResult detectLowThroughput(const RuleContext& context);
RuleResult detectOsStall(const RuleContext& context);
RuleResult detectMetaspaceGc(const RuleContext& context);
RuleResult detectMetaspaceLeak(const RuleContext& context);
RuleResult detectOldGenFull(const RuleContext& context);
RuleResult detectOutOfMemory(const RuleContext& context);
RuleResult detectOversizedHeap(const RuleContext& context);
RuleResult detectPrematurePromotion(const RuleContext& context);
RuleResult detectPromotionFailure(const RuleContext& context);
RuleResult detectSlowSafepoint(const RuleContext& context);
RuleResult detectSparseLogging(const RuleContext& context);
// NOLINTEND(readability-redundant-declaration)

std::span<const GcRule> getRegisteredRules()
{
    static constexpr GcRule rules[] = {
        {"machine-stall", detectOsStall, CausalRole::External},
        {"kernel-time", detectHighKernelTime, CausalRole::External},
        {"metaspace-leak", detectMetaspaceLeak, CausalRole::Root},
        {"heap-leak", detectHeapLeak, CausalRole::Intermediate},
        {"heap-exhausted", detectHeapExhaustion, CausalRole::Intermediate},
        {"explicit-gc", detectExplicitGc, CausalRole::Root},
        {"metaspace-gc", detectMetaspaceGc, CausalRole::Intermediate},
        {"humongous-allocation", detectHumongousAllocation, CausalRole::Root},
        {"premature-promotion", detectPrematurePromotion, CausalRole::Root},
        {"concurrent-mode-failure", detectConcurrentModeFailure, CausalRole::Intermediate},
        {"promotion-failure", detectPromotionFailure, CausalRole::Intermediate},
        {"allocation-stall", detectAllocationStall, CausalRole::Intermediate},
        {"degenerated-gc", detectDegeneratedGc, CausalRole::Intermediate},
        {"old-full", detectOldGenFull, CausalRole::Intermediate},
        {"out-of-memory", detectOutOfMemory, CausalRole::Intermediate},
        {"long-pause", detectLongPause, CausalRole::Symptom},
        {"low-throughput", detectLowThroughput, CausalRole::Symptom},
        {"slow-safepoint", detectSlowSafepoint, CausalRole::Root},
        {"oversized-heap", detectOversizedHeap, CausalRole::Root},
        {"bad-flag", detectBadFlag, CausalRole::Root},
        {"sparse-logging", detectSparseLogging, CausalRole::Root},
    };
    return rules;
}

} // namespace gclens::rules
