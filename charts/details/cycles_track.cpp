#include "charts/details/detail_series.h"
#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "core/formatting.h"
#include "logparse/analysis/concurrent_cycles.h"
#include "logparse/analysis/event_explanation.h"

#include <fmt/core.h>

namespace gclens {
namespace {

Series makeLaneSeries(const char* id, const char* name, PaletteColor color, const char* lane,
                      const GcLog& log)
{
    return {.id = id,
            .name = name,
            .style = {color, DrawMode::IntervalLane},
            .lane = lane,
            .describeBlock = [&log](PointId row) {
                const std::string_view cause
                    = log.events.getKind(row) == EventKind::Cycle ? log.getCauseText(row) : "";
                return BlockDetail{
                    sanitizeText(cause.empty() ? std::string(getEventTitle(log, row))
                                               : fmt::format("{} ({})", getEventTitle(log, row), cause))};
            }};
}

/// ZGC's minor collections overlap its major ones, so they have a lane of their own.
void addLoggedCycles(const ChartData& data, Panel& panel)
{
    const auto getSeconds = [](const EventBatch& batch, EventIndex row, bool selectsMinor) {
        const bool isMinor = batch.strings.getString(batch.events.getNameId(row)) == "Minor Collection";
        return isMinor == selectsMinor ? toLogarithmicSeconds(batch.events.getDuration(row)) : unknownValue;
    };
    const auto buildSeries = [&](Series series, bool selectsMinor) {
        return buildEventSeries(std::move(series), data.getView(), data.getAxis().getMapping(),
                                EventKind::Cycle, getSeconds, selectsMinor);
    };
    const bool isGenerational = hasCollectionWith(data.getView(), [&](EventIndex row) {
        return data.getLog().getEventName(row) == "Major Collection"
            || data.getLog().getEventName(row) == "Minor Collection";
    });
    panel.add(
        buildSeries(makeLaneSeries("cycles/cycle", isGenerational ? "Major Collection" : "Concurrent cycle",
                                   PaletteColor::Blue, isGenerational ? "Major" : "Cycles", data.getLog()),
                    false));
    if (isGenerational)
        panel.add(buildSeries(
            makeLaneSeries("cycles/minor", "Minor Collection", PaletteColor::Green, "Minor", data.getLog()),
            true));
}

void addAssembledCyclesAndMixedGcs(const ChartData& data, Panel& panel)
{
    enum SeriesIndex : std::uint8_t { Assembled, Mixed, OldOrGlobal, Young };
    const LogView& view = data.getView();
    DetailSeriesWriter writer(
        data,
        {{.id = "cycles/assembled",
          .name = "Concurrent cycle",
          .style = {PaletteColor::Blue, DrawMode::IntervalLane},
          .lane = "Cycles"},
         {.id = "cycles/mixed",
          .name = "Mixed GCs",
          .style = {getSeriesStyle(EventKind::Mixed).paletteColor, DrawMode::IntervalLane},
          .lane = "Cycles"},
         {.id = "cycles/old",
          .name = std::string(shenandoah_cycle_titles::oldOrGlobal),
          .style = {PaletteColor::Blue, DrawMode::IntervalLane},
          .lane = "Old"},
         {.id = "cycles/young",
          .name = std::string(shenandoah_cycle_titles::young),
          .style = {PaletteColor::Green, DrawMode::IntervalLane},
          .lane = "Young"}});
    writer.forEachSegment([&](const LogView::ViewSegment& segment) {
        if (segment.run->jvm.collector == Collector::Zgc)
            return;
        const auto addInterval
            = [&](std::size_t seriesIndex, EventIndex row, Duration start, Duration duration) {
                  writer.addPoint(seriesIndex, row, start, toLogarithmicSeconds(duration),
                                  toLogarithmicSeconds(duration));
              };
        for (const ConcurrentCycle& cycle : findConcurrentCycles(view, segment)) {
            const SeriesIndex seriesIndex = cycle.title == shenandoah_cycle_titles::young ? Young
                : cycle.title == shenandoah_cycle_titles::oldOrGlobal                     ? OldOrGlobal
                                                                                          : Assembled;
            if (view.getEvents().getKind(cycle.row) != EventKind::Cycle)
                addInterval(seriesIndex, cycle.row, cycle.start, cycle.duration);
            addInterval(Mixed, cycle.firstMixedRow, cycle.mixedTime.from, cycle.mixedTime.getLength());
        }
    });
    writer.moveSeriesTo(panel);
}

} // namespace

Panel buildCyclesTrack(const ChartData& data)
{
    Panel panel{.title = "Concurrent cycles", .emptyMessage = "The input contains no concurrent cycles."};
    addLoggedCycles(data, panel);
    addAssembledCyclesAndMixedGcs(data, panel);
    // G1's Concurrent Mark encloses the phases that show where its time goes.
    const auto getPhaseSeconds = [](const EventBatch& batch, EventIndex row) {
        const bool isEnclosing = batch.collector == Collector::G1
            && batch.strings.getString(batch.events.getNameId(row)) == "Concurrent Mark";
        return isEnclosing ? unknownValue : toLogarithmicSeconds(batch.events.getDuration(row));
    };
    panel.add(buildEventSeries(
        makeLaneSeries("cycles/phase", "Concurrent phase", PaletteColor::Olive, "Phases", data.getLog()),
        data.getView(), data.getAxis().getMapping(), EventKind::Concurrent, getPhaseSeconds));
    return panel;
}

bool hasCyclesContent(const ChartData& data)
{
    // With only -Xlog:gc, ZGC logs its cycles without durations.
    const auto hasDuration = [&](EventIndex row) { return data.getLog().events.getDuration(row).hasValue(); };
    return std::ranges::any_of(data.getView().getEventsOfKind(EventKind::Concurrent), hasDuration)
        || std::ranges::any_of(data.getView().getEventsOfKind(EventKind::Cycle), hasDuration);
}

} // namespace gclens
