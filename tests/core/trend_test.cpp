#include "core/stats/trend.h"

#include <gmock/gmock.h>

namespace gclens {
namespace {

using namespace testing;

std::vector<SeriesPoint> makeSeries(std::initializer_list<double> values)
{
    std::vector<SeriesPoint> points;
    for (const double value : values)
        points.push_back(
            {static_cast<double>(points.size()), value, static_cast<std::uint32_t>(points.size())});
    return points;
}

TEST(LowerEnvelope, HasLowestPointOfEachInterval)
{
    EXPECT_THAT(computeLowerEnvelope(makeSeries({5, 1, 9, 7, 8, 3}), 2),
                ElementsAre(Field(&SeriesPoint::id, 1), Field(&SeriesPoint::id, 5)));
}

TEST(Ramp, HasBothChangePointsDespiteOutlier)
{
    EXPECT_THAT(findRamp(makeSeries({1, 90, 1, 1, 1, 2, 3, 4, 5, 5, 5})), Optional(FieldsAre(4, 8)));
}

TEST(Ramp, IsAbsentUnlessSeriesRises)
{
    EXPECT_FALSE(findRamp({}));
    EXPECT_FALSE(findRamp(makeSeries({3, 3, 3, 3})));
    EXPECT_FALSE(findRamp(makeSeries({4, 3, 2, 1})));
}

TEST(TheilSen, IgnoresOutlier)
{
    EXPECT_THAT(fitTheilSen(makeSeries({10, 12, 14, 16, 18, 20, 900})),
                Optional(AllOf(Field(&RegressionLine::slope, 2), Field(&RegressionLine::intercept, 10))));
}

TEST(TheilSen, RequiresThreePointsAndTwoValuesOfX)
{
    EXPECT_FALSE(fitTheilSen(makeSeries({1, 2})));
    EXPECT_FALSE(fitTheilSen(std::vector<SeriesPoint>{{1, 1}, {1, 2}, {1, 3}}));
}

TEST(MannKendall, ApproximatesExactProbability)
{
    // One of the 24 orders of four values has no inversion, and 4 have at most one.
    EXPECT_NEAR(computeMannKendallPValue(makeSeries({1, 2, 3, 4})), 1.0 / 24, 0.01);
    EXPECT_NEAR(computeMannKendallPValue(makeSeries({1, 3, 2, 4})), 4.0 / 24, 0.02);
    EXPECT_GT(computeMannKendallPValue(makeSeries({2, 2, 2, 2})), 0.5);
}

} // namespace
} // namespace gclens
