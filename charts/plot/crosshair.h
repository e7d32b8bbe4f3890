#pragma once

#include "charts/plot/timeline.h"

namespace gclens {

/// A position on the time axis, and the point that it is snapped to, if any.
struct Crosshair {
    double x = 0;
    std::optional<PointId> pointId = std::nullopt;
    bool isOnMarker = false;
};

/// Snaps to the nearest point of the track at `position`. Returns nullopt outside the plot areas.
std::optional<Crosshair> findCrosshairAt(const Timeline& timeline, QPoint position);

/// Returns the nearest point of `track` after `x`, or before it if `backwards`.
std::optional<Crosshair> findAdjacentPoint(const Timeline& timeline, const Timeline::Track& track, double x,
                                           bool backwards);

struct TrackReadout {
    struct Value {
        std::string name;
        SeriesStyle style;
        std::string text;
    };

    std::string title;
    std::vector<Value> values;
};

/// Returns the value at `crosshair` of each visible series that has one there, by track.
std::vector<TrackReadout> readValues(const Timeline& timeline, const ChartOptions& options,
                                     const Crosshair& crosshair);

} // namespace gclens
