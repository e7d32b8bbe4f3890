#pragma once

#include "logparse/analysis/check.h"
#include "workspace/fleet/fleet.h"

namespace gclens {

struct JvmCheckResults {
    std::string jvmName; ///< Empty for unreadable input that belongs to no JVM.
    std::vector<CheckResult> results;
};

/// Checks each JVM separately, in the order of `fleet`.
std::vector<JvmCheckResults> checkFleet(const Fleet& fleet, const CheckThresholds& thresholds);

} // namespace gclens
