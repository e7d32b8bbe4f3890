#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {

Panel buildSafepointsTrack(const ChartData& data)
{
    const AxisMapping& mapping = data.getAxis().getMapping();
    Panel panel{.title = "Safepoints",
                .unit = Unit::Seconds,
                .logarithmic = true,
                .emptyMessage = "The input contains no safepoint lines. To log them, use -Xlog:safepoint, or "
                                "-XX:+PrintGCApplicationStoppedTime up to JDK 8."};
    panel.add(buildDurationSeries(
        {"safepoints/total", "Total safepoint time", getSeriesStyle(EventKind::Safepoint)}, data.getView(),
        mapping, EventKind::Safepoint));
    panel.add(buildEventSeries({"safepoints/time-to-safepoint",
                                "Time to safepoint",
                                {PaletteColor::Orange, DrawMode::Scatter, MarkerShape::TriangleUp}},
                               data.getView(), mapping, EventKind::Safepoint,
                               [](const EventBatch& batch, EventIndex row) {
                                   return toLogarithmicSeconds(batch.events.getTimeToSafepoint(row));
                               }));
    return panel;
}

bool hasSafepointsContent(const ChartData& data)
{
    return data.getView().hasEventsOfKind(EventKind::Safepoint);
}

} // namespace gclens
