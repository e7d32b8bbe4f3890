

#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {

Panel buildMarkersTrack(const ChartData& data)
{
    Panel panel{.title = "Markers", .emptyMessage = "The input contains no failure or stall."};
    const auto addLane = [&](const char* id, const char* name, SeriesStyle style, EventSelector selector) {
        style.drawMode = DrawMode::MarkerLane;
        panel.add(buildEventSeries({id, name, style}, data.getView(), data.getAxis().getMapping(), selector,
                                   [](const EventBatch&, EventIndex) { return 0; }));
    };
    addLane("markers/promotion-failure", "Promotion failure",
            {.paletteColor = PaletteColor::Red, .markerShape = MarkerShape::TriangleUp},
            Marker::PromotionFailure);
    addLane("markers/concurrent-mode-failure", "Concurrent mode failure",
            {.paletteColor = PaletteColor::Wine, .markerShape = MarkerShape::Square},
            Marker::ConcurrentModeFailure);
    addLane("markers/old-gen-full", "Old gen full (inferred)",
            {.paletteColor = PaletteColor::Orange, .markerShape = MarkerShape::Diamond}, Marker::OldGenFull);
    addLane("markers/allocation-stall", "Allocation stall", getSeriesStyle(EventKind::Stall),
            Marker::AllocationStall);
    addLane("markers/degenerated", "Degenerated GC", getSeriesStyle(EventKind::Degenerated),
            EventKind::Degenerated);
    addLane("markers/out-of-memory", "Out of memory", getSeriesStyle(EventKind::OutOfMemory),
            EventKind::OutOfMemory);
    return panel;
}

} // namespace gclens
