#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

/// A log that triggers rule `id`, a substring of the expected finding, and a similar non-triggering log.
struct RuleTestCase {
    std::string id;
    std::string triggeringLog;
    std::string expectedText;
    std::string nonTriggeringLog;
};

std::ostream& operator<<(std::ostream& out, const RuleTestCase& testCase)
{
    return out << testCase.id;
}

std::string appendToHealthyLog(const std::string& lines)
{
    return makeHealthyLog() + lines;
}

std::string makeFullGcLog(int count, double intervalSeconds, const ParallelPause& pause)
{
    return appendToHealthyLog(generateText(count, [&](int index) {
        ParallelPause nextPause = pause;
        nextPause.uptimeSeconds = 300 + intervalSeconds * index;
        return formatFullGcLine(nextPause);
    }));
}

std::string makeG1Log(int humongousGcCount)
{
    return generateText(40, [&](int index) {
        return formatUnifiedLine(1 + index,
                                 fmt::format("GC({}) Pause Young ({}) 60M->20M(96M) 2.000ms", index,
                                             index < humongousGcCount
                                                 ? "Concurrent Start) (G1 Humongous Allocation"
                                                 : "Normal) (G1 Evacuation Pause"));
    });
}

std::string formatCmsFullGcLine(std::string_view outcome)
{
    return fmt::format("9.000: [Full GC (Allocation Failure) 9.000: [CMS (concurrent mode {}): "
                       "50000K->10000K(51200K), 0.2000000 secs] 58000K->10000K(60416K), 0.2110000 secs]\n",
                       outcome);
}

std::string makePromotionLog(double promotedMb)
{
    constexpr int youngGcsPerFullGc = 10;
    return generateText(5 * youngGcsPerFullGc, [&](int index) {
        const double oldUsedMb = 100 + promotedMb * (index % youngGcsPerFullGc);
        const std::string youngGcLine = formatYoungGcLine(
            {.uptimeSeconds = 10.0 + index, .oldBeforeMb = oldUsedMb, .oldAfterMb = oldUsedMb + promotedMb});
        return index % youngGcsPerFullGc + 1 < youngGcsPerFullGc ? youngGcLine
                                                                 : youngGcLine
                + formatFullGcLine({.uptimeSeconds = 10.5 + index,
                                    .youngBeforeMb = 0,
                                    .oldBeforeMb = oldUsedMb + promotedMb});
    });
}

std::string formatSafepointLine(double uptimeSeconds, double totalSeconds, double timeToSafepointSeconds)
{
    return fmt::format("{:.3f}: Total time for which application threads were stopped: {:.7f} seconds, "
                       "Stopping threads took: {:.7f} seconds\n",
                       uptimeSeconds, totalSeconds, timeToSafepointSeconds);
}

std::vector<RuleTestCase> makeRuleTestCases()
{
    const std::string zgcLine
        = formatUnifiedLine(1, "GC(0) Garbage Collection (Allocation Stall) 96M(100%)->40M(42%)");
    const std::string shenandoahLine = formatUnifiedLine(1, "GC(0) Pause Init Mark 0.010ms");
    const auto makeFrequentGcLog = [](double durationSeconds) {
        return generateText(200, [&](int index) {
            return formatYoungGcLine({.uptimeSeconds = 1.0 + index, .durationSeconds = durationSeconds});
        });
    };
    return {
        {"heap-exhausted",
         makeFullGcLog(5, 1, {.durationSeconds = 0.3, .oldBeforeMb = 895, .oldAfterMb = 894}),
         "5 back-to-back Full GCs",
         makeFullGcLog(5, 1, {.durationSeconds = 0.3, .oldBeforeMb = 895, .oldAfterMb = 828})},
        {"out-of-memory", appendToHealthyLog("java.lang.OutOfMemoryError: Java heap space\n"),
         "failed even after a Full GC",
         appendToHealthyLog("\tat java.lang.OutOfMemoryError.<init>(OutOfMemoryError.java:48)\n")},
        {"old-full", makeFullGcLog(1, 0, {.oldBeforeMb = 890}),
         "921600K committed - 911360K used = 10240K free",
         makeFullGcLog(1, 0, {.oldBeforeMb = 890, .cause = "System.gc()"})},
        {"promotion-failure",
         formatUnifiedLine(
             1,
             "GC(0) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Allocation) "
             "90M->90M(96M) 9.000ms"),
         "1 evacuation failure",
         formatUnifiedLine(1,
                           "GC(0) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Pinned) "
                           "90M->30M(96M) 9.000ms")},
        {"concurrent-mode-failure", formatCmsFullGcLine("failure"), "started too late",
         formatCmsFullGcLine("interrupted")},
        {"allocation-stall", zgcLine + formatUnifiedLine(1, "Allocation Stall (main) 56.000ms"), "max 56 ms",
         zgcLine},
        {"degenerated-gc",
         shenandoahLine + formatUnifiedLine(2, "GC(1) Pause Degenerated GC (Mark) 95M->40M(96M) 30.000ms"),
         "lasted 30 ms", shenandoahLine + formatUnifiedLine(2, "GC(1) Pause Full 60M->40M(96M) 30.000ms")},
        {"premature-promotion", makePromotionLog(40), "41 % of allocated bytes", makePromotionLog(3)},
        {"humongous-allocation", makeG1Log(20), "20 of 40 GCs", makeG1Log(3)},
        {"explicit-gc", makeFullGcLog(5, 3600, {.durationSeconds = 0.2, .cause = "System.gc()"}), "RMI",
         makeFullGcLog(1, 0, {.durationSeconds = 0.2, .cause = "System.gc()"})},
        {"metaspace-gc", makeFullGcLog(3, 5, {.metaspaceMb = 60, .cause = "Metadata GC Threshold"}),
         "peaked at 60 MB", makeFullGcLog(1, 0, {.cause = "Metadata GC Threshold"})},
        {"long-pause", appendToHealthyLog(formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 0.41})),
         "Long GC pause: 410 ms",
         appendToHealthyLog(formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 0.39}))},
        {"low-throughput", makeFrequentGcLog(0.12), "12 % in the worst minute", makeFrequentGcLog(0.09)},
        {"machine-stall",
         appendToHealthyLog(
             formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 5, .userSeconds = 0.1})),
         "only 100 ms of CPU",
         appendToHealthyLog(
             formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 5, .userSeconds = 4.9}))},
        {"kernel-time",
         appendToHealthyLog(formatYoungGcLine(
             {.uptimeSeconds = 300, .durationSeconds = 1, .userSeconds = 0.2, .sysSeconds = 1.5})),
         "1.5 s of sys time",
         appendToHealthyLog(formatYoungGcLine(
             {.uptimeSeconds = 300, .durationSeconds = 0.05, .userSeconds = 0.01, .sysSeconds = 0.08}))},
        {"slow-safepoint",
         appendToHealthyLog(formatSafepointLine(200.01, 0.0101, 0) + formatSafepointLine(250, 2, 1.9)),
         "Time to safepoint reached 1.9 s",
         appendToHealthyLog(formatSafepointLine(200.01, 0.0101, 0)
                            + formatYoungGcLine({.uptimeSeconds = 248, .durationSeconds = 1.99})
                            + formatSafepointLine(250, 2, 0.001))},
        {"bad-flag",
         formatJdk8Banner("-XX:+UseParallelGC -XX:PretenureSizeThreshold=1048576") + makeHealthyLog(),
         "has no effect with Parallel", formatJdk8Banner() + makeHealthyLog()},
        {"sparse-logging", "[GC 512K->128K(1984K), 0.0010000 secs]\n",
         "no timestamps and no per-generation sizes", makeHealthyLog()},
    };
}

/// Returns the severity of the finding for the triggering log of a rule, and text that is in each of its
/// evidence lines.
std::pair<Severity, std::string> getExpectedEvidence(const std::string& id)
{
    using enum Severity;
    static const std::map<std::string, std::pair<Severity, std::string>> expected{
        {"heap-exhausted", {Critical, "Full GC"}},
        {"out-of-memory", {Critical, "OutOfMemoryError"}},
        {"old-full", {Note, "Full GC (Ergonomics)"}},
        {"promotion-failure", {Warning, "Evacuation Failure"}},
        {"concurrent-mode-failure", {Warning, "concurrent mode failure"}},
        {"allocation-stall", {Warning, "Allocation Stall (main)"}},
        {"degenerated-gc", {Warning, "Degenerated GC"}},
        {"premature-promotion", {Note, "[GC (Allocation Failure)"}},
        {"humongous-allocation", {Note, "G1 Humongous Allocation"}},
        {"explicit-gc", {Note, "System.gc()"}},
        {"metaspace-gc", {Note, "Metadata GC Threshold"}},
        {"long-pause", {Warning, "0.4100000 secs"}},
        {"low-throughput", {Warning, "0.1200000 secs"}},
        {"machine-stall", {Critical, "real=5.00"}}, // From its consequence, a critical long pause.
        {"kernel-time", {Warning, "sys=1.50"}},
        {"slow-safepoint", {Warning, "Stopping threads took: 1.9"}},
        {"bad-flag", {Note, "-XX:PretenureSizeThreshold"}},
        {"sparse-logging", {Note, "[GC 512K"}},
    };
    return expected.at(id);
}

class DetectionRule : public TestWithParam<RuleTestCase> { };

TEST_P(DetectionRule, ReportsFindingWithEvidence)
{
    const Analysis analysis = analyseText(GetParam().triggeringLog);
    const Finding* finding = analysis.diagnosis.find(GetParam().id);
    ASSERT_NE(finding, nullptr);
    EXPECT_THAT(finding->title + finding->detail + finding->recommendation,
                AllOf(HasSubstr(GetParam().expectedText), Not(ContainsRegex("[ -]nan"))));
    EXPECT_THAT(finding->recommendation, Not(IsEmpty()));

    const auto [expectedSeverity, expectedLineText] = getExpectedEvidence(GetParam().id);
    EXPECT_EQ(finding->severity, expectedSeverity);
    ASSERT_THAT(finding->evidence, Not(IsEmpty()));
    const std::vector<std::string> lines = splitLines(GetParam().triggeringLog);
    for (const Evidence& evidence : finding->evidence) {
        EXPECT_EQ(evidence.sourceName, "gc.log");
        EXPECT_THAT(lines.at(evidence.location.lineNumber - 1), HasSubstr(expectedLineText));
        if (evidence.itemIndex) {
            EXPECT_EQ(analysis.log.events.getLocation(*evidence.itemIndex), evidence.location);
        }
    }
}

TEST_P(DetectionRule, IsEvaluatedAndReportsNoFindingForSimilarNonTriggeringLog)
{
    const Analysis analysis = analyseText(GetParam().nonTriggeringLog);
    EXPECT_EQ(analysis.diagnosis.find(GetParam().id), nullptr);
    EXPECT_THAT(analysis.diagnosis.skippedRuleIds, Not(Contains(GetParam().id)));
}

INSTANTIATE_TEST_SUITE_P(Findings, DetectionRule, ValuesIn(makeRuleTestCases()),
                         [](const TestParamInfo<RuleTestCase>& testCase) {
                             return makeTestName({testCase.param.id, 0});
                         });

Finding getFirstFinding(const std::string& text)
{
    return analyseText(text).diagnosis.findings.at(0);
}

TEST(Diagnosis, HealthyLogHasHealthyVerdictAndListsSkippedChecks)
{
    const Analysis analysis({{SOURCE_DIR "/resources/samples/g1-healthy.log"}});
    EXPECT_THAT(analysis.diagnosis.findings, Each(Field(&Finding::severity, Severity::Note)));
    EXPECT_THAT(analysis.diagnosis.verdict, StartsWith("Healthy"));
    EXPECT_THAT(analysis.diagnosis.skippedChecks, Contains(HasSubstr("JVM flags")));
}

TEST(Diagnosis, VerdictNamesCriticalRuleThatLacksData)
{
    EXPECT_THAT(analyseText(makeHealthyLog()).diagnosis.verdict,
                AllOf(StartsWith("No problems detected"),
                      EndsWith("; cannot check Metaspace leaks (no usage samples).")));
}

TEST(Diagnosis, ShortLogWithHighGcOverheadIsNotReportedHealthy)
{
    EXPECT_THAT(
        analyseText(generateText(
                        20, [](int index) { return formatYoungGcLine({.uptimeSeconds = 1 + 0.02 * index}); }))
            .diagnosis.verdict,
        StartsWith("The log is too short"));
}

TEST(Diagnosis, AppliesUserDefinedGoals)
{
    EXPECT_NE(analyseText(makeHealthyLog(), {}, {.maxPause = 5ms}).diagnosis.find("long-pause"), nullptr);
    EXPECT_NE(
        analyseText(makeHealthyLog(), {}, {.maxGcOverheadRatio = 0.0005}).diagnosis.find("low-throughput"),
        nullptr);
}

TEST(Diagnosis, OsStallIsRootCauseAndRecommendsNoFlags)
{
    const Analysis analysis = analyseText(appendToHealthyLog(formatFullGcLine(
        {.uptimeSeconds = 300, .durationSeconds = 22, .oldBeforeMb = 890, .userSeconds = 0.3})));
    EXPECT_EQ(analysis.diagnosis.findings.front().id, "machine-stall");
    EXPECT_EQ(analysis.diagnosis.find("long-pause")->causedBy, "machine-stall");
    EXPECT_THAT(analysis.diagnosis.findings.front().flags, IsEmpty());
}

TEST(Diagnosis, MultiMinutePauseOnSmallHeapIsOsStallWithoutCpuTimes)
{
    EXPECT_EQ(getFirstFinding("100.000: [Full GC 900000K->100000K(1000000K), 300.0000000 secs]\n").id,
              "machine-stall");
    EXPECT_EQ(getFirstFinding("100.000: [Full GC 30000000K->20000000K(32000000K), 60.0000000 secs]\n").id,
              "long-pause");
}

TEST(Diagnosis, OldGenFullDistinguishesThreeCauses)
{
    const std::string lowEdenUsageLine = formatYoungGcLine(
        {.uptimeSeconds = 300, .youngBeforeMb = 8, .oldBeforeMb = 880, .oldAfterMb = 880});
    EXPECT_THAT(getFirstFinding(appendToHealthyLog(lowEdenUsageLine
                                                   + formatFullGcLine({.uptimeSeconds = 300.01,
                                                                       .youngBeforeMb = 0,
                                                                       .oldBeforeMb = 880,
                                                                       .cause = "Allocation Failure"})))
                    .title,
                HasSubstr("(large allocation did not fit"));
    EXPECT_THAT(getFirstFinding(makeFullGcLog(1, 0, {.oldBeforeMb = 890})).title,
                EndsWith("(old generation full)"));
    EXPECT_THAT(
        getFirstFinding(makeFullGcLog(1, 0, {.oldBeforeMb = 890, .oldAfterMb = 850, .oldCommittedMb = 1500}))
            .title,
        HasSubstr("(old generation expanding"));
}

TEST(Diagnosis, UndersizedOldGenIsNotHeapExhaustion)
{
    const Analysis analysis = analyseText(generateText(10, [](int index) {
        return formatFullGcLine({.uptimeSeconds = 1.0 + index,
                                 .youngAfterMb = 5,
                                 .oldBeforeMb = 1,
                                 .oldAfterMb = 1,
                                 .oldCommittedMb = 1});
    }));
    EXPECT_EQ(analysis.diagnosis.find("heap-exhausted"), nullptr);
    // The log has no flags, so NewRatio could be overridden by an -Xmn. The heap is 101 MB.
    EXPECT_THAT(analysis.diagnosis.find("old-full")->flags, ElementsAre("-Xmn33m"));
}

TEST(Diagnosis, RecommendedHeapSizeIsDerivedFromLiveSet)
{
    EXPECT_THAT(
        getFirstFinding(makeFullGcLog(5, 1, {.durationSeconds = 0.3, .oldBeforeMb = 895, .oldAfterMb = 894}))
            .flags,
        Contains("-Xmx3g"));
}

TEST(Diagnosis, ExplainsEachJvmErrorType)
{
    const std::pair<std::string, std::string> errorCases[] = {
        {"OutOfMemoryError: GC overhead limit exceeded", "98 %"},
        {"OutOfMemoryError: Metaspace", "MaxMetaspaceSize"},
        {"OutOfMemoryError: PermGen space", "permanent generation"},
        {"OutOfMemoryError: Direct buffer memory", "MaxDirectMemorySize"},
        {"OutOfMemoryError: Cannot reserve 1048576 bytes of direct buffer memory (allocated: 1, limit: 2)",
         "MaxDirectMemorySize"},
        {"OutOfMemoryError: unable to create new native thread", "could not create another native thread"},
        {"OutOfMemoryError: Requested array size exceeds VM limit", "two billion"},
        {"OutOfMemoryError: Required length exceeds implementation limit", "two billion"},
        {"OutOfMemoryError: C heap space", "native memory"},
        {"StackOverflowError", "off-heap"},
    };
    for (const auto& [error, expectedText] : errorCases) {
        const Finding finding
            = getFirstFinding(appendToHealthyLog("Exception in thread \"main\" java.lang." + error + '\n'));
        EXPECT_THAT(finding.detail, HasSubstr(expectedText));
        EXPECT_EQ(std::ranges::count_if(finding.flags,
                                        [](const std::string& flag) { return flag.starts_with("-Xmx"); }),
                  expectedText == "98 %" ? 1 : 0)
            << error;
    }
}

TEST(Diagnosis, RecommendedLoggingFlagsMatchJdkVersion)
{
    EXPECT_THAT(getFirstFinding("[GC 512K->128K(1984K), 0.0010000 secs]\n").flags,
                Contains("-XX:+PrintGCDateStamps"));
    EXPECT_THAT(getFirstFinding(makeG1Log(0)).flags, ElementsAre(StartsWith("-Xlog:gc*")));
}

TEST(Diagnosis, FindingDetailIncludesRunNumber)
{
    EXPECT_THAT(
        getFirstFinding(appendToHealthyLog(formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 1}))
                        + makeRestartedHealthyLog())
            .detail,
        EndsWith("These values are from run 1."));
}

} // namespace
} // namespace gclens
