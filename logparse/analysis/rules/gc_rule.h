#pragma once

#include "core/diagnosis/rule.h"
#include "logparse/analysis/rules/rule_context.h"

#include <span>

namespace gclens::rules {

/// The change of the heap size that a finding asks for. The heap model determines the size.
enum class HeapRequest : std::uint8_t {
    None,
    MoreHeadroom, ///< The heap ran out of free space.
    LowerOverhead, ///< A larger heap, if that reduces the GC time.
    FixedSize, ///< A larger initial heap size.
    Smaller,
};

/// A finding, and the events by which diagnose() ranks it, links it to its causes and builds its evidence.
struct GcFinding : Finding {
    std::vector<EventIndex> events = {}; ///< Events that are evidence for the finding.
    std::vector<SourceLocation> lines = {}; ///< Evidence that is not an event.
    std::vector<EventIndex> affectedEvents = {}; ///< All reported events, in log order.
    std::vector<EventIndex> consequentEvents = {}; ///< Other events that it causes, in log order.
    std::vector<EventKind> consequentEventKinds = {}; ///< It causes all events of these kinds in its run.
    std::optional<LeakTrend> leak = std::nullopt;
    HeapRequest heapRequest = HeapRequest::None;
    /// Where in `recommendation` the advice on the heap size belongs. The default is its end.
    std::size_t heapAdviceOffset = std::string::npos;
    std::vector<FlagChange> flagRemovals = {};
};

using GcRule = Rule<RuleContext, GcFinding>;
using RuleResult = GcRule::Result;

/// All rules. Each cause precedes its possible consequences.
std::span<const GcRule> getRegisteredRules();

} // namespace gclens::rules
