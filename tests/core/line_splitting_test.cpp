#include "core/io/block_reader.h"

#include <gmock/gmock.h>

namespace gclens {
namespace {

std::vector<std::string> collectLines(std::string text)
{
    std::vector<std::string> lines;
    forEachLine(text, [&](std::span<char> line) { lines.emplace_back(line.data(), line.size()); });
    return lines;
}

TEST(LineSplitting, AcceptsEachTerminatorAtEveryOffsetAroundASearchBoundary)
{
    for (const std::string terminator : {"\n", "\r\n", "\r"}) {
        for (std::size_t length = TerminatorOffsets::maxTextBytes - 70;
             length < TerminatorOffsets::maxTextBytes + 70; ++length) {
            const std::string firstLine(length, 'x');
            std::string text;
            for (const std::string& line : {firstLine, std::string(), std::string("y")})
                text.append(line).append(terminator);
            EXPECT_THAT(collectLines(text + "z"), testing::ElementsAre(firstLine, "", "y", "z")) << length;
        }
    }
}

TEST(LineSplitting, FindsMoreEmptyLinesThanOneSearchHolds)
{
    EXPECT_EQ(collectLines(std::string(10'000, '\n')), std::vector<std::string>(10'000));
}

} // namespace
} // namespace gclens
