#include "core/sparse_column.h"

#include <gmock/gmock.h>

#include <numeric>

namespace gclens {
namespace {

using namespace testing;

std::vector<EventIndex> toVector(const Column<EventIndex>& column)
{
    const auto values = column.getValues(0, column.size());
    return {values.begin(), values.end()};
}

class ColumnCopyOnWrite : public TestWithParam<EventIndex> { };

TEST_P(ColumnCopyOnWrite, ModifyingCopyLeavesOriginalUnchanged)
{
    Column<EventIndex> original;
    std::vector<EventIndex> expected(GetParam());
    std::ranges::iota(expected, 0);
    for (const EventIndex value : expected)
        original.append(value);

    for (const EventIndex truncatedSize : {GetParam(), GetParam() - 1, GetParam() / 2}) {
        Column<EventIndex> copy = original;
        copy.truncate(truncatedSize);
        copy.append(7);
        EXPECT_TRUE(copy.hasEqualPrefix(original, truncatedSize));
        copy.modifyRange(truncatedSize / 2, truncatedSize + 1,
                         [](std::size_t, EventIndex& value) { value += 2; });
        EXPECT_EQ(copy[truncatedSize / 2], truncatedSize / 2 + 2);
        EXPECT_EQ(copy.back(), 9);
        EXPECT_FALSE(copy.hasEqualPrefix(original, truncatedSize));
        EXPECT_EQ(toVector(original), expected);
    }
}

INSTANTIATE_TEST_SUITE_P(ChunkBoundarySizes, ColumnCopyOnWrite, Values(10, 4095, 4096, 4097, 8192, 100'000));

TEST(ChunkPool, ColumnsKeepValuesAcrossPoolCopyAndDestruction)
{
    constexpr std::uint64_t rowCount = 600'000; // The pool starts to use huge pages at 8 MB.
    std::array<Column<std::uint64_t>, 2> columns;
    {
        ChunkPool pool;
        for (std::uint64_t row = 0; row < rowCount; ++row) {
            columns[0].append(row, &pool);
            columns[1].append(~row, &pool);
        }
        ChunkPool poolCopy = pool;
        for (std::uint64_t row = rowCount; row < 2 * rowCount; ++row) {
            columns[0].append(row, &pool);
            columns[1].append(~row, &poolCopy);
        }
    }
    for (std::uint64_t row = 0; row < 2 * rowCount; row += 97) {
        ASSERT_EQ(columns[0][row], row);
        ASSERT_EQ(columns[1][row], ~row);
    }
}

TEST(SparseColumn, ReturnsStoredValueOrDefault)
{
    const auto hasValue
        = [](EventIndex row) { return row < 50 || (row % 7 < 3 && (row < 300 || row > 900)); };
    SparseColumn<EventIndex> column;
    for (EventIndex row = 0; row < 1000; ++row) {
        if (hasValue(row))
            column.append(row, row + 1);
    }
    for (EventIndex row = 0; row < 1100; ++row)
        EXPECT_EQ(column.getValue(row), hasValue(row) && row < 1000 ? row + 1 : 0) << row;
}

} // namespace
} // namespace gclens
