#pragma once

#include "charts/gc/chart_data.h"

namespace gclens {

/// A chart that can be exported by name: either tracks, or the result of a builder.
struct ChartDefinition {
    std::string_view id; ///< The value of --kind.
    const char* title;
    /// Unused entries are empty. The overview has none: it shows the default tracks, or those of the window.
    std::array<std::string_view, 2> trackIds = {};
    /// For a chart without a time axis. Called at most once for each ChartData, on any thread.
    ChartContent (*build)(const ChartData&) = nullptr;
    /// Required with `build`. It must be cheap.
    bool (*hasContent)(const ChartData&) = nullptr;
};

ChartContent buildHistogramChart(const ChartData& data);
bool hasHistogramContent(const ChartData& data);
ChartContent buildSizingChart(const ChartData& data);
bool hasSizingContent(const ChartData& data);

/// A ChartKind is an index in this table, so append new rows.
inline constexpr auto chartRegistry = std::to_array<ChartDefinition>({
    {"overview", "Overview"},
    {"occupancy", "Occupancy", {"occupancy"}},
    {"pauses", "Pauses", {"pauses"}},
    {"histogram", "Pause histogram", {}, buildHistogramChart, hasHistogramContent},
    {"rates", "Rates", {"rates"}},
    {"live-set", "Live set", {"live-set"}},
    {"throughput", "Throughput", {"throughput"}},
    {"percentiles", "Percentiles", {"percentiles"}},
    {"cpu", "CPU", {"cpu"}},
    {"cycles", "Cycles", {"cycles"}},
    {"safepoints", "Safepoints", {"safepoints"}},
    {"counters", "Counters", {"counts", "times"}},
    {"spaces", "Heap spaces", {"spaces"}},
    {"classes", "Classes", {"classes"}},
    {"sizing", "Sizing", {}, buildSizingChart, hasSizingContent},
});

} // namespace gclens
