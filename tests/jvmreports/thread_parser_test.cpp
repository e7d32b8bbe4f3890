#include "core/errors.h"
#include "core/formatting.h"
#include "tests/jvmreports/thread_fixture.h"

#include <sstream>

namespace gclens::threads {
namespace {

std::vector<std::string> splitDumpLines(const std::string& text)
{
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

using LineTransform = std::function<std::string(std::string line, int index)>;

std::string transformDumpLines(const std::string& text, const LineTransform& transform)
{
    std::string result;
    for (int index = 0; const std::string& line : splitDumpLines(text))
        result += transform(line, index++) + '\n';
    return result;
}

std::string replaceInLine(std::string line, std::string_view oldText, std::string_view newText)
{
    for (std::size_t offset = 0; (offset = line.find(oldText, offset)) != std::string::npos;
         offset += newText.size())
        line.replace(offset, oldText.size(), newText);
    return line;
}

std::string escapeJsonLine(const std::string& line)
{
    return replaceInLine(replaceInLine(line, "\"", "\\\""), "\t", "\\t");
}

TEST(ThreadParser, ReadsTheHeadersOfEachJdk)
{
    const auto analysis = analyseText(R"(4711:
2027-01-03 07:47:10
Full thread dump OpenJDK 64-Bit Server VM (25.0.2+10-LTS mixed mode):

"old" #59 daemon prio=5 os_prio=0 tid=0x00007f01 nid=0x2333 waiting for monitor entry [0x00007f00]
   java.lang.Thread.State: BLOCKED (on object monitor)
	at shop.Main$$Lambda$14/0x0000000800c01000.run(Unknown Source)

"say "hi" #7 tid=0x1" #82 [19459] prio=5 os_prio=0 cpu=1,50ms elapsed=2,25s tid=0x00007f02 nid=19459 runnable
   java.lang.Thread.State: RUNNABLE

"carrier" #83 [19460] daemon prio=5 os_prio=0 cpu=9.00ms elapsed=1.00s tid=0x00007f03  [0x00007f00]
   Carrying virtual thread #90
	at jdk.internal.vm.Continuation.run(java.base@25.0.2/Continuation.java:251)
   Mounted virtual thread #90
	at shop.Main.spin(Main.java:3)
	- locked <0x00000000000000a0> (a java.lang.Class for shop.Main)

"VM Thread" os_prio=0 cpu=3.00ms elapsed=9.00s tid=0x00007f04 nid=19450 runnable

JNI global refs: 6, weak refs: 0
)");
    const ThreadDump& dump = analysis->getLastDump();
    EXPECT_THAT(
        describeThreads(dump),
        ElementsAre("old BLOCKED shop.Main$$Lambda$14/0x0000000800c01000.run",
                    "say \"hi\" #7 tid=0x1 RUNNABLE",
                    "carrier  shop.Main.spin jdk.internal.vm.Continuation.run | locked java.lang.Class for "
                    "shop.Main <0xa0>",
                    "VM Thread "));
    EXPECT_EQ(formatDate(dump.time), "2027-01-03 07:47:10");
    EXPECT_EQ(dump.processId, 4711);
    EXPECT_FALSE(dump.isTruncated);
    EXPECT_EQ(dump.threads[0].nativeId, 0x2333);
    EXPECT_FALSE(dump.threads[0].cpuTime.hasValue());
    EXPECT_EQ(dump.threads[1].id, 82);
    EXPECT_EQ(dump.threads[1].cpuTime, Duration(1500us));
    EXPECT_EQ(dump.threads[1].elapsedTime, Duration(2250ms));
    EXPECT_EQ(dump.threads[2].nativeId, 19460);
    EXPECT_EQ(dump.threads[2].locks[0].frameIndex, 0);
    EXPECT_EQ(dump.threads[2].stack->frames[1]->location, "Continuation.java:251");
    EXPECT_EQ(dump.threads[3].lineNumber, 19);
}

TEST(ThreadParser, PrefixesAndEnvelopesDoNotChangeTheThreads)
{
    const std::string text = writeDeadlockDump();
    const std::vector<std::string> expected = describeThreads(analyseText(text)->getLastDump());
    const LineTransform transforms[] = {
        [](const std::string& line, int) { return line + '\r'; },
        [](const std::string& line, int) { return line + '\n'; },
        [](const std::string& line, int) { return replaceInLine(line, "\t", ""); },
        [](const std::string& line, int) { return replaceInLine(line, "\t", "\xc2\xa0   "); },
        [](const std::string& line, int index) {
            return fmt::format("2027-01-03T07:47:10.{}Z {}", index, line);
        },
        [](const std::string& line, int) { return "2027-01-03T07:47:10.1Z stdout F " + line; },
        [](const std::string& line, int) { return "\x1b[36mshop-1  |\x1b[0m " + line; },
        [](const std::string& line, int) {
            return "Jan  3 07:47:10 host java[812]: " + replaceInLine(line, "\t", "#011");
        },
        [](const std::string& line, int) { return "INFO   | jvm 1    | 2027/01/03 07:47:10 | " + line; },
        [](const std::string& line, int index) { return fmt::format("event-{:x} {}", 4000 + index, line); },
        [](const std::string& line, int index) {
            return (index < 2 ? "07:47:10 [main] shop.Admin - " : "") + line;
        },
        [](const std::string& line, int) {
            return R"({"log":")" + escapeJsonLine(line)
                + R"(\n","stream":"stdout","time":"2027-01-03T07:47:10.1Z"})";
        },
        [](const std::string& line, int index) {
            return fmt::format("{}2027-01-03T07:47:10Z,\"{}\"", index == 0 ? "time,message\n" : "",
                               replaceInLine(line, "\"", "\"\""));
        },
    };
    for (const LineTransform& transform : transforms) {
        const std::string variant = transformDumpLines(text, transform);
        SCOPED_TRACE(variant.substr(0, 300));
        const auto analysis = analyseText(variant);
        EXPECT_EQ(describeThreads(analysis->getLastDump()), expected);
        EXPECT_THAT(analysis->series.warnings, IsEmpty());
    }
    const std::string oneMessage
        = R"({"message":")" + replaceInLine(escapeJsonLine(text), "\n", "\\n") + "\"}\n";
    EXPECT_EQ(describeThreads(analyseText(oneMessage)->getLastDump()), expected);
}

TEST(ThreadParser, ReadsAnExportWithTheNewestLineFirst)
{
    std::vector<std::string> lines = splitDumpLines(writeDeadlockDump(1) + writeDeadlockDump(2));
    std::ranges::reverse(lines);
    const auto analysis = analyseText(fmt::format("{}\n", fmt::join(lines, "\n")));
    ASSERT_EQ(analysis->series.dumps.size(), 2);
    EXPECT_EQ(describeThreads(analysis->getLastDump()),
              describeThreads(analyseText(writeDeadlockDump())->getLastDump()));
    EXPECT_EQ(formatDate(analysis->getLastDump().time), "2027-01-03 07:00:02");
    EXPECT_THAT(analysis->series.warnings, IsEmpty());
}

TEST(ThreadParser, SeparatesInterleavedStreams)
{
    const std::vector<std::string> first = splitDumpLines(writeDeadlockDump(1, 1));
    const std::vector<std::string> second = splitDumpLines(writeThreadDump({makeIdleWorker("other")}, 2, 2));
    for (const char* pattern : {"[pod/shop-{}/app] {}\n", "shop-{}  | {}\n", "shop-{} app {}\n"}) {
        std::string text;
        for (std::size_t index = 0; index < first.size(); ++index) {
            text += fmt::format(fmt::runtime(pattern), 1, first[index]);
            text += fmt::format(fmt::runtime(pattern), 2, index < second.size() ? second[index] : "done");
            text += fmt::format(fmt::runtime(pattern), 3, "\tat shop.Other.fail(Other.java:1)");
        }
        const auto analyses = analyseJvms(text);
        ASSERT_EQ(analyses.size(), 2) << pattern;
        EXPECT_EQ(describeThreads(analyses[0]->getLastDump()),
                  describeThreads(analyseText(writeDeadlockDump())->getLastDump()));
        EXPECT_EQ(analyses[1]->getLastDump().threads.size(), 2);
        EXPECT_EQ(formatDate(analyses[1]->getLastDump().time), "2027-01-03 07:00:02");
    }
}

TEST(ThreadParser, SeparatesRestartsAndDropsCopies)
{
    EXPECT_EQ(analyseJvms(writeDeadlockDump(1, 1) + writeDeadlockDump(2, 2)).size(), 2);
    ParsedDumps parsed = parseThreadDumpText(writeDeadlockDump(9), "excerpt.txt");
    parsed.append(parseThreadDumpText(writeDeadlockDump(3) + writeDeadlockDump(9), "console.log"));
    const std::vector<DumpSeries> jvms = groupDumpsByJvm(parsed);
    ASSERT_EQ(jvms.size(), 1);
    ASSERT_EQ(jvms[0].dumps.size(), 2);
    EXPECT_EQ(computeInterval(*jvms[0].dumps[0], *jvms[0].dumps[1]), Duration(6s));
}

TEST(ThreadParser, SkipsTheApplicationsLinesAndExceptions)
{
    const std::string text = transformDumpLines(writeDeadlockDump(), [](const std::string& line, int) {
        return !line.contains("Ledger.post") ? line
                                             : line
                + "\n[1.0s][info][gc] GC(1) Pause Young (Normal) 9M->1M(20M) 1.0ms\n"
                  "java.io.IOException: Broken pipe\n\tat shop.Mail.send(Mail.java:1)\n"
                  "\tat java.base/java.lang.Thread.run(Thread.java:840)\nINFO Error: none";
    });
    EXPECT_EQ(describeThreads(analyseText(text)->getLastDump()),
              describeThreads(analyseText(writeDeadlockDump())->getLastDump()));
}

TEST(ThreadParser, ReportsATruncatedStartOrEnd)
{
    const std::string text = writeDeadlockDump();
    const auto withoutEnd = analyseText(text.substr(0, text.find("\"pay-2\"") - 20));
    EXPECT_EQ(withoutEnd->getLastDump().threads.size(), 2);
    EXPECT_THAT(withoutEnd->series.warnings, ElementsAre(HasSubstr("line 2 is truncated")));
    EXPECT_THAT(withoutEnd->diagnosis.verdict, HasSubstr("cannot rule out a deadlock"));
    const auto withoutStart = analyseText(text.substr(text.find("\"pay-1\"")));
    EXPECT_TRUE(withoutStart->getLastDump().isTruncated);
    EXPECT_THAT(listFindings(withoutStart), ElementsAre("deadlock critical"));
    EXPECT_THAT(parseThreadDumpText(text.substr(0, text.find('"')), "a").warnings,
                ElementsAre(HasSubstr("no thread")));
}

TEST(ThreadParser, ReadsJson)
{
    EXPECT_TRUE(isDumpFileHeader(jsonDump));
    const auto analysis = analyseText("\xef\xbb\xbf" + std::string(jsonDump) + std::string(jsonDump));
    const ThreadDump& dump = analysis->getLastDump();
    EXPECT_EQ(describeSeries(analysis->series), "2 thread dumps, 3 threads (2 virtual)");
    EXPECT_EQ(describeThreads(dump)[0],
              "a\"b BLOCKED shop.Ledger.post java.lang.VirtualThread.run | waiting to lock "
              "shop.Account <0xa0> | locked shop.Account <0xb0>");
    EXPECT_EQ(formatIsoDateTime(dump.time), "2027-01-03T07:47:10.123+00:00");
    EXPECT_EQ(analysis->diagnosis.verdict, "Deadlock of 2 threads, blocking 1 more.");
    EXPECT_THAT(analysis->series.warnings, IsEmpty());
}

TEST(ThreadParser, ReadsTruncatedJsonUpToTheLastCompleteThread)
{
    for (std::size_t size = jsonDump.find("\"tid\": 32") + 5; size + 2 < jsonDump.size(); ++size) {
        const ParsedDumps parsed = parseThreadDumpText(jsonDump.substr(0, size), "a.json");
        ASSERT_EQ(parsed.dumps.size(), 1) << size;
        EXPECT_TRUE(parsed.dumps[0]->isTruncated) << size;
        EXPECT_GE(parsed.dumps[0]->threads.size(), 1) << size;
    }
    EXPECT_THAT(parseThreadDumpText(jsonDump.substr(0, 40), "a.json").warnings,
                ElementsAre(HasSubstr("no thread is recognised")));
}

TEST(ThreadParser, ReadsThePlainFormatOfDumpToFile)
{
    const std::string preamble = "77\n2027-01-03T07:47:10.123456789Z\n21.0.10-internal\n\n";
    const std::string jdk21 = preamble + R"(#31 "" virtual
      java.base/java.lang.VirtualThread.park(VirtualThread.java:596)
      java.base/java.lang.VirtualThread.run(VirtualThread.java:329)

)";
    EXPECT_TRUE(isDumpFileHeader(jdk21));
    const auto analysis = analyseText(jdk21);
    EXPECT_THAT(describeThreads(analysis->getLastDump()),
                ElementsAre("  java.lang.VirtualThread.park java.lang.VirtualThread.run"));
    EXPECT_EQ(analysis->series.name, "pid 77");
    EXPECT_THAT(analysis->diagnosis.skippedRuleIds, testing::Contains("deadlock"));
    EXPECT_THAT(
        describeThreads(analyseText(preamble + R"(#3 "main" WAITING 2027-01-03T07:47:10.2Z
    at java.base/java.lang.Object.wait0(Native Method)
    - waiting on <shop.Cart@a0>
    at shop.Main.main(Main.java:3)
    - locked <shop.Cart@a0>
)")
                            ->getLastDump()),
        ElementsAre("main WAITING java.lang.Object.wait0 shop.Main.main | waiting on shop.Cart <0xa0>"));
}

TEST(ThreadParser, ReadsAJavacore)
{
    const std::string text(javacoreDump);
    EXPECT_TRUE(isDumpFileHeader(text));
    const auto analysis = analyseText(text);
    const ThreadDump& dump = analysis->getLastDump();
    EXPECT_THAT(
        describeThreads(dump),
        ElementsAre(
            "pay-1 BLOCKED shop.Ledger.post | waiting to lock shop.Account <0xa0>",
            "pay-2 WAITING jdk.internal.misc.Unsafe.park shop.Checkout.pay | parking to wait for "
            "java.util.concurrent.locks.ReentrantLock$NonfairSync <0xb0> | locked shop.Account <0xa0>"));
    EXPECT_EQ(dump.threads[0].nativeId, 0x6199);
    EXPECT_EQ(dump.threads[0].cpuTime, Duration(250ms));
    EXPECT_EQ(dump.threads[0].stack->frames[0]->location, "Ledger.java:40");
    EXPECT_EQ(formatIsoDateTime(dump.time), "2027-01-03T07:47:10.017+00:00");
    EXPECT_EQ(analysis->series.name, "pid 812");
    EXPECT_THAT(analysis->series.warnings, IsEmpty());
    EXPECT_EQ(analysis->diagnosis.verdict, "Deadlock of 2 threads.");
}

TEST(ThreadParser, WarnsAboutWrappedFrames)
{
    EXPECT_THAT(
        analyseText(replaceInLine(writeDeadlockDump(), "(Ledger.java", "(Ledger\n.java"))->series.warnings,
        ElementsAre(HasSubstr("3 frames are missing")));
}

TEST(ThreadParser, RefusesTooManyDumps)
{
    std::string text;
    for (std::size_t index = 0; index <= maxDumpCount; ++index)
        text += "Full thread dump x\n";
    EXPECT_THROW(parseThreadDumpText(text, "a.txt"), InputError);
}

} // namespace
} // namespace gclens::threads
