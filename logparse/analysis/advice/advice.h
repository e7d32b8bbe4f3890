#pragma once

#include "logparse/analysis/advice/jvm_option.h"
#include "logparse/analysis/rules/gc_rule.h"

// Recommendations that several rules share. consolidateFlags() checks the flags that a rule proposes.
namespace gclens::rules {

/// "The live set peaked at 1.9 GB, 93 % of the 2 GB heap." Omits unknown values; empty if the live set is
/// unknown.
std::string formatHeadroom(const RuleContext& context);

std::vector<std::string> makeEarlyCmsCycleFlags();
/// The old generation occupancy at which CMS cycles start: that of the flags, or else the logged median. NaN
/// if unknown.
double findCmsInitiatingPercent(const RuleContext& context);
/// True if the peak live set exceeds half of the heap size.
bool hasLowHeadroom(const RuleContext& context);

/// Requests more headroom. consolidateFlags() adds the size to the recommendation, and -Xms and -Xmx.
void recommendLargerHeap(const RuleContext& context, GcFinding& finding);
/// Recommends more headroom for ZGC or Shenandoah after an allocation failure during a concurrent cycle.
void recommendCycleHeadroom(const RuleContext& context, GcFinding& finding);
/// Adds the commands and flags that capture class histograms and a heap dump.
void recommendHeapDump(const RuleContext& context, GcFinding& finding);
/// Names a collector that suits the goals better, with the metrics that show it. Empty if there is none.
std::string formatCollectorRecommendation(const RuleContext& context);

/// Appends `sentence` to `text`, separated by a space if both are non-empty.
void appendSentence(std::string& text, std::string_view sentence);

} // namespace gclens::rules
