#include "charts/gc/overlay_chart.h"

#include "charts/gc/series_builders.h"

namespace gclens {
namespace {

Series buildHeapAfterGcSeries(Series series, const LogView& view, const AxisMapping& axisMapping)
{
    return buildSeriesOfAllEvents(
        std::move(series), view, axisMapping, [](const EventBatch& batch, EventIndex row) {
            return batch.events.getOccupancy(row, MemoryPool::Heap).usedAfter.toDouble();
        });
}

} // namespace

TimelinePanels buildOverlayChart(const LogView& before, const LogView& after, const TimeAxis& sharedAxis)
{
    Panel heapPanel{.title = "Heap used after GC",
                    .unit = Unit::Bytes,
                    .emptyMessage = "Neither input contains heap sizes."};
    Panel pausePanel{.title = "Pauses",
                     .unit = Unit::Seconds,
                     .logarithmic = true,
                     .emptyMessage = "Neither input contains individual pause events."};
    const auto addView = [&](const LogView& view, const std::string& id, const char* name,
                             PaletteColor paletteColor, MarkerShape markerShape) {
        const TimeAxis axis(view);
        if (axis.usesEventNumbers() != sharedAxis.usesEventNumbers() || axis.getSegments().empty())
            return;
        AxisMapping mapping = axis.getMapping();
        for (std::optional<RunMapping>& run : mapping) {
            if (run)
                run->offset
                    += sharedAxis.getSegments().front().range.from - axis.getSegments().front().range.from;
        }
        heapPanel.add(buildHeapAfterGcSeries({"overlay-heap/" + id, name, {paletteColor, DrawMode::Line}},
                                             view, mapping));
        pausePanel.add(buildDurationSeries(
            {"overlay-pauses/" + id, name, {paletteColor, DrawMode::Scatter, markerShape}}, view, mapping,
            AllPauses()));
    };
    addView(before, "before", "Before", PaletteColor::Orange, MarkerShape::Square);
    addView(after, "after", "After", PaletteColor::Blue, MarkerShape::Circle);
    return makeTimeline(std::move(heapPanel), std::move(pausePanel));
}

} // namespace gclens
