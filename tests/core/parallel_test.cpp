#include "core/parallel.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace gclens {

TEST(ParallelFor, CallsEachIndexOnceWhenNested)
{
    std::vector<int> callCounts(400);
    parallelFor(20, true, [&](std::size_t outer) {
        parallelFor(20, true, [&](std::size_t inner) { ++callCounts[outer * 20 + inner]; });
    });
    EXPECT_THAT(callCounts, testing::Each(1));
}

TEST(ParallelFor, RethrowsExceptionWithItsType)
{
    const auto throwAtLastIndex = [](std::size_t index) {
        if (index == 99)
            throw std::out_of_range("index 99");
    };
    EXPECT_THROW(parallelFor(100, true, throwAtLastIndex), std::out_of_range);
}

} // namespace gclens
