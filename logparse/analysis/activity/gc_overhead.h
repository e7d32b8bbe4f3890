#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// A time window, and the ratio of its length that was spent in pauses.
struct OverheadWindow {
    double overheadRatio = 0;
    EventIndexSpan rows;
};

/// Returns the window with the most pause time in `view`, which must contain one run with pause events.
OverheadWindow findWorstPauseWindow(const LogView& view, Duration windowLength);

} // namespace gclens
