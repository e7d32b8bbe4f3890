#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

TEST(UnifiedVariant, ZgcDebugSubphasesAreNotEvents)
{
    const Analysis analysis
        = analyseText("[1.001s][debug][gc,phases] GC(0) Pause Roots Setup (VM Thread) 0.100ms\n"
                      "[1.001s][debug][gc,phases] GC(0) Pause Roots (ZWorker#0) 0.700ms\n"
                      "[1.001s][info ][gc,phases] GC(0) Pause Mark Start 1.000ms\n"
                      "[1.020s][debug][gc,phases] GC(0) Concurrent Mark (ZWorker#0) 9.000ms\n");
    EXPECT_EQ(analysis.log.events.size(), 1U);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 1ms);
}

TEST(UnifiedVariant, UnixTimeAsUptimeAndSpaceBeforeUnitKeepPause)
{
    const Analysis analysis = analyseText("[2027-01-04T09:00:00.000+0000][1799053200.000s] GC(9) Pause Young "
                                          "(Allocation Failure) 30M->10M(96M) 12.000 ms\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 12ms);
    EXPECT_EQ(analysis.log.runs[0].timeBase, TimeBase::Date);
}

TEST(UnifiedVariant, PausesWithoutReadableDurationLeaveMetricsUnknown)
{
    const Analysis analysis = analyseText(
        generateText(10,
                     [](int index) {
                         return formatUnifiedLine(index + 1,
                                                  fmt::format("GC({}) Pause Young (Normal) (G1 Evac", index));
                     })
        + formatUnifiedLine(20, "GC(10) Concurrent Mark Cycle 5.000ms"));
    EXPECT_FALSE(analysis.statistics.maxPause.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
    EXPECT_FALSE(analysis.log.isComplete());
}

TEST(LegacyVariant, PromotionFailureCountIsUnknownIfLogCannotShowOne)
{
    const std::string plainLine = "5.000: [GC (Allocation Failure)  2048K->1024K(8192K), 0.0100000 secs]\n";
    const Analysis analysis = analyseText(plainLine);
    EXPECT_FALSE(analysis.statistics.promotionFailureCount.hasValue());
    EXPECT_THAT(analysis.diagnosis.skippedRuleIds, Contains("promotion-failure"));
    EXPECT_EQ(
        analyseText("CommandLine flags: -XX:+UseParallelGC\n" + plainLine).statistics.promotionFailureCount,
        0U);
    const Analysis twoRuns = analyseText(formatYoungGcLines(100, 110) + "Using Serial\n" + plainLine);
    EXPECT_FALSE(twoRuns.statistics.promotionFailureCount.hasValue());
}

TEST(LegacyVariant, MetaspaceWithCommittedAndReservedSizeKeepsFullGc)
{
    const Analysis analysis
        = analyseText("9.000: [Full GC (System.gc()) 9.000: [CMS: 4096K->1024K(8192K), 0.0900000 secs] "
                      "5120K->1024K(12288K), [Metaspace: 900K->800K(1000K/4096K)], 0.1000000 secs]\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 100ms);
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Metaspace].used, kibibytes(800));
}

TEST(LegacyVariant, Jdk5ScavengeBeforeRemarkIsPartOfRemark)
{
    const Analysis analysis = analyseText(
        "7.000: [GC[YG occupancy: 900 K (2048 K)]7.000: [Scavenge-Before-Remark7.000: [Full GC 7.000: "
        "[ParNew: 900K->0K(2048K), 0.0100000 secs] 4900K->4100K(10240K), 0.0110000 secs]\n"
        ", 0.0120000 secs]\n"
        "7.012: [Rescan (parallel) , 0.0070000 secs] [1 CMS-remark: 4100K(8192K)] 4100K(10240K), 0.0200000 "
        "secs]\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 20ms);
    EXPECT_EQ(analysis.log.events.getKind(0), EventKind::Remark);
}

TEST(LegacyVariant, ShenandoahRecordThatCancellationSplitsIsJoined)
{
    const Analysis analysis
        = analyseText("5.000: [Concurrent marking\n    Failed to allocate TLAB, 512K\n    Cancelling GC: "
                      "Allocation Failure\n 60M->64M(64M), 300.000 ms]\n");
    EXPECT_EQ(analysis.log.events.getDuration(0), 300ms);
    EXPECT_EQ(analysis.log.events.getOccupancy(0, MemoryPool::Heap).usedAfter, mebibytes(64));
    EXPECT_EQ(analysis.log.lineCounts.unrecognisedLineCount, 0U);
}

std::string formatOpenJ9Pause(int second, std::string_view type, int usedBeforeMb, int usedAfterMb,
                              std::string_view details = {})
{
    const auto formatMemInfo = [](int usedMb) {
        return fmt::format("<mem-info free=\"{}\" total=\"{}\">\n", mebibytes(512 - usedMb).getCount(),
                           mebibytes(512).getCount());
    };
    return fmt::format(
        "<exclusive-start timestamp=\"2027-01-04T09:00:{0:02}.000\">\n<gc-start "
        "type=\"{1}\">\n{2}{3}\n<gc-end type=\"{1}\">\n{4}<exclusive-end durationms=\"2.000\" />\n",
        second, type, formatMemInfo(usedBeforeMb), details, formatMemInfo(usedAfterMb));
}

TEST(OpenJ9Variant, ConcurrentScavengeCopiesArePromotionAndNotAllocation)
{
    const Analysis analysis = analyseText(formatOpenJ9Pause(1, "scavenge", 100, 100)
                                          + "<memory-copied type=\"nursery\" bytes=\"4194304\" "
                                            "/>\n<memory-copied type=\"tenure\" bytes=\"8388608\" />\n"
                                          + formatOpenJ9Pause(2, "scavenge", 115, 40));
    EXPECT_EQ(analysis.statistics.promoted, mebibytes(8));
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(3));
}

TEST(OpenJ9Variant, BalancedReportsCopyFailureAndLiveSetAfterGlobalMark)
{
    const Analysis analysis = analyseText(
        formatOpenJ9Pause(1, "partial gc", 500, 400,
                          R"(<warning details="operation aborted due to insufficient free space" />)")
        + formatOpenJ9Pause(2, "global mark phase", 450, 450, R"(<cycle-end type="global mark phase" />)")
        + formatOpenJ9Pause(3, "partial gc", 480, 200) + formatOpenJ9Pause(4, "partial gc", 300, 220));
    EXPECT_EQ(analysis.statistics.promotionFailureCount, 1U);
    EXPECT_EQ(analysis.statistics.liveSet, mebibytes(200));
}

TEST(JstatVariant, ShenandoahCountersAreNotPauses)
{
    const Analysis analysis = analyseText("Timestamp EC EU OC OU YGC FGC FGCT GCT\n1.0 - - 4096.0 100.0 0 0 "
                                          "0.0 0.0\n2.0 - - 4096.0 200.0 0 16 0.5 0.5\n");
    EXPECT_EQ(analysis.statistics.collector, Collector::Shenandoah);
    EXPECT_FALSE(analysis.statistics.pauseCount.hasValue());
    EXPECT_FALSE(analysis.statistics.totalPauseTime.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
}

TEST(JstatVariant, GenerationalZgcAllocationIsUnknown)
{
    const Analysis analysis = analyseText("Timestamp EC EU OC OU YGC FGC GCT\n1.0 4096.0 10.0 0.0 0.0 0 - "
                                          "0.0\n2.0 4096.0 20.0 0.0 0.0 3 - 0.0\n");
    EXPECT_EQ(analysis.statistics.collector, Collector::Zgc);
    EXPECT_FALSE(analysis.statistics.allocated.hasValue());
}

TEST(JstatVariant, PromotionIsUnknownIfFullGcSharesIntervalWithYoungGcs)
{
    const std::string table = "Timestamp EC EU OC OU YGC FGC GCT\n1.0 512.0 10.0 4096.0 100.0 1 0 0.1\n2.0 "
                              "512.0 10.0 4096.0 300.0 5 0 0.2\n";
    EXPECT_EQ(analyseText(table).statistics.promoted, kibibytes(200));
    const Analysis analysis = analyseText(table + "3.0 512.0 10.0 4096.0 150.0 9 1 0.3\n");
    EXPECT_FALSE(analysis.statistics.promoted.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.promotionRate));
}

TEST(JstatVariant, EqualGenerationLimitsAreSharedOnlyUnderG1)
{
    constexpr std::string_view table
        = "NGCMN NGCMX S0C S1C OGCMX YGC FGC\n0.0 65536.0 {} 1024.0 65536.0 3 0\n";
    EXPECT_EQ(analyseText(fmt::format(table, "1024.0")).statistics.maxHeap, mebibytes(128));
    EXPECT_EQ(analyseText(fmt::format(table, "0.0")).statistics.maxHeap, mebibytes(64));
}

TEST(SnapshotVariant, ShenandoahCapacityInJhsdbIsMaxHeapSize)
{
    const Analysis analysis
        = analyseText("Shenandoah Heap:\n   regions   = 256\n   capacity  = 67108864 (64.0MB)\n   used      "
                      "= 8388608 (8.0MB)\n   committed = 33554432 (32.0MB)\n");
    EXPECT_EQ(analysis.statistics.maxHeap, mebibytes(64));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Heap].committed, mebibytes(32));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Heap].used, mebibytes(8));
}

TEST(SnapshotVariant, ShenandoahHeapInfoIsNotGcLog)
{
    const Analysis analysis
        = analyseText("Shenandoah Heap\n 64M max, 64M soft max, 32M committed, 8192K used\n");
    EXPECT_EQ(analysis.statistics.format, Format::snapshot);
    EXPECT_FALSE(analysis.statistics.pauseCount.hasValue());
}

TEST(SnapshotVariant, ParsesOpenJ9ClassHistogram)
{
    const Analysis analysis = analyseText("  num   object count     total size    class name\n"
                                          "    1            100          64000    [B\n"
                                          "    2             90           2160    java.lang.String\n"
                                          "Total            190          66160\n");
    EXPECT_THAT(analysis.log.histograms.at(0).entries,
                ElementsAre(Field(&ClassHistogram::Entry::name, "byte[]"),
                            Field(&ClassHistogram::Entry::size, Bytes(2160))));
    EXPECT_TRUE(analysis.log.histograms[0].isComplete);
}

} // namespace
} // namespace gclens
