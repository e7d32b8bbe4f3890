#include "charts/data/columns.h"
#include "tests/support/generators.h"

#include <gmock/gmock.h>

#include <random>

namespace gclens {
namespace {

using namespace testing;

TEST(Downsampling, PreservesSingleOutlierInMillionPoints)
{
    constexpr PointId pointCount = 1'000'000;
    PointSet pointSet;
    for (PointId id = 0; id < pointCount; ++id)
        pointSet.add({static_cast<double>(id), 1, id == 654'321 ? 99.0F : 2.0F}, id);
    pointSet.updateIndex();
    const std::vector<PointColumn> columns = binPointsByColumn(pointSet, {0, pointCount}, 1000);
    ASSERT_THAT(columns, SizeIs(1000));
    EXPECT_EQ(columns[654].extent.maxY, 99);
    EXPECT_EQ(columns[653].extent.maxY, 2);
}

TEST(Downsampling, PreservesColumnExtrema)
{
    EXPECT_TRUE(rc::check([] {
        std::minstd_rand random(static_cast<unsigned>(generateInRange(1, 1'000'000)));
        PointSet pointSet;
        double x = 0;
        for (std::size_t remainingCount = generateInRange(1, 20'000); remainingCount > 0; --remainingCount) {
            // Simulates follow mode: some points are out of order, and updateIndex() is called at random.
            x += static_cast<double>(random() % 4);
            pointSet.add({random() % 50 == 0 ? std::max(0.0, x - 700) : x, static_cast<float>(random()),
                          static_cast<float>(random())},
                         0);
            if (random() % 1000 == 0)
                pointSet.updateIndex();
        }
        pointSet.updateIndex();
        const double from = x * static_cast<double>(generateInRange(0, 100)) / 100;
        const Interval range{from, from + 1 + x * static_cast<double>(generateInRange(0, 100)) / 100};
        const auto columnCount = static_cast<int>(generateInRange(1, 300));

        const Column<Point>& points = pointSet.getPoints();
        auto nextPointIndex = static_cast<std::size_t>(std::ranges::count_if(
            points.getValues(0, points.size()), [&](const Point& point) { return point.x < range.from; }));
        for (const PointColumn& column : binPointsByColumn(pointSet, range, columnCount)) {
            RC_ASSERT(column.first == nextPointIndex);
            nextPointIndex = column.end;
            Extent expectedExtent;
            for (const Point& point : points.getValues(column.first, column.end))
                expectedExtent.include(
                    {std::min(point.yBefore, point.yAfter), std::max(point.yBefore, point.yAfter)});
            RC_ASSERT(column.extent.minY == expectedExtent.minY && column.extent.maxY == expectedExtent.maxY);
        }
        RC_ASSERT(std::ranges::none_of(points.getValues(nextPointIndex, points.size()),
                                       [&](const Point& point) { return point.x < range.to; }));
    }));
}

} // namespace
} // namespace gclens
