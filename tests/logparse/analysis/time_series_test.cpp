#include "logparse/analysis/time_series.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

Matcher<TimeSeriesSample> isSample(Interval window, double value, EventIndex row, bool isAdjacent,
                                   std::size_t runIndex = 0)
{
    return FieldsAre(runIndex, FieldsAre(DoubleNear(window.from, 1e-9), DoubleNear(window.to, 1e-9)),
                     DoubleNear(value, 1e-6), row, isAdjacent);
}

constexpr double bytesPerMb = 1024 * 1024;

/// Four Young GCs that end at 11, 21, 31 and 41 s. The last three follow the allocation of 50, 100 and 20 MB,
/// and promote 10, 0 and 20 MB.
std::string makeRateLog()
{
    const auto formatLine
        = [](double uptimeSeconds, double allocatedMb, double oldBeforeMb, double oldAfterMb) {
              return formatYoungGcLine({.uptimeSeconds = uptimeSeconds,
                                        .durationSeconds = 1,
                                        .youngBeforeMb = allocatedMb,
                                        .oldBeforeMb = oldBeforeMb,
                                        .oldAfterMb = oldAfterMb});
          };
    return formatJdk8Banner() + formatLine(10, 100, 0, 0) + formatLine(20, 50, 0, 10)
        + formatLine(30, 100, 10, 10) + formatLine(40, 20, 10, 30);
}

/// Five pauses of 1 to 5 ms.
std::string makeLogWithoutTimestamps()
{
    return generateText(
        5, [](int index) { return fmt::format("[GC 512K->128K(1984K), 0.00{}0000 secs]\n", index + 1); });
}

TEST(RateSeries, DividesBytesByTimeBetweenEventEnds)
{
    const RateSeries rates = computeRateSeries(analyseText(makeRateLog()).view, 5);
    EXPECT_EQ(rates.allocation.id, "allocation-rate");
    EXPECT_THAT(rates.allocation.samples,
                ElementsAre(isSample({11, 21}, 5 * bytesPerMb, 1, false),
                            isSample({21, 31}, 10 * bytesPerMb, 2, true),
                            isSample({31, 41}, 2 * bytesPerMb, 3, true)));
    EXPECT_EQ(rates.promotion.id, "promotion-rate");
    EXPECT_THAT(rates.promotion.samples,
                ElementsAre(isSample({11, 21}, bytesPerMb, 1, false), isSample({21, 31}, 0, 2, true),
                            isSample({31, 41}, 2 * bytesPerMb, 3, true)));
}

TEST(RateSeries, OmitsShortLastWindowUnlessItIsTheOnlyOne)
{
    const Analysis analysis = analyseText(makeRateLog());
    EXPECT_THAT(computeRateSeries(analysis.view, 15).allocation.samples,
                ElementsAre(isSample({11, 31}, 7.5 * bytesPerMb, 2, false)));
    EXPECT_THAT(computeRateSeries(analysis.view, 100).promotion.samples,
                ElementsAre(isSample({11, 41}, bytesPerMb, 3, false)));
}

TEST(TimeSeries, EachRunUsesItsOwnTimeBase)
{
    const Analysis analysis = analyseText(
        makeRateLog() + formatJdk8Banner() + formatYoungGcLine({.uptimeSeconds = 0, .durationSeconds = 1})
        + formatYoungGcLine({.uptimeSeconds = 18, .durationSeconds = 2, .youngBeforeMb = 38}));
    EXPECT_THAT(computeRateSeries(analysis.view, 15).allocation.samples,
                ElementsAre(isSample({11, 31}, 7.5 * bytesPerMb, 2, false),
                            isSample({1, 20}, 2 * bytesPerMb, 5, false, 1)));
    EXPECT_THAT(computeThroughputSeries(analysis.view, 100).samples,
                ElementsAre(_, isSample({0, 20}, 0.85, 5, false, 1)));
}

TEST(TimeSeries, RunWithoutTimestampsHasNoWindowsInSeconds)
{
    const Analysis analysis = analyseText(makeLogWithoutTimestamps());
    ASSERT_THAT(analysis.view.getPauses(), SizeIs(5));
    EXPECT_THAT(computeRateSeries(analysis.view, 1).allocation.samples, IsEmpty());
    EXPECT_THAT(computeThroughputSeries(analysis.view, 1).samples, IsEmpty());
    EXPECT_THAT(computePausePercentileSeries(analysis.view, 1).max.samples, IsEmpty());
}

TEST(ThroughputSeries, LongPauseCountsInEveryWindowThatItOverlaps)
{
    std::string text;
    for (const auto& [startSeconds, durationSeconds] : {std::pair(0.0, 1.0), {8, 14}, {25, 2}, {39, 1}})
        text += formatYoungGcLine({.uptimeSeconds = startSeconds, .durationSeconds = durationSeconds});
    const TimeSeries series = computeThroughputSeries(analyseText(text).view, 10);
    EXPECT_EQ(series.id, "throughput");
    EXPECT_THAT(series.samples,
                ElementsAre(isSample({0, 10}, 0.7, 1, false), isSample({10, 20}, 0, 1, true),
                            isSample({20, 30}, 0.6, 2, true), isSample({30, 40}, 0.9, 3, true)));
}

TEST(PausePercentileSeries, UsesNearestRankAndSkipsEmptyWindows)
{
    // Pauses of 1 to 100 ms in the first 10 s, and one of 500 ms that ends at 30 s.
    const std::string text
        = generateText(100,
                       [](int index) {
                           return formatYoungGcLine(
                               {.uptimeSeconds = index / 10.0, .durationSeconds = (index + 1) / 1000.0});
                       })
        + formatYoungGcLine({.uptimeSeconds = 29.5, .durationSeconds = 0.5});
    const PausePercentileSeries series = computePausePercentileSeries(analyseText(text).view, 10);
    const auto lastSample = isSample({20, 30}, 0.5, 100, false);
    EXPECT_THAT(series.max.samples, ElementsAre(isSample({0, 10}, 0.1, 99, false), lastSample));
    EXPECT_THAT(series.p99.samples, ElementsAre(isSample({0, 10}, 0.099, 99, false), lastSample));
    EXPECT_THAT(series.p90.samples, ElementsAre(isSample({0, 10}, 0.09, 99, false), lastSample));
    EXPECT_THAT(series.p50.samples, ElementsAre(isSample({0, 10}, 0.05, 99, false), lastSample));
}

TEST(PausePercentileSeries, SupportsWindowsOfEventNumbers)
{
    EXPECT_THAT(computePausePercentileSeries(analyseText(makeLogWithoutTimestamps()).view, 2,
                                             WindowUnit::EventNumbers)
                    .p50.samples,
                ElementsAre(isSample({1, 3}, 0.001, 1, false), isSample({3, 5}, 0.004, 4, true)));
}

} // namespace
} // namespace gclens
