#include "charts/gc/histogram_chart.h"

#include "charts/gc/chart_registry.h"
#include "charts/gc/series_builders.h"
#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"

namespace gclens {

HistogramPanel buildHistogramPanel(const PauseHistogram& histogram)
{
    HistogramPanel panel{.title = "Pauses by duration",
                         .unit = Unit::Seconds,
                         .valueAxisTitle = "Pause duration",
                         .countAxisTitle = "Pause count",
                         .edges = histogram.edges,
                         .emptyMessage = "No individual pause events in this range."};
    if (histogram.counts.empty())
        return panel;
    for (std::size_t kindIndex = 0; kindIndex < pauseKindCount; ++kindIndex) {
        const auto kind = static_cast<EventKind>(kindIndex);
        auto counts = histogram.counts
            | std::views::transform([&](const auto& bucket) { return bucket[kindIndex]; })
            | std::ranges::to<std::vector>();
        if (std::ranges::max(counts) > 0)
            panel.categories.push_back({std::string(getEventKindTitle(kind, histogram.collector)),
                                        getSeriesStyle(kind).paletteColor, std::move(counts)});
    }
    for (const auto& [name, duration] :
         {std::pair("max ", histogram.maxPause), std::pair("p99 ", histogram.p99),
          std::pair("p50 ", histogram.median)}) {
        if (duration.hasValue())
            panel.referenceLines.push_back({toLogarithmicSeconds(duration), name + formatDuration(duration)});
    }
    return panel;
}

ChartContent buildHistogramChart(const ChartData& data)
{
    return buildHistogramPanel(data.getHistogram());
}

bool hasHistogramContent(const ChartData& data)
{
    return !data.getHistogram().counts.empty();
}

} // namespace gclens
