#include "app/report/tables.h"
#include "logparse/analysis/metrics.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <ranges>
#include <set>

namespace gclens {
namespace {

using namespace testing;

TEST(GcMetrics, IdsAreUniqueAndPositionsAreConsecutive)
{
    std::set<std::string_view> ids;
    for (const GcMetric& metric : getGcMetrics())
        EXPECT_TRUE(ids.insert(metric.descriptor.id).second) << metric.descriptor.id;
    for (const auto position : {&MetricPositions::textTable, &MetricPositions::metricsBar,
                                &MetricPositions::runTable, &MetricPositions::comparison}) {
        int expectedPosition = 1;
        for (const GcMetric* metric : selectGcMetrics(position))
            EXPECT_EQ(metric->positions.*position, expectedPosition++) << metric->descriptor.id;
    }
}

TEST(GcMetrics, ComparisonKeepsDocumentedIdsAndOrder)
{
    std::vector<std::string> ids;
    for (const GcMetric* metric : selectGcMetrics(&MetricPositions::comparison))
        ids.push_back(std::string(metric->descriptor.id) + (metric->affectsComparisonVerdict ? "*" : ""));
    EXPECT_THAT(ids,
                ElementsAre("paused_pct*", "pause_p99_s*", "pause_max_s*", "full_per_hour*", "pause_p50_s",
                            "pauses_per_hour", "stalls_per_hour", "allocation_bytes_per_s",
                            "promotion_bytes_per_s", "live_set_bytes"));
}

TEST(GcMetrics, RunTableHasOneColumnPerMetric)
{
    const Analysis analysis = analyseText(makeHealthyLog() + formatYoungGcLines(1, 4));
    const TextTable table = buildRunTable(analysis.view);
    EXPECT_THAT(table.header,
                ElementsAre("Run", "JVM", "Start time", "Duration", "Pauses", "Full GCs", "Throughput",
                            "Max pause", "Live set"));
    ASSERT_THAT(table.rows, SizeIs(2));
    EXPECT_THAT(table.rows[1] | std::views::drop(4) | std::views::transform(&TextTable::Cell::text)
                    | std::ranges::to<std::vector>(),
                ElementsAre("3", "0", "98.5 %", "10 ms", "unknown"));
}

TEST(GcMetrics, DirectionMakesThresholdMinimumOrMaximum)
{
    const Analysis analysis = analyseText(makeHealthyLog());
    const CheckThresholds thresholds{{{"pause_max_s", 0.01},
                                      {"pauses", 19},
                                      {"throughput_pct", 99},
                                      {"throughput_pct", 100},
                                      {"live_set_bytes", 1024}},
                                     {}};
    using enum CheckResult::Status;
    EXPECT_THAT(checkThresholds(analysis.view, analysis.statistics, analysis.diagnosis, thresholds),
                ElementsAre(FieldsAre(Passed, "Max pause", "at most 10 ms", "10 ms"),
                            FieldsAre(Failed, "Pauses", "at most 19", "20"),
                            FieldsAre(Passed, "Throughput", StartsWith("at least 99"), _),
                            FieldsAre(Failed, "Throughput", StartsWith("at least 100"), _),
                            FieldsAre(Indeterminate, "Live set", _, "unknown")));
}

} // namespace
} // namespace gclens
