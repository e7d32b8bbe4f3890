#include "core/formatting.h"
#include "logparse/analysis/class_growth.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

TEST(OpenJ9, ParsesAllMetricsFromUnterminatedXml)
{
    const Analysis analysis = analyseText(readFixture("openj9-gencon.log"));
    EXPECT_EQ(analysis.statistics.collector, Collector::OpenJ9);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 45ms);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_EQ(analysis.log.runs[0].jvm.maxHeap, mebibytes(512));
    EXPECT_EQ(formatIsoDateTime(analysis.log.getDate(1)), "2027-01-04T09:00:03.000");
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Heap),
                hasOccupancyKb(30 * 1024L, 13 * 1024L, 120 * 1024L));
    EXPECT_THAT(analysis.log.events.getOccupancy(1, MemoryPool::Old),
                hasOccupancyKb(11 * 1024L, 5 * 1024L, 100 * 1024L));
    EXPECT_EQ(analysis.statistics.promoted, mebibytes(1));
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(30 + 8));
    EXPECT_TRUE(analysis.log.events.getMarkers(1).contains(Marker::Explicit));
}

constexpr std::string_view jstatHeader
    = " S0C    S1C    S0U    S1U      EC       EU        OC         OU       "
      "MC     MU    CCSC   CCSU   YGC     YGCT    FGC    FGCT     GCT\n";

std::string makeJstatTable()
{
    return fmt::format("{0}"
                       "512.0 512.0 0.0 100.0 4096.0 1000.0 20480.0 5000.0 4864.0 3000.0 512.0 300.0 10 "
                       "0.100 1 0.050 0.150\n"
                       "{0}"
                       "512,0 512,0 200,0 0,0 4096,0 3000,0 20480,0 5600,0 4864,0 3100,0 512,0 300,0 12 "
                       "0,120 1 0,050 0,170\n",
                       jstatHeader);
}

TEST(Jstat, DecreasingGcTimeStartsNewRunAndThroughputNeverExceeds100Percent)
{
    const Analysis analysis
        = analyseText("Timestamp O YGC FGC GCT\n1.0 5 1 0 0.9\n2.0 5 2 0 0.2\n3.0 5 3 0 0.3\n");
    EXPECT_THAT(analysis.log.runs, SizeIs(2));
    EXPECT_DOUBLE_EQ(analysis.statistics.throughput, 0.9);
    EXPECT_TRUE(std::isnan(analyseText("Timestamp O YGC FGC GCT\n1.0 5 1 0 0.9\n2.0 5 2 0 -\n3.0 5 3 0 0.3\n")
                               .statistics.throughput));
}

TEST(OpenJ9, LargestConsumerElementCountsAsParsedLine)
{
    const std::string log = readFixture("openj9-gencon.log");
    const Analysis analysis = analyseText(log + "<largest-consumer threadName=\"main\" bytes=\"1024\" />\n");
    EXPECT_EQ(analysis.log.lineCounts.parsedLineCount, analyseText(log).log.lineCounts.parsedLineCount + 1);
}

TEST(Jstat, TotalsUseLastRowAndPercentilesAreUnknown)
{
    const Analysis analysis = analyseText(makeJstatTable());
    EXPECT_EQ(analysis.statistics.pauseCount, 13U);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 170ms);
    EXPECT_FALSE(analysis.statistics.p99Pause.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Young].used, kibibytes(3200));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Old].committed, kibibytes(20480));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Metaspace].used, kibibytes(3100));
    EXPECT_EQ(analysis.statistics.allocated, kibibytes(2 * 4096 + 2000));
    EXPECT_EQ(analysis.statistics.promoted, kibibytes(600));
}

TEST(Jstat, SamplingIntervalProvidesTimeBase)
{
    const Analysis analysis = analyseText(makeJstatTable(), {.parsing = {.jstatInterval = 2s}});
    EXPECT_EQ(analysis.statistics.logDuration, 2s);
    EXPECT_NEAR(analysis.statistics.throughput, 0.99, 1e-9);
}

TEST(Jstat, DashIsParsedAsMissingValue)
{
    const Analysis analysis
        = analyseText("Timestamp  S0  S1  E      O      M     CCS   YGC YGCT FGC FGCT CGC CGCT  GCT\n"
                      "      1.5   -   -  -  40.00  90.00  80.00     -    -   -    -   6 0.001 0.001\n");
    EXPECT_EQ(analysis.statistics.pauseCount, 6U);
    EXPECT_FALSE(analysis.statistics.fullGcCount.hasValue());
    EXPECT_EQ(analysis.log.getUptime(0), 1500ms);
}

TEST(Jstat, YoungGenOnlyTableLeavesPauseCountUnknown)
{
    const Analysis analysis
        = analyseText("  S0C    S1C    S0U    S1U   TT MTT  DSS      EC       EU     YGC     YGCT\n"
                      "512.0  512.0    0.0  100.0    7  15 512.0  4096.0   1000.0     10    0.100\n");
    EXPECT_FALSE(analysis.statistics.pauseCount.hasValue());
    EXPECT_THAT(analysis.diagnosis.verdict, StartsWith("These counters have insufficient data"));
}

TEST(Jstat, PausesAreNotDoubleCountedWithGcLog)
{
    const Analysis analysis = analyseText(makeJstatTable() + makeHealthyLog());
    EXPECT_EQ(analysis.statistics.pauseCount, 20U);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 200ms);
}

TEST(Snapshot, ParsesMemoryPoolsFromHeapInfo)
{
    const Analysis analysis = analyseText(readFixture("heap-info.txt"));
    const HeapSnapshot& heap = analysis.log.runs[0].snapshot.value();
    EXPECT_EQ(heap[MemoryPool::Young].used, kibibytes(2746));
    EXPECT_EQ(heap[MemoryPool::Eden].committed, kibibytes(3072));
    EXPECT_EQ(heap[MemoryPool::Old].used, kibibytes(52255));
    EXPECT_EQ(heap[MemoryPool::Metaspace].committed, kibibytes(896));
    EXPECT_FALSE(analysis.statistics.pauseCount.hasValue());
}

TEST(Snapshot, ParsesMaxHeapSizeFromJmapHeap)
{
    const Analysis analysis
        = analyseText("Heap Configuration:\n   MaxHeapSize              = 67108864 (64.0MB)\n\nHeap "
                      "Usage:\nPS Young Generation\n"
                      "Eden Space:\n   capacity = 6291456 (6.0MB)\n   used     = 1048576 (1.0MB)\n  "
                      " free     = 5242880 (5.0MB)\n   16.6% used\n"
                      "PS Old Generation\n   capacity = 41943040 (40.0MB)\n   used     = 10485760 "
                      "(10.0MB)\n   free     = 31457280 (30.0MB)\n   25.0% used\n");
    EXPECT_EQ(analysis.log.runs[0].jvm.maxHeap, mebibytes(64));
    EXPECT_EQ(analysis.log.runs[0].snapshot.value()[MemoryPool::Eden].used, mebibytes(1));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Old].committed, mebibytes(40));
}

TEST(Snapshot, ClassHistogramsIdentifyTopGrowingClass)
{
    const Analysis analysis({{getFixturePath("histogram-1.txt")},
                             {getFixturePath("histogram-2.txt")},
                             {getFixturePath("histogram-3.txt")}});
    const ClassChange topGrowingClass = computeClassChanges(analysis.log.histograms).front();
    EXPECT_EQ(topGrowingClass.name, "byte[]");
    EXPECT_TRUE(topGrowingClass.isStrictlyIncreasing);
    EXPECT_EQ(topGrowingClass.size - topGrowingClass.growth, Bytes(12'833'952));
    EXPECT_THAT(analysis.diagnosis.verdict,
                StartsWith("Workload$LeakedRecord grew by 9,224 instances, in step with byte[], which has"));
}

} // namespace
} // namespace gclens
