#pragma once

#include "logparse/model/run.h"

namespace gclens::common {

/// Stores the flags of `commandLine` in `jvm`, with the collector and size limits that they set. Omits -D
/// property values and agent options, which can contain passwords.
void applyFlags(std::string_view commandLine, JvmInfo& jvm);

} // namespace gclens::common
