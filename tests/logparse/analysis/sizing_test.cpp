#include "logparse/analysis/sizing/heap_model.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/format.h>

namespace gclens {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

/// A constant load. Sizes are in MiB.
struct SteadyWorkload {
    double allocatedMb = 30'000;
    double liveSetMb = 40;
    double promotedRatio = 0.02;
    double allocationRateMbPerSecond = 20;
    bool logsCpuTimes = true;
};

/// Returns the JDK 17 Serial log of `workload` in a heap of `heapMb`.
std::string simulateSerialLog(const SteadyWorkload& workload, double heapMb)
{
    const double edenMb = heapMb / 3 * 0.8;
    const double oldCapacityMb = heapMb * 2 / 3;
    std::string text = formatUnifiedLine(0, "Using Serial")
        + formatUnifiedLine(0, fmt::format("Heap Max Capacity: {}M", heapMb));
    double uptimeSeconds = 0;
    double oldMb = 0;
    int gcId = 0;
    const auto addPause = [&](std::string_view kind, double youngBeforeMb, double oldAfterMb,
                              double seconds) {
        uptimeSeconds += seconds;
        const auto addLine = [&](const std::string& message) {
            text += formatUnifiedLine(uptimeSeconds, fmt::format("GC({}) {}", gcId, message));
        };
        addLine(fmt::format("DefNew: {:.0f}K->0K({:.0f}K)", youngBeforeMb * 1024, heapMb * 0.3 * 1024));
        addLine(fmt::format("Tenured: {:.0f}K->{:.0f}K({:.0f}K)", oldMb * 1024, oldAfterMb * 1024,
                            oldCapacityMb * 1024));
        addLine(fmt::format("Pause {} (Allocation Failure) {:.0f}M->{:.0f}M({:.0f}M) {:.3f}ms", kind,
                            youngBeforeMb + oldMb, oldAfterMb, heapMb * 0.3 + oldCapacityMb, seconds * 1000));
        if (workload.logsCpuTimes)
            addLine(fmt::format("User={0:.2f}s Sys=0.00s Real={0:.2f}s", seconds));
        oldMb = oldAfterMb;
        ++gcId;
    };
    for (int index = 1; index * edenMb <= workload.allocatedMb; ++index) {
        uptimeSeconds += edenMb / workload.allocationRateMbPerSecond;
        addPause("Young", edenMb, std::max(workload.liveSetMb, oldMb + edenMb * workload.promotedRatio),
                 0.01);
        if (oldMb + edenMb * workload.promotedRatio > oldCapacityMb)
            addPause("Full", 0, workload.liveSetMb, 0.1);
    }
    return text;
}

TEST(HeapModel, PredictsCollectionsOfSameWorkInOtherHeapSizes)
{
    const Analysis source = analyseText(simulateSerialLog({}, 192));
    for (const int heapMb : {96, 192, 384}) {
        SCOPED_TRACE(heapMb);
        const Statistics expected = analyseText(simulateSerialLog({}, heapMb)).statistics;
        const sizing::GcCost cost = source.diagnosis.heapModel->predictHeap(mebibytes(heapMb)).cost;
        EXPECT_NEAR(cost.collectionCount / expected.pauseCount.toDouble(), 1, 0.03);
        EXPECT_NEAR(cost.fullGcCount, expected.fullGcCount.toDouble(),
                    1 + 0.15 * expected.fullGcCount.toDouble());
        EXPECT_THAT(expected.totalPauseTime.toSeconds(),
                    AllOf(Ge(cost.minCpuSeconds), Le(cost.maxCpuSeconds)));
    }
}

TEST(HeapModel, SamplesLogWithMoreCollectionsThanIntervals)
{
    const SteadyWorkload workload{.allocatedMb = 150'000};
    const Analysis source = analyseText(simulateSerialLog(workload, 96));
    ASSERT_GT(source.statistics.pauseCount, 5000);
    const Statistics expected = analyseText(simulateSerialLog(workload, 384)).statistics;
    const sizing::GcCost cost = source.diagnosis.heapModel->predictHeap(mebibytes(384)).cost;
    EXPECT_NEAR(cost.collectionCount / expected.pauseCount.toDouble(), 1, 0.03);
    EXPECT_NEAR(cost.fullGcCount / expected.fullGcCount.toDouble(), 1, 0.25);
}

TEST(HeapModel, YoungGenSizeDeterminesYoungGcCount)
{
    const Analysis analysis = analyseText(simulateSerialLog({}, 192));
    const sizing::HeapModel& model = *analysis.diagnosis.heapModel;
    const sizing::GcCost cost = model.predictHeap(mebibytes(192), mebibytes(16)).cost;
    EXPECT_THAT(cost.collectionCount - cost.fullGcCount, DoubleNear(30'000 / (16 * 0.8), 70));
    EXPECT_THAT(model.predictHeap(mebibytes(192), mebibytes(192)).reason, HasSubstr("must be smaller"));
}

TEST(HeapModel, HeapBelowMeasuredLiveSetIsOutOfMemory)
{
    const Analysis analysis = analyseText(simulateSerialLog({}, 192));
    const sizing::HeapModel& model = *analysis.diagnosis.heapModel;
    EXPECT_FALSE(model.getLiveSet().isUpperBound);
    EXPECT_EQ(model.getMinimumHeapSize(), mebibytes(43));
    EXPECT_EQ(model.getRecommendation().heapSize, mebibytes(128));
    EXPECT_EQ(model.predictHeap(mebibytes(40)).isOutOfMemory, true);
    EXPECT_FALSE(model.predictHeap(mebibytes(40)).hasCost());
    EXPECT_EQ(model.predictHeap(mebibytes(48)).isOutOfMemory, false);
}

TEST(HeapModel, UnmeasuredLiveSetGivesUpperBoundAndNoPredictionForSmallHeap)
{
    const Analysis analysis = analyseText(simulateSerialLog({.allocatedMb = 3000}, 192));
    const sizing::HeapModel& model = *analysis.diagnosis.heapModel;
    EXPECT_TRUE(model.getLiveSet().isUpperBound);
    EXPECT_GT(model.getMinimumHeapSize(), mebibytes(90));
    const sizing::HeapPrediction prediction = model.predictHeap(mebibytes(64));
    EXPECT_FALSE(prediction.hasCost());
    EXPECT_EQ(prediction.isOutOfMemory, std::nullopt);
    EXPECT_THAT(prediction.reason, HasSubstr("No late old generation GC"));
    // Promoted garbage is no reason for a larger heap.
    EXPECT_EQ(model.getRecommendation().heapSize, mebibytes(192));
}

TEST(HeapModel, StricterOverheadGoalRaisesRecommendedHeap)
{
    const std::string text = simulateSerialLog({.allocationRateMbPerSecond = 100}, 768);
    const auto recommendHeap = [&](double maxGcOverheadRatio) {
        return analyseText(text, {}, {.maxGcOverheadRatio = maxGcOverheadRatio})
            .diagnosis.heapModel->getRecommendation()
            .heapSize;
    };
    EXPECT_EQ(recommendHeap(0.10), mebibytes(128));
    EXPECT_GT(recommendHeap(0.015), mebibytes(192));
}

TEST(HeapModel, LogWithoutCpuTimesPredictsOnlyCounts)
{
    const Analysis analysis = analyseText(simulateSerialLog({.logsCpuTimes = false}, 192));
    const sizing::HeapPrediction prediction = analysis.diagnosis.heapModel->predictHeap(mebibytes(384));
    EXPECT_TRUE(prediction.hasCost());
    EXPECT_TRUE(std::isnan(prediction.cost.cpuSeconds));
    EXPECT_EQ(prediction.reason, "The log has no CPU times.");
}

TEST(HeapModel, GivesReasonAndNoPredictionWhereItDoesNotApply)
{
    const std::pair<std::string, const char*> cases[] = {
        {readFixture("jdk25-zgc.log"), "not ZGC"},
        {readFixture("jstat-gc.txt"), "every collection"},
        {readFile(SOURCE_DIR "/resources/samples/parallel-leak.log"), "leaks"},
        {makeHealthyLog() + "java.lang.OutOfMemoryError: Java heap space\n", "exhausted"},
        {formatYoungGcLines(1, 4), "5 Young GCs"},
    };
    for (const auto& [text, expectedReason] : cases) {
        const sizing::HeapPrediction prediction
            = analyseText(text).diagnosis.heapModel->predictHeap(mebibytes(8192));
        EXPECT_FALSE(prediction.hasCost()) << expectedReason;
        EXPECT_THAT(prediction.reason, HasSubstr(expectedReason));
    }
}

TEST(OversizedHeap, ProposesRecommendedHeapAndKeepsDirectMemoryLimit)
{
    const Analysis analysis = analyseText(simulateSerialLog({.promotedRatio = 0}, 3072));
    ASSERT_NE(analysis.diagnosis.find("oversized-heap"), nullptr);
    EXPECT_EQ(analysis.diagnosis.heapModel->getRecommendation().heapSize, mebibytes(128));
    EXPECT_THAT(analysis.diagnosis.getRecommendedFlags(),
                testing::ElementsAre("-Xms128m", "-Xmx128m", "-XX:MaxDirectMemorySize=3g"));
}

TEST(OversizedHeap, IsNotReportedOnInsufficientEvidence)
{
    const std::string text = simulateSerialLog({.promotedRatio = 0}, 3072);
    const auto isReported
        = [](const Analysis& analysis) { return analysis.diagnosis.find("oversized-heap") != nullptr; };
    EXPECT_FALSE(isReported(
        analyseText(simulateSerialLog({.promotedRatio = 0, .allocationRateMbPerSecond = 200}, 3072))))
        << "start-up only";
    EXPECT_FALSE(isReported(analyseText(text, {}, {.maxPause = 5ms}))) << "a goal is missed";
    EXPECT_FALSE(isReported(analyseText(text + simulateSerialLog({}, 192)))) << "two runs";
}

} // namespace
} // namespace gclens
