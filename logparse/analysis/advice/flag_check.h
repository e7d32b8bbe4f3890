#pragma once

#include "logparse/analysis/advice/jvm_option.h"
#include "logparse/analysis/rules/rule_context.h"

namespace gclens::rules {

/// Returns why the JVM of `context` must not be given `flag`, as a clause: "it requires JDK 17". Returns an
/// empty string if the flag is valid, changes a setting in the intended direction, and is safe on this
/// evidence.
std::string findFlagRejectionReason(const RuleContext& context, std::string_view flag);

/// Returns true if `flag` goes further than `otherFlag`, which sets the same option, in the direction in
/// which advice changes that option.
bool isStrongerSetting(std::string_view flag, std::string_view otherFlag);

/// Returns the setting of the option `name`: a flag, "not set" or "not in the log".
std::string describeCurrentSetting(const JvmInfo& jvm, std::string_view name);

} // namespace gclens::rules
