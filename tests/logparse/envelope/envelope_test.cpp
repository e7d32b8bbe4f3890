#include "core/errors.h"
#include "logparse/envelope/envelope_decoder.h"
#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace gclens {
namespace {

using namespace testing;
using envelope::EnvelopeDecoder;

std::string decodeInChunks(std::string_view text, std::size_t chunkBytes)
{
    const auto decoder = EnvelopeDecoder::detectEnvelope(text);
    if (!decoder)
        return "plain text";
    std::string result;
    for (std::size_t offset = 0; offset < text.size(); offset += chunkBytes)
        result += decoder->decodeChunk(text.substr(offset, chunkBytes));
    return result.append(decoder->finishInput());
}

/// Also expects that chunk boundaries do not change the result.
std::string decodeText(std::string_view text)
{
    const std::string result = decodeInChunks(text, text.size());
    EXPECT_EQ(decodeInChunks(text, 1), result);
    return result;
}

std::string quoteJson(const std::string& text)
{
    return nlohmann::json(text).dump();
}

std::string quoteCsv(const std::string& text)
{
    std::string result = "\"";
    for (const char c : text)
        result.append(c == '"' ? 2 : 1, c);
    return result + '"';
}

std::string replaceText(std::string text, std::string_view from, std::string_view to)
{
    for (std::size_t offset = text.find(from); offset != std::string::npos;
         offset = text.find(from, offset + to.size()))
        text.replace(offset, from.size(), to);
    return text;
}

/// In `pattern`, {0} is the line, {1} its JSON string, {2} its CSV cell, {3} its number, and {4} and {5} its
/// halves as JSON strings.
std::string wrapLines(const std::string& text, std::string_view pattern)
{
    std::string result;
    int lineNumber = 0;
    for (std::string line : splitLines(text)) {
        line.pop_back();
        result += fmt::format(fmt::runtime(pattern), line, quoteJson(line), quoteCsv(line), ++lineNumber,
                              quoteJson(line.substr(0, line.size() / 2)),
                              quoteJson(line.substr(line.size() / 2) + '\n'));
    }
    return result;
}

class Envelope : public TestWithParam<std::string> { };

TEST_P(Envelope, DoesNotChangeEvents)
{
    struct Layout {
        std::string header;
        std::string_view pattern;
        std::string footer = {};
    };
    const std::string text = readFixture(GetParam());
    const std::string expectedFingerprint = analyseText(text).getFingerprint();
    for (const auto& [header, pattern, footer] : std::initializer_list<Layout>{
             {"id,message,level\r\n", "{3},{2},INFO\r\n"},
             {"Export of Tuesday\n\nid;_raw;host\n", "{3};{2};web-1\n"},
             {"", "{3},{2},INFO\n"},
             {"level\tline\n", "INFO\t{2}\n"},
             {"", "EVENTS\t{3}\t{0}\t{3}\n"},
             {"[", R"({{"id":{3},"payload":{1}}},)", "{}]"},
             {"{\n \"hits\": [\n",
              "  {{\n   \"event\": {{\n    \"original\": {1}\n   }},\n   \"message\": {1}\n  }},\n",
              "  {}\n ]\n}\n"},
             {"",
              "{{\"log\":{4},\"stream\":\"stdout\"}}\n{{\"log\":\"x\\n\",\"stream\":\"stderr\"}}\n{{\"log\":{"
              "5},\"stream\":\"stdout\"}}\n"},
             {"", "{{\"level\":\"INFO\",\"msg\":\"request {3}\"}}\n{0}\n"},
             {"", "level=info msg={1} pod=orders-1\n"},
             {"", "2027-01-04T09:00:00.1Z stdout P {0}\n2027-01-04T09:00:00.1Z stdout F \n"},
             {"", "gc.log.1:{3}:{0}\n"},
             {"", "[pod/orders-1/app] {{\"message\":{1},\"note\":\"x\"}}\n"},
         })
        EXPECT_EQ(
            analyseText(std::string(header).append(wrapLines(text, pattern)).append(footer)).getFingerprint(),
            expectedFingerprint)
            << pattern;
    for (const char* escape : {"&gt;", "\\u003e"})
        EXPECT_EQ(analyseText(replaceText(text, ">", escape)).getFingerprint(), expectedFingerprint)
            << escape;
    EXPECT_EQ(analyseText("{\"content\":" + quoteJson(text) + "}").getFingerprint(), expectedFingerprint);
}

TEST_P(Envelope, IsNotDetectedInPlainLog)
{
    EXPECT_EQ(EnvelopeDecoder::detectEnvelope(readFixture(GetParam())), nullptr);
    EXPECT_EQ(EnvelopeDecoder::detectEnvelope("Hello, here is the log\n" + readFixture(GetParam())), nullptr);
}

INSTANTIATE_TEST_SUITE_P(Fixtures, Envelope, ValuesIn(listFixtureLogs()), makeTestName);

TEST(EnvelopeDetection, SentenceWithCommaIsNotCsvHeader)
{
    const std::string line = "1.000: [GC 30K->11K(95K), 0.0100000 secs]\n";
    EXPECT_EQ(decodeText("Log, attached\n" + line + line), "plain text");
    EXPECT_EQ(decodeText("Starting\n{\"id\":1,\"msg\":\"see app.log\"}\n"), "Starting\nsee app.log\n");
}

TEST(EnvelopeRecord, HasStreamNameAndIsoTime)
{
    EXPECT_EQ(decodeText("\xef\xbb\xbf\"@timestamp\",message,kubernetes.pod.name\n"
                         "\"Jan 2, 2027 @ 19:00:00.004\",\"a \"\"b\"\", c\",orders-1\n"),
              "\n[stream orders-1] 2027-01-02T19:00:00.004 a \"b\", c\n");
    EXPECT_EQ(decodeText(
                  R"({"events":[{"logStreamName":"a [1]","timestamp":1798916400006,"message":"x\u003ey"}]})"),
              "[stream a__1_] 2027-01-02T19:00:00.006Z x>y\n");
    EXPECT_EQ(
        decodeText(R"({"message":"x","host":{"name":"web-1"},"log":{"file":{"path":"/logs/gc.log.3"}}})"),
        "[stream web-1/logs/gc.log] x\n");
    EXPECT_EQ(decodeText("ts=1798916400.25 stream=stderr msg=\"x\"\n"), "2027-01-02T19:00:00.250Z x\n");
}

TEST(EnvelopeRecord, IsFoundInNestedLayouts)
{
    EXPECT_EQ(
        decodeText(
            R"({"result":[{"stream":{"pod":"a"},"values":[["1798916400006000000","GC(1) Pause Young"],["1798916401006000000","2"]]},)"
            R"({"stream":{"pod":"b"},"values":[["1798916402006000000","GC(3) Pause Young"]]}],"status":"success"})"),
        "[stream a] 2027-01-02T19:00:00.006Z GC(1) Pause Young\n[stream a] 2027-01-02T19:00:01.006Z 2\n"
        "[stream b] 2027-01-02T19:00:02.006Z GC(3) Pause Young\n");
    EXPECT_EQ(
        decodeText(
            R"({"results":[[{"field":"@timestamp","value":"2027-01-02 19:00:00.006"},{"field":"@message","value":"x"}]]})"),
        "2027-01-02T19:00:00.006 x\n");
    EXPECT_EQ(
        decodeText(
            R"([{"_source":{"message":"GC(1) Pause Young"},"fields":{"message":["GC(1) Pause Young"]}}])"),
        "GC(1) Pause Young\n");
    EXPECT_EQ(decodeText(R"(["start","GC(1) Pause Young","end"])"), "start\nGC(1) Pause Young\nend\n");
    EXPECT_EQ(
        decodeText(
            R"({"columns":[{"name":"Id","type":"int"},{"name":"PodName"},{"name":"LogMessage"}],"rows":[[null,"a","x"]]})"),
        "[stream a] x\n");
    EXPECT_EQ(decodeText(R"({"host":"a","_raw":"{\"log\":\"x\\n\",\"stream\":\"stdout\"}"})"),
              "[stream a] x\n");
}

TEST(EnvelopeRecord, MayDifferFromPreviousLayout)
{
    EXPECT_EQ(decodeText(R"({"pod":"a","n":1,"msg":"x"})"
                         "\n"
                         R"({"pod":"b","n":null,"msg":"y"})"
                         "\n"
                         R"({"pod":"c","n":null,"msg":"z\"}"})"
                         "\n"
                         R"({"pod":"d","n":null,"msg":"cut)"
                         "\n"
                         R"({"msg":"e","n":null,"pod":"f"})"
                         "\n"),
              "[stream a] x\n[stream b] y\n[stream c] z\"}\n[stream d] cut\n[stream f] e\n");
}

TEST(EnvelopeRecord, UnknownKeyIsFoundForEveryFormat)
{
    for (const std::string& name : listFixtureLogs()) {
        const std::string text = readFixture(name);
        const std::string json
            = wrapLines(text, R"({{"note":")" + std::string(500, 'x') + "\",\"out\":{1}}}\n");
        EXPECT_EQ(analyseText(json).getFingerprint(), analyseText(text).getFingerprint()) << name;
    }
}

TEST(EnvelopeSource, JsonArrayInPlainLogKeepsLineNumbers)
{
    const Analysis analysis = analyseText(formatYoungGcLines(1, 3)
                                          + R"([{"msg":"a"},{"msg":"b"},{"msg":"c"}])"
                                            "\n"
                                          + formatYoungGcLines(3, 4));
    EXPECT_EQ(analysis.log.events.getLocation(2).lineNumber, 4U);
    EXPECT_EQ(analysis.log.lineCounts.nonGcLineCount, 1U);
}

TEST(LogRecord, DatesErrorOnLaterLine)
{
    const std::string text = "2026-03-01 10:00:00,000 ERROR [main] Request failed\r\n"
                             "java.lang.IllegalStateException: wrapped\r\n\tat a.B.c(B.java:1)\r\n"
                             "Caused by: java.lang.OutOfMemoryError: Java heap space\r\n"
                             "Shutting down\r\njava.lang.OutOfMemoryError: Java heap space\r\n";
    for (const std::size_t blockSize : {16U, 4096U}) {
        const GcLog log = LogInput({{"app.log", text}}).load({.parsing = {.blockSize = blockSize}});
        ASSERT_EQ(log.events.size(), 2U);
        EXPECT_EQ(log.events.getDate(0).getTimeSinceEpoch(), 1'772'359'200s) << blockSize;
        EXPECT_FALSE(log.events.getDate(1).hasValue()) << blockSize;
    }
}

TEST(EnvelopeRecord, TruncationDoesNotAffectLaterLines)
{
    EXPECT_EQ(
        decodeText("{\"msg\":\"a\n{\"msg\":\"b\",\"id\":\n{\"msg\":\"c\",\n[0.1s][info][gc] d\n{\"msg\":\"e"),
        "a\nb\nc\n[0.1s][info][gc] d\ne\n");
}

TEST(EnvelopeRecord, PartialLinesAreJoinedPerStream)
{
    EXPECT_EQ(decodeText(R"({"log":"a1","logtag":"P","pod":"a"})"
                         "\n"
                         R"({"log":"b1","logtag":"P","pod":"b"})"
                         "\n"
                         R"({"log":"a2","logtag":"F","pod":"a"})"
                         "\n"
                         R"({"log":"b2","logtag":"F","pod":"b"})"),
              "[stream a] a1a2\n[stream b] b1b2\n");
    EXPECT_EQ(decodeText("{\"log\":\"a\",\"stream\":\"stdout\"}\n{\"log\":\"b\",\"stream\":\"stdout\"}\n"),
              "a\nb\n")
        << "A shipper that removes every line terminator has no partial lines.";
}

TEST(EnvelopeRecord, OversizedRecordIsReportedAsDataLoss)
{
    const Analysis analysis = analyseText(wrapLines(formatYoungGcLines(1, 5), "{{\"log\":{1}}}\n")
                                          + R"({"log":")" + std::string(9'000'000, 'x'));
    EXPECT_EQ(analysis.statistics.pauseCount, 4U);
    EXPECT_THAT(analysis.log.warnings,
                Contains(FieldsAre(HasSubstr("line 5 exceeds the size limit of 8 MB"), true)));
}

TEST(EnvelopeSource, ArrayOnOneLineMayExceedLineLimit)
{
    const std::string json = "[" + wrapLines(formatYoungGcLines(1, 10'001), R"({{"message":{1}}},)") + "{}]";
    ASSERT_GT(json.size(), maxLineBytes);
    EXPECT_EQ(analyseFile(compressText(ARCHIVE_FILTER_GZIP, json)).statistics.pauseCount, 10'000U);
}

TEST(EnvelopeSource, JstatTableIsDecoded)
{
    const std::string text = readFixture("jstat-gc.txt");
    const std::string expectedFingerprint = analyseText(text).getFingerprint();
    EXPECT_EQ(
        analyseText(wrapLines(text, "{{\"ts\":1798916400,\"pod\":\"a\",\"out\":{1}}}\n")).getFingerprint(),
        expectedFingerprint);
    EXPECT_EQ(analyseText("message,count\n" + wrapLines(text, "{2},{3}\n")).getFingerprint(),
              expectedFingerprint);
}

TEST(EnvelopeSource, JsonAfterLongPlainTextIsDecoded)
{
    const std::string json = wrapLines(formatYoungGcLines(1, 5), "{{\"log\":{1}}}\n");
    const Analysis analysis = analyseText(std::string(100'000, '\n') + replaceText(json, ">", "\\u003e"));
    EXPECT_EQ(analysis.getFingerprint(), analyseText(formatYoungGcLines(1, 5)).getFingerprint());
}

TEST(EnvelopeSource, KeepsLineNumbers)
{
    const std::string json
        = "[\n" + wrapLines(formatYoungGcLines(1, 4), " {{\n  \"note\": \"a\\nb\",\n  \"log\": {1}\n }},\n");
    LogInput input({{"export.json", json}}, SourceAccess::Seekable);
    LogText text;
    const GcLog log = input.load(text);
    EXPECT_EQ(log.events.getLocation(2).lineNumber, 12U);
    EXPECT_THAT(text.readLines(log.events.getLocation(2), 1), ElementsAre(StartsWith("3.000: [GC")));

    const Analysis multiLine
        = analyseText("{\"log\":" + quoteJson(formatYoungGcLines(1, 4)) + "}\n" + formatYoungGcLines(4, 5));
    ASSERT_EQ(multiLine.log.events.size(), 4U);
    EXPECT_EQ(multiLine.log.events.getLocation(3).lineNumber, 2U);
}

TEST(EnvelopeSource, FollowModeJoinsPartialLinesAcrossPolls)
{
    const TemporaryDirectory directory;
    constexpr std::string_view pattern = "2027-01-04T09:00:00Z stdout F {0}\n";
    const std::string line = formatYoungGcLines(4, 5);
    const std::size_t splitOffset = line.find("K->") - 1;
    const std::string path
        = directory.writeFile("0.log",
                              wrapLines(formatYoungGcLines(1, 4), pattern) + "2027-01-04T09:00:00Z stdout P "
                                  + line.substr(0, splitOffset) + '\n');
    LogInput input({{path}}, SourceAccess::Seekable, FollowMode::Enabled);
    EXPECT_EQ(input.load().events.size(), 3U);
    std::ofstream(path, std::ios::app) << wrapLines(line.substr(splitOffset), pattern);
    EXPECT_EQ(computeFingerprint(input.load()), analyseText(formatYoungGcLines(1, 5)).getFingerprint());
}

std::string wrapAtColumn(const std::string& text, std::size_t width)
{
    std::string wrappedText;
    for (const std::string& line : splitLines(text)) {
        for (std::size_t offset = 0; offset + 1 < line.size(); offset += width)
            wrappedText.append(line, offset, std::min(width, line.size() - 1 - offset)).push_back('\n');
    }
    return wrappedText;
}

TEST(HardWrapping, DoesNotChangeEvents)
{
    for (const char* name : {"jdk8-parallel-failure.log", "jdk8-cms-failure.log", "jdk17-parallel.log"}) {
        const std::string text = readFixture(name);
        for (const std::size_t width : {72U, 80U, 100U}) {
            EXPECT_EQ(analyseText(wrapAtColumn(text, width)).getFingerprint(),
                      analyseText(text).getFingerprint())
                << name << width;
        }
    }
}

TEST(HardWrapping, JstatRowsAreJoined)
{
    const std::string text = readFixture("jstat-gc.txt");
    for (const std::size_t width : {72U, 80U, 120U})
        EXPECT_EQ(analyseText("$ jstat -gc -t 1 1s\n" + wrapAtColumn(text, width)).getFingerprint(),
                  analyseText(text).getFingerprint())
            << width;
}

TEST(HardWrapping, PrefixedJstatRowsAreJoined)
{
    const std::string text = readFixture("jstat-gc.txt");
    const std::string expectedFingerprint = analyseText(text).getFingerprint();
    for (const std::size_t width : {72U, 80U, 100U, 120U}) {
        for (const std::string_view pattern : {"> {0}\n", "- {0}\n", "[pod/web-1/app] {0}\n"}) {
            SCOPED_TRACE(fmt::format("width {}, pattern {}", width, pattern));
            EXPECT_EQ(analyseText(wrapLines(wrapAtColumn(text, width), pattern)).getFingerprint(),
                      expectedFingerprint);
            EXPECT_EQ(analyseText(wrapAtColumn(wrapLines(text, pattern), width)).getFingerprint(),
                      expectedFingerprint);
        }
    }
}

TEST(WordWrapping, DoesNotChangeEvents)
{
    for (const char* name : {"jdk17-parallel.log", "jdk17-shenandoah.log"}) {
        const std::string text = readFixture(name);
        for (const std::size_t width : {72U, 80U}) {
            std::string wrappedText;
            for (std::string line : splitLines(text)) {
                for (std::size_t offset = 0;
                     line.size() - offset > width + 1 && line.rfind(' ', offset + width) + 1 > offset;) {
                    offset = line.rfind(' ', offset + width);
                    line[offset++] = '\n';
                }
                wrappedText += line;
            }
            EXPECT_EQ(analyseText(wrappedText).getFingerprint(), analyseText(text).getFingerprint())
                << name << width;
        }
    }
}

TEST(PastedRecord, MayHaveOneFieldPerLine)
{
    const Analysis analysis = analyseText("8.768: [GC (Allocation Failure)\n  [PSYoungGen: 349K->5K(393K)]\n"
                                          "  587K->248K(1179K),\n0.0115091 secs]\n");
    EXPECT_THAT(analysis.log.events.getOccupancy(0, MemoryPool::Heap), hasOccupancyKb(587, 248, 1179));
    EXPECT_THAT(analysis.log.lineCounts.unrecognisedLines, IsEmpty());
}

TEST(SharedLine, ApplicationDigitsDoNotJoinUptime)
{
    const std::string text = formatYoungGcLines(8, 10) + "item 42" + formatYoungGcLines(10, 12) + "item 7"
        + formatYoungGcLines(12, 13) + "item 81" + formatYoungGcLines(13, 15) + "no digits "
        + formatYoungGcLines(115, 117) + "item 9" + formatYoungGcLines(117, 118);
    EXPECT_EQ(analyseText(text).getFingerprint(),
              analyseText(formatYoungGcLines(8, 15) + formatYoungGcLines(115, 118)).getFingerprint());
}

TEST(SharedLine, ApplicationDigitsDoNotJoinDate)
{
    const Analysis analysis
        = analyseText("2027-01-02T19:00:00.000+0000: [GC 30K->11K(95K), 0.0100000 secs]\n"
                      "item 422027-01-02T19:00:05.000+0000: [GC 30K->11K(95K), 0.0100000 secs]\n");
    EXPECT_EQ(analysis.statistics.logDuration, 5010ms);
}

TEST(SyslogPrefix, TimeContinuesAcrossNewYear)
{
    const Analysis analysis
        = analyseText(wrapLines("Dec 31 23:58:00\nDec 31 23:59:00\nJan  1 00:00:00\nJan  1 00:01:00\n",
                                "{0} web-1 java[812]: [GC 3{3}K->11K(95K), 0.0100000 secs]\n"));
    EXPECT_EQ(analysis.statistics.runCount, 1U);
    EXPECT_EQ(analysis.statistics.logDuration, 180'010ms);
}

TEST(CompressedInput, TruncationKeepsAllRecoverableText)
{
    // The text is smaller than the output buffer of a libarchive filter, which would discard all of it.
    for (const int filter : {ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_ZSTD}) {
        const std::string first = compressText(filter, formatYoungGcLines(1, 51));
        const std::string second = compressText(filter, formatYoungGcLines(51, 101));
        EXPECT_TRUE(analyseFile(first + second).log.isComplete()) << filter;
        const Analysis analysis = analyseFile(first + second.substr(0, 30));
        EXPECT_EQ(analysis.statistics.pauseCount, 50U) << filter;
        EXPECT_FALSE(analysis.log.isComplete()) << filter;
    }
}

TEST(CompressedInput, ZipCommentMayContainDirectorySignature)
{
    const std::string comment = "see PK\5\6 for the format of this record";
    std::string zip
        = createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, {{"a", formatYoungGcLines(1, 5)}});
    zip.resize(zip.rfind("PK\5\6") + 22);
    zip[zip.size() - 2] = static_cast<char>(comment.size());
    EXPECT_TRUE(analyseFile(zip + comment).log.isComplete());
}

TEST(CompressedInput, ZstdSkippableFramesAreValid)
{
    const std::string frame("\x5e\x2a\x4d\x18\x02\0\0\0xy", 10);
    const Analysis analysis
        = analyseFile(frame + compressText(ARCHIVE_FILTER_ZSTD, formatYoungGcLines(1, 5)) + frame);
    EXPECT_EQ(analysis.statistics.pauseCount, 4U);
    EXPECT_TRUE(analysis.log.isComplete());
}

} // namespace
} // namespace gclens
