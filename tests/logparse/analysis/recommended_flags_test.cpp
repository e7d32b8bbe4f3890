#include "logparse/analysis/advice/flag_check.h"
#include "logparse/analysis/advice/flag_set.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/format.h>

namespace gclens {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

std::string findRejectionReason(const std::string& logText, std::string_view flag)
{
    const Analysis analysis = analyseText(logText);
    const Goals goals;
    return rules::findFlagRejectionReason({analysis.view, analysis.statistics, goals}, flag);
}

/// Returns the recommended flags for `findings`, and updates those.
std::vector<std::string> consolidateFindings(const std::string& logText,
                                             std::vector<rules::GcFinding>& findings, bool isLeaking = false)
{
    const Analysis analysis = analyseText(logText);
    const Goals goals;
    const rules::RuleContext context(analysis.view, analysis.statistics, goals);
    const auto pointers = findings | std::views::transform([](rules::GcFinding& finding) { return &finding; })
        | std::ranges::to<std::vector>();
    sizing::HeapConstraints constraints = rules::collectHeapConstraints(pointers);
    constraints.isLeaking = isLeaking;
    GcDiagnosis diagnosis;
    diagnosis.flagChanges
        = rules::consolidateFlags(context, sizing::HeapModel(context, constraints), pointers);
    return diagnosis.getRecommendedFlags();
}

rules::GcFinding makeWarning(std::vector<std::string> flags)
{
    return {{.severity = Severity::Warning, .title = "Title", .flags = std::move(flags)}};
}

std::string makeG1BannerLog(std::string_view version, std::initializer_list<const char*> bannerLines)
{
    std::string text = formatUnifiedLine(0, "Using G1")
        + formatUnifiedLine(0, fmt::format("Version: {} (release)", version));
    for (const char* line : bannerLines)
        text += formatUnifiedLine(0, line);
    return text
        + formatUnifiedLine(1, "GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(64M) 2.000ms");
}

/// Returns Full GCs that leave `liveSetMb` in an old generation of `oldCommittedMb`.
std::string makeConstantLiveSetLog(double liveSetMb, double oldCommittedMb, double durationSeconds = 0.01)
{
    return generateText(10, [&](int index) {
        return formatFullGcLine({.uptimeSeconds = 100.0 * (index + 1),
                                 .durationSeconds = durationSeconds,
                                 .oldBeforeMb = oldCommittedMb - 1,
                                 .oldAfterMb = liveSetMb,
                                 .oldCommittedMb = oldCommittedMb});
    });
}

TEST(JvmBanner, GivesMemoryCpuCountInitialHeapAndPreTouch)
{
    const JvmInfo jvm = analyseText(makeG1BannerLog("21.0.1+12",
                                                    {"CPUs: 8 total, 2 available", "Memory: 512M",
                                                     "Heap Initial Capacity: 8M", "Pre-touch: Enabled"})
                                    + "Memory: 3M\n")
                            .log.runs.front()
                            .jvm;
    EXPECT_EQ(jvm.cpuCount, 2);
    EXPECT_EQ(jvm.physicalMemory, mebibytes(512));
    EXPECT_EQ(jvm.initialHeap, mebibytes(8));
    EXPECT_TRUE(jvm.hasPreTouch);
    EXPECT_EQ(
        analyseText("Memory: 4k page, physical 2097152k(1000k free), swap 0k(0k free)\n" + makeHealthyLog())
            .log.runs.front()
            .jvm.physicalMemory,
        mebibytes(2048));
}

TEST(FlagCheck, RejectsFlagThatRepeatsOrReversesLoggedFlag)
{
    const std::string text
        = formatJdk8Banner("-XX:+UseParallelGC -XX:MetaspaceSize=134217728 -XX:MaxGCPauseMillis=50 "
                           "-XX:-ParallelRefProcEnabled -XX:+HeapDumpOnOutOfMemoryError")
        + makeHealthyLog();
    EXPECT_EQ(findRejectionReason(text, "-XX:+HeapDumpOnOutOfMemoryError"), "it is already set");
    EXPECT_EQ(findRejectionReason(text, "-XX:MetaspaceSize=128m"), "it is already set");
    EXPECT_EQ(findRejectionReason(text, "-XX:MetaspaceSize=96m"), "it would reverse -XX:MetaspaceSize=128m");
    EXPECT_THAT(findRejectionReason(text, "-XX:MaxGCPauseMillis=100"), StartsWith("it would reverse"));
    EXPECT_THAT(findRejectionReason(text, "-XX:+ParallelRefProcEnabled"), StartsWith("it would reverse"));
    EXPECT_EQ(findRejectionReason(text, "-XX:MetaspaceSize=256m"), "");
    EXPECT_EQ(findRejectionReason(text, "-XX:MaxGCPauseMillis=20"), "");
}

TEST(FlagCheck, RejectsFlagOfOtherJdkCollectorOrCpuCount)
{
    const std::string jdk11 = makeG1BannerLog("11.0.20+8", {"CPUs: 8 total, 1 available"});
    EXPECT_EQ(findRejectionReason(jdk11, "-Xlog:async"), "it requires JDK 17");
    EXPECT_EQ(findRejectionReason(makeG1BannerLog("17.0.8+7", {}), "-Xlog:async"), "");
    EXPECT_EQ(findRejectionReason(jdk11, "-XX:+PrintGCDateStamps"), "it requires JDK 8 or earlier");
    EXPECT_EQ(findRejectionReason(jdk11, "-XX:+CMSScavengeBeforeRemark"), "it applies only to CMS");
    EXPECT_EQ(findRejectionReason(jdk11, "-XX:+ParallelRefProcEnabled"), "the JVM has only one CPU");
    EXPECT_EQ(findRejectionReason(makeHealthyLog(), "-Xlog:safepoint"), "it requires JDK 9");
    EXPECT_EQ(findRejectionReason(readFixture("openj9-gencon.log"), "-XX:SurvivorRatio=4"),
              "OpenJ9 does not have it");
}

TEST(FlagCheck, NeverAcceptsDisableExplicitGc)
{
    EXPECT_THAT(findRejectionReason(makeHealthyLog(), "-XX:+DisableExplicitGC"), HasSubstr("direct buffers"));
}

TEST(RecommendedFlags, JstatWithConcurrentGcColumnsGetsUnifiedLogging)
{
    const auto getFlags = [](const std::string& columns, const std::string& cells) {
        return analyseText(
                   "  S0     S1     E      O      M     CCS    YGC     YGCT    FGC    FGCT  " + columns
                   + "   GCT\n"
                   + generateText(
                       3,
                       [&](int index) {
                           return fmt::format(
                               "  0.00  10.00  20.00  30.00  95.00  90.00  {}  0.100  0  0.000  {}  0.100\n",
                               5 + index, cells);
                       }))
            .diagnosis.getRecommendedFlags();
    };
    EXPECT_THAT(getFlags("CGC    CGCT", "0  0.000"), ElementsAre(StartsWith("-Xlog:gc*")));
    EXPECT_THAT(getFlags("", ""), Contains("-XX:+PrintGCDateStamps"));
}

TEST(RecommendedFlags, FindingsShareOneValueOfEachOption)
{
    std::vector findings{makeWarning({"-Xmx2g", "-XX:MetaspaceSize=64m"}),
                         makeWarning({"-Xms6g", "-Xmx8g", "-XX:MetaspaceSize=96m"})};
    const auto flags = consolidateFindings(formatJdk8Banner() + makeConstantLiveSetLog(600, 900), findings);
    EXPECT_THAT(flags, ElementsAre("-Xms2g", "-Xmx2g", "-XX:MetaspaceSize=96m"));
    EXPECT_EQ(findings[0].flags, flags);
    EXPECT_EQ(findings[1].flags, flags);
}

TEST(RecommendedFlags, LeakingHeapIsNotResized)
{
    std::vector findings{makeWarning({"-Xmx2g"}), makeWarning({"-Xms1g"})};
    EXPECT_THAT(consolidateFindings(formatJdk8Banner() + makeConstantLiveSetLog(600, 900), findings, true),
                IsEmpty());
    EXPECT_THAT(findings[0].recommendation, HasSubstr("Fix the leak"));
}

TEST(RecommendedFlags, HeapThatExceedsPhysicalMemoryIsNotProposed)
{
    std::vector findings{makeWarning({"-Xmx2g", "-Xmn768m", "-XX:SurvivorRatio=4"})};
    EXPECT_THAT(consolidateFindings(formatJdk8Banner()
                                        + "Memory: 4k page, physical 1572864k(1000k free), swap 0k(0k free)\n"
                                        + makeConstantLiveSetLog(600, 900),
                                    findings),
                IsEmpty());
    EXPECT_THAT(findings[0].recommendation, HasSubstr("but the JVM has 1.5 GB"));
}

TEST(RecommendedFlags, MaxHeapThatWasNeverApproachedStays)
{
    std::vector findings{makeWarning({"-Xmx32g"})};
    EXPECT_THAT(consolidateFindings(formatJdk8Banner() + makeConstantLiveSetLog(30, 60), findings),
                ElementsAre("-Xms256m"));
}

TEST(RecommendedFlags, HeapStaysBelowCompressedOopsLimit)
{
    std::vector findings{makeWarning({"-Xmx1g"})};
    EXPECT_THAT(consolidateFindings(makeConstantLiveSetLog(12'000, 16'000), findings),
                ElementsAre("-Xms31g", "-Xmx31g"));
}

TEST(RecommendedFlags, InitialHeapDoesNotExceedCommittedSizeIfMaxHeapIsUnknown)
{
    std::vector findings{makeWarning({"-Xms4g"})};
    EXPECT_THAT(consolidateFindings(makeConstantLiveSetLog(600, 900), findings), ElementsAre("-Xms1000m"));
}

TEST(RecommendedFlags, FullGcThatExpandsBothGenerationsGetsInitialHeapSize)
{
    std::string text = formatUnifiedLine(0, "Using Serial") + formatUnifiedLine(0, "Heap Max Capacity: 1G");
    for (const char* message : {"GC(0) DefNew: 9216K->1024K(10240K)", "GC(0) Tenured: 13312K->21504K(22528K)",
                                "GC(0) Pause Young (Allocation Failure) 22M->22M(32M) 5.000ms",
                                "GC(1) DefNew: 10240K->0K(24576K)", "GC(1) Tenured: 21504K->30720K(53248K)",
                                "GC(1) Pause Full (Allocation Failure) 31M->30M(76M) 20.000ms"})
        text += formatUnifiedLine(1, message);
    EXPECT_THAT(analyseText(text).diagnosis.getRecommendedFlags(), ElementsAre("-Xms80m"));
}

TEST(RecommendedFlags, IneffectiveFlagIsListedForRemoval)
{
    const GcDiagnosis diagnosis
        = analyseText(formatJdk8Banner("-XX:+UseParallelGC -XX:G1ReservePercent=20") + makeHealthyLog())
              .diagnosis;
    EXPECT_THAT(diagnosis.flagChanges,
                ElementsAre(testing::FieldsAre("-XX:G1ReservePercent=20", "", HasSubstr("no effect"))));
    EXPECT_THAT(diagnosis.getRecommendedFlags(), IsEmpty());
}

TEST(CollectorRecommendation, CitesLongPausesAndLiveSet)
{
    EXPECT_THAT(analyseText(formatJdk8Banner() + makeConstantLiveSetLog(300, 900, 0.9))
                    .diagnosis.collectorRecommendation,
                testing::AllOf(StartsWith("G1 (-XX:+UseG1GC)"),
                               HasSubstr("10 pauses of Parallel exceeded the 400 ms pause goal, max 900 ms"),
                               HasSubstr("300 MB")));
    EXPECT_THAT(
        analyseText(formatJdk8Banner() + makeConstantLiveSetLog(300, 900)).diagnosis.collectorRecommendation,
        IsEmpty());
}

TEST(CollectorRecommendation, ZgcRequiresSpareCpus)
{
    const auto recommendCollector = [](const char* cpuLine) {
        return analyseText(
                   makeG1BannerLog("21.0.1+12", {cpuLine})
                   + generateText(
                       5,
                       [](int index) {
                           return formatUnifiedLine(
                               100.0 * (index + 1),
                               fmt::format(
                                   "GC({}) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(64M) 600.000ms",
                                   index + 1));
                       }))
            .diagnosis.collectorRecommendation;
    };
    EXPECT_THAT(recommendCollector("CPUs: 8 total, 8 available"),
                StartsWith("ZGC (-XX:+UseZGC -XX:+ZGenerational)"));
    EXPECT_THAT(recommendCollector("CPUs: 8 total, 2 available"), Not(HasSubstr("ZGC")));
}

} // namespace
} // namespace gclens
