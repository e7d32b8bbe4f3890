#pragma once

#include "live/jvm_settings.h"

namespace gclens {

/// Returns "134217728 (128 MB)" for a size, and otherwise the value as the JVM prints it.
std::string formatFlagValue(const live::JvmSettings::Flag& flag);

/// Returns "812 flags, 29 changed".
std::string describeFlagCounts(const live::JvmSettings& settings);

} // namespace gclens
