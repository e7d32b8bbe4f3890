#include "logparse/analysis/event_index_list.h"
#include "logparse/model/counter_series.h"

#include <gmock/gmock.h>

namespace gclens {
namespace {

using namespace testing;

TEST(CounterColumn, RepeatedValuesRoundTrip)
{
    const auto computeCellValue = [](std::size_t row) {
        return row < 5 ? 0.5 * static_cast<double>(row) : std::floor(static_cast<double>(row) / 70);
    };
    CounterColumn column;
    for (std::size_t row = 0; row < 500; ++row)
        column.append(computeCellValue(row));
    for (std::size_t row = 0; row < 500; ++row)
        EXPECT_EQ(column[row], computeCellValue(row)) << row;
}

TEST(EventIndexList, CopiesShareStorageUntilTheyDiverge)
{
    EventIndexList original;
    original.append(1, 2, 10);
    EventIndexList matchingCopy = original;
    EventIndexList divergingCopy = original;
    original.append(2, 3, 10);
    matchingCopy.append(2, 4, 10);
    divergingCopy.append(5, 6, 10);
    EXPECT_THAT(original.getIndices(), ElementsAre(1, 2));
    EXPECT_THAT(matchingCopy.getIndices(), ElementsAre(1, 2, 3));
    EXPECT_THAT(divergingCopy.getIndices(), ElementsAre(1, 5));
    EXPECT_EQ(matchingCopy.getIndices().data(), original.getIndices().data());
}

} // namespace
} // namespace gclens
