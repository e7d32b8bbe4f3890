#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/collection_values.h"
#include "logparse/analysis/event_explanation.h"

namespace gclens {

Panel buildReclaimedTrack(const ChartData& data)
{
    Panel panel{.title = "Reclaimed bytes",
                .unit = Unit::Bytes,
                .emptyMessage = "The input contains no heap sizes before and after a pause."};
    using enum EventKind;
    for (const EventKind kind : {Young, Mixed, InitialMark, Remark, Cleanup, Relocate, OtherPause, Concurrent,
                                 Cycle, Degenerated, Full})
        panel.add(buildEventSeries(
            {"reclaimed/" + std::string(toString(kind)),
             std::string(getEventKindTitle(kind, findCommonCollector(data.getView().getRuns()))),
             getSeriesStyle(kind)},
            data.getView(), data.getAxis().getMapping(), kind, [](const EventBatch& batch, EventIndex row) {
                return computeReclaimedBytes(batch.events, row).toDouble();
            }));
    return panel;
}

bool hasReclaimedContent(const ChartData& data)
{
    return hasCollectionWith(data.getView(), [&](EventIndex row) {
        return computeReclaimedBytes(data.getLog().events, row).hasValue();
    });
}

} // namespace gclens
