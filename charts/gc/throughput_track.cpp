#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {

Panel buildThroughputTrack(const ChartData& data)
{
    constexpr std::size_t minPauseCountPerWindow = 5;
    Panel panel{.title = "Throughput",
                .unit = Unit::Percent,
                .emptyMessage = "Throughput over time requires individual pause events with timestamps."};
    if (hasThroughputContent(data)) {
        const TimeSeries throughput = computeThroughputSeries(
            data.getView(), computePauseWindowLength(data.getView(), data.getAxis(), minPauseCountPerWindow));
        panel.add(buildWindowSeries(
            {"throughput/" + std::string(throughput.id), "Throughput", {PaletteColor::Blue, DrawMode::Line}},
            throughput, data.getAxis().getMapping(), [](double ratio) { return 100 * ratio; }));
    }
    return panel;
}

bool hasThroughputContent(const ChartData& data)
{
    return std::ranges::any_of(data.getView().getRuns(),
                               [](const Run* run) { return run->hasPauses && !run->format->omitsPauses; })
        && !data.getView().getPauses().empty() && !data.getAxis().usesEventNumbers();
}

} // namespace gclens
