#pragma once

#include "charts/data/panel.h"
#include "charts/gc/time_axis.h"
#include "logparse/analysis/incremental_fold.h"
#include "logparse/analysis/time_series.h"

namespace gclens {

/// The ids from this one on exceed every event index, so that a click selects no GC event.
constexpr PointId firstNonEventPointId = 0x8000'0000;

// These functions convert the data of a log to series. The PointId of each point is an EventIndex.

/// A kind of event has the same colour and marker shape in every chart.
SeriesStyle getSeriesStyle(EventKind kind);

/// Converts to seconds, clamped to the 1 us resolution of the log: a logarithmic axis cannot show zero.
inline double toLogarithmicSeconds(Duration duration)
{
    return duration.clampMin(1us).toSeconds();
}

/// Appends a point at the start time of each event in `rows`, with y = `getValue(row)`. Skips NaN values.
void appendEventPoints(PointSet& points, const EventBatch& batch, const AxisMapping& mapping,
                       std::ranges::input_range auto&& rows, std::invocable<EventIndex> auto getValue)
{
    const std::optional<RunMapping> run = mapping[batch.runIndex];
    if (!run)
        return;
    if (!batch.isContinuation)
        points.breakLine();
    for (const EventIndex row : rows) {
        if (const auto y = static_cast<float>(getValue(row)); !std::isnan(y))
            points.add({run->computeX(row, batch.events.getStartTime(row)), y, y}, row);
    }
    points.updateIndex();
}

/// Returns `series` with a point for each selected event, at y = `getValue(batch, row, parameters...)`. In
/// follow mode only new events are visited, so `getValue` cannot capture: see foldEvents().
template <typename ValueGetter, FoldParameter... Parameters>
    requires std::is_empty_v<ValueGetter>
Series buildEventSeries(Series series, const LogView& view, const AxisMapping& axisMapping,
                        EventSelector eventSelector, ValueGetter /*getValue*/,
                        const Parameters&... parameters)
{
    const auto step = [](PointSet& points, const EventBatch& batch, const AxisMapping& mapping,
                         const EventSelector& selector, const Parameters&... arguments) {
        appendEventPoints(points, batch, mapping, batch.selectEvents(selector),
                          [&](EventIndex row) { return ValueGetter()(batch, row, arguments...); });
    };
    if (!view.selectEvents(eventSelector).empty())
        series.points = foldEvents<PointSet>(FoldScope(view, series.id), step, axisMapping, eventSelector,
                                             parameters...);
    return series;
}

/// Like buildEventSeries(), for the events of all kinds.
template <typename ValueGetter, FoldParameter... Parameters>
    requires std::is_empty_v<ValueGetter>
Series buildSeriesOfAllEvents(Series series, const LogView& view, const AxisMapping& axisMapping,
                              ValueGetter /*getValue*/, const Parameters&... parameters)
{
    const auto step = [](PointSet& points, const EventBatch& batch, const AxisMapping& mapping,
                         const Parameters&... arguments) {
        appendEventPoints(
            points, batch, mapping, std::views::iota(batch.rows.from, batch.rows.to), [&](EventIndex row) {
                return batch.containsEvent(row) ? ValueGetter()(batch, row, arguments...) : unknownValue;
            });
    };
    series.points = foldEvents<PointSet>(FoldScope(view, series.id), step, axisMapping, parameters...);
    return series;
}

/// Returns a Series::describeBlock that gives the name and the phases of an event. It includes the sub-phases
/// once the details of `log` have been loaded.
std::function<BlockDetail(PointId)> makeEventBlockDescriber(const GcLog& log);
/// Returns `series` with the duration of each selected event. If it is drawn as blocks (DurationBar or
/// IntervalLane), they show the name and the phases of their event.
Series buildDurationSeries(Series series, const LogView& view, const AxisMapping& mapping,
                           EventSelector selector);

/// Returns true if a cycle, a concurrent phase or a pause of `view` satisfies `predicate`.
bool hasCollectionWith(const LogView& view, const std::function<bool(EventIndex)>& predicate);

struct CounterLine {
    Counter counter;
    const char* id;
    const char* name;
    PaletteColor paletteColor;
};

/// Returns `panel` with a series for each of `lines` whose counter was sampled.
Panel buildCounterPanel(Panel panel, const LogView& view, const AxisMapping& mapping,
                        std::initializer_list<CounterLine> lines);

/// Returns the window length that divides `axis` into at most 200 windows with an average of at least
/// `minPauseCountPerWindow` pauses.
double computePauseWindowLength(const LogView& view, const TimeAxis& axis,
                                std::size_t minPauseCountPerWindow);

/// Returns `series` with a horizontal line for each window of `timeSeries`, at y = `toY(value)`.
Series buildWindowSeries(Series series, const TimeSeries& timeSeries, const AxisMapping& mapping,
                         double (*toY)(double));

} // namespace gclens
