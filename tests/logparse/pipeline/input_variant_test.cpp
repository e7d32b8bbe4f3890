#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <QStringEncoder>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace gclens {
namespace {

using namespace testing;

/// Formats each line with `pattern`: {0} is the line without its terminator, {1} is the line number.
std::string reformatLines(const std::string& text, std::string_view pattern)
{
    std::string result;
    int lineNumber = 0;
    for (const std::string& line : splitLines(text))
        result += fmt::format(fmt::runtime(pattern), line.substr(0, line.size() - 1), ++lineNumber);
    return result;
}

class InputVariant : public TestWithParam<std::string> {
protected:
    const std::string text = readFixture(GetParam());
    const std::string expectedFingerprint = analyseText(text).getFingerprint();
};

TEST_P(InputVariant, LinePrefixesAndTerminatorsDoNotChangeEvents)
{
    for (const std::string_view pattern : {
             "{0}\r\n",
             "{0}\r",
             "{0}\n\n",
             "{0}   \n",
             "\t{0}\n",
             "> > {0}\n",
             "{1:>6}  {0}\n",
             "{1}: {0}\n",
             "gc.log:{1}:{0}\n",
             "\x1b[36mweb_1  |\x1b[0m {0}\x1b[0K\n",
             "[pod/orders-7d9f/app] {0}\n",
             "[INFO] [stdout] {0}\n",
             "     [java] {0}\n",
             "2027-01-04 09:00:00,123 INFO  [stdout] (main) {0}\n",
             "[APP/PROC/WEB/0] OUT {0}\n",
             "<14>1 2027-01-04T09:00:00Z host app 812 - - {0}\n",
             "日志：{0}\n",
         })
        EXPECT_EQ(analyseText(reformatLines(text, pattern)).getFingerprint(), expectedFingerprint)
            << PrintToString(pattern);
}

TEST_P(InputVariant, SurroundingTextDoesNotChangeEvents)
{
    EXPECT_EQ(analyseText("Die Anwendung hängt (seit 3 Tagen). Hier das Log:\n```\n" + text
                          + "```\nFull GC dauert 3.5 secs [warum?]\n")
                  .getFingerprint(),
              expectedFingerprint);
}

TEST_P(InputVariant, DockerJsonFormatDoesNotChangeEvents)
{
    std::string json;
    for (const std::string& line : splitLines(text))
        json
            += nlohmann::ordered_json{{"log", line}, {"stream", "stdout"}, {"time", "2027-01-04T09:00:00.1Z"}}
                   .dump()
            + '\n';
    EXPECT_EQ(analyseText(json).getFingerprint(), expectedFingerprint);
}

TEST_P(InputVariant, EncodingAndLeadingNulBytesDoNotChangeEvents)
{
    for (const auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
        const QByteArray bytes
            = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(QString::fromStdString(text));
        EXPECT_EQ(analyseFile(bytes.toStdString()).getFingerprint(), expectedFingerprint) << encoding;
    }
    EXPECT_EQ(analyseFile(std::string(3'000'000, '\0') + text).getFingerprint(), expectedFingerprint);
}

TEST_P(InputVariant, CompressionAndArchiveFormatsAreDetectedByContent)
{
    for (const int filter :
         {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_ZSTD}) {
        EXPECT_EQ(analyseFile(compressText(filter, text)).getFingerprint(), expectedFingerprint) << filter;
        EXPECT_EQ(analyseFile(createArchive(ARCHIVE_FORMAT_TAR_USTAR, filter, {{"logs/gc", text}}))
                      .getFingerprint(),
                  expectedFingerprint)
            << filter;
    }
    const ArchiveMembers members{{"README", "Logs of Tuesday.\n"},
                                 {"gc.log.gz", compressText(ARCHIVE_FILTER_GZIP, text)}};
    EXPECT_EQ(analyseFile(createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members)).getFingerprint(),
              expectedFingerprint);
}

TEST_P(InputVariant, DuplicateFileIsDeduplicated)
{
    EXPECT_EQ(Analysis({{"gc.log", text}, {"copy.log", text}}).getFingerprint(), expectedFingerprint);
}

TEST_P(InputVariant, OverlappingFilesMergeIntoOneRun)
{
    const std::vector<std::string> lines = splitLines(text);
    const auto joinLines = [&](std::size_t first, std::size_t end) {
        return generateText(static_cast<int>(end - first),
                            [&](std::size_t index) { return lines[first + index]; });
    };
    const Analysis expected = analyseText(text);
    for (std::size_t firstLineIndex = lines.size() / 4; firstLineIndex < lines.size() / 2; ++firstLineIndex) {
        const Analysis analysis({{"later", joinLines(firstLineIndex, lines.size())},
                                 {"earlier", joinLines(0, lines.size() * 3 / 4)}});
        // The count is unknown for a log without pause lines, and unknown values are never equal.
        EXPECT_EQ(analysis.statistics.pauseCount.valueOr(-1), expected.statistics.pauseCount.valueOr(-1))
            << firstLineIndex;
        EXPECT_EQ(analysis.statistics.runCount, 1U) << firstLineIndex;
    }
}

INSTANTIATE_TEST_SUITE_P(Fixtures, InputVariant, ValuesIn(listFixtureLogs()), makeTestName);

TEST(Rotation, FilesAreOrderedByContent)
{
    const Analysis analysis({{"gc.log.0", formatYoungGcLines(20, 30)},
                             {"gc.log.1", formatYoungGcLines(1, 10)},
                             {"gc.log.2", formatYoungGcLines(10, 20)}});
    EXPECT_EQ(analysis.getFingerprint(), analyseText(formatYoungGcLines(1, 30)).getFingerprint());
}

TEST(Rotation, OverlappingEventsAreDeduplicated)
{
    const Analysis analysis({{"later", formatYoungGcLines(10, 30)},
                             {"earlier", formatYoungGcLines(1, 20)},
                             {"inside", formatYoungGcLines(12, 15)}});
    EXPECT_EQ(analysis.getFingerprint(), analyseText(formatYoungGcLines(1, 30)).getFingerprint());
}

TEST(Rotation, RatesExcludeGapOfMissingFile)
{
    const auto makeFileContent = [](int first) {
        return generateText(10, [&](int index) {
            return formatUnifiedLine(
                first + index,
                fmt::format("GC({}) Pause Young (Allocation Failure) 30M->10M(96M) 100.000ms",
                            first + index));
        });
    };
    const Analysis analysis({{"gc.log.0", makeFileContent(1)}, {"gc.log.2", makeFileContent(21)}});
    EXPECT_EQ(analysis.statistics.runCount, 1U);
    EXPECT_EQ(analysis.statistics.logDuration, 2 * 9100ms);
    EXPECT_EQ(analysis.statistics.allocated, mebibytes(std::int64_t{2} * 9 * 20));
}

TEST(Rotation, DirectoryInputLoadsAllFiles)
{
    const TemporaryDirectory directory;
    directory.writeFile("gc.log", formatYoungGcLines(10, 20));
    directory.writeFile("gc.log.1.gz", compressText(ARCHIVE_FILTER_GZIP, formatYoungGcLines(1, 10)));
    EXPECT_EQ(Analysis({{directory.getPath()}}).getFingerprint(),
              analyseText(formatYoungGcLines(1, 20)).getFingerprint());
}

TEST(TruncatedFirstLine, PartialTimestampDoesNotSetTimeBase)
{
    const std::string text = formatYoungGcLines(12'345, 12'365);
    for (std::size_t splitOffset = 1; splitOffset < text.find('['); ++splitOffset) {
        const Analysis analysis = analyseText(text.substr(splitOffset));
        EXPECT_EQ(analysis.statistics.pauseCount, 20U) << splitOffset;
        EXPECT_EQ(analysis.statistics.runCount, 1U) << splitOffset;
        EXPECT_EQ(analysis.statistics.logDuration, 18'020ms) << splitOffset;
        EXPECT_FALSE(analysis.log.getUptime(0).hasValue()) << splitOffset;
    }
    EXPECT_EQ(analyseText(formatYoungGcLines(5, 6) + formatYoungGcLines(500, 520)).log.getUptime(0), 5s)
        << "A long interval after the first event must not be treated as truncation.";
}

TEST(TruncatedFirstLine, DoesNotSplitRotatedLogSet)
{
    const Analysis analysis(
        {{"gc.log", formatYoungGcLines(110, 120).substr(8)}, {"gc.log.1", formatYoungGcLines(100, 110)}});
    EXPECT_EQ(analysis.statistics.runCount, 1U);
    EXPECT_EQ(analysis.statistics.pauseCount, 20U);
}

TEST(TruncatedFirstLine, SplitInsideRecordDropsOnlyThatPauseAndWarns)
{
    const std::string text = formatYoungGcLines(100, 120);
    const std::size_t splitOffset = text.find("K(1024000K)", text.size() / 2) - 1;
    const Analysis analysis({{"xaa", text.substr(0, splitOffset)}, {"xab", text.substr(splitOffset)}});
    EXPECT_EQ(analysis.statistics.runCount, 1U);
    EXPECT_EQ(analysis.statistics.pauseCount, 19U);
    EXPECT_THAT(analysis.log.warnings,
                Contains(Field(&ParseWarning::message, HasSubstr("is truncated inside the"))));
}

TEST(JvmRuns, UptimeResetStartsNewRun)
{
    const Analysis analysis = analyseText(formatYoungGcLines(100, 110) + formatYoungGcLines(1, 5));
    EXPECT_EQ(analysis.statistics.runCount, 2U);
    EXPECT_EQ(analysis.statistics.logDuration, 9010ms + 3010ms);
}

TEST(JvmRuns, DifferentJvmsAreNeverMerged)
{
    const std::string otherJvmLog = generateText(
        10, [](int index) { return formatYoungGcLine({.uptimeSeconds = 1.5 + index, .youngBeforeMb = 80}); });
    const Analysis analysis(
        {{"a.log", formatYoungGcLines(1, 10)}, {"b.log", otherJvmLog}, {getFixturePath("jdk17-g1.log")}});
    EXPECT_EQ(analysis.statistics.runCount, 3U);
}

} // namespace
} // namespace gclens
