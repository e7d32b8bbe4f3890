#include "core/stats/quantiles.h"

#include <gtest/gtest.h>

namespace gclens {

TEST(Quantiles, SelectsNearestElementAndUpperMedian)
{
    std::vector values{40, 10, 30, 20};
    EXPECT_EQ(selectQuantile(values, 0), 10);
    EXPECT_EQ(selectQuantile(values, 0.5), 30);
    EXPECT_EQ(selectQuantile(values, 1), 40);
    EXPECT_EQ(selectByRank(values, 1, std::negate()), 30);
}

TEST(Quantiles, TwoPassPercentileIsExactAmongValuesOfOneBucket)
{
    // 1,000,000 to 1,000,199 in descending order, and one outlier.
    std::vector<std::int64_t> values{5'000'000'000};
    for (std::int64_t value = 1'000'199; value >= 1'000'000; --value)
        values.push_back(value);
    BucketCounts counts;
    for (const std::int64_t value : values)
        counts.add(value);

    const auto computePercentile = [&](double percent) {
        const auto [bucket, rank] = counts.findPercentilePosition(percent);
        PercentileSelector selector;
        for (const std::int64_t value : values)
            selector.add(value, BucketCounts::getBucketIndex(value), std::array{bucket});
        return selector.selectValue(0, rank);
    };
    EXPECT_EQ(computePercentile(0), 1'000'000);
    EXPECT_EQ(computePercentile(50), 1'000'100);
    EXPECT_EQ(computePercentile(99), 1'000'198);
    EXPECT_EQ(computePercentile(100), 5'000'000'000);
}

} // namespace gclens
