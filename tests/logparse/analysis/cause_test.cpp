#include "logparse/analysis/event_explanation.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

Finding getFindingById(const std::string& text, std::string_view id)
{
    const Analysis analysis = analyseText(text);
    const Finding* finding = analysis.diagnosis.find(id);
    if (!finding)
        throw std::runtime_error(fmt::format("The log has no finding \"{}\".", id));
    return *finding;
}

/// Returns Young GCs of 10 ms in which 4 MB survives, with `outlier` among them.
std::string surroundWithShortPauses(ParallelPause outlier)
{
    outlier.uptimeSeconds = 110;
    return generateText(21, [&](int index) {
        return formatYoungGcLine(
            index == 10 ? outlier : ParallelPause{.uptimeSeconds = 10.0 + 10 * index, .youngAfterMb = 4});
    });
}

TEST(LongPauseCause, IsNotSurvivorsIfNeighboursCopiedAsMuch)
{
    const std::string log
        = surroundWithShortPauses({.durationSeconds = 4.5, .youngAfterMb = 4, .userSeconds = 135});
    const Finding finding = getFindingById(log, "long-pause");
    EXPECT_THAT(finding.detail,
                AllOf(HasSubstr("4 MB survived it, against 4 MB, which does not account"),
                      HasSubstr("30.0 busy cores")));
    EXPECT_THAT(finding.recommendation, AllOf(HasSubstr("CPU contention"), Not(HasSubstr("smaller young"))));
    const Analysis analysis = analyseText(log);
    EXPECT_THAT(formatEventExplanation(analysis.log, analysis.getPauseEventIndex(10)),
                HasSubstr("4 MB surviving against 4 MB does not account for that"));
}

TEST(LongPauseCause, IsSurvivorsIfTheyGrewInProportion)
{
    const Finding finding = getFindingById(
        surroundWithShortPauses({.durationSeconds = 0.45, .youngAfterMb = 10, .oldAfterMb = 190}),
        "long-pause");
    EXPECT_THAT(finding.detail, HasSubstr("100 MB survived it, against 4 MB, which accounts for"));
    EXPECT_THAT(finding.recommendation, HasSubstr("smaller young generation"));
}

TEST(LongPauseCause, NamesPhaseWithLargestIncrease)
{
    const std::string log = generateText(9, [](int index) {
        const auto formatLine = [=](const std::string& message) {
            return formatUnifiedLine(10 * (index + 1), fmt::format("GC({}) {}", index, message));
        };
        const int cleanupMs = index == 4 ? 900 : 1;
        return formatLine("  Evacuate Collection Set: 20.0ms")
            + formatLine(fmt::format("  Post Evacuate Collection Set: {}.0ms", cleanupMs))
            + formatLine(fmt::format("Pause Young (Normal) (G1 Evacuation Pause) 60M->20M(96M) {}.000ms",
                                     20 + cleanupMs));
    });
    const Finding finding = getFindingById(log, "long-pause");
    EXPECT_THAT(finding.detail,
                HasSubstr("extra time is in \"Post Evacuate Collection Set\": 900 ms, against 1 ms"));
    EXPECT_THAT(finding.flags, IsEmpty());
}

TEST(OldGenFullCause, IsNotInitialHeapSizeIfItEqualsMaxHeapSize)
{
    const auto makeLog = [](const std::string& initialHeapBytes) {
        const ParallelPause pause{
            .durationSeconds = 0.5, .oldBeforeMb = 195, .oldAfterMb = 170, .oldCommittedMb = 200};
        return formatJdk8Banner("-XX:+UseParallelGC -XX:InitialHeapSize=" + initialHeapBytes)
            + generateText(3, [&](int index) {
                   ParallelPause nextPause = pause;
                   nextPause.uptimeSeconds = 100.0 * (index + 1);
                   return formatFullGcLine(nextPause);
               });
    };
    const Finding finding = getFindingById(makeLog("1073741824"), "old-full");
    EXPECT_THAT(finding.title, HasSubstr("shrunk by adaptive sizing"));
    EXPECT_THAT(finding.flags, ElementsAre("-XX:-UseAdaptiveSizePolicy"));
    EXPECT_THAT(getFindingById(makeLog("16777216"), "old-full").title, HasSubstr("small initial heap"));
}

std::string makeExplicitGcLog(const std::string& cause, double intervalSeconds)
{
    return generateText(6, [&](int index) {
        return formatFullGcLine({.uptimeSeconds = intervalSeconds * (index + 1), .cause = cause});
    });
}

TEST(ExplicitGcCause, RegularCallsAreTimerOnlyWithoutSignsOfDirectBuffers)
{
    const std::string slowCalls = makeExplicitGcLog("System.gc()", 300);
    EXPECT_THAT(getFindingById(slowCalls, "explicit-gc").detail, HasSubstr("timer"));
    for (const std::string& log : {makeExplicitGcLog("System.gc()", 0.2),
                                   formatJdk8Banner("-XX:MaxDirectMemorySize=33554432") + slowCalls,
                                   slowCalls + "java.lang.OutOfMemoryError: Direct buffer memory\n"}) {
        const Finding finding = getFindingById(log, "explicit-gc");
        EXPECT_THAT(finding.detail, AllOf(HasSubstr("direct buffer"), Not(HasSubstr("timer"))));
        EXPECT_THAT(finding.flags, IsEmpty());
    }
}

TEST(ExplicitGcCause, DiagnosticCommandIsNotSystemGc)
{
    const Finding finding = getFindingById(makeExplicitGcLog("Diagnostic Command", 3600), "explicit-gc");
    EXPECT_THAT(finding.title, HasSubstr("jcmd GC.run"));
    EXPECT_THAT(finding.title + finding.detail + finding.recommendation, Not(ContainsRegex("System.gc|RMI")));
    EXPECT_THAT(finding.flags, IsEmpty());
}

TEST(ExplicitGcCause, GenerationalZgcCallIsCountedOnce)
{
    const std::string log = generateText(4, [](int index) {
        std::string lines;
        for (const char* message : {"Major Collection (System.gc())", "Y: Pause Mark Start 0.010ms",
                                    "Y: Pause Mark Start (Major) 0.010ms",
                                    "Major Collection (System.gc()) 60M(60%)->20M(20%) 0.010s"})
            lines += formatUnifiedLine(index + 1, fmt::format("GC({}) {}", index, message));
        return lines;
    });
    EXPECT_THAT(getFindingById(log, "explicit-gc").title, EndsWith("started 4 concurrent cycles"));
}

TEST(OutOfMemoryCause, GcLockerStarvationIsNotHeapShortage)
{
    const std::string log
        = formatUnifiedLine(9, "GC(0) Pause Young (Normal) (GCLocker Initiated GC) 60M->20M(96M) 2.000ms")
        + "[9.100s][warning][gc,alloc] worker-1: Retried waiting for GCLocker too often allocating 256 "
          "words\n";
    for (const std::string& text : {log, log + "java.lang.OutOfMemoryError: Java heap space\n"}) {
        const Finding finding = getFindingById(text, "out-of-memory");
        EXPECT_THAT(finding.detail, HasSubstr("JNI critical sections"));
        EXPECT_THAT(finding.flags,
                    ElementsAre("-XX:+UnlockDiagnosticVMOptions", "-XX:GCLockerRetryAllocationCount=100"));
    }
}

} // namespace
} // namespace gclens
