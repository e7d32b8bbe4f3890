#pragma once

#include "charts/gc/chart_data.h"

namespace gclens {

/// Returns null if no leak is on the axis. A series cannot contain overlapping lines, so a heap leak takes
/// precedence over a Metaspace leak.
const LeakTrend* findLeakToDraw(const ChartData& data);

Series buildLeakTrendSeries(std::string id, const LeakTrend& leak, const TimeAxis& axis);

} // namespace gclens
