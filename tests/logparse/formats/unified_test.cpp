#include "core/formatting.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

TEST(UnifiedFormat, TimestampMarksEndOfPause)
{
    const Analysis analysis
        = analyseText(formatUnifiedLine(2, "GC(0) Pause Young (Allocation Failure) 30M->5M(96M) 250.000ms")
                      + formatUnifiedLine(4, "GC(1) Pause Young (Allocation Failure) 35M->6M(96M) 10.000ms"));
    EXPECT_EQ(analysis.log.events.getStartTime(0), 1750ms);
    EXPECT_EQ(analysis.statistics.logDuration, 2250ms);
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(30));
    EXPECT_FALSE(analysis.statistics.promoted.hasValue());
    EXPECT_FALSE(analysis.statistics.promotionFailureCount.hasValue())
        << "Plain -Xlog:gc does not log promotion failures.";
}

TEST(UnifiedFormat, GenerationSizesOverrideRoundedSummary)
{
    const Analysis analysis = analyseText(
        "[1.000s][info][gc,start    ] GC(4) Pause Young (Allocation Failure)\n"
        "[1.003s][info][gc,heap     ] GC(4) PSYoungGen: 7000K(7168K)->500K(7168K) Eden: "
        "6144K(6144K)->0K(6144K) From: 856K(1024K)->500K(1024K)\n"
        "[1.003s][info][gc,heap     ] GC(4) ParOldGen: 10000K(57344K)->13000K(57344K)\n"
        "[1.003s][info][gc,metaspace] GC(4) Metaspace: 648K(768K)->650K(896K) NonClass: "
        "587K(640K)->587K(640K) Class: 61K(128K)->63K(256K)\n"
        "[1.003s][info][gc          ] GC(4) Pause Young (Allocation Failure) 16M->13M(63M) 3.000ms\n"
        "[1.003s][info][gc,cpu      ] GC(4) User=0.02s Sys=0.01s Real=0.00s\n");
    EXPECT_EQ(analysis.statistics.collector, Collector::Parallel);
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Heap), hasOccupancyKb(17000, 13500, 64512));
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Metaspace), hasOccupancyKb(648, 650, 896));
    EXPECT_EQ(analysis.statistics.promoted, kibibytes(3000));
    EXPECT_EQ(analysis.log.events.getCpuTimes(0).user, 20ms);
    EXPECT_EQ(analysis.log.events.getLocation(0).lineNumber, 1U);
}

TEST(UnifiedFormat, LineThatExtendsPrefixOfPreviousLineHasItsOwnValues)
{
    const Analysis analysis = analyseText(
        "[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 30M->5M(96M) 0.100ms\n"
        "[1.000s][1800000001000ms][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation "
        "Failure) 90M->80M(96M) 0.200ms\n"
        "[1.000s][info][gc,cpu] GC(1) User=12.03s Sys=0.015s Real=1,25s\n"
        "[11.000s][info][gc] GC(2) Pause Young (Normal) (G1 Evacuation Pause) 30M->5M(96M) 1.000ms\n"
        "[12.000s][info][gc] GC(3) Pause Young (Normal) (G1 Preventive Collection) 30M->5M(96M) 1.000ms\n");
    const EventTable& events = analysis.log.events;
    ASSERT_EQ(events.size(), 4U);
    EXPECT_TRUE(events.getDate(1).hasValue());
    EXPECT_TRUE(events.getMarkers(1).contains(Marker::PromotionFailure));
    EXPECT_EQ(events.getCpuTimes(1).user, 12'030ms);
    EXPECT_EQ(events.getCpuTimes(1).sys, 15ms);
    EXPECT_EQ(events.getCpuTimes(1).real, 1250ms);
    EXPECT_FALSE(events.getMarkers(2).contains(Marker::PromotionFailure));
    EXPECT_EQ(events.getEndTime(2), 11s);
    EXPECT_EQ(events.getCauseId(2), events.getCauseId(0));
    EXPECT_NE(events.getCauseId(3), events.getCauseId(0));
}

TEST(UnifiedFormat, FullGcNestedInYoungGcCountsOnce)
{
    const Analysis analysis = analyseText(
        formatUnifiedLine(1.098, "GC(4) Pause Full (Allocation Failure) 58M->20M(58M) 95.000ms")
        + formatUnifiedLine(1.1, "GC(3) Pause Young (Allocation Failure) 58M->20M(58M) 100.000ms"));
    EXPECT_EQ(analysis.statistics.pauseCount, 1U);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 100ms);
}

TEST(UnifiedFormat, ConvertsG1RegionCountsToBytes)
{
    const Analysis analysis
        = analyseText("[0.004s][info][gc,init] Heap Region Size: 2M\n"
                      "[0.004s][info][gc,init] Heap Max Capacity: 1G\n"
                      "[1.000s][info][gc,start] GC(0) Pause Young (Normal) (G1 Evacuation Pause)\n"
                      "[1.007s][info][gc,phases] GC(0)   Evacuate Collection Set: 6.4ms\n"
                      "[1.007s][info][gc,heap] GC(0) Eden regions: 10->0(12)\n"
                      "[1.007s][info][gc,heap] GC(0) Survivor regions: 1->2(2)\n"
                      "[1.007s][info][gc,heap] GC(0) Old regions: 5->8\n"
                      "[1.007s][info][gc,heap] GC(0) Humongous regions: 4->1\n"
                      "[1.007s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) "
                      "(Evacuation Failure: Pinned) 40M->22M(64M) 7.000ms\n");
    EXPECT_EQ(analysis.log.runs[0].jvm.maxHeap, mebibytes(1024));
    EXPECT_EQ(analysis.log.events.getOccupancy(0, MemoryPool::Young).usedBefore, mebibytes(22));
    EXPECT_EQ(analysis.log.events.getHumongousOccupancy(0).usedBefore, mebibytes(8));
    EXPECT_EQ(analysis.statistics.promoted, mebibytes(6))
        << "Freed humongous regions must not reduce promoted bytes.";
    EXPECT_EQ(analysis.log.events.getPhases(0).front().duration, 6400us);
    EXPECT_EQ(analysis.statistics.promotionFailureCount, 0U)
        << "Pinned regions must not count as a promotion failure.";
}

TEST(UnifiedFormat, ParsesPauseWithUnknownSuffix)
{
    const Analysis analysis = analyseText(formatUnifiedLine(
        1, "GC(0) Pause Young (Normal) (New Cause) (New Remark: Yes) 40M->22M(64M) 7.000ms"));
    EXPECT_EQ(analysis.statistics.totalPauseTime, 7ms);
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Heap),
                hasOccupancyKb(40 * 1024L, 22 * 1024L, 64 * 1024L));
}

TEST(UnifiedFormat, DerivesAllocationDuringCycleFromZgcHeapTable)
{
    const auto formatCycle = [](int gcId, int usedBeforeMb, int usedAfterMb, int reclaimedMb) {
        const auto formatCell = [](int sizeMb) { return " " + std::to_string(sizeMb) + "M (1%) "; };
        const std::string gcIdPrefix = "GC(" + std::to_string(gcId) + ") ";
        return formatUnifiedLine(gcId, gcIdPrefix + "Garbage Collection (Allocation Rate)")
            + formatUnifiedLine(gcId + 0.001, gcIdPrefix + "Pause Mark Start 0.020ms")
            + formatUnifiedLine(gcId + 0.1,
                                gcIdPrefix
                                    + " Capacity: " + generateText(6, [&](int) { return formatCell(256); }))
            + formatUnifiedLine(gcId + 0.1,
                                gcIdPrefix + "Reclaimed:   -   - " + formatCell(1) + formatCell(reclaimedMb)
                                    + " -   -")
            + formatUnifiedLine(gcId + 0.1,
                                gcIdPrefix + "Garbage Collection (Allocation Rate) "
                                    + std::to_string(usedBeforeMb) + "M(59%)->" + std::to_string(usedAfterMb)
                                    + "M(56%)");
    };
    const Analysis analysis = analyseText(formatCycle(1, 150, 100, 60)
                                          + formatUnifiedLine(1.9, "Allocation Stall (main) 30.000ms")
                                          + formatCycle(2, 200, 120, 110));
    EXPECT_EQ(analysis.statistics.collector, Collector::Zgc);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 40us) << "An allocation stall must not count as a pause.";
    EXPECT_EQ(analysis.statistics.allocationStallCount, 1U);
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(100 + 30));
    EXPECT_EQ(analysis.statistics.liveSet, mebibytes(120));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Heap].committed, mebibytes(256));
    EXPECT_EQ(analysis.log.events.getStartTime(analysis.view.getEventsOfKind(EventKind::Cycle)[1]), 2s);
}

TEST(UnifiedFormat, PauseCountIsUnknownForPlainZgcLog)
{
    const Analysis analysis = analyseText(readFixture("jdk21-zgc-plain.log"));
    EXPECT_FALSE(analysis.statistics.pauseCount.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
    EXPECT_THAT(analysis.view.getEventsOfKind(EventKind::Cycle), Not(IsEmpty()));
}

TEST(UnifiedFormat, ShenandoahLiveSetUsesLastCleanup)
{
    const Analysis analysis = analyseText(
        formatUnifiedLine(1, "GC(0) Pause Init Mark (unload classes) 0.010ms")
        + formatUnifiedLine(1.01, "GC(0) Pause Final Mark (unload classes) 0.050ms")
        + formatUnifiedLine(1.02, "GC(0) Concurrent cleanup 50M->30M(64M) 0.014ms")
        + formatUnifiedLine(1.03, "GC(0) Pause Final Update Refs 0.040ms")
        + formatUnifiedLine(1.04, "GC(0) Concurrent cleanup 34M->12M(64M) 0.014ms")
        + formatUnifiedLine(2, "GC(1) Pause Degenerated GC (Outside of Cycle) 60M->20M(64M) 9.900ms"));
    EXPECT_EQ(analysis.statistics.totalPauseTime, 10ms);
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(4 + 48));
    EXPECT_EQ(analysis.log.events.getKind(analysis.getPauseEventIndex(3)), EventKind::Degenerated);
    EXPECT_THAT(analysis.statistics.liveSet, AnyOf(mebibytes(12), mebibytes(20)));
}

TEST(UnifiedFormat, ParsesShenandoahMetaspaceLineWithoutGcId)
{
    const Analysis analysis
        = analyseText(formatUnifiedLine(1, "GC(0) Pause Init Mark 0.010ms")
                      + "[1.100s][info][gc,metaspace] Metaspace: 3560K(3712K)->3500K(3712K) "
                        "NonClass: 3206K(3264K)->3146K(3264K) Class: 354K(448K)->354K(448K)\n");
    EXPECT_THAT(analysis.log.events.getOccupancy(1, MemoryPool::Metaspace), hasOccupancyKb(3560, 3500, 3712));
}

TEST(UnifiedFormat, EventIntervalIsIndependentOfDecorators)
{
    const std::pair<std::string, std::string> decorationPairs[] = {
        {"[2027-01-03T00:26:49.515+0530]", "[2027-01-03T00:26:51.515+0530]"},
        {"[1798916209329ms][gc]", "[1798916211329ms][gc]"},
        {"[13ms][info ]", "[2013ms][info ]"},
        {"[14203244404803ns][gc]", "[14205244404803ns][gc]"},
        {"[1,013s][vm][16300][16301][info][gc   ]", "[3,013s][vm][16300][16305][info][gc   ]"},
    };
    for (const auto& [first, second] : decorationPairs) {
        std::string text = first + " GC(0) Pause Young (Allocation Failure) 30M->5M(96M) 1.000ms\n";
        text += second + " GC(1) Pause Young (Allocation Failure) 30M->5M(96M) 1,000ms\n";
        const Analysis analysis = analyseText(text);
        EXPECT_EQ(analysis.log.events.getStartTime(1) - analysis.log.events.getStartTime(0), 2s) << first;
        EXPECT_EQ(analysis.statistics.runCount, 1U) << first;
    }
}

TEST(UnifiedFormat, ParsesSafepointFieldsByName)
{
    const Analysis analysis = analyseText(
        formatUnifiedLine(1, "GC(0) Pause Young (Allocation Failure) 30M->5M(96M) 1.000ms")
        + "[2.000s][info][safepoint] Safepoint \"ThreadDump\", Time since last: 61201 ns, Reaching "
          "safepoint: 2000 ns, At safepoint: "
          "900000 ns, Leaving safepoint: 98000 ns, Total: 1000000 ns, Threads: 0 runnable, 10 total\n");
    EXPECT_EQ(analysis.log.getCauseText(1), "ThreadDump");
    EXPECT_EQ(analysis.log.events.getStartTime(1), 1999ms);
    EXPECT_EQ(analysis.log.events.getTimeToSafepoint(1), 2us);
}

TEST(UnifiedFormat, DroppedMessagesAreReported)
{
    const Analysis analysis
        = analyseText(formatUnifiedLine(1, "GC(0) Pause Young (Allocation Failure) 30M->5M(96M) 1.000ms")
                      + "[1.016s][warning][     ]   3462 messages dropped due to async logging\n");
    EXPECT_THAT(analysis.log.warnings, Contains(Field(&ParseWarning::hasDataLoss, true)));
}

} // namespace
} // namespace gclens
