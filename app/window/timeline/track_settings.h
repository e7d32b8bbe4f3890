#pragma once

#include "charts/gc/chart_data.h"

// The user's track layouts. One is stored for each collector, one for jstat and one for heap snapshots.
namespace gclens::settings {

/// Returns nullopt if the user has not changed the layout for inputs like `charts`.
std::optional<TrackLayout> getTrackLayout(const ChartData& charts);
/// With nullopt, inputs like `charts` get their default tracks again.
void setTrackLayout(const ChartData& charts, const std::optional<TrackLayout>& layout);

} // namespace gclens::settings
