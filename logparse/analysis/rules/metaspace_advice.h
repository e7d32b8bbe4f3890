#pragma once

#include "logparse/analysis/rules/gc_rule.h"

namespace gclens::rules {

/// Adds the recommendation for a JVM that exhausted Metaspace or PermGen, and the flag that doubles the
/// limit.
void recommendLargerMetaspace(const RuleContext& context, GcFinding& finding);

} // namespace gclens::rules
