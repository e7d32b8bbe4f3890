#include "core/formatting.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

TEST(LegacyFormat, ParsesAllParallelGcMetrics)
{
    const Analysis analysis = analyseText(
        "2027-01-04T12:00:01.000+0100: 1.000: [GC (Allocation Failure) [PSYoungGen: 24576K->1744K(28672K)] "
        "24576K->1752K(94208K), 0.0020000 secs] [Times: user=0.03 sys=0.01, real=0.00 secs]\n"
        "2027-01-04T12:00:03.000+0100: 3.000: [GC (Allocation Failure) [PSYoungGen: 26320K->3088K(28672K)] "
        "26328K->4096K(94208K), 0.0080000 secs]\n"
        "2027-01-04T12:00:04.900+0100: 4.900: [Full GC (System.gc()) [PSYoungGen: 5088K->0K(28672K)] "
        "[ParOldGen: 1008K->3000K(65536K)] 6096K->3000K(94208K), [Metaspace: 2731K->2700K(1056768K)], "
        "0.1000000 secs]\n");
    const EventTable& events = analysis.log.events;
    EXPECT_EQ(analysis.statistics.collector, Collector::Parallel);
    EXPECT_EQ(events.getStartTime(1), 3s);
    EXPECT_EQ(formatIsoDateTime(analysis.log.getDate(1)), "2027-01-04T12:00:03.000+01:00");
    EXPECT_THAT(events.getOccupancy(1, MemoryPool::Young), hasOccupancyKb(26320, 3088, 28672));
    EXPECT_THAT(events.getOccupancy(1, MemoryPool::Old), hasOccupancyKb(8, 1008, 65536));
    EXPECT_EQ(events.getCpuTimes(0).user, 30ms);
    EXPECT_EQ(events.getCpuTimes(0).sys, 10ms);
    EXPECT_EQ(events.getOccupancy(2, MemoryPool::Metaspace).usedAfter, kibibytes(2700));
    EXPECT_FALSE(events.getOccupancy(2, MemoryPool::Metaspace).committed.hasValue())
        << "The Metaspace value in parentheses is the reserved size, not the committed size.";
    EXPECT_EQ(analysis.statistics.allocated, kibibytes(24576 + 24576 + 2000));
    EXPECT_EQ(analysis.statistics.promoted, kibibytes(8 + 1000));
    EXPECT_EQ(analysis.statistics.liveSet, kibibytes(3000));
    EXPECT_EQ(analysis.statistics.logDuration, 4s);
    EXPECT_DOUBLE_EQ(analysis.statistics.throughput, 1 - 0.11 / 4);
    EXPECT_EQ(analysis.statistics.oldGenFullGcCount, 0U);
}

TEST(LegacyFormat, RatesAreUnknownWithoutTimestamps)
{
    const Analysis analysis = analyseText(
        "[GC 512K->128K(1984K), 0.0010000 secs]\n[Full GC 640K->100K(1984K), 0.0300000 secs]\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 31ms);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_FALSE(analysis.statistics.logDuration.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
    EXPECT_TRUE(std::isnan(analysis.statistics.allocationRate));
    EXPECT_FALSE(analysis.statistics.promoted.hasValue());
    EXPECT_FALSE(analysis.statistics.oldGenFullGcCount.hasValue());
}

TEST(LegacyFormat, OldGenFullRecordsFreeSpaceBeforeGc)
{
    const Analysis analysis = analyseText(
        formatYoungGcLine({.uptimeSeconds = 1, .oldBeforeMb = 780, .oldAfterMb = 790, .oldCommittedMb = 800})
        + formatFullGcLine({.uptimeSeconds = 2, .oldBeforeMb = 790, .oldAfterMb = 300}));
    EXPECT_THAT(analysis.view.getEventsWithMarker(Marker::OldGenFull), ElementsAre(1));
    EXPECT_EQ(analysis.log.computeOldGenFreeBefore(1), mebibytes(10))
        << "Free space must use the committed size before the GC, not after it.";
    EXPECT_EQ(analysis.statistics.promotionFailureCount, 0U);
}

TEST(LegacyFormat, DoubleDashMarksPromotionFailureNotOldGenFull)
{
    const Analysis analysis
        = analyseText("1.000: [GC (Allocation Failure) --[PSYoungGen: 34816K->34816K(40448K)] "
                      "90000K->99000K(105984K), 0.0200000 secs]\n"
                      + formatFullGcLine({.uptimeSeconds = 1.02}));
    EXPECT_EQ(analysis.statistics.promotionFailureCount, 1U);
    EXPECT_EQ(analysis.statistics.oldGenFullGcCount, 0U);
    EXPECT_FALSE(analysis.statistics.promoted.hasValue());
}

TEST(LegacyFormat, SerialRecordWithTenuredGcIsOneFullGc)
{
    const Analysis analysis
        = analyseText("5.000: [GC 5.000: [DefNew: 18431K->18431K(18432K), 0.0000043 secs]5.000: "
                      "[Tenured: 40000K->30000K(40960K), 0.0500000 secs] "
                      "58431K->31000K(59392K), [Perm : 2500K->2400K(21248K)], 0.0510000 secs]\n");
    ASSERT_THAT(analysis.view.getFullGcs(), SizeIs(1));
    EXPECT_EQ(analysis.statistics.collector, Collector::Serial);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 51ms);
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Young), hasOccupancyKb(18431, 1000, 18432));
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Metaspace),
                hasOccupancyKb(2500, 2400, 21248));
    EXPECT_TRUE(analysis.log.runs[0].jvm.hasPermGen);
}

TEST(LegacyFormat, ParsesRecordSplitByTenuringDistribution)
{
    const Analysis analysis = analyseText(
        "2.000: [GC (Allocation Failure) 2.000: [ParNew\n"
        "Desired survivor size 524288 bytes, new threshold 2 (max 6)\n"
        "- age   1:     300000 bytes,     300000 total\n"
        "- age   2:     400000 bytes,     700000 total\n"
        ": 9000K->700K(9216K), 0.0030000 secs] 12000K->4200K(60416K), 0.0031000 secs]\n"
        "2.004: Total time for which application threads were stopped: 0.0040000 seconds, Stopping "
        "threads took: 0.0005000 seconds\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 3100us)
        << "Safepoint time includes the pause and must not be added to pauseTotal.";
    EXPECT_EQ(analysis.statistics.promoted, kibibytes(500));
    EXPECT_EQ(analysis.log.events.getTenuring(0)->threshold, 2);
    EXPECT_EQ(analysis.log.events.getAgeTable(0).back().size, Bytes(400'000));
    EXPECT_EQ(analysis.log.events.getTimeToSafepoint(1), 500us);
    EXPECT_EQ(analysis.log.events.getStartTime(1), 2s);
}

TEST(LegacyFormat, ParsesCmsFailureInterleavedWithConcurrentPhase)
{
    const Analysis analysis = analyseText(
        "9.000: [GC (Allocation Failure) 9.000: [ParNew (promotion failed): 9216K->9216K(9216K), "
        "0.0100000 secs]9.010: [CMS9.012: "
        "[CMS-concurrent-mark: 0.003/0.500 secs] [Times: user=0.01 sys=0.00, real=0.50 secs]\n"
        " (concurrent mode failure): 50000K->20000K(51200K), 0.2000000 secs] "
        "58000K->20000K(60416K), [Metaspace: 3000K->3000K(1056768K)], "
        "0.2110000 secs] [Times: user=0.21 sys=0.00, real=0.21 secs]\n");
    ASSERT_THAT(analysis.view.getPauses(), SizeIs(1));
    const EventIndex row = analysis.getPauseEventIndex(0);
    EXPECT_THAT(analysis.log.events.getMarkers(row).getNames(),
                ElementsAre("promotion-failure", "concurrent-mode-failure"));
    EXPECT_EQ(analysis.log.events.getStartTime(row), 9s);
    EXPECT_EQ(analysis.log.events.getDuration(row), 211ms);
    EXPECT_EQ(analysis.log.events.getCpuTimes(row).user, 210ms);
    EXPECT_THAT(analysis.log.events.getOccupancy(row, MemoryPool::Old), hasOccupancyKb(50000, 20000, 51200));
    ASSERT_THAT(analysis.view.getEventsOfKind(EventKind::Concurrent), SizeIs(1));
    EXPECT_EQ(analysis.log.events.getStartTime(analysis.view.getEventsOfKind(EventKind::Concurrent)[0]),
              8512ms);
}

TEST(LegacyFormat, CmsSweepDoesNotReduceAllocatedBytes)
{
    const Analysis analysis = analyseText("1.000: [GC 1.000: [ParNew: 9000K->1000K(9216K), 0.0030000 secs] "
                                          "49000K->42000K(60416K) icms_dc=12 , 0.0031000 secs]\n"
                                          "1.500: [CMS-concurrent-sweep: 0.100/0.100 secs]\n"
                                          "2.000: [GC 2.000: [ParNew: 9000K->1000K(9216K), 0.0030000 secs] "
                                          "19000K->11500K(60416K) icms_dc=0 , 0.0031000 secs]\n");
    EXPECT_EQ(analysis.statistics.collector, Collector::Cms);
    EXPECT_EQ(analysis.statistics.allocated, kibibytes(8000));
    EXPECT_EQ(analysis.statistics.promoted, kibibytes(1000 + 500));
}

TEST(LegacyFormat, ParsesG1OccupancyFromDetailLines)
{
    const Analysis analysis
        = analyseText("1.000: [GC pause (G1 Evacuation Pause) (young), 0.0040000 secs]\n"
                      "   [Eden: 7168.0K(7168.0K)->0.0B(6144.0K) Survivors: 1024.0K->2048.0K Heap: "
                      "34.0M(128.0M)->29.0M(128.0M)]\n"
                      " [Times: user=0.01 sys=0.00, real=0.00 secs]\n"
                      "2.000: [GC pause (G1 Evacuation Pause) (mixed) (to-space exhausted), 0.0300000 secs]\n"
                      "   [Eden: 6144.0K(6144.0K)->0.0B(6144.0K) Survivors: 2048.0K->0.0B Heap: "
                      "35.0M(128.0M)->33.0M(128.0M)]\n"
                      " [Times: user=0.05 sys=0.00, real=0.03 secs]\n");
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Heap),
                hasOccupancyKb(34 * 1024L, 29 * 1024L, 128 * 1024L));
    EXPECT_EQ(analysis.log.events.getOccupancy(0, MemoryPool::Young).usedAfter, mebibytes(2));
    EXPECT_EQ(analysis.log.events.getKind(1), EventKind::Mixed);
    EXPECT_EQ(analysis.statistics.promotionFailureCount, 1U);
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(6));
    EXPECT_EQ(analysis.statistics.promoted, mebibytes(1));
}

TEST(LegacyFormat, ParsesG1OccupancyInterleavedWithConcurrentPhase)
{
    const Analysis analysis
        = analyseText("5.000: [GC pause (young) (initial-mark), 0.03000000 secs]\n   [[GC "
                      "concurrent-mark-start]\n 300M->200M(1024M)]\n");
    EXPECT_EQ(analysis.log.events.getOccupancy(analysis.getPauseEventIndex(0), MemoryPool::Heap).usedAfter,
              mebibytes(200));
}

TEST(LegacyFormat, ParsesPauseThatInterruptsAStackFrame)
{
    const Analysis analysis = analyseText(
        "\tat shop.Cart.add(Cart.java:12)\n"
        "\tat shop.Page.render5.000: [GC (Allocation Failure)  900K->100K(2000K), 0.0100000 secs]"
        "(Page.java:7)\n");
    EXPECT_THAT(analysis.view.getPauses(), SizeIs(1));
    EXPECT_EQ(analysis.log.lineCounts.nonGcLineCount, 1U);
}

TEST(LegacyFormat, CountsShenandoahAllocationDuringConcurrentCycle)
{
    const Analysis analysis = analyseText("8.000: [Pause Init Mark, 2.000 ms]\n"
                                          "8.002: [Concurrent marking 1000M->1040M(4096M), 50.000 ms]\n"
                                          "8.052: [Pause Final Mark, 1.000 ms]\n"
                                          "8.053: [Concurrent cleanup 1040M->300M(4096M), 0.500 ms]\n"
                                          "9.000: [Pause Init Mark, 2.000 ms]\n"
                                          "9.002: [Concurrent marking 900M->910M(4096M), 50.000 ms]\n");
    EXPECT_EQ(analysis.statistics.collector, Collector::Shenandoah);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 5ms);
    EXPECT_EQ(analysis.log.events.getStartTime(analysis.getPauseEventIndex(1)), 8052ms);
    EXPECT_EQ(analysis.statistics.liveSet, mebibytes(300));
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(610));
}

TEST(LegacyFormat, ParsesVersionMaxHeapAndFlagsFromBanner)
{
    const Analysis analysis
        = analyseText(formatJdk8Banner("-XX:+UseParallelGC -Ddb.password=hunter2") + makeHealthyLog());
    const JvmInfo& jvm = analysis.log.runs[0].jvm;
    EXPECT_EQ(jvm.getMajorVersion(), 8);
    EXPECT_EQ(jvm.maxHeap, mebibytes(1024));
    EXPECT_THAT(jvm.flags, AllOf(Contains("-XX:+UseParallelGC"), Not(Contains(HasSubstr("hunter2")))));
}

TEST(LegacyFormat, ParsesPauseWithUnknownCause)
{
    const Analysis analysis
        = analyseText(formatYoungGcLine({.uptimeSeconds = 1, .cause = "Some Future Reason"}));
    EXPECT_EQ(analysis.log.getCauseText(analysis.getPauseEventIndex(0)), "Some Future Reason");
}

TEST(LegacyFormat, ClassifiesEveryLine)
{
    const Analysis analysis
        = analyseText(formatYoungGcLine({.uptimeSeconds = 1})
                      + "INFO order 7 shipped\n2.000: [GC (Allocation Failure) [PSYoungGen: 10K->garbled\n"
                      + formatYoungGcLine({.uptimeSeconds = 3}));
    EXPECT_EQ(analysis.statistics.pauseCount, 2U);
    EXPECT_EQ(analysis.log.lineCounts.parsedLineCount, 2U);
    EXPECT_EQ(analysis.log.lineCounts.nonGcLineCount, 1U);
    ASSERT_THAT(analysis.log.lineCounts.unrecognisedLines, SizeIs(1));
    EXPECT_EQ(analysis.log.lineCounts.unrecognisedLines[0].location.lineNumber, 3U);
    EXPECT_TRUE(analysis.log.lineCounts.unrecognisedLines[0].mayContainPause);
}

} // namespace
} // namespace gclens
