#include "charts/details/detail_series.h"
#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/details/event_details.h"

namespace gclens {

Panel buildRegionsTrack(const ChartData& data)
{
    // IHOP is compared with the old and humongous regions, so they are at the bottom.
    static constexpr std::array stackOrder{G1Space::Old, G1Space::Humongous, G1Space::Survivor,
                                           G1Space::Eden};
    constexpr std::size_t ihopIndex = stackOrder.size();
    constexpr std::size_t startIndex = ihopIndex + 1;
    const GcLog& log = data.getLog();
    const std::shared_ptr<const LogDetails> details = loadDetails(log);
    DetailSeriesWriter writer(
        data,
        {{"regions/old", "Old", {PaletteColor::Orange, DrawMode::StackedArea}},
         {"regions/humongous", "Humongous", {PaletteColor::Wine, DrawMode::StackedArea}},
         {"regions/survivor", "Survivor", {PaletteColor::Sky, DrawMode::StackedArea}},
         {"regions/eden", "Eden", {PaletteColor::Green, DrawMode::StackedArea}},
         {"regions/ihop", "IHOP threshold", {PaletteColor::Foreground, DrawMode::Dashed}},
         {"regions/concurrent-start",
          "Concurrent Start",
          {PaletteColor::Blue, DrawMode::Scatter, MarkerShape::Diamond}}});
    writer.forEachSegment([&](const LogView::ViewSegment& segment) {
        for (const EventIndex row : LogView::getSubrange(data.getView().getPauses(), segment)) {
            const auto spaces = getG1Spaces(log, *details, row);
            if (!spaces.front().usedAfter.hasValue())
                continue;
            for (std::size_t index = 0; index < stackOrder.size(); ++index) {
                const G1SpaceUsage& space = spaces.at(std::to_underlying(stackOrder.at(index)));
                writer.addPoint(index, row, log.events.getStartTime(row), space.usedBefore.toDouble(),
                                space.usedAfter.toDouble());
            }
            writer.addPoint(ihopIndex, row, getMarkingThreshold(log, *details, row).toDouble());
            if (const std::string_view name = log.getEventName(row);
                name == g1_pause_names::concurrentStart || name == g1_pause_names::initialMark)
                writer.addPoint(startIndex, row,
                                log.events.getOccupancy(row, MemoryPool::Old).usedBefore.toDouble());
        }
    });
    Panel panel{.title = "G1 regions",
                .unit = Unit::Bytes,
                .emptyMessage
                = details->error.empty() ? "The input contains no G1 region sizes." : details->error};
    writer.moveSeriesTo(panel);
    return panel;
}

bool hasRegionsContent(const ChartData& data)
{
    return data.getCollector() == Collector::G1 && data.getLog().detailCache
        && hasCollectionWith(data.getView(), [&](EventIndex row) {
               return data.getLog().events.getOccupancy(row, MemoryPool::Young).hasAnyValue();
           });
}

} // namespace gclens
