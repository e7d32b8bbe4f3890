#pragma once

#include "jfr/recording.h"

namespace gclens::jfr {

/// Returns the collector, the version, the flags and the limits of the recorded JVM.
JvmInfo buildJvmInfo(const Recording& recording);

} // namespace gclens::jfr
