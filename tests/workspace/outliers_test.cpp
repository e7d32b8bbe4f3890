#include "tests/support/pod_logs.h"
#include "workspace/fleet/fleet.h"

namespace gclens {
namespace {

using namespace testing;

/// Analyses pod-1 to pod-`podCount`. `modifyPod` receives each, with its number as the seed.
Fleet analysePods(int podCount, const std::function<void(PodLog&)>& modifyPod)
{
    std::vector<Input> files;
    for (int number = 1; number <= podCount; ++number) {
        PodLog pod{.seed = number};
        modifyPod(pod);
        files.push_back({fmt::format("pod-{}/gc.log", number), formatPodLog(pod)});
    }
    return analyseFleet(Workspace(files).loadJvms());
}

TEST(Outliers, FleetOfEqualJvmsHasNone)
{
    EXPECT_EQ(analysePods(12, [](PodLog&) { }).verdict, "No outlier among 12 JVMs.");
}

TEST(Outliers, ProblemOfEveryJvmMakesNone)
{
    EXPECT_EQ(analysePods(5, [](PodLog& pod) { pod.frozenGcId = 10 + pod.seed; }).verdict,
              "No outlier among 5 JVMs, but 5 have a warning or a critical finding.");
}

TEST(Outliers, SmallDifferenceIsNoneWhateverItsRatio)
{
    EXPECT_EQ(analysePods(12, [](PodLog& pod) { pod.pauseMs = pod.seed == 3 ? 2 : 0.2; }).outlierCount, 0U);
}

TEST(Outliers, WideSpreadIsNone)
{
    EXPECT_EQ(analysePods(12, [](PodLog& pod) { pod.pauseMs = 10 * pod.seed; }).outlierCount, 0U);
}

TEST(Outliers, FrozenJvmIsFirstAndHasReasonsWithNumbers)
{
    const Fleet fleet = analysePods(12, [](PodLog& pod) { pod.frozenGcId = pod.seed == 7 ? 30 : -1; });
    EXPECT_EQ(fleet.verdict, "1 of 12 JVMs is an outlier: pod-7.");
    EXPECT_THAT(fleet.jvms.front().reasons,
                Contains("Max pause is 4.5 s, 409 times the fleet median of 11 ms."));
    EXPECT_FALSE(fleet.jvms[fleet.typicalJvmIndex].isOutlier());
}

TEST(Outliers, SeveralDoNotMaskEachOther)
{
    const Fleet fleet
        = analysePods(12, [](PodLog& pod) { pod.pauseMs = pod.seed <= 4 ? 40 * pod.seed : 10; });
    EXPECT_EQ(fleet.verdict, "4 of 12 JVMs are outliers: pod-4, pod-3, pod-2 and 1 more.");
}

TEST(Outliers, TwoJvmsAreRankedButNeitherIsOne)
{
    const Fleet fleet = analysePods(2, [](PodLog& pod) { pod.pauseMs = pod.seed == 2 ? 90 : 10; });
    EXPECT_EQ(fleet.outlierCount, 0U);
    EXPECT_EQ(fleet.jvms.front().getName(), "pod-2");
}

TEST(Outliers, RareFindingAndRepeatedRestartsAreReasons)
{
    const auto makeLog = [](int seed) { return formatPodLog({.seed = seed}); };
    const Fleet fleet
        = analyseFleet(Workspace({{"a/gc.log", makeLog(1) + "java.lang.OutOfMemoryError: Java heap space\n"},
                                  {"b/gc.log", makeLog(2) + makeLog(3) + makeLog(4) + makeLog(5)},
                                  {"c/gc.log", makeLog(6)}})
                           .loadJvms());
    EXPECT_THAT(fleet.jvms[0].reasons,
                ElementsAre(AllOf(HasSubstr("OutOfMemoryError"), EndsWith("(found in 1 of 3 JVMs)."))));
    EXPECT_THAT(fleet.jvms[1].reasons, ElementsAre("It restarted 3 times; the fleet median is 0."));
}

} // namespace
} // namespace gclens
