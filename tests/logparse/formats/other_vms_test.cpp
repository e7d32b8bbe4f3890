#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

TEST(NativeImage, NumberedSyntaxGivesPausesAndGenerationSizes)
{
    const Analysis analysis = analyseText(readFixture("native-image.log"));
    EXPECT_EQ(analysis.statistics.format->name, "native-image");
    EXPECT_EQ(analysis.statistics.pauseCount, 12U);
    EXPECT_EQ(analysis.statistics.fullGcCount, 2U);
    EXPECT_EQ(analysis.statistics.promoted, mebibytes(20));
    EXPECT_EQ(analysis.statistics.maxHeap, mebibytes(256));
    EXPECT_EQ(analysis.log.getUptime(1), 3s) << "The timestamp is the end of the pause.";
    EXPECT_FALSE(analysis.statistics.lastUsage[MemoryPool::Heap].committed.hasValue());
}

TEST(NativeImage, VerboseGcDoesNotRepeatPauseOfPrintGc)
{
    constexpr std::string_view before = "[[1000 msec:  GC: before  epoch: 1  cause: java.lang.System.gc()]\n";
    constexpr std::string_view summary
        = "[1250 msec: Full GC (java.lang.System.gc()) 4096K->1024K, 0.2500000 secs]\n";
    constexpr std::string_view after
        = " [1250 msec:  GC: after   epoch: 1  cause: java.lang.System.gc()  policy: adaptive  type: "
          "complete\n  collection time: 250000000 nanoSeconds]]\n";
    for (const std::string& text : {fmt::format("{}{}{}", before, summary, after),
                                    fmt::format("{}{}", before, after), std::string(summary)}) {
        const Analysis analysis = analyseText(text);
        EXPECT_EQ(analysis.statistics.fullGcCount, 1U) << text;
        EXPECT_EQ(analysis.statistics.totalPauseTime, 250ms) << text;
        EXPECT_EQ(analysis.log.getUptime(0), 1s) << text;
        EXPECT_TRUE(analysis.log.events.getMarkers(0).contains(Marker::Explicit)) << text;
    }
}

TEST(NativeImage, BracketSyntaxWithoutTimestampsCountsIncrementalGcs)
{
    const Analysis analysis
        = analyseText("[Incremental GC (CollectOnAllocation) 8192K->512K, 0.0100000 secs]\n[Full GC "
                      "(CollectOnAllocation) 9216K->1024K, 0.0300000 secs]\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 40ms);
    EXPECT_EQ(analysis.statistics.liveSet, mebibytes(1));
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
}

TEST(Metronome, GivesMaxPauseAndFullGcsButNoThroughput)
{
    const Analysis analysis = analyseText(readFixture("openj9-metronome.log"));
    EXPECT_EQ(analysis.statistics.maxPause, 640ms);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_EQ(analysis.statistics.liveSet, mebibytes(100));
    EXPECT_EQ(analysis.log.events.getDuration(0), 3050us);
    EXPECT_FALSE(analysis.statistics.pauseCount.hasValue());
    EXPECT_FALSE(analysis.statistics.allocated.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
}

TEST(IbmJ9, PauseDurationIsOutermostTotalTime)
{
    const Analysis analysis = analyseText(readFixture("ibm-j9-gencon.log"));
    EXPECT_EQ(analysis.statistics.pauseCount, 8U);
    EXPECT_EQ(analysis.statistics.fullGcCount, 2U);
    EXPECT_EQ(analysis.statistics.totalPauseTime, 6 * 20ms + 2 * 150ms);
    EXPECT_EQ(analysis.statistics.promoted, mebibytes(12));
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Heap),
                hasOccupancyKb(52 * 1024L, 26 * 1024L, 160 * 1024L));
    EXPECT_EQ(analysis.log.getDate(1) - analysis.log.getDate(0), 1min);
}

TEST(IbmJ9, ScavengeThatPercolatesIsOneFullGcWithPromotionFailure)
{
    const Analysis analysis = analyseText(R"(<af type="nursery" id="7" timestamp="Mon Jan 04 09:00:00 2027">
<gc type="scavenger" id="7">
<failed type="tenured" objectcount="10" bytes="4096" />
</gc>
<gc type="global" id="1">
</gc>
<time totalms="300.000" />
)");
    EXPECT_EQ(analysis.statistics.pauseCount, 1U);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_EQ(analysis.statistics.promotionFailureCount, 1U);
    EXPECT_TRUE(analysis.log.getDate(0).hasValue());
}

TEST(Jrockit, PauseTimeExcludesConcurrentWork)
{
    const Analysis analysis
        = analyseText("[INFO ][memory ] [OC#1] 50.000-52.000: OC 4096KB->1024KB (8192KB), 2.000 s, sum of "
                      "pauses 100.000 ms, longest pause 40.000 ms.\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 100ms);
    EXPECT_EQ(analysis.statistics.maxPause, 40ms);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_THAT(analysis.log.warnings, ElementsAre(Field(&ParseWarning::message, HasSubstr("lower bound"))));
}

TEST(Jrockit, ParsesSyntaxBeforeR28)
{
    const Analysis analysis = analyseText(
        "[memory ][Mon Jan  4 09:00:00 2027][04711] 30.000: parallel nursery GC 4096K->2048K (8192K), 15.000 "
        "ms\n[memory ] 40.000-40.300: GC 6144K->1024K (8192K), sum of pauses 250.000 ms\n");
    EXPECT_EQ(analysis.statistics.totalPauseTime, 265ms);
    EXPECT_EQ(analysis.statistics.fullGcCount, 1U);
    EXPECT_EQ(analysis.statistics.liveSet, mebibytes(1));
}

TEST(ApplicationLog, GivesMaxPauseAndLeavesTotalsUnknown)
{
    const Analysis analysis = analyseText(readFixture("application-cassandra.log"));
    EXPECT_EQ(analysis.statistics.maxPause, 3200ms);
    EXPECT_FALSE(analysis.statistics.pauseCount.hasValue());
    EXPECT_FALSE(analysis.statistics.fullGcCount.hasValue());
    EXPECT_FALSE(analysis.statistics.p99Pause.hasValue());
    EXPECT_TRUE(std::isnan(analysis.statistics.throughput));
    EXPECT_THAT(analysis.log.warnings,
                ElementsAre(Field(&ParseWarning::message, HasSubstr("at least 10 GCs"))));
}

TEST(ApplicationLog, ShortPausesAreNeverHealthy)
{
    const Analysis analysis = analyseText(generateText(20, [](int index) {
        return fmt::format("INFO 2027-01-04 09:{:02}:00,000 GCInspector.java (line 116) GC for ParNew: 50 ms "
                           "for 1 collections, 1024 used; max is 4096\n",
                           index);
    }));
    EXPECT_THAT(analysis.diagnosis.verdict, StartsWith("No problems detected in the available data"));
}

TEST(ApplicationLog, PausesAreNotDoubleCountedWithGcLog)
{
    const std::string applicationLog = readFixture("application-cassandra.log");
    const Analysis separateFiles({{"system.log", applicationLog}, {"gc.log", makeHealthyLog()}});
    const Analysis oneFile = analyseText(applicationLog + makeHealthyLog());
    for (const Analysis* analysis : {&separateFiles, &oneFile}) {
        EXPECT_EQ(analysis->statistics.pauseCount, 20U);
        EXPECT_EQ(analysis->statistics.totalPauseTime, 200ms);
        EXPECT_THAT(analysis->log.warnings, Contains(Field(&ParseWarning::message, HasSubstr("max 3.2 s"))));
    }
}

TEST(ApplicationLog, ElasticsearchOverheadLineAndSumOfCollectionsAreNotPauses)
{
    const Analysis analysis
        = analyseText("[2027-01-04T09:00:00,100][WARN ][o.e.m.j.JvmGcMonitorService] [a] [gc][old][10][3] "
                      "duration [1.5m], collections [3]/[1.6m], total [1.5m]/[2m]\n"
                      "[2027-01-04T09:00:00,100][WARN ][o.e.m.j.JvmGcMonitorService] [a] [gc][10] overhead, "
                      "spent [1.5m] collecting in the last [1.6m]\n");
    EXPECT_THAT(analysis.view.getPauses(), SizeIs(1));
    EXPECT_EQ(analysis.statistics.maxPause, 30s);
}

TEST(ApplicationLog, HadoopStallWithoutGcAndConcurrentCycleAreNotPauses)
{
    const Analysis analysis
        = analyseText("2027-01-04 09:00:00,000 INFO Detected pause in JVM or host machine (eg GC): pause of "
                      "approximately 1100ms\n"
                      "GC pool 'Shenandoah Pauses' had collection(s): count=1 time=1400ms\n"
                      "GC pool 'Shenandoah Cycles' had collection(s): count=1 time=5000ms\n"
                      "2027-01-04 09:10:00,000 WARN Detected pause in JVM or host machine (eg GC): pause of "
                      "approximately 12000ms\n"
                      "No GCs detected\n");
    EXPECT_EQ(analysis.statistics.maxPause, 1400ms);
    EXPECT_TRUE(analysis.log.getDate(0).hasValue());
    EXPECT_THAT(analysis.log.warnings,
                Contains(Field(&ParseWarning::message, HasSubstr("12 s without a GC"))));
}

constexpr std::string_view artLine
    = "I/app: Background concurrent copying GC freed 90(4MB) AllocSpace objects, 2(1MB) LOS objects, 49% "
      "free, 6MB/12MB, paused 6ms total 110ms\n";

TEST(UnsupportedVm, IsRefusedByNameDespiteLinesThatOtherParsersAccept)
{
    EXPECT_THAT(getLoadError(
                    {{"logcat", fmt::format("{}java.lang.OutOfMemoryError: Failed to allocate\n", artLine)}}),
                HasSubstr("Android Runtime (ART)"));
    EXPECT_THAT(
        getLoadError(
            {{"logcat", "D/dalvikvm: GC_CONCURRENT freed 2049K, 65% free 3571K/9991K, paused 2ms+2ms\n"}}),
        HasSubstr("Dalvik"));
    EXPECT_THAT(getLoadError({{"gc.log", "[GCHH : Zing name : 23.08 ]\n" + makeHealthyLog()}}),
                HasSubstr("Zing"));
    EXPECT_THAT(getLoadError({{"gc.log", "<AF[12]: completed in 254 ms>\n"}}),
                HasSubstr("IBM JVM up to 1.4.2"));
}

TEST(UnsupportedVm, IsWarningBesideSupportedLog)
{
    const Analysis analysis({{"logcat", std::string(artLine)}, {"gc.log", makeHealthyLog()}});
    EXPECT_EQ(analysis.statistics.pauseCount, 20U);
    EXPECT_THAT(analysis.log.warnings, Contains(Field(&ParseWarning::message, HasSubstr("logcat contains"))));
}

} // namespace
} // namespace gclens
