#include "tests/app/cli/process.h"
#include "tests/support/incidents.h"
#include "tests/support/jvm_reports.h"
#include "tests/support/logs.h"
#include "tests/support/thread_dumps.h"

#include <nlohmann/json.hpp>

namespace gclens {
namespace {

class CausalChainTest : public testing::Test {
protected:
    nlohmann::json summarizeDirectory() const
    {
        return nlohmann::json::parse(runGclens({"summary", directory.getPath(), "--json"}).standardOutput);
    }
    std::string getVerdict() const { return summarizeDirectory()["verdict"]; }
    /// Returns "severity id" for each finding.
    std::vector<std::string> listFindings() const
    {
        const nlohmann::json summary = summarizeDirectory();
        std::vector<std::string> findings;
        for (const nlohmann::json& finding : summary["findings"]) {
            if (finding["id"] != "sparse-logging")
                findings.push_back(finding.value("severity", "") + ' ' + finding.value("id", ""));
        }
        return findings;
    }

    const TemporaryDirectory directory;
};

TEST_F(CausalChainTest, LeakLeadsToItsFieldAndItsAllocationSiteAndCountsOnce)
{
    directory.writeFile("gc.log", test::writeDatedGcLog(1));
    EXPECT_THAT(
        getVerdict(),
        testing::EndsWith(
            "To name the field that retains the memory, run \"gclens capture PID heap -o heap.hprof\"."));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    EXPECT_THAT(getVerdict(), testing::EndsWith("run \"gclens capture PID jfr -o recording.jfr\"."));
    directory.writeFile("shop.jfr", test::writeOrderRecording());
    const nlohmann::json chain = summarizeDirectory()["chains"].at(0);
    EXPECT_EQ(chain["links"].at(0)["text"], "The heap leaked 819 KB/min from 07:00:10 or earlier.");
    EXPECT_THAT(chain["links"].at(1)["text"],
                testing::StartsWith("OrderCache.orders, a static ArrayList, retains 8.59 MB"));
    EXPECT_EQ(chain["links"].at(1)["evidence"].at(0)["file"], directory.getPath("heap.hprof"));
    EXPECT_EQ(chain["links"].at(2)["text"], "These objects are probably allocated in OrderService.place.");
    EXPECT_EQ(chain["missing"], nullptr);
    EXPECT_THAT(listFindings(), testing::ElementsAre("critical heap-leak"));
    const ProcessResult check = runGclens({"check", directory.getPath()});
    EXPECT_EQ(check.exitStatus, 1);
    EXPECT_THAT(check.standardOutput, testing::HasSubstr("OrderService.place"));
}

TEST_F(CausalChainTest, LargeCacheThatDoesNotGrowIsANote)
{
    directory.writeFile("gc.log", test::writeDatedGcLog(9));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    EXPECT_THAT(listFindings(), testing::ElementsAre("note large-retainer"));
    EXPECT_EQ(runGclens({"check", directory.getPath()}).exitStatus, 0);
}

TEST_F(CausalChainTest, LastMinutesOfARotatedLogCannotRefuteALeak)
{
    const std::string log = test::writeDatedGcLog(9);
    directory.writeFile("gc.log", log.substr(log.find("2027-01-03T07:08")));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    EXPECT_THAT(listFindings(), testing::ElementsAre("critical heap-leak"));
}

TEST_F(CausalChainTest, FieldThatExplainsTwoProblemsIsNamedOnce)
{
    const std::string log = test::writeDatedGcLog(9, 3, 300);
    directory.writeFile("gc.log", log.substr(log.find("2027-01-03T07:08")));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    const std::string verdict = nlohmann::json::parse(
        runGclens({"summary", directory.getPath(), "--json", "--min-throughput", "99"})
            .standardOutput)["verdict"];
    EXPECT_THAT(verdict, testing::HasSubstr("GC overhead"));
    EXPECT_THAT(verdict, testing::StartsWith("OrderCache.orders"));
    EXPECT_EQ(verdict.rfind("OrderCache.orders"), 0U) << verdict;
}

TEST_F(CausalChainTest, ErrorInADumpHasNoMemoryPoolUnlessAnotherFileNamesIt)
{
    HprofWriter writer = writeOrderLeak();
    writer.addThread("worker", {{"java.lang.OutOfMemoryError", "<init>"}, {"shop.Server", "handle"}});
    directory.writeFile("heap.hprof", test::writeDatedDump(writer));
    EXPECT_THAT(getVerdict(), testing::StartsWith("The JVM threw an OutOfMemoryError. OrderCache.orders"));
    EXPECT_EQ(summarizeDirectory()["chains"].at(0)["links"].at(0)["evidence"].size(), 1U);
    directory.writeFile("console.log", "java.lang.OutOfMemoryError: Metaspace\n");
    EXPECT_THAT(getVerdict(),
                testing::StartsWith("Metaspace ran out. The JDK's own class loaders define nearly all"));
    EXPECT_THAT(listFindings(), testing::Contains("critical out-of-memory").Times(1));
}

TEST_F(CausalChainTest, UndatedRestartDoesNotTakeTheDumpOfTheLeak)
{
    std::string log;
    for (const std::string& line : splitLines(test::writeDatedGcLog(1) + test::writeDatedGcLog(9, 3, 30)))
        log += line.substr(line.find(' ') + 1);
    directory.writeFile("gc.log", log);
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    EXPECT_THAT(getVerdict(),
                testing::ContainsRegex("^The heap leaked .* from uptime 10 s or earlier. OrderCache.orders"));
}

TEST_F(CausalChainTest, PauseOfTheDumpItselfIsANoteAndDatesTheDump)
{
    std::string log;
    for (const std::string& line : splitLines(test::writeDatedGcLog(9)))
        log += line.substr(line.find(' ') + 1);
    log += "601.000: [Full GC (Heap Dump Initiated GC)  9300K->9216K(12288K), 0.9000000 secs]\n";
    directory.writeFile("gc.log", log);
    EXPECT_THAT(listFindings(), testing::ElementsAre("warning long-pause"));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    EXPECT_THAT(listFindings(), testing::UnorderedElementsAre("note long-pause", "note large-retainer"));
    directory.writeFile("gc.log",
                        log + "610.000: [Full GC (Ergonomics)  11264K->9216K(12288K), 0.5000000 secs]\n");
    EXPECT_THAT(listFindings(), testing::Contains("warning long-pause"));
}

TEST_F(CausalChainTest, DumpProvesGrowthThatTheLogAloneCannot)
{
    const std::string log = test::writeDatedGcLog(1);
    // One GC at uptime 310 s, and the last one.
    directory.writeFile("gc.log", splitLines(log)[0] + splitLines(log)[30] + splitLines(log).back());
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    EXPECT_THAT(
        getVerdict(),
        testing::StartsWith(
            "The live set grew from at most 5.13 MB at 07:05:10 to 8.59 MB at 07:10:01. OrderCache.orders"));
}

TEST_F(CausalChainTest, DumpWithoutTheLeakedObjectsIsAContradiction)
{
    directory.writeFile("gc.log", test::writeDatedGcLog(1));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak(10)));
    const nlohmann::json summary = summarizeDirectory();
    EXPECT_THAT(summary["conflicts"].at(0),
                testing::HasSubstr("shows a live set of 8.87 MB, but the later dump heap.hprof has only"));
    EXPECT_THAT(summary["verdict"], testing::Not(testing::HasSubstr("OrderCache")));
}

TEST_F(CausalChainTest, DumpOfAnotherDayIsNeverALink)
{
    directory.writeFile("gc.log", test::writeDatedGcLog(1, 4));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    EXPECT_THAT(getVerdict(),
                testing::ContainsRegex(
                    "^gc.log: Heap memory leak.*capture PID heap.* Other files: OrderCache.orders"));
    // --run selects from one series of runs, which keeps all files.
    const nlohmann::json summary = nlohmann::json::parse(
        runGclens({"summary", directory.getPath(), "--run", "1", "--json"}).standardOutput);
    EXPECT_THAT(summary["verdict"], testing::HasSubstr("In heap.hprof: OrderCache.orders"));
    EXPECT_THAT(summary["conflicts"].at(0), testing::HasSubstr("not joined with gc.log"));
}

TEST_F(CausalChainTest, TwoJvmsKeepTheirOwnVerdictsAndTheTotalsCoverBoth)
{
    directory.writeFile("gc-pid4711.log", test::writeDatedGcLog(1));
    directory.writeFile("gc-pid4800.log", test::writeDatedGcLog(9, 3, 30));
    directory.writeFile("java_pid4711.hprof", test::writeDatedDump(writeOrderLeak()));
    directory.writeFile("stacks.txt", "4800:\n" + test::writeDeadlockDump(300));
    const nlohmann::json summary = summarizeDirectory();
    EXPECT_EQ(summary["pauses"], 120);
    EXPECT_THAT(runGclens({"fleet", directory.getPath()}).standardOutput, testing::HasSubstr("Deadlock"));
    EXPECT_THAT(runGclens({"fleet", directory.getPath(), "--json"}).standardOutput,
                testing::HasSubstr("Deadlock"));
    ASSERT_EQ(summary["jvms"].size(), 2U);
    for (const nlohmann::json& jvm : summary["jvms"]) {
        const bool isLeaking = jvm.value("name", "").contains("4711");
        EXPECT_EQ(jvm["pauses"], 60);
        EXPECT_EQ(jvm.value("verdict", "").contains("OrderCache.orders"), isLeaking);
        EXPECT_EQ(jvm.value("verdict", "").contains("Deadlock"), !isLeaking);
    }
}

TEST_F(CausalChainTest, FleetRanksByAllArtifacts)
{
    for (const int pid : {4711, 4712, 4713})
        directory.writeFile(fmt::format("gc-pid{}.log", pid), test::writeDatedGcLog(9, 3, pid % 100));
    directory.writeFile("stacks.txt", "4712:\n" + test::writeDeadlockDump(300));
    const nlohmann::json worst
        = nlohmann::json::parse(runGclens({"fleet", directory.getPath(), "--json"}).standardOutput)["jvms"]
              .at(0);
    EXPECT_THAT(worst["name"], testing::HasSubstr("4712"));
    EXPECT_EQ(worst["is_outlier"], true);
    EXPECT_THAT(worst["verdict"], testing::HasSubstr("Deadlock"));
}

TEST_F(CausalChainTest, DeadlockNamesItsLocksAndExcludesGc)
{
    directory.writeFile("gc.log", test::writeDatedGcLog(9));
    directory.writeFile("stacks.txt", test::writeDeadlockDump(300));
    EXPECT_THAT(getVerdict(),
                testing::AllOf(testing::HasSubstr("\"pay-1\" waits in shop.Ledger.post(Ledger.java:40) for a "
                                                  "lock on Account, which \"pay-2\" holds."),
                               testing::EndsWith("GC is not the cause: its longest pause was 20 ms.")));
}

TEST_F(CausalChainTest, OomKillLeadsToTheCategoryThatGrew)
{
    directory.writeFile("app.log",
                        "The last pod ended with reason: OOMKilled\n"
                        "Memory cgroup out of memory: Killed process 99 (node) total-vm:1kB, anon-rss:1kB\n");
    EXPECT_EQ(runGclens({"summary", directory.getPath()}).exitStatus, 3);
    directory.writeFile("dmesg.txt",
                        "[81.2] Memory cgroup out of memory: Killed process 4711 (java) total-vm:3145728kB, "
                        "anon-rss:1572864kB, file-rss:0kB\n");
    EXPECT_THAT(getVerdict(), testing::ContainsRegex("resident size of 1.5 GB.*capture PID native-memory"));
    directory.writeFile("nmt.txt", formatNmtSummary(100) + formatNmtSummary(900));
    EXPECT_THAT(
        getVerdict(),
        testing::ContainsRegex("1.5 GB. Native memory growth: Other .* grew by 800 MB.*capture PID heap"));
}

TEST_F(CausalChainTest, UnreadableFilesCostAWarningEach)
{
    directory.writeFile("gc.log", test::writeDatedGcLog(1));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    directory.writeFile("corrupt.hprof", "JAVA PROFILE 1.0.2");
    directory.writeFile("corrupt.jfr", std::string("FLR\0", 4) + std::string(100, '\xff'));
    directory.writeFile("corrupt.gz", "\x1f\x8b\x08 not deflate data");
    directory.writeFile("flags.txt", "[Global flags]\n" + std::string(2'000'000, '\n'));
    // Not even root may read this file.
    std::filesystem::create_symlink("/proc/sys/vm/drop_caches", directory.getPath("private.hprof"));
    const nlohmann::json summary = summarizeDirectory();
    EXPECT_THAT(summary["verdict"], testing::HasSubstr("OrderCache.orders"));
    for (const char* name : {"corrupt.hprof", "corrupt.jfr", "corrupt.gz", "flags.txt", "private.hprof"})
        EXPECT_THAT(summary["warnings"].dump(), testing::HasSubstr(name));
}

TEST_F(CausalChainTest, ReportCitesEachLinkAndHasNoPrivateValue)
{
    directory.writeFile("gc.log", test::writeDatedGcLog(1));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    for (int count = 0; count < 2; ++count) // The second run must skip the first report.
        ASSERT_EQ(
            runGclens({"report", directory.getPath(), "-o", directory.getPath("report.html")}).standardError,
            "");
    EXPECT_THAT(readFile(directory.getPath("report.html")),
                testing::AllOf(testing::HasSubstr("of the heap [2]."), testing::HasSubstr("[2] heap.hprof"),
                               testing::HasSubstr("Remove entries from OrderCache.orders"),
                               testing::Not(testing::HasSubstr("secret-password")),
                               testing::Not(testing::HasSubstr(directory.getPath()))));
}

} // namespace
} // namespace gclens
