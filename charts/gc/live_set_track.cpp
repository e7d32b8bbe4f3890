#include "charts/gc/leak_trend_series.h"
#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/live_set.h"

namespace gclens {

Panel buildLiveSetTrack(const ChartData& data)
{
    const LogView& view = data.getView();
    const TimeAxis& axis = data.getAxis();
    Panel panel{.title = "Live set",
                .unit = Unit::Bytes,
                .emptyMessage = "The input contains no heap sizes after an old generation GC."};
    Series fullGcSeries{"live-set/after-full-gc", "After Full GC", getSeriesStyle(EventKind::Full)};
    Series cycleSeries{"live-set/after-concurrent-cycle",
                       "After concurrent cycle",
                       {PaletteColor::Blue, DrawMode::Scatter, MarkerShape::Diamond}};
    for (const Run* run : view.getRuns()) {
        const LiveSetSeries liveSetSeries = computeLiveSetSeries(view, *run);
        if (liveSetSeries.isPercent || !axis.findSegment(*run))
            continue;
        for (const auto& [series, samples] : {std::pair(&fullGcSeries, &liveSetSeries.afterFullGc),
                                              std::pair(&cycleSeries, &liveSetSeries.afterConcurrentCycle)}) {
            for (const LiveSetSample& sample : *samples)
                series->points.add({axis.computeX(sample.row).value_or(0),
                                    static_cast<float>(sample.usedBytesOrPercent),
                                    static_cast<float>(sample.usedBytesOrPercent)},
                                   sample.row);
        }
    }
    panel.add(std::move(cycleSeries));
    panel.add(std::move(fullGcSeries));
    if (const LeakTrend* leak = findLeakToDraw(data); leak && leak->pool != MemoryPool::Metaspace)
        panel.add(buildLeakTrendSeries("live-set/leak-trend", *leak, axis));
    return panel;
}

bool hasLiveSetContent(const ChartData& data)
{
    const bool hasLatestSample = std::ranges::any_of(data.getView().getRuns(), [&](const Run* run) {
        return data.getAxis().findSegment(*run) && findLatestLiveSet(data.getView(), *run).hasValue();
    });
    return hasLatestSample || !data.getTrack("live-set")->isEmpty();
}

} // namespace gclens
