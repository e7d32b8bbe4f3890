#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// The worst case that Young GCs allow: all that they retain stays reachable. It needs no old generation GC.
struct LeakBound {
    double maxBytesPerSecond = unknownValue;
    Duration earliestExhaustionTime = {}; ///< In the time base of the run. Unknown after the JVM has exited.
};

/// Uses the recent Young GCs of `run`, which must be a run of `view`.
LeakBound computeLeakBound(const LogView& view, const Run& run);

} // namespace gclens
