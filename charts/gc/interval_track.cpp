#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/collection_values.h"

namespace gclens {
namespace {

/// Returns the mapping of the runs that have timestamps and log every pause.
AxisMapping selectRunsWithIntervals(const ChartData& data)
{
    AxisMapping mapping = data.getAxis().getMapping();
    for (auto [runMapping, run] : std::views::zip(mapping, data.getLog().runs)) {
        if (run.timeBase == TimeBase::None || run.format->omitsPauses)
            runMapping.reset();
    }
    return mapping;
}

Series buildIntervalSeries(Series series, const ChartData& data, EventSelector eventSelector)
{
    struct State {
        PointSet points;
        EventIntervalTracker tracker;
    };
    const auto step = [](State& state, const EventBatch& batch, const AxisMapping& mapping,
                         const EventSelector& selector) {
        if (!batch.isContinuation)
            state.tracker = {};
        appendEventPoints(state.points, batch, mapping, batch.selectEvents(selector), [&](EventIndex row) {
            // Equal timestamps are a result of their resolution, which is 1 ms at best in most logs.
            return state.tracker.processEvent(batch.events, row).clampMin(1ms).toSeconds();
        });
    };
    series.points = foldEvents<State>(FoldScope(data.getView(), series.id), step,
                                      selectRunsWithIntervals(data), eventSelector)
                        .points;
    return series;
}

} // namespace

Panel buildIntervalTrack(const ChartData& data)
{
    Panel panel{.title = "Interval between GCs",
                .unit = Unit::Seconds,
                .logarithmic = true,
                .emptyMessage = "Intervals require consecutive GCs with timestamps."};
    panel.add(buildIntervalSeries(
        {"interval/pause", "Between pauses", {PaletteColor::Blue, DrawMode::Scatter}}, data, AllPauses()));
    panel.add(buildIntervalSeries({"interval/cycle", "Between cycles", getSeriesStyle(EventKind::Cycle)},
                                  data, EventKind::Cycle));
    panel.add(buildIntervalSeries({"interval/full", "Between Full GCs", getSeriesStyle(EventKind::Full)},
                                  data, EventKind::Full));
    return panel;
}

bool hasIntervalContent(const ChartData& data)
{
    const LogView& view = data.getView();
    const AxisMapping mapping = selectRunsWithIntervals(data);
    return std::ranges::any_of(view.getSegments(), [&](const LogView::ViewSegment& segment) {
        return mapping[static_cast<std::size_t>(segment.run - data.getLog().runs.data())]
            && (LogView::getSubrange(view.getPauses(), segment).size() > 1
                || LogView::getSubrange(view.getEventsOfKind(EventKind::Cycle), segment).size() > 1);
    });
}

} // namespace gclens
