#pragma once

#include "logparse/model/run.h"

namespace gclens::hs_err {

/// Stores the JVM options of `commandLine` that are switches or have a numeric value, and the collector and
/// the limits that they set. Any other value can be a password.
void applyArguments(std::string_view commandLine, JvmInfo& jvm);

/// Sets the collector, and the version if it is missing, from the header's "Java VM:" line.
void applyVmDescription(std::string_view text, JvmInfo& jvm);

} // namespace gclens::hs_err
