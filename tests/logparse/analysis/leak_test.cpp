#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

#include <cmath>

namespace gclens {
namespace {

using namespace testing;

/// Returns a log with one Full GC every `intervalSeconds`, each with a live set of `getLiveSetMb(index)`.
template <typename LiveSetFunction>
std::string makeLiveSetLog(int sampleCount, LiveSetFunction getLiveSetMb, double intervalSeconds = 60)
{
    return formatJdk8Banner() + generateText(sampleCount, [&](int index) {
               return formatFullGcLine({.uptimeSeconds = intervalSeconds * (1 + index),
                                        .durationSeconds = std::min(0.01, intervalSeconds / 100),
                                        .oldBeforeMb = 890,
                                        .oldAfterMb = static_cast<double>(getLiveSetMb(index))});
           });
}

bool hasHeapLeak(const std::string& text)
{
    return analyseText(text).diagnosis.find("heap-leak") != nullptr;
}

/// The noise is non-negative because it models floating garbage.
double computeNoiseMb(int index)
{
    return 20 * std::abs(std::sin(index * index));
}

TEST(HeapLeak, ReportsGrowthRateTrendAndExhaustionForecast)
{
    const Analysis analysis = analyseText(makeLiveSetLog(40, [](int index) { return 100 + 10 * index; }));
    const Finding* leak = analysis.diagnosis.find("heap-leak");
    ASSERT_NE(leak, nullptr);
    const LeakTrend* trend = analysis.diagnosis.findLeak(MemoryPool::Heap);
    ASSERT_NE(trend, nullptr);
    EXPECT_NEAR(trend->bytesPerSecond, mebibytes(10).toDouble() / 60, 1);
    EXPECT_THAT(trend->lastUsedBytes, AllOf(Ge(mebibytes(480)), Le(mebibytes(490))));
    // Parallel leaves both 24 MB survivor spaces of the 1024 MB heap empty.
    EXPECT_NEAR(trend->predictedExhaustionTime.toSeconds(), 60 * (1 + (976 - 100) / 10.0), 1);
    EXPECT_THAT(leak->detail, HasSubstr("between"));
    EXPECT_THAT(leak->recommendation, AllOf(HasSubstr("GC.class_histogram"), Not(HasSubstr("-Xmx"))));
}

TEST(HeapLeak, ForecastIncludesFullGcTimeOfThrashing)
{
    // Simulates Serial with a 700 MB old generation and a 250 MB eden. The application allocates 200 MB per
    // second of mutator time and leaks 1 % of it. The JVM fails when 2 % of the heap is free.
    constexpr double usableMb = 950;
    for (const double pauseSeconds : {0.01, 0.5, 2.0}) {
        std::vector<std::pair<double, std::string>> records;
        double uptimeSeconds = 0;
        for (double liveMb = 100; liveMb < usableMb * 0.98;) {
            // Until the old generation is full, one GC in 20 is a Full GC.
            const bool isFull = liveMb >= 700 || records.size() % 20 == 19;
            const double allocatedMb = std::min(250.0, usableMb - liveMb);
            const double durationSeconds = isFull ? pauseSeconds : 0.001;
            uptimeSeconds += allocatedMb / 200 + durationSeconds;
            const std::string text
                = fmt::format("GC({}) Pause {} (Allocation Failure) {:.0f}M->{:.0f}M(950M) {:.3f}ms",
                              records.size(), isFull ? "Full" : "Young", liveMb + allocatedMb,
                              liveMb + allocatedMb / 100, durationSeconds * 1000);
            records.emplace_back(uptimeSeconds, formatUnifiedLine(uptimeSeconds, text));
            liveMb += allocatedMb / 100;
        }
        std::string text = formatUnifiedLine(0.01, "Using Serial");
        for (const auto& [endSeconds, line] : records)
            text += endSeconds < 250 ? line : "";
        const GcDiagnosis diagnosis = analyseText(text, {.defaults = {.maxHeap = mebibytes(1000)}}).diagnosis;
        EXPECT_NEAR(diagnosis.leaks.at(0).predictedExhaustionTime.toSeconds(), uptimeSeconds,
                    (uptimeSeconds - 250) * 0.1)
            << pauseSeconds;
    }
}

TEST(LiveSet, IgnoresShenandoahCycleThatLogEndsIn)
{
    const auto formatCycle = [](int gcId, std::string_view firstCleanup, std::size_t lineCount) {
        const std::array<std::string, 6> lines
            = {"Pause Init Mark 0.020ms",
               "Pause Final Mark 0.100ms",
               fmt::format("Concurrent cleanup {}(64M) 0.010ms", firstCleanup),
               "Pause Init Update Refs 0.020ms",
               "Pause Final Update Refs 0.020ms",
               fmt::format("Concurrent cleanup 58M->{}M(64M) 0.010ms", 30 + gcId)};
        return generateText(static_cast<int>(lineCount), [&](int index) {
            return formatUnifiedLine(
                1 + gcId + 0.01 * index,
                fmt::format("GC({}) {}", gcId, lines.at(static_cast<std::size_t>(index))));
        });
    };
    const auto computeLiveSet = [&](std::string_view firstCleanup, std::size_t lineCount) {
        return analyseText(formatUnifiedLine(0.01, "Using Shenandoah") + formatCycle(0, "53M->53M", 6)
                           + formatCycle(1, firstCleanup, lineCount))
            .statistics.liveSet;
    };
    for (const std::size_t lineCount : {3UZ, 4UZ, 5UZ})
        EXPECT_EQ(computeLiveSet("53M->50M", lineCount), mebibytes(30)) << lineCount;
    EXPECT_EQ(computeLiveSet("53M->50M", 6), mebibytes(31));
    // A cycle that skips evacuation ends with its first cleanup.
    EXPECT_EQ(computeLiveSet("53M->20M", 3), mebibytes(20));
}

TEST(HeapLeak, DetectionAfterStartupIsIndependentOfTimeScale)
{
    for (const double intervalSeconds : {30.0, 1000.0, 100'000.0}) {
        EXPECT_TRUE(hasHeapLeak(makeLiveSetLog(
            40, [](int index) { return 100 + 5 * index + computeNoiseMb(index); }, intervalSeconds)))
            << intervalSeconds;
        EXPECT_FALSE(hasHeapLeak(makeLiveSetLog(
            40, [](int index) { return 100 + computeNoiseMb(index); }, intervalSeconds)))
            << intervalSeconds;
    }
}

TEST(HeapLeak, IsDetectedDespiteOutlier)
{
    EXPECT_TRUE(
        hasHeapLeak(makeLiveSetLog(40, [](int index) { return index == 5 ? 800 : 100 + 5 * index; })));
    EXPECT_TRUE(
        hasHeapLeak(makeLiveSetLog(12, [](int index) { return index == 11 ? 420 : 100 + 40 * index; })));
    EXPECT_FALSE(
        hasHeapLeak(makeLiveSetLog(12, [](int index) { return index == 11 ? 110 : 100 + 40 * index; })));
    EXPECT_TRUE(
        hasHeapLeak(makeLiveSetLog(40, [](int index) { return index == 35 ? 50 : 100 + 5 * index; })));
}

TEST(HeapLeak, IsDetectedAfterLongInitialPlateau)
{
    const Analysis analysis = analyseText(makeLiveSetLog(
        300, [](int index) { return 100 + 10 * std::max(0, index - 270) + computeNoiseMb(index); }));
    ASSERT_NE(analysis.diagnosis.find("heap-leak"), nullptr);
    EXPECT_NEAR(analysis.diagnosis.leaks.at(0).bytesPerSecond / (mebibytes(10).toDouble() / 60), 1, 0.2);
}

TEST(HeapLeak, IgnoresWarmUpStepChangeAndPeriodicLoad)
{
    EXPECT_FALSE(hasHeapLeak(makeLiveSetLog(40, [](int index) { return 100 + 20 * std::min(index, 15); })));
    EXPECT_FALSE(hasHeapLeak(makeLiveSetLog(80, [](int index) { return 100 + 5 * std::min(index, 62); })));
    EXPECT_FALSE(
        hasHeapLeak(makeLiveSetLog(40, [](int index) { return 500 - 400 * std::exp(-index / 10.0); })));
    EXPECT_FALSE(hasHeapLeak(makeLiveSetLog(40, [](int index) { return index < 25 ? 100 : 300; })));
    EXPECT_FALSE(
        hasHeapLeak(makeLiveSetLog(80, [](int index) { return 300 - 200 * std::cos(index / 5.0); })));
}

TEST(HeapLeak, IgnoresPromotionBetweenOldGenGcs)
{
    const Analysis analysis = analyseText(generateText(50, [](int index) {
        return formatYoungGcLine(
            {.uptimeSeconds = 1.0 + index, .oldBeforeMb = 10.0 * index, .oldAfterMb = 10.0 * index + 10});
    }));
    EXPECT_EQ(analysis.diagnosis.find("heap-leak"), nullptr);
    EXPECT_THAT(analysis.diagnosis.skippedChecks, Contains(StartsWith("heap leaks")));
}

TEST(HeapLeak, RequiresFourLiveSetSamplesOrThreeWithOutOfMemoryError)
{
    const std::string threeSampleLog = makeLiveSetLog(3, [](int index) { return 300 + 290 * index; });
    EXPECT_FALSE(hasHeapLeak(threeSampleLog));
    EXPECT_TRUE(hasHeapLeak(threeSampleLog + "java.lang.OutOfMemoryError: Java heap space\n"));
    EXPECT_TRUE(hasHeapLeak(makeLiveSetLog(4, [](int index) { return 100 + 100 * index; }, 600)));
}

TEST(HeapLeak, PlateauAtMaxHeapIsDetectedAsSingleRootCause)
{
    const Analysis analysis
        = analyseText(makeLiveSetLog(60, [](int index) { return std::min(100 + 40 * index, 888); })
                      + "java.lang.OutOfMemoryError: GC overhead limit exceeded\n");
    ASSERT_THAT(analysis.diagnosis.findings, SizeIs(4));
    EXPECT_EQ(analysis.diagnosis.findings.front().id, "heap-leak");
    for (const Finding& consequence : std::span(analysis.diagnosis.findings).subspan(1)) {
        EXPECT_EQ(consequence.causedBy, "heap-leak") << consequence.id;
        EXPECT_THAT(consequence.flags, IsEmpty()) << consequence.id;
    }
    EXPECT_THAT(analysis.diagnosis.verdict, EndsWith("which ended in an OutOfMemoryError."));
}

TEST(HeapLeak, IgnoresBoundedLiveSetThatOnlyFillsTheOldGeneration)
{
    const auto makeLog = [](int fullGcCount) {
        return generateText(fullGcCount, [](int index) {
            const int liveMb = std::min(200 + 80 * index, 680);
            return formatUnifiedLine(
                600.0 + 10 * index,
                fmt::format("GC({}) Pause Full (Allocation Failure) {}M->{}M(820M) 900.000ms", index,
                            std::min(liveMb + 200, 780), liveMb));
        });
    };
    EXPECT_TRUE(hasHeapLeak(makeLog(12)));
    const GcDiagnosis diagnosis = analyseText(makeLog(100)).diagnosis;
    EXPECT_EQ(diagnosis.find("heap-leak"), nullptr);
    EXPECT_NE(diagnosis.find("heap-exhausted"), nullptr);
}

TEST(HeapLeak, IgnoresAbruptHeapExhaustion)
{
    const Analysis analysis
        = analyseText(makeLiveSetLog(200, [](int index) { return std::min(100 + 150 * index, 888); }));
    EXPECT_EQ(analysis.diagnosis.findings.front().id, "heap-exhausted");
    EXPECT_TRUE(hasHeapLeak(makeLiveSetLog(900, [](int index) { return std::min(100 + 20 * index, 888); })))
        << "Growth over 40 samples must be detected as a leak.";
}

TEST(HeapLeak, IgnoresGrowthBelowNoise)
{
    EXPECT_FALSE(hasHeapLeak(
        makeLiveSetLog(200, [](int index) { return 100 + index / 2.0 + 30 * computeNoiseMb(index); })));
}

TEST(HeapLeak, IsDetectedAfterSteepInitialGrowth)
{
    EXPECT_TRUE(hasHeapLeak(makeLiveSetLog(40, [](int index) { return index < 2 ? 5 : 300 + 5 * index; })));
}

TEST(HeapLeak, LateFullGcConfirmsOrRefutesG1LiveSetGrowth)
{
    const auto makeLog = [](int usedAfterFullGcMb) {
        const auto formatPauseLine = [](double uptimeSeconds, const std::string& title, int usedAfterMb) {
            return formatUnifiedLine(uptimeSeconds,
                                     "GC(" + std::to_string(std::lround(uptimeSeconds)) + ") Pause " + title
                                         + " 990M->" + std::to_string(usedAfterMb) + "M(1000M) 1.000ms");
        };
        return generateText(24, [&](int index) {
            const int liveSetMb = index < 21 ? 300 + 25 * index : usedAfterFullGcMb + 20;
            return formatPauseLine(10 * index + 1, "Cleanup", 990)
                + formatPauseLine(10 * index + 2, "Young (Mixed) (G1 Evacuation Pause)", liveSetMb)
                + (index == 20
                       ? formatPauseLine(10 * index + 3, "Full (G1 Compaction Pause)", usedAfterFullGcMb)
                       : "");
        });
    };
    EXPECT_TRUE(hasHeapLeak(makeLog(500)));
    EXPECT_FALSE(hasHeapLeak(makeLog(140)));
}

TEST(HeapLeak, ListsTopGrowingClasses)
{
    const Analysis analysis({{"gc.log", makeLiveSetLog(10, [](int index) { return 100 + 50 * index; })},
                             {getFixturePath("histogram-1.txt")},
                             {getFixturePath("histogram-3.txt")}});
    EXPECT_THAT(analysis.diagnosis.findings.front().detail, HasSubstr("LeakedRecord"));
}

TEST(LeakDetection, IgnoresStartupFullGcs)
{
    const std::string startupLines = generateText(5, [](int index) {
        return formatFullGcLine({.uptimeSeconds = 2.0 + 4 * index,
                                 .oldAfterMb = 20.0 + 20 * index,
                                 .metaspaceMb = 20.0 + 20 * index,
                                 .cause = "Metadata GC Threshold"});
    });
    const auto diagnoseWithYoungGcs = [&](int youngGcCount) {
        return analyseText(startupLines
                           + generateText(
                               youngGcCount,
                               [](int index) { return formatYoungGcLine({.uptimeSeconds = 20.0 + index}); }))
            .diagnosis;
    };
    EXPECT_EQ(diagnoseWithYoungGcs(600).find("heap-leak"), nullptr);
    EXPECT_EQ(diagnoseWithYoungGcs(600).find("metaspace-leak"), nullptr);
    EXPECT_NE(diagnoseWithYoungGcs(600).find("metaspace-gc"), nullptr);
    EXPECT_EQ(diagnoseWithYoungGcs(10).find("heap-leak"), nullptr)
        << "The Young GCs after startup show no further heap growth.";
}

TEST(HeapLeak, GrowthInStartupIsLeakOnlyIfItTakesAThirdOfTheHeadroom)
{
    const auto makeLog = [](int growthPerGcMb) {
        return makeLiveSetLog(20, [=](int index) { return 100 + growthPerGcMb * index; }, 5);
    };
    EXPECT_TRUE(hasHeapLeak(makeLog(20)));
    const GcDiagnosis diagnosis = analyseText(makeLog(10)).diagnosis;
    EXPECT_EQ(diagnosis.find("heap-leak"), nullptr);
    EXPECT_THAT(diagnosis.verdict, HasSubstr("cannot check heap leaks (too early to tell"));
}

TEST(HeapLeak, IdleTimeAfterStartupRulesOutLeak)
{
    const std::string log = makeLiveSetLog(10, [](int index) { return 100 + 50 * index; }, 2);
    ASSERT_TRUE(hasHeapLeak(log));
    const GcDiagnosis diagnosis
        = analyseText(log
                      + "600.000: Total time for which application threads were stopped: 0.0001000 seconds\n")
              .diagnosis;
    EXPECT_EQ(diagnosis.find("heap-leak"), nullptr);
    EXPECT_THAT(diagnosis.skippedRuleIds, Not(Contains("heap-leak")));
}

TEST(HeapLeak, NewPeakWithoutTrendIsNotReportedHealthy)
{
    const GcDiagnosis diagnosis
        = analyseText(makeLiveSetLog(
                          12, [](int index) { return index < 10 ? 100 : 70 * index; }, 600))
              .diagnosis;
    EXPECT_THAT(diagnosis.verdict, HasSubstr("cannot check heap leaks (usage after GC is at a new peak"));
}

TEST(HeapLeak, ExitedJvmHasNoForecast)
{
    const std::string log = makeLiveSetLog(40, [](int index) { return 100 + 15 * index; });
    const std::string exitSummary = "Heap\n PSYoungGen      total 102400K, used 100K\n";
    const GcDiagnosis diagnosis = analyseText(log + exitSummary).diagnosis;
    ASSERT_THAT(diagnosis.leaks, SizeIs(1));
    EXPECT_FALSE(diagnosis.leaks[0].predictedExhaustionTime.hasValue());
    EXPECT_EQ(diagnosis.find("heap-leak")->severity, Severity::Warning);
    // A thread dump ends in the same summary.
    EXPECT_TRUE(analyseText(log + exitSummary + formatYoungGcLine({.uptimeSeconds = 2410, .oldAfterMb = 690}))
                    .diagnosis.leaks.at(0)
                    .predictedExhaustionTime.hasValue());
}

TEST(HeapLeak, IgnoresSoftReferencesThatAreClearedRepeatedly)
{
    // The old generation stays full, and eden holds the part that is cleared.
    const auto makeLog = [](int clearedMb) {
        return formatJdk8Banner() + generateText(40, [=](int index) {
                   const double oldMb = std::min(500 + 20 * index, 899);
                   return formatFullGcLine(
                       {.uptimeSeconds = 60.0 * (1 + index),
                        .youngAfterMb = index < 20 ? 0.0 : 99 - (index % 5 == 4 ? clearedMb : 0),
                        .oldBeforeMb = oldMb,
                        .oldAfterMb = oldMb});
               });
    };
    EXPECT_TRUE(hasHeapLeak(makeLog(0)));
    EXPECT_FALSE(hasHeapLeak(makeLog(90)));
}

TEST(HeapLeak, UsesLiveRowsOfZgc)
{
    const auto makeLog = [](int liveGrowthMb) {
        return generateText(12, [=](int index) {
            const auto formatLine = [=](const std::string& message) {
                return formatUnifiedLine(100 * (index + 1), fmt::format("GC({}) {}", index, message));
            };
            const auto formatLiveRow = [&](char generation, int liveMb) {
                return formatLine(
                    fmt::format("{}:      Live:  -  {}M (1%)  0M (0%)  0M (0%)", generation, liveMb));
            };
            return formatLine("Y: Young Generation Statistics:") + formatLiveRow('Y', 15)
                + formatLine("O: Old Generation Statistics:") + formatLiveRow('O', 100 + liveGrowthMb * index)
                + formatLine(
                       fmt::format("Major Collection (Timer) 1800M(90%)->{}M(50%) 0.500s", 200 + 80 * index));
        });
    };
    const Analysis steady = analyseText(makeLog(0));
    EXPECT_EQ(steady.statistics.liveSet, mebibytes(115));
    EXPECT_EQ(steady.diagnosis.find("heap-leak"), nullptr);
    // The percentages give a max heap size of 2000 MB, and ZGC fails at 90 % of it.
    EXPECT_NEAR(analyseText(makeLog(10)).diagnosis.leaks.at(0).predictedExhaustionTime.toSeconds(),
                100 + (1800 - 115) / 0.1, 1);
}

TEST(HeapLeak, PromotionGivesUpperBoundBeforeFirstFullGc)
{
    const Analysis analysis = analyseText(formatJdk8Banner() + generateText(20, [](int index) {
                                              return formatYoungGcLine({.uptimeSeconds = 100.0 * (index + 1),
                                                                        .oldBeforeMb = 10.0 * index,
                                                                        .oldAfterMb = 10.0 * (index + 1)});
                                          }));
    EXPECT_THAT(analysis.diagnosis.leaks, IsEmpty());
    EXPECT_NEAR(analysis.statistics.leakBound.maxBytesPerSecond, mebibytes(10).toDouble() / 100, 1);
    EXPECT_NEAR(analysis.statistics.leakBound.earliestExhaustionTime.toSeconds(), 0.9 * 1024 / 0.1, 1);
    EXPECT_THAT(
        analysis.diagnosis.verdict,
        HasSubstr(
            "promotion gives an upper bound of 102 KB/s, at which the heap would last at least another 2 h"));
}

TEST(HeapLeak, TwoFullGcsGiveConditionalForecastButNoFinding)
{
    const auto diagnoseLiveSets = [](int firstMb, int secondMb) {
        return analyseText(formatJdk8Banner() + formatYoungGcLine({.uptimeSeconds = 1})
                           + formatFullGcLine({.uptimeSeconds = 1000,
                                               .durationSeconds = 0.01,
                                               .oldBeforeMb = 890,
                                               .oldAfterMb = 1.0 * firstMb})
                           + formatFullGcLine({.uptimeSeconds = 1500,
                                               .durationSeconds = 0.01,
                                               .oldBeforeMb = 890,
                                               .oldAfterMb = 1.0 * secondMb}))
            .diagnosis;
    };
    const GcDiagnosis growing = diagnoseLiveSets(436, 496);
    EXPECT_THAT(growing.leaks, IsEmpty());
    // Parallel can use 976 MB, which leaves 480 MB at 60 MB in 500 s.
    EXPECT_THAT(
        growing.verdict,
        HasSubstr("from 436 MB to 496 MB, and if that continues the heap lasts about another 1 h 7 min"));
    EXPECT_THAT(diagnoseLiveSets(490, 496).verdict, Not(HasSubstr("if that continues")));
    EXPECT_THAT(diagnoseLiveSets(100, 160).verdict, Not(HasSubstr("if that continues")));
}

TEST(LiveSet, AgeIsTimeFromItsGcToEndOfLog)
{
    const Analysis analysis
        = analyseText(formatFullGcLine({.uptimeSeconds = 9}) + formatYoungGcLine({.uptimeSeconds = 3609}));
    EXPECT_NEAR(analysis.statistics.liveSetAge.toSeconds(), 3600, 0.1);
}

TEST(MetaspaceExhaustion, IsCriticalUnlessLastAttemptFreedMetadata)
{
    const auto makeLog = [](int usedAfterMb) {
        return formatUnifiedLine(
                   9, fmt::format("GC(0) Metaspace: 21504K(57344K)->{}K(57344K)", usedAfterMb * 1024))
            + formatUnifiedLine(9,
                                "GC(0) Pause Full (Metadata GC Clear Soft References) 9M->9M(64M) 20.000ms");
    };
    const GcDiagnosis diagnosis = analyseText(makeLog(21)).diagnosis;
    EXPECT_THAT(diagnosis.verdict, StartsWith("Metaspace exhaustion"));
    EXPECT_EQ(diagnosis.findings.at(0).severity, Severity::Critical);
    EXPECT_THAT(diagnosis.findings.at(0).flags, Contains("-XX:MaxMetaspaceSize=128m"));
    EXPECT_THAT(analyseText(makeLog(10)).diagnosis.findings,
                Each(Field(&Finding::severity, Ne(Severity::Critical))));
}

TEST(MetaspaceExhaustion, LoggedAllocationFailureIsOutOfMemoryError)
{
    const GcDiagnosis diagnosis
        = analyseText(
              formatUnifiedLine(9, "GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 2.000ms")
              + "[9.100s][info][gc,metaspace,freelist,oom] Metaspace (data) allocation failed for size 12\n")
              .diagnosis;
    EXPECT_THAT(diagnosis.verdict, StartsWith("OutOfMemoryError: Metaspace"));
}

TEST(MetaspaceLeak, ReservedSizeIsNotTreatedAsLimit)
{
    const auto makeLog = [](double growthPerGcMb) {
        return generateText(10, [&](int index) {
            return formatFullGcLine(
                {.uptimeSeconds = 60.0 + 60 * index, .metaspaceMb = 30 + growthPerGcMb * index});
        });
    };
    const Analysis analysis = analyseText(makeLog(10));
    const Finding* leak = analysis.diagnosis.find("metaspace-leak");
    ASSERT_NE(leak, nullptr);
    EXPECT_FALSE(analysis.diagnosis.leaks.at(0).predictedExhaustionTime.hasValue());
    EXPECT_TRUE(analyseText(makeLog(10), {.defaults = {.maxMetaspace = mebibytes(256)}})
                    .diagnosis.leaks.at(0)
                    .predictedExhaustionTime.hasValue());
    EXPECT_EQ(analyseText(makeLog(0.3)).diagnosis.find("metaspace-leak"), nullptr);
}

} // namespace
} // namespace gclens
