#include "logparse/analysis/breakdown.h"
#include "logparse/analysis/pause_statistics.h"
#include "logparse/value_parsers.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

TEST(Statistics, PercentilesUseNearestRank)
{
    const Analysis analysis = analyseText(generateText(200, [](int index) {
        return formatYoungGcLine({.uptimeSeconds = 1.0 + index, .durationSeconds = (200 - index) / 1000.0});
    }));
    EXPECT_EQ(analysis.statistics.medianPause, 100ms);
    EXPECT_EQ(analysis.statistics.p99Pause, 198ms);
    EXPECT_EQ(analysis.statistics.maxPause, 200ms);
}

TEST(Statistics, RangeIsHalfOpen)
{
    const Analysis analysis = analyseText(makeHealthyLog());
    const Statistics rangeStatistics = statisticsOf(
        LogView(analysis.log, resolveSelection(analysis.log, {.from = Duration(30s), .to = Duration(60s)})));
    EXPECT_EQ(rangeStatistics.pauseCount, 3U);
    EXPECT_EQ(rangeStatistics.logDuration, 30s);
    EXPECT_EQ(rangeStatistics.allocated, mebibytes(300));
}

TEST(Statistics, DateRangeRequiresDatesOrStartTime)
{
    const Selection selection{.from = parseDate("2027-01-04 09:03")};
    EXPECT_THROW(resolveSelection(analyseText(makeHealthyLog()).log, selection), SelectionError);
    const Analysis analysis
        = analyseText(makeHealthyLog(), {.defaults = {.startTime = parseDate("2027-01-04 09:00")}});
    EXPECT_THAT(LogView(analysis.log, resolveSelection(analysis.log, selection)).getPauses(), SizeIs(3));
}

TEST(Statistics, FinalUsageIgnoresSmallerEarlierCommittedSize)
{
    const Analysis analysis = analyseText(formatYoungGcLines(1, 2) + "Heap\n ParOldGen       used 972800K\n");
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Old].used, mebibytes(950));
    EXPECT_FALSE(analysis.statistics.lastUsage[MemoryPool::Old].committed.hasValue());
}

TEST(Histogram, OutlierHasSeparateBin)
{
    const Analysis analysis = analyseText(
        generateText(1000,
                     [](int index) {
                         return formatYoungGcLine({.uptimeSeconds = 1.0 + index, .durationSeconds = 0.001});
                     })
        + formatFullGcLine({.uptimeSeconds = 2000, .durationSeconds = 20}));
    const PauseHistogram histogram = computePauseHistogram(analysis.view);
    EXPECT_EQ(histogram.counts.front()[static_cast<std::size_t>(EventKind::Young)], 1000U);
    EXPECT_EQ(histogram.counts.back()[static_cast<std::size_t>(EventKind::Full)], 1U);
    EXPECT_THAT(histogram.counts, SizeIs(AllOf(Gt(10U), Lt(100U))));
}

TEST(Breakdown, GroupsPausesByKindAndCause)
{
    const Analysis analysis = analyseText(
        makeHealthyLog()
        + formatFullGcLine({.uptimeSeconds = 300, .durationSeconds = 0.5, .cause = "System.gc()"}));
    const std::vector<DurationGroup> groups = groupPausesByCause(analysis.view);
    ASSERT_THAT(groups, SizeIs(2));
    EXPECT_EQ(groups[0].detail, "System.gc()");
    EXPECT_EQ(groups[1].count, 20U);
    EXPECT_EQ(groups[1].totalDuration, 200ms);
}

} // namespace
} // namespace gclens
