#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {

Panel buildPercentilesTrack(const ChartData& data)
{
    constexpr std::size_t minPauseCountPerWindow = 20;
    const TimeAxis& axis = data.getAxis();
    const PausePercentileSeries percentiles = computePausePercentileSeries(
        data.getView(), computePauseWindowLength(data.getView(), axis, minPauseCountPerWindow),
        axis.usesEventNumbers() ? WindowUnit::EventNumbers : WindowUnit::Seconds);
    Panel panel{.title = "Pause percentiles",
                .unit = Unit::Seconds,
                .logarithmic = true,
                .emptyMessage = "The input contains no individual pause events."};
    const auto addSeries = [&](const TimeSeries& timeSeries, const char* name, PaletteColor paletteColor) {
        panel.add(buildWindowSeries({"percentiles/" + std::string(timeSeries.id), name, {paletteColor}},
                                    timeSeries, axis.getMapping(), [](double seconds) {
                                        return toLogarithmicSeconds(Duration::fromSeconds(seconds));
                                    }));
    };
    addSeries(percentiles.max, "Max pause", PaletteColor::Red);
    addSeries(percentiles.p99, "p99", PaletteColor::Orange);
    addSeries(percentiles.p90, "p90", PaletteColor::Blue);
    addSeries(percentiles.p50, "p50", PaletteColor::Green);
    return panel;
}

bool hasPercentilesContent(const ChartData& data)
{
    return std::ranges::any_of(data.getView().getRuns(),
                               [](const Run* run) { return run->hasPauses && !run->format->omitsPauses; })
        && !data.getView().getPauses().empty();
}

} // namespace gclens
