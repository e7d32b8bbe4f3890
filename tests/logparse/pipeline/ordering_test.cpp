#include "logparse/pipeline/ordering/stream_name.h"
#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

/// Formats GC(first) to GC(end - 1), one per second. In `decorators`, {0} is the id and {1} is a time of day.
std::string formatNumberedGcs(int first, int end, std::string_view decorators = "[{0}.500s]", int heapMb = 96)
{
    return generateText(end - first, [&](int index) {
        const int id = first + index;
        return fmt::format(fmt::runtime(decorators), id,
                           fmt::format("{:02}:{:02}.500+0000", id / 60, id % 60))
            + fmt::format("[info][gc] GC({}) Pause Young (Allocation Failure) 30M->10M({}M) 10.{:03}ms\n", id,
                          heapMb, id % 1000);
    });
}

std::string reverseLineOrder(const std::string& text)
{
    return splitLines(text) | std::views::reverse | std::views::join | std::ranges::to<std::string>();
}

std::string interleaveLines(const std::string& first, const std::string& second)
{
    std::string text;
    for (const auto& [firstLine, secondLine] : std::views::zip(splitLines(first), splitLines(second)))
        text += firstLine + secondLine;
    return text;
}

auto hasWarning(const std::string& text)
{
    return Contains(Field(&ParseWarning::message, HasSubstr(text)));
}

void expectSameEvents(const std::string& text, const std::string& orderedText)
{
    const Analysis analysis = analyseText(text);
    EXPECT_EQ(analysis.getFingerprint(), analyseText(orderedText).getFingerprint());
    EXPECT_THAT(analysis.log.warnings, IsEmpty());
}

TEST(Ordering, NewestFirstKeepsOriginalLineNumbers)
{
    LogInput input({{"gc.log", reverseLineOrder(formatNumberedGcs(0, 20))}}, SourceAccess::Seekable);
    LogText text;
    const GcLog log = input.load(text);
    ASSERT_EQ(log.events.size(), 20U);
    EXPECT_EQ(log.events.getLocation(0).lineNumber, 20U);
    EXPECT_THAT(text.readLines(log.events.getLocation(3), 1), ElementsAre(HasSubstr("GC(3)")));
    EXPECT_EQ(log.lineCounts.parsedLineCount, 20U);
}

TEST(Ordering, NewestFirstRecordsKeepTheirInnerLineOrder)
{
    std::string orderedText;
    std::string text;
    for (int index = 1; index < 20; ++index) {
        const std::string record
            = fmt::format("{0}.000: [GC pause (G1 Evacuation Pause) (young), 0.01{0:02}000 secs]\n"
                          "   [Eden: 24.0M(24.0M)->0.0B(21.0M) Survivors: 0.0B->3072.0K Heap: "
                          "5{0}.0M(960.0M)->{0}.0M(960.0M)]\n"
                          " [Times: user=0.02 sys=0.00, real=0.01 secs]\n",
                          index);
        orderedText += record;
        text.insert(0, record);
    }
    expectSameEvents(text, orderedText);
    expectSameEvents(reverseLineOrder(orderedText), orderedText);
}

TEST(Ordering, CompressedAndPipedInputIsReordered)
{
    // The late batch is at the end, so the pipe's recording exceeds the memory limit of its buffer.
    const std::string text
        = formatNumberedGcs(0, 100) + formatNumberedGcs(200, 30'000) + formatNumberedGcs(100, 200);
    const std::string expectedFingerprint = analyseText(formatNumberedGcs(0, 30'000)).getFingerprint();
    const Input pipe{"pipe", std::nullopt, [&] { return makeMemoryStream(text); }};
    EXPECT_TRUE(Analysis({pipe}).getFingerprint() == expectedFingerprint);
    EXPECT_TRUE(analyseFile(compressText(ARCHIVE_FILTER_GZIP, text)).getFingerprint() == expectedFingerprint);
}

TEST(Ordering, ConcatenatedRotatedFilesFormOneRun)
{
    const std::string banner = "[0.004s][info][gc] Using Serial\n";
    expectSameEvents(formatNumberedGcs(40, 60) + formatNumberedGcs(20, 40) + banner
                         + formatNumberedGcs(0, 20),
                     banner + formatNumberedGcs(0, 60));
}

TEST(Ordering, DisorderIsResolvedAcrossFiles)
{
    const Analysis analysis({{"a.log", formatNumberedGcs(0, 20) + formatNumberedGcs(30, 40)},
                             {"b.log", reverseLineOrder(formatNumberedGcs(15, 60))}});
    EXPECT_EQ(analysis.getFingerprint(), analyseText(formatNumberedGcs(0, 60)).getFingerprint());
}

TEST(Ordering, JoinByUptimeAloneWarns)
{
    const Analysis analysis = analyseText(formatYoungGcLines(120, 140) + formatYoungGcLines(100, 120));
    EXPECT_EQ(analysis.getFingerprint(), analyseText(formatYoungGcLines(100, 140)).getFingerprint());
    EXPECT_THAT(analysis.log.warnings, hasWarning("were joined to a run by their times"));
}

TEST(Ordering, UnconnectedPartIsSeparateRunAndWarns)
{
    const Analysis analysis = analyseText(formatNumberedGcs(500, 520) + formatNumberedGcs(0, 20));
    EXPECT_EQ(analysis.log.runs.size(), 2U);
    EXPECT_THAT(analysis.log.warnings, hasWarning("gc.log:1 are treated as a separate run"));
}

TEST(Ordering, RestartStaysSeparateRun)
{
    const std::string text = formatNumberedGcs(5, 30) + formatNumberedGcs(0, 20, "[{0}.700s]", 128);
    for (const std::string& variant : {text, reverseLineOrder(text)}) {
        const Analysis analysis = analyseText(variant);
        ASSERT_EQ(analysis.log.runs.size(), 2U);
        EXPECT_EQ(analysis.log.runs[0].getEndRow(), 25U);
        EXPECT_THAT(analysis.log.warnings, IsEmpty());
    }
}

TEST(Ordering, DuplicateLinesAndSecondOutputCountOnce)
{
    const std::string text = formatNumberedGcs(10, 30);
    expectSameEvents(interleaveLines(text, text), text);
    expectSameEvents(text + text, text);
    expectSameEvents(interleaveLines(text, formatNumberedGcs(10, 30, "[{0}.500s][4711]")), text);
    expectSameEvents(interleaveLines(formatNumberedGcs(10, 30, "[2027-01-04T09:{1}]"), text), text);
}

TEST(Ordering, EqualPausesInBurstAreNotDuplicates)
{
    const std::string line = "5.001: [GC 30K->11K(95K), 0.0001174 secs]\n";
    const std::string text
        = "3.000: [GC 30K->11K(95K), 0.0100000 secs]\n5.000: [GC 30K->11K(95K), 0.0001200 secs]\n" + line
        + line + "6.000: [GC 30K->11K(95K), 0.0200000 secs]\n";
    for (const std::string& variant : {text, reverseLineOrder(text)}) {
        const Analysis analysis = analyseText(variant);
        EXPECT_EQ(analysis.statistics.pauseCount, 5U);
        EXPECT_THAT(analysis.log.warnings, IsEmpty());
    }
}

TEST(Ordering, EqualShortSafepointsAreNotDuplicates)
{
    const std::string line
        = "5.500: Total time for which application threads were stopped: 0.0000390 seconds\n";
    const std::string text = formatYoungGcLines(1, 6) + line + line + formatYoungGcLines(6, 9);
    EXPECT_EQ(analyseText(text).log.events.size(), 10U);
    expectSameEvents(reverseLineOrder(text), text);
}

TEST(Ordering, RepeatedFirstLineOfRecordCountsOnce)
{
    const std::string firstLine
        = "2027-01-04T09:00:05.000+0000: [GC pause (G1 Evacuation Pause) (young), 0.0100000 secs]\n";
    const std::string rest
        = "   [Eden: 24.0M(24.0M)->0.0B(21.0M) Survivors: 0.0B->3072.0K Heap: 50.0M(960.0M)->9.0M(960.0M)]\n";
    expectSameEvents(firstLine + firstLine + rest, firstLine + rest);
}

TEST(Ordering, DuplicatesWithoutKeysWarn)
{
    const std::string text = generateText(
        10, [](int index) { return fmt::format("[GC 30K->11K(95K), 0.01{}0000 secs]\n", index); });
    EXPECT_THAT(analyseText(text).log.warnings, IsEmpty());
    EXPECT_THAT(analyseText(text + text).log.warnings, hasWarning("the pause at gc.log:11 repeats"));
}

TEST(ResentBatch, EqualShortSafepointsAreNotACopy)
{
    const std::string safepoint
        = "7.250: Application time: 0.0000120 seconds\n"
          "7.250: Total time for which application threads were stopped: 0.0000410 seconds\n";
    const Analysis analysis = analyseText(formatYoungGcLines(1, 7) + safepoint + safepoint);
    EXPECT_EQ(analysis.view.getEventsOfKind(EventKind::Safepoint).size(), 2);
}

std::string formatG1Pause(int gcId, int regionLineCopyCount)
{
    const std::string prefix = fmt::format("[{}.000s][info] GC({}) ", gcId + 1, gcId);
    std::string text = prefix + "Pause Young (Normal) (G1 Evacuation Pause)\n";
    for (int copy = 0; copy < regionLineCopyCount; ++copy)
        text += fmt::format("{0}Eden regions: 7->0(7)\n{0}Survivor regions: 1->1(1)\n", prefix);
    return text + prefix + "Old regions: 9->9\n" + prefix + "Humongous regions: 0->0\n" + prefix
        + "Pause Young (Normal) (G1 Evacuation Pause) 17M->10M(64M) 2.000ms\n";
}

TEST(ResentBatch, IsOmittedWithinOneRecordFarIntoTheLog)
{
    const auto formatLog = [](int copyCount) {
        return "[0.005s][info][gc] Using G1\n[0.005s][info][gc,init] Heap Region Size: 1M\n"
            + generateText(4000, [&](int gcId) { return formatG1Pause(gcId, gcId == 3900 ? copyCount : 1); });
    };
    const std::string expectedFingerprint = analyseText(formatLog(1)).getFingerprint();
    const std::string text = formatLog(2);
    const Analysis analysis = analyseText(text);
    EXPECT_EQ(analysis.log.events.getOccupancy(3900, MemoryPool::Young).usedBefore, mebibytes(8));
    EXPECT_TRUE(analysis.getFingerprint() == expectedFingerprint);
    const auto reversedText
        = splitLines(text) | std::views::reverse | std::views::join | std::ranges::to<std::string>();
    EXPECT_TRUE(analyseText(reversedText).getFingerprint() == expectedFingerprint);
}

TEST(ResentBatch, IsOmittedWhereverABlockEnds)
{
    const auto formatLog = [](int copyCount) {
        return "[0.005s][info][gc,init] Heap Region Size: 1M\n" + formatG1Pause(0, 1)
            + formatG1Pause(1, copyCount);
    };
    const std::string expectedFingerprint = analyseText(formatLog(1)).getFingerprint();
    for (std::size_t blockSize = 64; blockSize < 800; blockSize += 16)
        EXPECT_EQ(analyseText(formatLog(2), {.parsing = {.blockSize = blockSize}}).getFingerprint(),
                  expectedFingerprint)
            << "blockSize " << blockSize;
}

TEST(ResentBatch, RepeatedLineWithoutValuesNeedsNoSorting)
{
    const std::string blankLine = "[9.000s][info][gc,stats    ] \n";
    EXPECT_FALSE(analyseText(formatG1Pause(0, 1) + blankLine + blankLine).log.isReordered);
}

TEST(DuplicateLines, ShortPausesWithEqualFirstLinesAreBothKept)
{
    const auto formatPause = [](int usedKilobytes) {
        return fmt::format("8.500: [GC (Allocation Failure) 8.500: [ParNew\n"
                           "Desired survivor size 196608 bytes, new threshold 6 (max 6)\n"
                           ": {0}K->3K(3712K), 0.0002261 secs] 2{0}K->21670K(130688K), 0.0002323 secs]\n",
                           usedKilobytes);
    };
    const std::string pauses = formatPause(3331) + formatPause(3603);
    const std::string lastPause = "9.000: [GC (Allocation Failure) 9.000: [ParNew: 3331K->3K(3712K), 0.0020 "
                                  "secs] 24726K->21670K(130688K), 0.0021 secs]\n";
    const Analysis expected = analyseText(pauses + lastPause);
    ASSERT_EQ(expected.view.getPauses().size(), 3);
    EXPECT_EQ(analyseText(pauses + lastPause + lastPause).getFingerprint(), expected.getFingerprint());
    EXPECT_EQ(analyseText(pauses + lastPause + pauses + lastPause).getFingerprint(),
              expected.getFingerprint());
    std::string doubledLines;
    for (const std::string& line : splitLines(pauses + lastPause))
        doubledLines += line + line;
    EXPECT_EQ(analyseText(doubledLines).getFingerprint(), expected.getFingerprint());
}

TEST(Streams, ConcatenatedReplicasWithEqualStartDatesStayApart)
{
    std::string text;
    for (const int millisecond : {100, 600}) {
        for (int second = 10; second < 40; ++second)
            text += fmt::format("2027-01-04T09:00:{}.{}+0000: ", second, millisecond)
                + formatYoungGcLine({.uptimeSeconds = second + millisecond / 1000.0});
    }
    const Analysis analysis = analyseText(text);
    ASSERT_EQ(analysis.log.runs.size(), 2);
    EXPECT_EQ(analysis.log.runs.front().getEndRow(), 30);
}

TEST(Streams, InterleavedStreamsAreNamedRuns)
{
    const std::tuple<std::string, std::string, std::string> cases[] = {
        {"[pod/orders-1/app] [{0}.500s]", "[pod/orders-2/app] [{0}.600s]", "orders-2/app"},
        {"[stream a] [{0}.500s]", "[stream b] [{0}.600s]", "b"},
        {"web-1  | [{0}.500s]", "worker | [{0}.600s]", "worker"},
        {"Jan 04 09:00:00 shop java[71]: [{0}.500s]", "Jan 04 09:00:00 shop java[72]: [{0}.600s]",
         "shop java[72]"},
        {"[{0}.500s][71]", "[{0}.600s][72]", "pid 72"},
        {"2027-01-04T09:{1} ecs/a [{0}.500s]", "2027-01-04T09:{1} ecs/b [{0}.600s]", "ecs/b"},
        {"orders-1 app [{0}.500s]", "orders-2 app [{0}.600s]", "orders-2 app"},
    };
    for (const auto& [firstPrefix, secondPrefix, secondName] : cases) {
        const Analysis analysis = analyseText(interleaveLines(formatNumberedGcs(0, 20, firstPrefix),
                                                              formatNumberedGcs(0, 20, secondPrefix, 128)));
        ASSERT_EQ(analysis.log.runs.size(), 2U) << secondName;
        EXPECT_EQ(analysis.log.runs[0].getEndRow(), 20U) << secondName;
        EXPECT_EQ(analysis.log.runs[1].streamName, secondName);
    }
}

std::string addLinePrefix(const std::string& prefix, const std::string& text)
{
    std::string result;
    for (const std::string& line : splitLines(text))
        result += prefix + line;
    return result;
}

TEST(Streams, ExportAndOriginalFileAreOneRun)
{
    const Analysis analysis({{"export.log", addLinePrefix("[pod/orders-1/app] ", formatNumberedGcs(10, 40))},
                             {"gc.log", formatNumberedGcs(0, 30)}});
    EXPECT_EQ(analysis.getFingerprint(), analyseText(formatNumberedGcs(0, 40)).getFingerprint());
}

TEST(Streams, OverlappingPausesWarn)
{
    const auto formatPauses = [](int offsetMs) {
        return generateText(20, [&](int index) {
            return fmt::format("{}.{:03}: [GC 30K->11K(95K), 0.5{:02}0000 secs]\n", index + 1, offsetMs,
                               index);
        });
    };
    EXPECT_THAT(analyseText(interleaveLines(formatPauses(0), formatPauses(100))).log.warnings,
                hasWarning("overlaps"));
}

TEST(Ordering, UnstableOrderOfEqualTimesWarns)
{
    const std::string text = generateText(20, [](int index) {
        const std::string sizes = "   [Eden: 24.0M(24.0M)->0.0B(21.0M) Survivors: 0.0B->3072.0K Heap: "
                                  "50.0M(960.0M)->9.0M(960.0M)]\n";
        const std::string times = " [Times: user=0.02 sys=0.00, real=0.01 secs]\n";
        return fmt::format("{}.000: [GC pause (G1 Evacuation Pause) (young), 0.0100000 secs]\n{}", index + 1,
                           index % 3 == 0 ? times + sizes : sizes + times);
    });
    EXPECT_THAT(analyseText(reverseLineOrder(text)).log.warnings, hasWarning("in no fixed order"));
}

TEST(JstatOrdering, RowsAreSorted)
{
    const std::string text = readFixture("jstat-gc.txt");
    const std::vector<std::string> lines = splitLines(text);
    const auto joinLines = [&](std::size_t first, std::size_t end) {
        return std::span(lines).subspan(first, end - first) | std::views::join
            | std::ranges::to<std::string>();
    };
    expectSameEvents(reverseLineOrder(text), text);
    expectSameEvents(joinLines(0, 9) + joinLines(4, lines.size()), text);
    expectSameEvents(joinLines(0, 4) + joinLines(9, lines.size()) + joinLines(4, 9), text);
}

TEST(JstatOrdering, PrefixesSeparateJvms)
{
    const std::string text = readFixture("jstat-gc.txt");
    const Analysis analysis = analyseText(
        interleaveLines(addLinePrefix("orders-1 app ", text), addLinePrefix("orders-2 app ", text)));
    ASSERT_EQ(analysis.log.runs.size(), 2U);
    EXPECT_EQ(analysis.log.runs[1].streamName, "orders-2 app");
    EXPECT_EQ(analysis.statistics.pauseCount,
              analyseText(text).statistics.pauseCount + analyseText(text).statistics.pauseCount);
}

TEST(ClockStep, OpenJ9ContinuesAcrossDaylightSavingTime)
{
    const std::string text = generateText(4, [](int index) {
        return fmt::format(
            R"(<exclusive-start id="{0}1" timestamp="2026-11-01T01:{1}:00.000" intervalms="600000.000">
<gc-start id="{0}2" type="scavenge" timestamp="2026-11-01T01:{1}:00.000">
<exclusive-end id="{0}3" timestamp="2026-11-01T01:{1}:00.010" durationms="10.000" />
)",
            index + 1, std::array{"45", "55", "05", "15"}.at(static_cast<std::size_t>(index)));
    });
    const Analysis analysis = analyseText(text);
    EXPECT_EQ(analysis.log.runs.size(), 1U);
    EXPECT_EQ(analysis.statistics.logDuration, 30min + 10ms);
    EXPECT_THAT(analysis.log.warnings, hasWarning("The date jumps at gc.log:7"));
}

TEST(Streams, ThreadIdDoesNotSplitJvm)
{
    const std::string text
        = "[0.004s][71][info][gc] Using Serial\n" + formatNumberedGcs(0, 20, "[{0}.500s][75]");
    expectSameEvents(reverseLineOrder(text), text);
}

TEST(Streams, PrefixWithoutProcessHasNoName)
{
    for (const std::string_view prefix : {"INFO | jvm 1 | ", "stdout | ", "pool-1-thread-2 | ",
                                          "[INFO] [stdout] ", "gc.log:12:", "09:00:00 worker [12]: ", "]: "})
        EXPECT_EQ(findStreamName(prefix).text, "") << prefix;
    EXPECT_EQ(findStreamName("<14>1 2027-01-04T09:00:00Z host java 812 - - ").text, "host java 812");
}

TEST(MissingGcIds, LongRangeIsGap)
{
    const Analysis analysis = analyseText(formatNumberedGcs(0, 20) + formatNumberedGcs(500, 520));
    ASSERT_EQ(analysis.log.runs.size(), 1U);
    EXPECT_EQ(analysis.log.runs[0].segments.size(), 2U);
    EXPECT_NEAR(analysis.statistics.logDuration.toSeconds(), 38, 0.1);
    EXPECT_THAT(analysis.log.warnings, hasWarning("GC(20) to GC(499) are missing before gc.log:21"));
}

TEST(MissingGcIds, SingleSkippedIdIsNoGap)
{
    const Analysis analysis = analyseText(formatNumberedGcs(0, 20) + formatNumberedGcs(21, 40));
    EXPECT_EQ(analysis.log.runs[0].segments.size(), 1U);
    EXPECT_THAT(analysis.log.warnings, IsEmpty());
}

TEST(MissingGcIds, FilteredLogIsIncomplete)
{
    const Analysis analysis = analyseText(
        generateText(10, [](int index) { return formatNumberedGcs(10 * index, 10 * index + 1); }));
    EXPECT_EQ(analysis.log.runs[0].segments.size(), 1U);
    EXPECT_FALSE(analysis.log.isComplete());
}

TEST(MissingGcIds, SampledLogIsIncomplete)
{
    const Analysis analysis = analyseText(
        generateText(30, [](int index) { return formatNumberedGcs(2 * index, 2 * index + 1); }));
    EXPECT_THAT(analysis.log.warnings, hasWarning("29 of 59 GC ids are missing"));
    EXPECT_FALSE(analysis.log.isComplete());
}

TEST(MissingGcIds, HeapAboveLimitStartsNewRun)
{
    const std::string first = "[0.004s][info][gc,init] Heap Max Capacity: 96M\n" + formatNumberedGcs(0, 20);
    const std::string second = formatNumberedGcs(500, 520, "[{0}.500s]", 960);
    EXPECT_EQ(Analysis({{"a.log", first}, {"b.log", second}}).log.runs.size(), 2U);
    EXPECT_EQ(analyseText(first + second).log.runs.size(), 2U);
}

TEST(ClockStep, DoesNotStartNewRun)
{
    const auto formatPart = [](int first, int hour, std::string_view uptime) {
        return formatNumberedGcs(first, first + 20, fmt::format("[2027-01-04T{}:{{1}}]{}", hour, uptime));
    };
    for (const int hour : {11, 15}) {
        const std::string before = formatPart(0, 12, "[{0}.500s]");
        const std::string after = formatPart(20, hour, "[{0}.500s]");
        const Analysis analysis = analyseText(before + after);
        EXPECT_EQ(analysis.getFingerprint(), analyseText(formatNumberedGcs(0, 40)).getFingerprint());
        EXPECT_THAT(analysis.log.warnings, hasWarning("The date jumps at gc.log:21"));
        EXPECT_EQ(analyseText(reverseLineOrder(before + after)).getFingerprint(), analysis.getFingerprint());
    }
    const Analysis undated = analyseText(formatPart(0, 12, "") + formatPart(20, 11, ""));
    ASSERT_EQ(undated.log.runs.size(), 1U);
    EXPECT_NEAR(undated.statistics.logDuration.toSeconds(), 38, 0.1);
}

TEST(Rotation, OpenJ9HeaderWithLaterIdContinuesRun)
{
    const std::string text = readFixture("openj9-gencon.log");
    const std::size_t offset = text.rfind("<exclusive-start");
    const Analysis analysis(
        {{"gc.log.001", text.substr(0, offset)},
         {"gc.log.002", "<initialized id=\"74\">\n</initialized>\n" + text.substr(offset)}});
    EXPECT_EQ(analysis.log.runs.size(), 1U);
    EXPECT_EQ(analysis.log.events.size(), analyseText(text).log.events.size());
}

TEST(Ordering, FollowModeWarnsInsteadOfSorting)
{
    const TemporaryDirectory directory;
    const std::string path = directory.writeFile("gc.log", reverseLineOrder(formatNumberedGcs(0, 20)));
    EXPECT_THAT(LogInput({{path}}, SourceAccess::Seekable, FollowMode::Enabled).load().warnings,
                hasWarning("Follow mode parses them as they arrive"));
}

} // namespace
} // namespace gclens
