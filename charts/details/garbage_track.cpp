#include "charts/details/detail_series.h"
#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/details/detail_statistics.h"
#include "logparse/details/shenandoah_sizes.h"

namespace gclens {

Panel buildGarbageTrack(const ChartData& data)
{
    enum SeriesIndex : std::uint8_t { Garbage, Reclaimed, YoungLive, Live };
    const GcLog& log = data.getLog();
    const std::shared_ptr<const LogDetails> details = loadDetails(log);
    DetailSeriesWriter writer(
        data,
        {{"garbage/garbage", "Garbage", {PaletteColor::Orange, DrawMode::Scatter, MarkerShape::Square}},
         {"garbage/reclaimed",
          "Reclaimed",
          {PaletteColor::Sky, DrawMode::Scatter, MarkerShape::TriangleDown}},
         {"garbage/young-live", "Live in young gen", {PaletteColor::Green, DrawMode::Line}},
         {"garbage/live",
          data.getCollector() == Collector::Shenandoah ? "Live (upper bound)" : "Live",
          {PaletteColor::Blue, DrawMode::Line}}});
    writer.forEachSegment([&](const LogView::ViewSegment& segment) {
        for (const ShenandoahCycleSizes& cycle :
             computeShenandoahCycleSizes(data.getView(), segment, *details)) {
            writer.addPoint(Garbage, cycle.row, cycle.sizes.garbage.toDouble());
            writer.addPoint(Reclaimed, cycle.row, cycle.sizes.reclaimed.toDouble());
            writer.addPoint(Live, cycle.row, cycle.sizes.live.toDouble());
        }
        for (const EventIndex row :
             LogView::getSubrange(data.getView().getEventsOfKind(EventKind::Cycle), segment)) {
            const CycleSizesByGeneration sizes = getCycleSizes(log, *details, row);
            writer.addPoint(Garbage, row, sizes.computeTotal().garbage.toDouble());
            writer.addPoint(Reclaimed, row, sizes.computeTotal().reclaimed.toDouble());
            writer.addPoint(Live, row, log.events.getLiveBytes(row).toDouble());
            if (log.getEventName(row) == "Minor Collection")
                writer.addPoint(YoungLive, row, sizes.young.live.toDouble());
        }
    });
    Panel panel{.title = "Live, garbage and reclaimed",
                .unit = Unit::Bytes,
                .emptyMessage = details->error.empty()
                    ? "The input contains no garbage sizes. To log them, use -Xlog:gc*."
                    : details->error};
    writer.moveSeriesTo(panel);
    return panel;
}

bool hasGarbageContent(const ChartData& data)
{
    const GcLog& log = data.getLog();
    if (data.getCollector() == Collector::Shenandoah)
        return hasCollectionWith(data.getView(), std::bind_front(isShenandoahCleanup, std::cref(log)));
    return data.getCollector() == Collector::Zgc && hasCollectionWith(data.getView(), [&](EventIndex row) {
               return log.events.getReclaimedBytes(row).hasValue();
           });
}

} // namespace gclens
