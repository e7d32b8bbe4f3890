#pragma once

#include "charts/data/panel.h"
#include "logparse/analysis/pause_statistics.h"

namespace gclens {

/// The histogram is the only chart that is recomputed for the visible range, so views and exports build it
/// too.
HistogramPanel buildHistogramPanel(const PauseHistogram& histogram);

} // namespace gclens
