#pragma once

#include "core/diagnosis/metric.h"
#include "logparse/analysis/diagnosis.h"

#include <span>

namespace gclens {

struct MetricInput {
    const Statistics& statistics;
    const LeakTrend* heapLeak = nullptr; ///< If null, the leak metrics are unknown.
};

/// A metric's 1-based position in each output that shows a selection of the metrics. 0 omits it.
struct MetricPositions {
    int textTable = 0;
    int metricsBar = 0;
    int zgcMetricsBar = 0;
    int shenandoahMetricsBar = 0;
    int runTable = 0;
    int comparison = 0;
};

/// A metric's format in the text table, where consecutive metrics can share a row.
struct MetricTextFormat {
    enum class Visibility : std::uint8_t {
        Always,
        IfKnown,
        IfPositive,
        IfRowExists ///< Only as an addition to the preceding metric's row.
    };

    Visibility visibility = Visibility::Always;
    std::string_view rowLabel = {}; ///< If empty, the metric's label.
    std::string_view pattern = "{}";
};

struct GcMetric {
    MetricDescriptor descriptor;
    double (*getValue)(const MetricInput&) = nullptr;
    MetricPositions positions = {};
    MetricTextFormat textFormat = {};
    bool isInSummaryJson = true;
    bool affectsComparisonVerdict = false;
};

/// Returns all metrics, in the order of the JSON summary.
std::span<const GcMetric> getGcMetrics();

/// Returns the metrics that the output `position` shows, in its order.
std::vector<const GcMetric*> selectGcMetrics(int MetricPositions::* position);

/// Returns the metrics of the window's header. The pauses of ZGC and Shenandoah are short even when the
/// application suffers, so their headers lead with stalls and the time in cycles.
std::vector<const GcMetric*> selectHeaderMetrics(Collector collector);

/// Throws std::out_of_range if no metric has the id `id`.
const GcMetric& getGcMetric(std::string_view id);

} // namespace gclens
