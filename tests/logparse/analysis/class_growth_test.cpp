#include "logparse/analysis/class_growth.h"

#include <gmock/gmock.h>

namespace gclens {
namespace {

/// Returns one histogram for each pair of instance counts: of byte[], and of `className`.
std::vector<ClassHistogram> makeHistogramSeries(const std::string& className,
                                                std::initializer_list<std::pair<int, int>> instanceCounts)
{
    std::vector<ClassHistogram> histograms;
    for (const auto& [arrayCount, instanceCount] : instanceCounts)
        histograms.push_back(
            {.location = {},
             .entries = {{"byte[]", arrayCount, kibibytes(arrayCount)},
                         {className, instanceCount, Bytes(std::int64_t{24} * instanceCount)}},
             .isComplete = true});
    return histograms;
}

std::string formatSeriesHeadline(const std::string& className,
                                 std::initializer_list<std::pair<int, int>> instanceCounts)
{
    return formatClassGrowthHeadline(computeClassChanges(makeHistogramSeries(className, instanceCounts)));
}

TEST(ClassGrowth, HeadlineNamesApplicationClassThatGrewInStep)
{
    EXPECT_EQ(formatSeriesHeadline("shop.Order", {{1000, 10}, {2024, 510}, {3048, 1010}}),
              "shop.Order grew by 1,000 instances, in step with byte[], which has the largest growth between "
              "the histograms: 2 MB, with an increase in every histogram.");
}

TEST(ClassGrowth, HeadlineOmitsJdkClassAndUnsteadyOrNegligibleGrowth)
{
    for (const std::string& headline :
         {formatSeriesHeadline("java.util.HashMap$Node", {{1000, 10}, {2000, 510}, {3000, 1010}}),
          formatSeriesHeadline("shop.Order", {{1000, 10}, {2000, 2000}, {3000, 1010}}),
          formatSeriesHeadline("shop.Order", {{1000, 10}, {20'000, 20}, {30'000, 30}})})
        EXPECT_THAT(headline, testing::StartsWith("byte[] has the largest growth"));
    EXPECT_EQ(formatSeriesHeadline("shop.Order", {{1000, 10}, {1000, 10}}), "");
}

TEST(ClassGrowth, ClassAbsentFromTruncatedHistogramHasUnknownSample)
{
    std::vector<ClassHistogram> histograms = makeHistogramSeries("shop.Order", {{10, 1}, {20, 5}});
    histograms.front().entries.pop_back();
    EXPECT_EQ(computeClassChanges(histograms).back().instanceGrowth, Count(5));
    histograms.front().isComplete = false;
    const std::vector<ClassChange> changes = computeClassChanges(histograms);
    EXPECT_FALSE(changes.back().instanceGrowth.hasValue());
    const ClassChange sum = sumClassChanges("all", std::array{&changes.front(), &changes.back()});
    EXPECT_EQ(sum.instanceCount, 25);
    EXPECT_FALSE(sum.growth.hasValue());
}

} // namespace
} // namespace gclens
