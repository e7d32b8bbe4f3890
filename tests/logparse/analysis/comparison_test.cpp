#include "logparse/analysis/comparison.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

std::string makeUniformLog(int pauseCount, double durationSeconds, double edenUsedMb = 100)
{
    return generateText(pauseCount, [&](int index) {
        return formatYoungGcLine(
            {.uptimeSeconds = 1.0 + index, .durationSeconds = durationSeconds, .youngBeforeMb = edenUsedMb});
    });
}

Comparison compareTexts(const std::string& before, const std::string& after)
{
    return compareLogs(ComparisonInput(analyseText(before).view), ComparisonInput(analyseText(after).view));
}

TEST(Comparison, VerdictUsesRatesAndIgnoresNoise)
{
    EXPECT_EQ(compareTexts(makeUniformLog(100, 0.1), makeUniformLog(250, 0.105)).verdict, Trend::Same);
    EXPECT_EQ(compareTexts(makeUniformLog(100, 0.1), makeUniformLog(250, 0.08)).verdict, Trend::Better);
    EXPECT_EQ(compareTexts(makeUniformLog(250, 0.1), makeUniformLog(100, 0.12)).verdict, Trend::Worse);
    const std::string infrequentLongPauses = generateText(10, [](int index) {
        return formatYoungGcLine({.uptimeSeconds = 10.0 * index, .durationSeconds = 0.3});
    });
    EXPECT_EQ(compareTexts(makeUniformLog(100, 0.1), infrequentLongPauses).verdict, Trend::Mixed);
}

TEST(Comparison, WarnsWhenWorkloadDiffers)
{
    EXPECT_THAT(compareTexts(makeUniformLog(100, 0.1), makeUniformLog(100, 0.1)).caveats, IsEmpty());
    EXPECT_THAT(compareTexts(makeUniformLog(100, 0.1), makeUniformLog(100, 0.05, 50)).caveats,
                ElementsAre(StartsWith("The workloads differ")));
}

TEST(Comparison, VerdictIsUnknownWithoutCommonMetrics)
{
    EXPECT_EQ(compareTexts(makeUniformLog(10, 0.1), readFixture("heap-info.txt")).verdict, Trend::Unknown);
}

TEST(Comparison, VerdictIsUnknownIfPausesAreUnreadable)
{
    const std::string corruptLines = generateText(20, [](int index) {
        return fmt::format("{}.000: [GC (Allocation Failure) [PSYoungGen: 10K->garbled\n", 10 + index);
    });
    const Comparison comparison
        = compareTexts(makeUniformLog(100, 0.1), makeUniformLog(5, 0.01) + corruptLines);
    EXPECT_EQ(comparison.verdict, Trend::Unknown);
    EXPECT_THAT(comparison.caveats, Contains(HasSubstr("second input has too few readable pauses")));
}

TEST(Comparison, NewCriticalFindingOverridesShorterPauses)
{
    const Comparison comparison = compareTexts(
        makeUniformLog(100, 0.1), makeUniformLog(100, 0.01) + "java.lang.OutOfMemoryError: Metaspace\n");
    EXPECT_EQ(comparison.verdict, Trend::Worse);
    EXPECT_EQ(comparison.summary, "Worse: new finding out-of-memory (OutOfMemoryError: Metaspace).");
}

TEST(Comparison, FindingIsResolvedOnlyIfSecondInputCouldShowIt)
{
    const std::string log = makeUniformLog(100, 0.01);
    const std::string failingLog = log + "java.lang.OutOfMemoryError: Metaspace\n";
    EXPECT_THAT(compareTexts(failingLog, log + "Stopped OrderService\n").summary,
                StartsWith("Better: resolved finding out-of-memory"));
    const Comparison comparison = compareTexts(failingLog, log);
    EXPECT_EQ(comparison.verdict, Trend::Same);
    EXPECT_THAT(comparison.caveats, ElementsAre(EndsWith("lacks the data for: out-of-memory.")));
}

std::string makeZgcLog(double pauseMs, double stallMs)
{
    return formatUnifiedLine(0.05, "Using The Z Garbage Collector") + generateText(20, [&](int index) {
               return formatUnifiedLine(1 + index,
                                        fmt::format("GC({}) Pause Mark Start {:.3f}ms", index, pauseMs))
                   + (stallMs > 0 ? formatUnifiedLine(
                                        1.7 + index, fmt::format("Allocation Stall (main) {:.3f}ms", stallMs))
                                  : "");
           });
}

TEST(Comparison, AllocationStallsAffectVerdict)
{
    const Comparison comparison = compareTexts(makeZgcLog(0.03, 0), makeZgcLog(0.02, 300));
    EXPECT_EQ(comparison.verdict, Trend::Worse);
    EXPECT_THAT(comparison.summary, StartsWith("Worse: new finding allocation-stall"));
    EXPECT_EQ(compareTexts(makeZgcLog(90, 0), makeZgcLog(0.02, 20)).verdict, Trend::Mixed);
    EXPECT_EQ(compareTexts(makeZgcLog(0.02, 50), makeZgcLog(0.02, 300)).verdict, Trend::Worse);
    EXPECT_EQ(compareTexts(makeZgcLog(0.02, 250), makeZgcLog(0.02, 300)).verdict, Trend::Same);
}

TEST(Comparison, LeakAffectsVerdict)
{
    const auto makeFullGcLog = [](double growthMb) {
        return generateText(12, [&](int index) {
            return formatFullGcLine({.uptimeSeconds = 600.0 * (index + 1),
                                     .oldBeforeMb = 890,
                                     .oldAfterMb = 100 + growthMb * index});
        });
    };
    EXPECT_THAT(compareTexts(makeFullGcLog(0), makeFullGcLog(40)).summary,
                StartsWith("Worse: new finding heap-leak"));
    EXPECT_THAT(compareTexts(makeFullGcLog(40), makeFullGcLog(0)).summary,
                StartsWith("Better: resolved finding heap-leak"));
}

} // namespace
} // namespace gclens
