#include "logparse/formats/jstat/row_parser.h"
#include "tests/support/logs.h"

#include <random>

namespace gclens {
namespace {

TEST(JstatRows, ResultDoesNotDependOnThePreviousRow)
{
    constexpr std::size_t columnCount = 5;
    const std::string validRow = "   12.5    768.0      -     40   0.006  No GC";
    const auto listBits = [](const jstat::RowParser& parser) {
        return parser.getCells() | std::views::transform(std::bit_cast<std::uint64_t, double>)
            | std::ranges::to<std::vector>();
    };
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must be repeatable.
    jstat::RowParser parser;
    std::string row = validRow;
    for (int index = 0; index < 20'000; ++index) {
        row = random() % 4 == 0 ? validRow : row;
        row[random() % row.size()] = "0179  .-x"[random() % 9];
        jstat::RowParser newParser;
        const bool isRow = newParser.parseRow(row, columnCount);
        ASSERT_EQ(parser.parseRow(row, columnCount), isRow) << row;
        if (!isRow)
            continue;
        ASSERT_EQ(listBits(parser), listBits(newParser)) << row;
        ASSERT_EQ(parser.getTrailingText(), newParser.getTrailingText()) << row;
    }
}

TEST(JstatRows, TextBehindTheHeaderIsNoColumn)
{
    std::string table = readFixture("jstat-gc.txt");
    const std::string expected = analyseText(table).getFingerprint();
    EXPECT_EQ(analyseText(table.insert(table.find('\n'), "Started Shop in 2 s")).getFingerprint(), expected);
}

} // namespace
} // namespace gclens
