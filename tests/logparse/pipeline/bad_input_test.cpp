#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;
using namespace std::string_literals;

std::string getFileLoadError(const std::string& bytes)
{
    const TemporaryDirectory directory;
    return getLoadError({{directory.writeFile("upload", bytes)}});
}

std::string repeatText(int count, const std::string& text)
{
    return generateText(count, [&](int) { return text; });
}

TEST(InvalidInput, ErrorMessageNamesFileAndCause)
{
    const TemporaryDirectory directory;
    EXPECT_THAT(getLoadError({{directory.getPath("absent.log")}}),
                AllOf(HasSubstr("absent.log"), HasSubstr("No such file")));
    EXPECT_THAT(getLoadError({{directory.writeFile("new.log", "")}}), HasSubstr("new.log is empty"));
    EXPECT_THAT(getLoadError({{directory.writeFile("app.log", "Started on port 80\n")}}),
                HasSubstr("app.log contains no GC data"));
    EXPECT_THAT(getLoadError({{"boot.log", formatJdk8Banner()}}), HasSubstr("no GC event yet"));
}

TEST(InvalidInput, CorruptOrTruncatedGzipReportsDataLoss)
{
    std::string compressed = compressText(ARCHIVE_FILTER_GZIP, formatYoungGcLines(1, 5000));
    const Analysis truncated = analyseFile(compressed.substr(0, compressed.size() / 2));
    EXPECT_THAT(truncated.statistics.pauseCount, AllOf(Gt(1000U), Lt(4999U)));
    EXPECT_THAT(truncated.log.warnings, Contains(Field(&ParseWarning::hasDataLoss, true)));

    ++compressed[compressed.size() - 6]; // Corrupts the CRC-32 in the gzip trailer.
    EXPECT_THAT(analyseFile(compressed).log.warnings, Contains(Field(&ParseWarning::hasDataLoss, true)));
}

TEST(InvalidInput, OversizedLineDoesNotAffectOtherLines)
{
    const Analysis analysis = analyseText(formatYoungGcLines(1, 3) + std::string(5'000'000, 'x') + '\n'
                                          + formatYoungGcLines(3, 5));
    EXPECT_EQ(analysis.statistics.pauseCount, 4U);
    EXPECT_EQ(analysis.log.events.getLocation(3).lineNumber, 5U);
}

TEST(InvalidInput, BinaryFileTypeIsReportedDespiteEmbeddedLogText)
{
    const std::string error = "\njava.lang.OutOfMemoryError: Java heap space\n";
    EXPECT_THAT(getFileLoadError("\177ELF" + error), HasSubstr("upload is a binary file"));
    EXPECT_THAT(getFileLoadError("\1\2\3\4\5" + error), HasSubstr("upload is a binary file"));
    EXPECT_EQ(analyseFile("\1\2\3\4\5" + makeHealthyLog()).statistics.pauseCount, 20U)
        << "Control bytes must not prevent parsing of a valid log.";
}

TEST(InvalidInput, CorruptTarLoadsFirstMemberAndIsIncomplete)
{
    const ArchiveMembers members{{"a.log", formatYoungGcLines(1, 50)},
                                 {"b.log", formatYoungGcLines(50, 100)}};
    const std::string tar = createArchive(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE, members);
    ASSERT_TRUE(analyseFile(tar).log.isComplete());
    const std::size_t secondHeaderOffset = tar.find("b.log");
    for (const std::string& corruptTar :
         {tar.substr(0, secondHeaderOffset), tar.substr(0, secondHeaderOffset + 100),
          std::string(tar).replace(secondHeaderOffset, 1, "c")}) {
        const Analysis analysis = analyseFile(corruptTar);
        EXPECT_EQ(analysis.statistics.pauseCount, 49U);
        EXPECT_THAT(analysis.log.warnings,
                    Contains(FieldsAre(HasSubstr("upload is corrupt or truncated"), true)));
    }

    std::string compressed = compressText(ARCHIVE_FILTER_GZIP, tar);
    ++compressed[compressed.size() - 6];
    EXPECT_FALSE(analyseFile(compressed).log.isComplete())
        << "The gzip checksum after the tar end marker must be verified.";
}

TEST(InvalidInput, ZipMemberWithCorruptHeaderIsReportedMissing)
{
    std::string zip = createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE,
                                    {{"a", formatYoungGcLines(1, 5)}, {"b", formatYoungGcLines(5, 9)}});
    ASSERT_TRUE(analyseFile(zip).log.isComplete());
    zip[zip.rfind("PK\3\4")] = 'x';
    EXPECT_THAT(analyseFile(zip).log.warnings,
                Contains(FieldsAre(HasSubstr("lists 2 entries, but found 1"), true)));
}

TEST(InvalidInput, DataAfterCompressedStreamIsParsedOrReported)
{
    const auto makeGzipMember = [](int firstSecond) {
        return compressText(ARCHIVE_FILTER_GZIP, formatYoungGcLines(firstSecond, firstSecond + 4));
    };
    const Analysis padded = analyseFile(makeGzipMember(1) + std::string(100'000, '\0') + makeGzipMember(5)
                                        + std::string(9, '\0'));
    EXPECT_EQ(padded.statistics.pauseCount, 8U);
    EXPECT_TRUE(padded.log.isComplete());
    for (const int filter : {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2}) {
        const Analysis analysis
            = analyseFile(compressText(filter, formatYoungGcLines(1, 50)) + formatYoungGcLines(50, 60));
        EXPECT_EQ(analysis.statistics.pauseCount, 49U);
        EXPECT_FALSE(analysis.log.isComplete());
    }
    EXPECT_TRUE(
        analyseFile("\x50\x2a\x4d\x18\4\0\0\0size"s + compressText(ARCHIVE_FILTER_ZSTD, makeHealthyLog()))
            .log.isComplete())
        << "A leading skippable frame, as written by pzstd, must be accepted.";
}

TEST(InvalidInput, TruncationIsReportedRegardlessOfWarningCount)
{
    const std::string compressed = compressText(
        ARCHIVE_FILTER_GZIP,
        repeatText(150,
                   formatJdk8Banner() + formatYoungGcLines(1, 2) + "2.000: [GC (Allocation Failure) \n"));
    EXPECT_FALSE(analyseFile(compressed.substr(0, compressed.size() - 4)).log.isComplete());
}

TEST(InvalidInput, NonUtf8FileNameIsLoaded)
{
    const TemporaryDirectory directory;
    directory.writeFile("n\xe9.log", makeHealthyLog());
    EXPECT_EQ(Analysis({{directory.getPath()}}).statistics.pauseCount, 20U);
}

TEST(InvalidInput, OutOfRangeNumberMarksLineUnrecognised)
{
    const auto formatPauseLine = [](const std::string& uptimeSeconds, const std::string& heapBeforeMb,
                                    const std::string& durationMs) {
        return fmt::format("[{}s][info][gc] GC(1) Pause Young (Allocation Failure) {}M->2M(20M) {}ms\n",
                           uptimeSeconds, heapBeforeMb, durationMs);
    };
    for (const std::string& outOfRangeNumber : {std::string(15, '9'), std::string(25, '9')}) {
        for (const std::string& line : {formatPauseLine(outOfRangeNumber + ".000", "9", "1.000"),
                                        formatPauseLine("2.000", outOfRangeNumber, "1.000"),
                                        formatPauseLine("2.000", "9", outOfRangeNumber + ".000")}) {
            const Analysis analysis = analyseText(formatPauseLine("1.000", "9", "1.000") + line
                                                  + formatPauseLine("3.000", "9", "1.000"));
            EXPECT_THAT(analysis.log.lineCounts.unrecognisedLines,
                        ElementsAre(FieldsAre(SourceLocation{0, 2}, true)))
                << line;
            EXPECT_EQ(analysis.statistics.totalPauseTime, Duration(2ms)) << line;
            EXPECT_EQ(analysis.statistics.runCount, 1U) << line;
        }
        for (const std::string& line : {outOfRangeNumber + ".000: [GC 9K->2K(20K), 0.0100000 secs]\n",
                                        "2.000: [GC " + outOfRangeNumber + "K->2K(20K), 0.0100000 secs]\n",
                                        "2.000: [GC 9K->2K(20K), " + outOfRangeNumber + ".0100000 secs]\n"}) {
            const Analysis analysis = analyseText(formatYoungGcLines(1, 2) + line + formatYoungGcLines(3, 4));
            EXPECT_EQ(analysis.log.lineCounts.unrecognisedLineCount, 1U) << line;
            EXPECT_EQ(analysis.statistics.totalPauseTime, Duration(20ms)) << line;
        }
        const Analysis jstatAnalysis
            = analyseText("S0 S1 E O YGC YGCT FGC FGCT GCT\n0 0 5 5 7 0.1 0 0 0.1\n0 0 5 5 "
                          + outOfRangeNumber + " 0.1 0 0 0.1\n");
        EXPECT_EQ(jstatAnalysis.log.lineCounts.unrecognisedLineCount, 1U);
        EXPECT_EQ(jstatAnalysis.statistics.pauseCount, 7U);
    }
    EXPECT_EQ(
        analyseText(formatPauseLine("1.000", "9", "1.000") + formatPauseLine("9999999999.000", "9", "1.000"))
            .log.lineCounts.unrecognisedLineCount,
        1U);
    EXPECT_EQ(
        analyseText("1767520800123456789: " + formatYoungGcLines(1, 2)).log.lineCounts.unrecognisedLineCount,
        0U)
        << "A large number in a line prefix must not be range-checked.";
}

TEST(InvalidInput, RecordAfterThousandsOfRulePrefixesIsParsed)
{
    for (const char* prefix : {"S0 ", "Allocation Stall (", "[", "-XX:"})
        EXPECT_EQ(
            analyseText(repeatText(5000, prefix) + ' ' + formatYoungGcLines(1, 2)).statistics.pauseCount, 1U)
            << prefix;
}

TEST(InputLimits, RejectsExcessiveArchiveNestingDepth)
{
    std::string compressed = makeHealthyLog();
    for (int depth = 0; depth < maxNestingDepth; ++depth)
        compressed = compressText(ARCHIVE_FILTER_GZIP, compressed);
    EXPECT_EQ(analyseFile(compressed).statistics.pauseCount, 20U);
    EXPECT_THAT(getFileLoadError(compressText(ARCHIVE_FILTER_GZIP, compressed)),
                HasSubstr("nesting depth exceeds the limit of 6"));
}

TEST(InputLimits, RejectsDecompressionBombButAcceptsSparseFile)
{
    const std::string compressedZeros = compressText(
        ARCHIVE_FILTER_GZIP, std::string(10'000'000, '\0')); // NOLINT(bugprone-string-constructor)
    const std::string log = compressText(ARCHIVE_FILTER_GZIP, makeHealthyLog());
    EXPECT_EQ(analyseFile(repeatText(30, compressedZeros) + log).statistics.pauseCount, 20U);
    EXPECT_THAT(getFileLoadError(repeatText(400, compressedZeros) + log),
                HasSubstr("upload: compression ratio exceeds the limit of 200"));
}

TEST(InputLimits, AcceptsBinaryContentWithMaxGzipRatio)
{
    constexpr std::int64_t zeroByteCount = 10'000'000;
    constexpr int memberCount = 80; // A text of this size exceeds the limit.
    const std::string compressed = compressText(ARCHIVE_FILTER_GZIP, "JAVA PROFILE \1\1\1\1")
        + repeatText(memberCount, compressText(ARCHIVE_FILTER_GZIP, std::string(zeroByteCount, '\0')));
    std::int64_t byteCount = 0;
    const auto countBytes = [&](const TextSource&, ByteStream& content) {
        std::vector<char> buffer(1 << 20);
        while (const std::size_t size = content.read(buffer))
            byteCount += static_cast<std::int64_t>(size);
        return false;
    };
    Progress progress;
    findSources({{.path = "heap.hprof.gz", .openStream = [&] { return makeMemoryStream(compressed); }}},
                SourceAccess::Streaming, progress, {}, countBytes);
    EXPECT_EQ(byteCount, memberCount * zeroByteCount + 17);
}

TEST(InputLimits, RejectsExcessiveRunCountAndFileCount)
{
    // The runs have different durations, because equal runs are duplicates.
    const auto formatRun = [](int index) {
        const std::string record
            = ".000: [GC 9K->2K(20K), 0.01" + std::to_string(10'000 + index) + " secs]\n";
        return "1" + record + "9" + record;
    };
    EXPECT_EQ(getLoadError({{"gc.log", generateText(maxRunCount, formatRun)}}), "");
    EXPECT_THAT(getLoadError({{"gc.log", generateText(maxRunCount + 1, formatRun)}}),
                HasSubstr("JVM run count exceeds the limit of 10000"));
    EXPECT_THAT(getFileLoadError(createArchive(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_ZSTD,
                                               ArchiveMembers(maxFileCount + 1, {"a", ""}))),
                HasSubstr("input file count exceeds the limit of 10000"));
}

TEST(SecretRedaction, RemovesSystemPropertyValuesAndAgentOptions)
{
    const Analysis analysis = analyseText(
        formatJdk8Banner("-Dkey=one -two three -javaagent:/a.jar=four -agentlib:x=five -Xrunjdwp:six -Xss1m")
        + makeHealthyLog());
    EXPECT_THAT(analysis.log.runs[0].jvm.flags,
                ElementsAre("-XX:MaxHeapSize=1073741824", "-XX:+PrintGCDetails", "-Dkey", "-javaagent:/a.jar",
                            "-agentlib:x", "-Xrunjdwp", "-Xss1m"));
}

} // namespace
} // namespace gclens
