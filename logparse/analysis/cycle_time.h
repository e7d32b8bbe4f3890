#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// Returns the ratio of the time in which ZGC or Shenandoah has a cycle in progress. Returns NaN for other
/// collectors, and if the log has no cycle durations.
double computeCycleTimeRatio(const LogView& view);

} // namespace gclens
