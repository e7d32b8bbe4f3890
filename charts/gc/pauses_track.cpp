#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/event_explanation.h"

namespace gclens {

namespace {

/// G1's Young GCs that also start or end a concurrent cycle have series of their own.
enum class YoungGcRole : std::uint8_t { Normal, ConcurrentStart, PrepareMixed };

void addG1YoungGcSeries(const ChartData& data, Panel& panel)
{
    const auto getSeconds = [](const EventBatch& batch, EventIndex row, YoungGcRole selectedRole) {
        const std::string_view name = batch.strings.getString(batch.events.getNameId(row));
        YoungGcRole role
            = name == g1_pause_names::prepareMixed ? YoungGcRole::PrepareMixed : YoungGcRole::Normal;
        if (name == g1_pause_names::concurrentStart || name == g1_pause_names::initialMark)
            role = YoungGcRole::ConcurrentStart;
        return role == selectedRole ? toLogarithmicSeconds(batch.events.getDuration(row)) : unknownValue;
    };
    const auto addSeries = [&](const char* id, const char* name, SeriesStyle style, YoungGcRole role) {
        style.drawMode = DrawMode::DurationBar;
        panel.add(buildEventSeries(
            {.id = id, .name = name, .style = style, .describeBlock = makeEventBlockDescriber(data.getLog())},
            data.getView(), data.getAxis().getMapping(), EventKind::Young, getSeconds, role));
    };
    addSeries("pauses/young", "Young GC", getSeriesStyle(EventKind::Young), YoungGcRole::Normal);
    addSeries("pauses/concurrent-start", "Concurrent Start", getSeriesStyle(EventKind::InitialMark),
              YoungGcRole::ConcurrentStart);
    addSeries("pauses/prepare-mixed", "Prepare Mixed", {.paletteColor = PaletteColor::Orange},
              YoungGcRole::PrepareMixed);
}

} // namespace

Panel buildPausesTrack(const ChartData& data)
{
    const LogView& view = data.getView();
    const bool isZgcLog = std::ranges::any_of(view.getRuns(), [](const Run* run) {
        return run->jvm.collector == Collector::Zgc && !run->counters;
    });
    Panel panel{.title = "Pauses",
                .unit = Unit::Seconds,

                .emptyMessage = isZgcLog ? "ZGC logs its pauses only with -Xlog:gc*."
                                         : "The input contains no individual pause events."};

    using enum EventKind;
    for (const EventKind kind : {Safepoint, Young, Mixed, InitialMark, Remark, Cleanup, Relocate, OtherPause,
                                 Degenerated, Full, Stall}) {
        if (kind == Young && data.getCollector() == Collector::G1) {
            addG1YoungGcSeries(data, panel);
            continue;
        }
        // A safepoint includes its pause, so both would be drawn at almost the same position.
        const bool isVisibleByDefault = kind != Safepoint || view.getPauses().empty();
        SeriesStyle style = getSeriesStyle(kind);
        style.drawMode = DrawMode::DurationBar;
        panel.add(
            buildDurationSeries({"pauses/" + std::string(toString(kind)),
                                 std::string(getEventKindTitle(kind, findCommonCollector(view.getRuns()))),
                                 style, isVisibleByDefault},
                                view, data.getAxis().getMapping(), kind));
    }
    if (!panel.series.empty()) {
        Series goal{"pauses/goal", "Pause goal", {PaletteColor::Red, DrawMode::Dashed}};
        const auto y = static_cast<float>(data.getGoals().maxPause.toSeconds());
        for (const double x : {data.getAxis().getFullRange().from, data.getAxis().getFullRange().to})
            goal.points.add({x, y, y}, 0);
        panel.add(std::move(goal));
    }
    return panel;
}

} // namespace gclens
