#pragma once

#include "logparse/analysis/rules/rule_context.h"

namespace gclens::rules {

/// For a rule that looks for one kind of record and found none: returns the reason why the run's input could
/// not contain that record, such as "no console output". Returns nullopt if it could.
std::optional<std::string_view> findMissingEvidence(const RuleContext& context, std::string_view ruleId);

} // namespace gclens::rules
