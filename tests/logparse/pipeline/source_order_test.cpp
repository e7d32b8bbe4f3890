#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

TEST(SourceOrder, JoinsUndatedExcerptsAcrossAGapOnlyWithinOneDirectory)
{
    const auto countRuns = [](const std::string& secondPath, int firstSecond) {
        return Analysis({{"pod-a/gc.log.0", formatYoungGcLines(100, 120)},
                         {secondPath, formatYoungGcLines(firstSecond, firstSecond + 20)}})
            .log.runs.size();
    };
    EXPECT_EQ(countRuns("pod-a/gc.log.1", 500), 1);
    EXPECT_EQ(countRuns("archive/gc.log.1", 120), 1);
    EXPECT_EQ(countRuns("pod-b/gc.log.1", 500), 2);
}

TEST(SourceOrder, DecodesAnExportAmongManyPlainRotatedFiles)
{
    constexpr int fileCount = 40;
    std::vector<Input> inputs;
    inputs.reserve(fileCount);
    for (int index = 0; index < fileCount; ++index)
        inputs.push_back(
            {fmt::format("gc.log.{}", index), formatYoungGcLines(1 + 50 * index, 51 + 50 * index)});
    const std::string expectedFingerprint = Analysis(inputs).getFingerprint();

    std::string exportedText;
    for (const std::string& line : splitLines(*inputs.back().text)) {
        for (const char c : line)
            exportedText += c == '>' ? "&gt;" : std::string(1, c);
    }
    inputs.back().text = exportedText;
    const Analysis analysis(inputs);
    EXPECT_EQ(analysis.view.getPauses().size(), 50 * fileCount);
    EXPECT_EQ(analysis.getFingerprint(), expectedFingerprint);
}

} // namespace
} // namespace gclens
