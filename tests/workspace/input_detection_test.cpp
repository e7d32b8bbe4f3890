#include "workspace/input_detection.h"

#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <map>

namespace gclens {
namespace {

using namespace testing;
using namespace std::string_literals;

/// Returns an empty string if `content` is not in an input format.
std::string describeContent(const std::string& content)
{
    const TemporaryDirectory directory;
    const std::optional<DetectedInput> input = detectInput(directory.writeFile("file", content));
    return input ? std::string(input->description) : "";
}

TEST(InputDetection, RecognisesReportAnywhereInConsoleLog)
{
    // The second offset puts the marker across the end of the first 64 KB.
    for (const std::size_t offset : {3000UZ, 65'530UZ, 300'000UZ}) {
        const std::string applicationOutput = std::string(offset - 1, 'x') + '\n';
        EXPECT_EQ(describeContent(applicationOutput + "Full thread dump OpenJDK 64-Bit Server VM:\n"),
                  "a thread dump");
        EXPECT_EQ(describeContent(applicationOutput), "");
    }
}

TEST(InputDetection, RecognisesEveryInputFormat)
{
    for (const std::string& name : listFixtureLogs())
        EXPECT_EQ(describeContent(readFixture(name)), "a GC log") << name;
    EXPECT_EQ(describeContent(readFixture("jstat-gc.txt")), "jstat output");
    EXPECT_EQ(describeContent(readFixture("heap-info.txt")), "jmap or jcmd output");
    EXPECT_EQ(describeContent(readFixture("histogram-1.txt")), "jmap or jcmd output");
    EXPECT_EQ(describeContent("JAVA PROFILE 1.0.2\0"s), "a heap dump");
    EXPECT_EQ(describeContent("FLR\0"s), "a JFR recording");
}

TEST(InputDetection, RecognisesLogWithoutCompleteEvent)
{
    const std::string openJ9Log = readFixture("openj9-gencon.log");
    for (const std::string& content : {formatJdk8Banner(), formatUnifiedLine(0.005, "Using G1"),
                                       "2027-01-03 07:00:00 GC log file created gc.log.1\n"s,
                                       "[0.005s][info][gc,init] CardTable entry size: 512\n"s,
                                       openJ9Log.substr(0, openJ9Log.find("<exclusive-start")),
                                       "1.000: [GC (Allocation Failure) [PSYoungGen: 10K"s,
                                       splitLines(readFixture("jstat-gc.txt")).front()})
        EXPECT_NE(describeContent(content), "") << content;
}

TEST(InputDetection, RecognisesLogInContainerOrEnvelope)
{
    const std::string log = makeHealthyLog();
    const std::string compressedLog = compressText(ARCHIVE_FILTER_GZIP, formatYoungGcLines(1, 200));
    std::string utf16Log = "\xff\xfe";
    for (const char character : log)
        utf16Log += {character, '\0'};
    const std::map<std::string, std::string> variants{
        {"gzip", compressedLog},
        {"truncated gzip", compressedLog.substr(0, compressedLog.size() / 2)},
        {"second tar member",
         createArchive(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_XZ,
                       {{"README", "Notes\n"}, {"gc.log", log}})},
        {"UTF-16", utf16Log},
        {"JSON",
         R"({"log":"[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M-\u003e4M(256M) 3.000ms\n","stream":"stdout"})"
         "\n"},
        {"leading NULs", std::string(200'000, '\0') + log},
        {"after application output",
         generateText(50'000, [](int) { return "INFO Request handled in 12 ms\n"; })
             + formatYoungGcLines(1, 2)},
        {"line across first chunk boundary",
         std::string(64 * 1024 - 12, 'x') + '\n' + formatYoungGcLines(1, 2)},
    };
    for (const auto& [name, content] : variants)
        EXPECT_EQ(describeContent(content), "a GC log") << name;
}

TEST(InputDetection, IgnoresUnrelatedContent)
{
    for (const std::string& content :
         {""s, "Notes on GC tuning\n"s, "1 2 3\n4.5 6 7\n"s, "a,b\n1,2\n"s,
          "2027-01-03T07:00:00.000+0000: Started\n12.500: Ready\n"s,
          "[2027-01-03T07:00:00.000+0000][info][app] Started\n"s,
          "\1\2\3\4\5\njava.lang.OutOfMemoryError: Java heap space\n"s,
          createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, {{"README", "Notes\n"}})})
        EXPECT_EQ(describeContent(content), "") << content;
}

} // namespace
} // namespace gclens
