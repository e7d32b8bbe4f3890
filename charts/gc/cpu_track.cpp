#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {

Panel buildCpuTrack(const ChartData& data)
{
    Panel panel{.title = "CPU time and real time",
                .unit = Unit::Seconds,
                .emptyMessage = "The input contains no CPU times."};
    const auto getSeconds = [](const EventBatch& batch, EventIndex row, Duration CpuTimes::* member) {
        return (batch.events.getCpuTimes(row).*member).toSeconds();
    };
    const auto addSeries
        = [&](const char* id, const char* name, SeriesStyle style, Duration CpuTimes::* member) {
              panel.add(buildEventSeries({id, name, style}, data.getView(), data.getAxis().getMapping(),
                                         AllPauses(), getSeconds, member));
          };
    addSeries("cpu/user", "User", {PaletteColor::Sky, DrawMode::Scatter, MarkerShape::Square},
              &CpuTimes::user);
    addSeries("cpu/sys", "Sys", {PaletteColor::Orange, DrawMode::Scatter, MarkerShape::TriangleUp},
              &CpuTimes::sys);
    addSeries("cpu/real", "Real", {PaletteColor::Foreground, DrawMode::Scatter, MarkerShape::Circle},
              &CpuTimes::real);
    return panel;
}

bool hasCpuContent(const ChartData& data)
{
    const EventTable& events = data.getLog().events;
    return events.hasCpuTimes() && std::ranges::any_of(data.getView().getPauses(), [&](EventIndex row) {
               return events.getCpuTimes(row).user.hasValue();
           });
}

} // namespace gclens
