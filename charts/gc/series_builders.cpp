#include "charts/gc/series_builders.h"

#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/details/event_details.h"

namespace gclens {

namespace {

/// Returns the phases at `depth` of `phases`, which are in preorder, each with its sub-phases.
std::vector<BlockDetail::Part> nestParts(std::span<const EventPhase> phases, int depth,
                                         Duration parentDuration)
{
    // The log has no start times for phases. One that does not fit after the others overlaps them, so it is
    // omitted.
    constexpr Duration roundingTolerance = 300us;
    Duration remainingDuration = parentDuration + roundingTolerance;
    std::vector<BlockDetail::Part> parts;
    for (auto phase = phases.begin(); phase != phases.end();) {
        const auto next = std::find_if(phase + 1, phases.end(),
                                       [depth](const EventPhase& other) { return other.depth <= depth; });
        if (phase->duration <= remainingDuration) {
            remainingDuration = remainingDuration - phase->duration;
            parts.push_back({sanitizeText(phase->name), phase->duration.toSeconds(),
                             nestParts({phase + 1, next}, depth + 1, phase->duration)});
        }
        phase = next;
    }
    return parts;
}

} // namespace

SeriesStyle getSeriesStyle(EventKind kind)
{
    switch (kind) {
    case EventKind::Young: return {PaletteColor::Green, DrawMode::Scatter, MarkerShape::Circle};
    case EventKind::Mixed: return {PaletteColor::Sky, DrawMode::Scatter, MarkerShape::Square};
    case EventKind::Full: return {PaletteColor::Red, DrawMode::Scatter, MarkerShape::TriangleDown};
    case EventKind::InitialMark: return {PaletteColor::Blue, DrawMode::Scatter, MarkerShape::Diamond};
    case EventKind::Remark: return {PaletteColor::Pink, DrawMode::Scatter, MarkerShape::Square};
    case EventKind::Cleanup: return {PaletteColor::Olive, DrawMode::Scatter, MarkerShape::TriangleUp};
    case EventKind::Relocate: return {PaletteColor::Orange, DrawMode::Scatter, MarkerShape::Circle};
    case EventKind::Degenerated: return {PaletteColor::Wine, DrawMode::Scatter, MarkerShape::TriangleUp};
    case EventKind::Stall: return {PaletteColor::Wine, DrawMode::Scatter, MarkerShape::Circle};
    case EventKind::OutOfMemory: return {PaletteColor::Foreground, DrawMode::Scatter, MarkerShape::Cross};
    case EventKind::Safepoint: return {PaletteColor::Grey, DrawMode::Scatter, MarkerShape::Circle};
    default: return {PaletteColor::Grey, DrawMode::Scatter, MarkerShape::Diamond};
    }
}

std::function<BlockDetail(PointId)> makeEventBlockDescriber(const GcLog& log)
{
    return [&log](PointId row) {
        const std::shared_ptr<const LogDetails> details = findLoadedDetails(log);
        return BlockDetail{sanitizeText(getEventTitle(log, row)),
                           nestParts(getEventPhases(log, *details, row), 0, log.events.getDuration(row))};
    };
}

Series buildDurationSeries(Series series, const LogView& view, const AxisMapping& mapping,
                           EventSelector selector)
{
    if (series.style.drawMode == DrawMode::DurationBar || series.style.drawMode == DrawMode::IntervalLane)
        series.describeBlock = makeEventBlockDescriber(view.getLog());
    return buildEventSeries(std::move(series), view, mapping, selector,
                            [](const EventBatch& batch, EventIndex row) {
                                return toLogarithmicSeconds(batch.events.getDuration(row));
                            });
}

bool hasCollectionWith(const LogView& view, const std::function<bool(EventIndex)>& predicate)
{
    // Test the first and last events only, so that the time is constant if no event matches.
    constexpr std::ptrdiff_t maxTestCount = 1000;
    const auto hasMatch = [&](EventIndexSpan rows) {
        return std::ranges::any_of(rows | std::views::take(maxTestCount), predicate)
            || std::ranges::any_of(rows | std::views::reverse | std::views::take(maxTestCount), predicate);
    };
    return hasMatch(view.getPauses()) || hasMatch(view.getEventsOfKind(EventKind::Cycle))
        || hasMatch(view.getEventsOfKind(EventKind::Concurrent));
}

Panel buildCounterPanel(Panel panel, const LogView& view, const AxisMapping& mapping,
                        std::initializer_list<CounterLine> lines)
{
    const auto getValue = [](const EventBatch& batch, EventIndex row, Counter counter) {
        return batch.counters ? batch.counters->getValue(counter, row) : unknownValue;
    };
    for (const CounterLine& line : lines)
        panel.add(buildEventSeries({line.id, line.name, {line.paletteColor, DrawMode::Line}}, view, mapping,
                                   EventKind::Sample, getValue, line.counter));
    panel.emptyMessage = "Counters require jstat output.";
    return panel;
}

double computePauseWindowLength(const LogView& view, const TimeAxis& axis, std::size_t minPauseCountPerWindow)
{
    constexpr std::size_t maxWindowCount = 200;
    const std::size_t windowCount
        = std::clamp<std::size_t>(view.getPauses().size() / minPauseCountPerWindow, 1, maxWindowCount);
    return axis.getFullRange().getLength() / static_cast<double>(windowCount);
}

Series buildWindowSeries(Series series, const TimeSeries& timeSeries, const AxisMapping& mapping,
                         double (*toY)(double))
{
    for (const TimeSeriesSample& sample : timeSeries.samples) {
        const std::optional<RunMapping>& run = mapping[sample.runIndex];
        if (!run)
            continue;
        if (!sample.isAdjacentToPrevious)
            series.points.breakLine();
        const auto y = static_cast<float>(toY(sample.value));
        for (const double position : {sample.window.from, sample.window.to})
            series.points.add({run->offset + position, y, y}, sample.row);
    }
    return series;
}

} // namespace gclens
