#include "charts/gc/track_registry.h"
#include "logparse/analysis/time_series.h"

namespace gclens {
namespace {

/// Adds a point at the start of each window, and at the end of the last window of each segment.
Series buildStepSeries(const TimeSeries& rates, const char* name, PaletteColor paletteColor,
                       const AxisMapping& mapping)
{
    Series series{"rates/" + std::string(rates.id), name, {paletteColor, DrawMode::Step}};
    const auto isSameSegment
        = [](const TimeSeriesSample&, const TimeSeriesSample& next) { return next.isAdjacentToPrevious; };
    for (const auto segment : rates.samples | std::views::chunk_by(isSameSegment)) {
        const std::optional<RunMapping>& run = mapping[segment.front().runIndex];
        if (!run)
            continue;
        auto y = static_cast<float>(segment.front().value);
        for (const TimeSeriesSample& sample : segment) {
            const float previousY = std::exchange(y, static_cast<float>(sample.value));
            series.points.add({run->offset + sample.window.from, previousY, y}, sample.row);
        }
        series.points.add({run->offset + segment.back().window.to, y, y}, segment.back().row);
        series.points.breakLine();
    }
    return series;
}

} // namespace

Panel buildRatesTrack(const ChartData& data)
{
    const TimeAxis& axis = data.getAxis();
    Panel panel{.title = "Allocation and promotion",
                .unit = Unit::BytesPerSecond,
                .emptyMessage = axis.usesEventNumbers() ? "Rates require timestamps."
                                                        : "Rates require heap sizes from multiple GCs."};
    if (!axis.usesEventNumbers()) {
        const double minWindowSeconds
            = std::max(quantizeWindowLength(axis.getFullRange().getLength() / 340), 0.05);
        const RateSeries rates = computeRateSeries(data.getView(), minWindowSeconds);
        panel.add(
            buildStepSeries(rates.allocation, "Allocation rate", PaletteColor::Blue, axis.getMapping()));
        panel.add(
            buildStepSeries(rates.promotion, "Promotion rate", PaletteColor::Orange, axis.getMapping()));
    }
    return panel;
}

} // namespace gclens
