#include "charts/details/detail_series.h"
#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/concurrent_cycles.h"
#include "logparse/details/detail_statistics.h"

namespace gclens {
namespace {

/// Calls `visitor(row, tenuring)` for each collection, within DetailSeriesWriter::forEachSegment().
void forEachTenuring(const ChartData& data, DetailSeriesWriter& writer, const auto& visitor)
{
    // Only these collectors log tenuring in a syntax that the main pass skips.
    const std::shared_ptr<const LogDetails> details
        = usesZgcOrShenandoah(data) ? loadDetails(data.getLog()) : std::make_shared<const LogDetails>();
    writer.forEachSegment([&](const LogView::ViewSegment& segment) {
        for (const EventIndex row : selectCollections(data.getView(), segment))
            visitor(row, getEventTenuring(data.getLog(), *details, row));
    });
}

bool isGenerationalZgcOrShenandoah(const ChartData& data)
{
    const EventTable& events = data.getLog().events;
    return usesZgcOrShenandoah(data) && data.getLog().detailCache
        && hasCollectionWith(data.getView(), [&](EventIndex row) {
               return data.getCollector() == Collector::Zgc ? events.getPromotedBytes(row).hasValue()
                                                            : isYoungFinalMark(events, row);
           });
}

} // namespace

Panel buildTenuringTrack(const ChartData& data)
{
    static constexpr std::array<int, 5> firstAges{1, 2, 3, 5, 9};
    DetailSeriesWriter writer(
        data,
        {{"tenuring/age-1", "Age 1", {PaletteColor::Green, DrawMode::StackedArea}},
         {"tenuring/age-2", "Age 2", {PaletteColor::Sky, DrawMode::StackedArea}},
         {"tenuring/age-3", "Ages 3 and 4", {PaletteColor::Blue, DrawMode::StackedArea}},
         {"tenuring/age-5", "Ages 5 to 8", {PaletteColor::Pink, DrawMode::StackedArea}},
         {"tenuring/age-9", "Ages 9 and above", {PaletteColor::Orange, DrawMode::StackedArea}}});
    forEachTenuring(data, writer, [&](EventIndex row, const EventTenuring& tenuring) {
        std::array<double, firstAges.size()> totals{};
        for (const AgeTableEntry& entry : tenuring.ages) {
            if (entry.age > 0)
                totals.at(static_cast<std::size_t>(std::ranges::upper_bound(firstAges, entry.age)
                                                   - firstAges.begin())
                          - 1) += entry.size.toDouble();
        }
        for (std::size_t index = 0; index < totals.size() && !tenuring.ages.empty(); ++index)
            writer.addPoint(index, row, totals.at(index));
    });
    Panel panel{.title = "Tenuring distribution",
                .unit = Unit::Bytes,
                .emptyMessage = "The input contains no age tables. The GC page shows how to log them."};
    writer.moveSeriesTo(panel);
    return panel;
}

bool hasTenuringContent(const ChartData& data)
{
    return isGenerationalZgcOrShenandoah(data) || hasCollectionWith(data.getView(), [&](EventIndex row) {
               return !data.getLog().events.getAgeTable(row).empty();
           });
}

Panel buildTenuringThresholdTrack(const ChartData& data)
{
    DetailSeriesWriter writer(
        data,
        {{"tenuring-threshold/threshold", "Tenuring threshold", {PaletteColor::Orange, DrawMode::Step}}});
    Count previousThreshold;
    forEachTenuring(data, writer, [&](EventIndex row, const EventTenuring& tenuring) {
        if (!tenuring.threshold.hasValue())
            return;
        writer.addPoint(0, row, data.getLog().events.getStartTime(row),
                        previousThreshold.valueOr(tenuring.threshold).toDouble(),
                        tenuring.threshold.toDouble());
        previousThreshold = tenuring.threshold;
    });
    Panel panel{.title = "Tenuring threshold",
                .unit = Unit::Number,
                .emptyMessage = "The input contains no tenuring thresholds."};
    writer.moveSeriesTo(panel);
    return panel;
}

bool hasTenuringThresholdContent(const ChartData& data)
{
    return isGenerationalZgcOrShenandoah(data) || hasCollectionWith(data.getView(), [&](EventIndex row) {
               return data.getLog().events.getTenuring(row).has_value();
           });
}

} // namespace gclens
