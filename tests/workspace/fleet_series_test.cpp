#include "workspace/fleet/fleet_series.h"

#include "tests/support/pod_logs.h"

namespace gclens {
namespace {

FleetSeries buildSeries(const std::vector<PodLog>& pods)
{
    std::vector<Input> files;
    files.reserve(pods.size());
    for (const PodLog& pod : pods)
        files.push_back({fmt::format("pod-{}/gc.log", pod.seed), formatPodLog(pod)});
    return {std::make_shared<Fleet>(analyseFleet(Workspace(files).loadJvms())), std::nullopt};
}

TEST(FleetSeries, JvmsThatStartAtDifferentTimesShareOneWallClock)
{
    const FleetSeries series = buildSeries({{.seed = 1, .pauseMs = 30, .startSecond = 0},
                                            {.seed = 2, .pauseMs = 20, .startSecond = 40},
                                            {.seed = 3}});
    EXPECT_TRUE(series.clock.usesDates);
    EXPECT_EQ(series.clock.omittedJvmCount, 1U);
    EXPECT_NEAR(series.range.getLength(), 100, 1.1);
    const auto getValue = [&](FleetMetric metric, std::size_t jvmIndex, double second) {
        return series.getMetric(metric).valuesByJvm[jvmIndex][series.findBucket(series.range.from + second)];
    };
    EXPECT_NEAR(getValue(FleetMetric::MaxPause, 0, 20), 0.0315, 0.0016);
    EXPECT_NEAR(getValue(FleetMetric::GcOverhead, 1, 80), 2.1, 0.8);
    EXPECT_EQ(getValue(FleetMetric::HeapAfterGc, 1, 80), 20 << 20);
    EXPECT_THAT((std::array{getValue(FleetMetric::MaxPause, 0, 80), getValue(FleetMetric::MaxPause, 1, 20),
                            getValue(FleetMetric::MaxPause, 2, 20)}),
                testing::Each(testing::IsNan()));
}

TEST(FleetSeries, UndatedJvmsAlignByUptimeAndOutlierDoesNotMoveMedian)
{
    const FleetSeries series = buildSeries({{.seed = 1}, {.seed = 2}, {.seed = 3, .frozenGcId = 30}});
    EXPECT_FALSE(series.clock.usesDates);
    const FleetMetricSeries& pauses = series.getMetric(FleetMetric::MaxPause);
    const std::size_t bucket = series.findBucket(33);
    EXPECT_EQ(pauses.valuesByJvm.front()[bucket], 4.5);
    EXPECT_LT(pauses.distributions[bucket].median, 0.012);
    EXPECT_LT(pauses.distributions[bucket].typicalMax, 0.012);
}

} // namespace
} // namespace gclens
