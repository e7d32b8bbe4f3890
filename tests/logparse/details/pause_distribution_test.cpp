#include "logparse/analysis/concurrent_cycles.h"
#include "logparse/analysis/pause_distribution.h"
#include "logparse/analysis/safepoints.h"
#include "tests/support/detail_logs.h"
#include "tests/support/logs.h"

namespace gclens {
namespace {

using namespace testing;

// The pauses last 12 to 51 ms, except that one of 32 ms is replaced by one of 332 ms.
TEST(PauseDistribution, HasNearestRankPercentilesAndRoundBuckets)
{
    const Analysis analysis = analyseText(makeG1DebugLog());
    EXPECT_THAT(computePauseTypeStatistics(analysis.view).front().percentiles,
                ElementsAre(Duration(31ms), Duration(48ms), Duration(332ms), Duration(332ms)));
    std::vector<std::pair<Duration, std::uint64_t>> buckets;
    for (const PauseBucket& bucket : computePauseBuckets(analysis.view))
        buckets.emplace_back(bucket.durations.from, bucket.group.count);
    EXPECT_THAT(buckets,
                ElementsAre(Pair(Duration(10ms), 8), Pair(Duration(20ms), 29), Pair(Duration(50ms), 2),
                            Pair(Duration(100ms), 0), Pair(Duration(200ms), 1)));
}

TEST(Mmu, IsThatOfTheWorstWindowOfEachLength)
{
    const Analysis analysis = analyseText("1.000: [GC 9000K->1000K(20000K), 0.2000000 secs]\n"
                                          "5.000: [GC 9000K->1000K(20000K), 0.1000000 secs]\n"
                                          "5.800: [GC 9000K->1000K(20000K), 0.3000000 secs]\n"
                                          "8.000: [GC 9000K->1000K(20000K), 0.0100000 secs]\n");
    const auto isWindow
        = [](Duration length, double ratio) { return FieldsAre(length, DoubleNear(ratio, 1e-9), _); };
    EXPECT_THAT(computeMmu(analysis.view),
                ElementsAre(isWindow(100ms, 0), isWindow(500ms, 0.4), isWindow(1s, 0.7), isWindow(5s, 0.9)));
}

TEST(Safepoints, ExcludeThePausesThatTheyEnclose)
{
    const Analysis analysis
        = analyseText(makeG1DebugLog()
                      + "[50.000s][info][safepoint] Safepoint \"ThreadDump\", Time since last: 1 ns, "
                        "Reaching safepoint: 2000000 ns, At safepoint: 1 ns, Total: 9000000 ns\n");
    const std::vector<SafepointStatistics> operations = groupSafepointsByOperation(analysis.view);
    EXPECT_THAT(
        operations,
        ElementsAre(
            FieldsAre(FieldsAre("ThreadDump", _, 1, Duration(9ms), _, _), false, Duration(2ms)),
            FieldsAre(FieldsAre("G1CollectForAllocation", _, 40, Duration(4ms), _, _), true, Duration(1us))));
    EXPECT_EQ(findEvents(analysis.view, {.omitsRepeatedPauses = true}).size(), 41);
}

TEST(ConcurrentCycles, AreAssembledForLegacyG1WithTheirMixedGcs)
{
    const Analysis analysis = analyseText(
        "1.000: [GC pause (G1 Evacuation Pause) (young) (initial-mark) 54M->50M(96M), 0.0100000 secs]\n"
        "1.500: [GC concurrent-mark-end, 0.4900000 secs]\n"
        "1.500: [GC remark, 0.0100000 secs]\n"
        "1.600: [GC cleanup 56M->40M(96M), 0.0100000 secs]\n"
        "2.000: [GC pause (G1 Evacuation Pause) (mixed) 54M->30M(96M), 0.0100000 secs]\n"
        "3.000: [GC pause (G1 Evacuation Pause) (mixed) 44M->20M(96M), 0.0100000 secs]\n"
        "9.000: [GC pause (G1 Evacuation Pause) (young) (initial-mark) 54M->50M(96M), 0.0100000 secs]\n"
        "9.200: [GC concurrent-mark-end, 0.1900000 secs]\n");
    EXPECT_THAT(findConcurrentCycles(analysis.view, analysis.view.getSegments().front()),
                ElementsAre(FieldsAre(_, 1, Duration(1s), Duration(610ms), TimeRange{2s, 3010ms}, 4, 2),
                            FieldsAre(_, 7, Duration(9s), Duration(200ms), _, _, 0)));
}

} // namespace
} // namespace gclens
