#include "logparse/pipeline/ordering/backward_parse.h"

#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <ranges>

namespace gclens {
namespace {

constexpr int largeLogLineCount = 3000; // About 500 KB.

std::vector<std::string> makeNewestFirstLines()
{
    std::vector<std::string> lines = splitLines(formatYoungGcLines(1, largeLogLineCount + 1));
    std::ranges::reverse(lines);
    return lines;
}

std::string concatenateLines(const std::vector<std::string>& lines)
{
    return lines | std::views::join | std::ranges::to<std::string>();
}

std::string getOldestFirstFingerprint()
{
    return analyseText(formatYoungGcLines(1, largeLogLineCount + 1)).getFingerprint();
}

std::optional<GcLog> parseTextBackwards(std::string_view text, bool isSeekable)
{
    const TextSource source{"gc.log", isSeekable ? std::optional(std::ssize(text)) : std::nullopt,
                            [text](std::int64_t offset) {
                                return makeMemoryStream(text.substr(static_cast<std::size_t>(offset)));
                            }};
    const PlannedSource plan{&source, {}};
    return parseBackwards({&plan, 1}, {.blockSize = 10'000, .jstatInterval = {}}, {}, nullptr);
}

TEST(BackwardParse, GivesCleanEventsWithTheirOriginalLineNumbers)
{
    const std::string text = concatenateLines(makeNewestFirstLines());
    for (const bool isSeekable : {true, false}) {
        const GcLog log = parseTextBackwards(text, isSeekable).value_or(GcLog());
        ASSERT_EQ(log.events.size(), largeLogLineCount);
        EXPECT_EQ(computeFingerprint(log), getOldestFirstFingerprint());
        EXPECT_EQ(log.events.getLocation(0).lineNumber, largeLogLineCount);
        EXPECT_EQ(log.events.getLocation(largeLogLineCount - 1).lineNumber, 1);
        EXPECT_EQ(log.lineCounts.parsedLineCount, largeLogLineCount);
    }
}

TEST(BackwardParse, LeavesOtherDisorderOfPipeToKeyOrder)
{
    std::vector<std::string> lines = makeNewestFirstLines();
    lines.insert(lines.end() - 100, *(lines.end() - 100));
    const std::string text = concatenateLines(lines);
    EXPECT_FALSE(parseTextBackwards(text, true).has_value());
    const Analysis analysis({{"pipe", std::nullopt, [&] { return makeMemoryStream(text); }}});
    EXPECT_EQ(analysis.getFingerprint(), getOldestFirstFingerprint());
}

TEST(BackwardParse, KeepsRawLinesReadable)
{
    const std::vector<std::string> lines = makeNewestFirstLines();
    LogInput input({{"gc.log", concatenateLines(lines)}}, SourceAccess::Seekable);
    LogText text;
    const GcLog log = input.load(text);
    EXPECT_EQ(text.readLines(log.events.getLocation(0), 1).at(0) + '\n', lines.back());
}

} // namespace
} // namespace gclens
