#pragma once

#include "workspace/fleet/fleet.h"

namespace gclens {

/// Of two JVMs that differ, either could be the outlier.
constexpr std::size_t minComparableJvmCount = 3;

/// Sets the reasons and deviations of each outlier in `jvms`. docs/fleet.md describes the method.
void markOutliers(std::span<FleetMember> jvms);

} // namespace gclens
