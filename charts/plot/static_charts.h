#pragma once

#include "charts/data/panel.h"
#include "charts/theme.h"

class QCustomPlot;

// Charts without a time axis. Each function appends rows to the layout of `plot` and copies its data.
namespace gclens {

void addHistogram(QCustomPlot& plot, const HistogramPanel& histogram, const Theme& theme);
void addCurves(QCustomPlot& plot, const CurvePanels& panels, const Theme& theme);

} // namespace gclens
