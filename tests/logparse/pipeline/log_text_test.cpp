#include "core/errors.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fstream>

namespace gclens {
namespace {

using namespace testing;

struct LoadedInput {
    explicit LoadedInput(Input source, std::size_t blockSize = 4096)
        : input({std::move(source)}, SourceAccess::Seekable)
        , log(input.load(text, {.parsing = {.blockSize = blockSize}}))
    {
    }

    LogInput input;
    LogText text;
    GcLog log;
};

TEST(RawLines, LineNumbersMatchParser)
{
    for (const std::string lineTerminator : {"\n", "\r\n", "\r"}) {
        const LoadedInput loaded(
            {"gc.log",
             generateText(600,
                          [&](int index) {
                              std::string line = formatYoungGcLine({.uptimeSeconds = 1.0 + index});
                              line.replace(line.size() - 1, 1,
                                           index % 7 == 0 ? lineTerminator + lineTerminator : lineTerminator);
                              line.insert(static_cast<std::size_t>(index % 100), index % 11 == 0 ? 700 : 0,
                                          '\0');
                              return line;
                          })},
            499);
        ASSERT_EQ(loaded.log.events.size(), 600U);
        for (EventIndex row = 0; row < 600; ++row)
            ASSERT_THAT(loaded.text.readLines(loaded.log.events.getLocation(row), 1),
                        ElementsAre(StartsWith(std::to_string(row + 1) + ".000: ")));
    }
}

TEST(RawLines, OverlongLineKeepsLineNumbers)
{
    for (const std::string lineTerminator : {"\n", "\r\n", "\r"}) {
        const LoadedInput loaded({"gc.log",
                                  formatYoungGcLines(1, 3)
                                      .append(1'300'000, 'x')
                                      .append(lineTerminator)
                                      .append(formatYoungGcLines(3, 5))},
                                 499);
        ASSERT_EQ(loaded.log.events.size(), 4U);
        EXPECT_EQ(loaded.log.events.getLocation(2).lineNumber, 4U);
        EXPECT_THAT(loaded.text.readLines({0, 3}, 2),
                    ElementsAre(HasSubstr("Line skipped"), StartsWith("3.000: ")));
    }
}

TEST(RawLines, ReadThrowsIfFileWasModifiedOrRemoved)
{
    const TemporaryDirectory directory;
    std::string content = formatYoungGcLines(1000, 2000);
    const std::string path = directory.writeFile("gc.log", content);
    const LoadedInput loaded({path});
    const SourceLocation middleLocation{0, 501};
    std::ofstream(path, std::ios::app) << formatYoungGcLine({.uptimeSeconds = 3000});
    EXPECT_THAT(loaded.text.readLines(middleLocation, 1), ElementsAre(StartsWith("1500.000")))
        << "Appending must not invalidate existing lines.";

    directory.writeFile("gc.log", content.replace(content.find("1500.000"), 4, "1499"));
    EXPECT_THROW(loaded.text.readLines(middleLocation, 1), InputError)
        << "A modification must be detected even if file size, head and tail are unchanged.";
    directory.writeFile("gc.log", "");
    EXPECT_THROW(loaded.text.readLines(middleLocation, 1), InputError);
    std::filesystem::remove(path);
    EXPECT_THROW(loaded.text.readLines(middleLocation, 1), InputError);
}

TEST(RawLines, ReloadDoesNotRebindEarlierLogText)
{
    const TemporaryDirectory directory;
    LoadedInput loaded({directory.writeFile("gc.log", formatYoungGcLines(1, 5))});
    directory.writeFile("gc.log", formatYoungGcLines(5, 9));
    loaded.input.load();
    EXPECT_THROW(loaded.text.readLines({0, 1}, 1), InputError);
}

TEST(RawLines, SearchIsCaseInsensitiveAndWrapsAround)
{
    const LoadedInput loaded(
        {"gc.log", formatYoungGcLines(1, 200) + "Deployed\n" + formatYoungGcLines(200, 400)});
    Progress progress;
    EXPECT_EQ(loaded.text.findText("dEPLOY", {0, 300}, progress, {}), (SourceLocation{0, 200}));
    EXPECT_EQ(loaded.text.findText("absent", {0, 300}, progress, {}), std::nullopt);
}

} // namespace
} // namespace gclens
