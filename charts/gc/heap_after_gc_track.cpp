#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/collection_values.h"

namespace gclens {

Panel buildHeapAfterGcTrack(const ChartData& data)
{
    Panel panel{.title = "Heap before and after GC",
                .unit = Unit::Bytes,
                .emptyMessage = "The input contains no heap sizes of individual GCs."};
    const auto getSize = [](const EventBatch& batch, EventIndex row, Bytes OccupancyChange::* member) {
        return (getCollectedHeap(batch.events, row).*member).toDouble();
    };
    const AxisMapping& mapping = data.getAxis().getMapping();
    panel.add(buildSeriesOfAllEvents({"heap-after-gc/before", "Heap before GC", {PaletteColor::Sky}},
                                     data.getView(), mapping, getSize, &OccupancyChange::usedBefore));
    panel.add(buildSeriesOfAllEvents({"heap-after-gc/after", "Heap after GC", {PaletteColor::Wine}},
                                     data.getView(), mapping, getSize, &OccupancyChange::usedAfter));
    return panel;
}

bool hasHeapAfterGcContent(const ChartData& data)
{
    return hasCollectionWith(data.getView(), [&](EventIndex row) {
        return getCollectedHeap(data.getLog().events, row).usedAfter.hasValue();
    });
}

} // namespace gclens
