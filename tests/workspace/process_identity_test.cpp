#include "tests/support/incidents.h"
#include "tests/support/jvm_reports.h"
#include "tests/support/logs.h"
#include "tests/support/thread_dumps.h"
#include "workspace/fleet/fleet.h"

namespace gclens {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ProcessIdentity makeIdentity(Duration startTime, Duration uptime, std::optional<int> offsetMinutes = 0)
{
    const WallTime startDate(Duration(std::chrono::milliseconds(test::incidentStartMs)) + startTime,
                             offsetMinutes);
    return {.startDate = startDate, .times = {{startDate + uptime, uptime}}};
}

std::vector<std::string> listArtifactFiles(const JvmInstance& jvm)
{
    std::vector<std::string> names;
    for (const auto& artifact : std::span(jvm.artifacts).subspan(1))
        names.push_back(artifact->formatFileNames());
    return names;
}

TEST(ProcessIdentity, PidsContradictOnlyWithinOneNamespace)
{
    EXPECT_EQ(findContradiction({.pid = 4711}, {.pid = 4712}), "its pid is 4711, not 4712");
    EXPECT_EQ(findContradiction({.pid = 7}, {.pid = 8}), "its pid is 7, not 8");
    EXPECT_EQ(findContradiction({.pid = 4711}, {.pid = 7}), "");
    EXPECT_EQ(findContradiction({.pid = 4711}, {}), "");
}

TEST(ProcessIdentity, LocalDateMatchesInAnyTimeZoneButNotOnAnotherDay)
{
    const ProcessIdentity log = makeIdentity(0s, 10min);
    EXPECT_EQ(findContradiction(makeIdentity(5h + 30min, 5min, std::nullopt), log), "");
    EXPECT_EQ(findContradiction(makeIdentity(-8h, 5min, std::nullopt), log), "");
    EXPECT_THAT(findContradiction(makeIdentity(24h, 5min, std::nullopt), log),
                HasSubstr("started at 2027-01-04"));
    EXPECT_THAT(findContradiction(makeIdentity(1h, 5min), log), HasSubstr("started at 2027-01-03 08:00:00"));
}

TEST(ProcessIdentity, RestartWithinAMinuteAndSameProcessDaysLaterAreSeparate)
{
    EXPECT_EQ(findContradiction(makeIdentity(0s, 20s), makeIdentity(40s, 20s)),
              "it was written before that JVM started");
    EXPECT_EQ(findContradiction(makeIdentity(40s, 20s), makeIdentity(0s, 20s)), "its JVM started later");
    EXPECT_EQ(findContradiction(makeIdentity(0s, 5h), makeIdentity(0s, 1h)), "");
    EXPECT_THAT(findContradiction(makeIdentity(0s, 49h), makeIdentity(0s, 1h)), HasSubstr("later"));
}

TEST(ProcessIdentity, ReservedHeapOfZgcIsNoContradiction)
{
    const ProcessIdentity nmt{.maxHeap = mebibytes(1024)};
    EXPECT_EQ(findContradiction(nmt, {.collector = Collector::Zgc, .maxHeap = mebibytes(64)}), "");
    EXPECT_EQ(findContradiction(nmt, {.collector = Collector::G1, .maxHeap = mebibytes(64)}),
              "their heap sizes are 1 GB and 64 MB");
}

TEST(ArtifactAssignment, TwoJvmsInOneDirectoryGetTheirFilesByPid)
{
    const TemporaryDirectory directory;
    directory.writeFile("gc-pid4711.log", test::writeDatedGcLog(1));
    directory.writeFile("gc-pid4800.log", test::writeDatedGcLog(9, 3, 30));
    directory.writeFile("java_pid4711.hprof", test::writeDatedDump(writeOrderLeak(1)));
    directory.writeFile("stacks.txt", "4800:\n" + test::writeDeadlockDump(300));
    directory.writeFile("unknown.hprof", test::writeDatedDump(writeOrderLeak(1), 100));
    const Fleet fleet = analyseFleet(Workspace({{directory.getPath()}}).loadJvms());
    ASSERT_EQ(fleet.jvms.size(), 2U);
    for (const FleetMember& jvm : fleet.jvms)
        EXPECT_THAT(listArtifactFiles(jvm.analysis->instance),
                    ElementsAre(jvm.getName().contains("4711") ? "java_pid4711.hprof" : "stacks.txt"));
    EXPECT_THAT(listArtifactFiles(fleet.unassigned.value_or(fleet.jvms.front().analysis->instance)),
                ElementsAre("unknown.hprof"));
}

TEST(ArtifactAssignment, DumpOfAnotherDayIsSeparatedWithItsReason)
{
    const TemporaryDirectory directory;
    directory.writeFile("gc.log", test::writeDatedGcLog(1, 4));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak(1)));
    const LoadedJvms loaded = Workspace({{directory.getPath()}}).loadJvms();
    EXPECT_THAT(listArtifactFiles(loaded.jvms.at(0)), ElementsAre());
    EXPECT_TRUE(loaded.unassigned);
    EXPECT_EQ(loaded.warnings.at(0).message,
              "heap.hprof: not joined with gc.log, as it was written before that JVM started.");
}

TEST(ArtifactAssignment, CrashReportJoinsItsLogInsteadOfBecomingAJvm)
{
    const TemporaryDirectory directory;
    directory.writeFile("a-gc.log", test::writeDatedGcLog(1));
    directory.writeFile("b-gc.log", test::writeDatedGcLog(9, 3, 30).substr(0, 2000));
    std::string report = formatCrashReport();
    const std::string_view time = "Sat Jan  9 00:35:52 2027 UTC elapsed time: 94.5";
    directory.writeFile(
        "hs_err.log",
        report.replace(report.find(time), time.size(), "Sun Jan  3 07:10:00 2027 UTC elapsed time: 600.5"));
    const LoadedJvms loaded = Workspace({{directory.getPath()}}).loadJvms();
    ASSERT_EQ(loaded.jvms.size(), 2U);
    EXPECT_THAT(listArtifactFiles(*std::ranges::find(loaded.jvms, "a-gc", &JvmInstance::name)),
                ElementsAre("hs_err.log"));
}

TEST(ArtifactAssignment, FilesWithoutLogsAreSplitByPid)
{
    const TemporaryDirectory directory;
    directory.writeFile("java_pid4711.hprof", test::writeDatedDump(writeOrderLeak(1)));
    directory.writeFile("nmt.txt", formatNmtSummary(100, 4800));
    directory.writeFile("stacks.txt", "4800:\n" + test::writeDeadlockDump(300));
    const LoadedJvms loaded = Workspace({{directory.getPath()}}).loadJvms();
    ASSERT_EQ(loaded.jvms.size(), 2U);
    EXPECT_THAT(listArtifactFiles(loaded.jvms.front()), ElementsAre("nmt.txt", "stacks.txt"));
}

TEST(ArtifactAssignment, PodsWithTheSamePidAndNoLogsAreSplitByDirectory)
{
    const TemporaryDirectory directory;
    for (const int number : {1, 2}) {
        std::filesystem::create_directory(directory.getPath(fmt::format("pod-{}", number)));
        directory.writeFile(fmt::format("pod-{}/java_pid1.hprof", number),
                            test::writeDatedDump(writeOrderLeak(1)));
        directory.writeFile(fmt::format("pod-{}/stacks.txt", number), test::writeDeadlockDump(300, number));
    }
    const LoadedJvms loaded = Workspace({{directory.getPath()}}).loadJvms();
    ASSERT_EQ(loaded.jvms.size(), 2U);
    for (const JvmInstance& jvm : loaded.jvms)
        EXPECT_THAT(
            getGcLog(jvm).log.sources,
            testing::AllOf(testing::SizeIs(2),
                           testing::Each(testing::Field(&SourceInfo::name, HasSubstr(jvm.name + '/')))));
}

TEST(ArtifactAssignment, CapturesAreOnTheClockOfTheLog)
{
    const TemporaryDirectory directory;
    directory.writeFile("gc.log", test::writeDatedGcLog(1));
    directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak(1), 450));
    directory.writeFile("stacks.txt", test::writeDeadlockDump(300));
    const JvmInstance jvm = Workspace({{directory.getPath()}}).load();
    EXPECT_THAT(getGcLog(jvm).log.runs.at(0).captures,
                ElementsAre(testing::FieldsAre(CaptureMark::Kind::HeapDump, Duration(450s)),
                            testing::FieldsAre(CaptureMark::Kind::ThreadDump, Duration(300s))));
}

TEST(ArtifactAssignment, RecordingGivesItsDatesToALogWithoutAny)
{
    const TemporaryDirectory directory;
    directory.writeFile("gc.log",
                        "[5.800s][info][gc] GC(5) Pause Full (System.gc()) 120M->40M(256M) 500.020ms\n");
    directory.writeFile("shop.jfr", makeShopRecording().writeChunk());
    const JvmInstance jvm = Workspace({{directory.getPath()}}).load();
    EXPECT_EQ(getGcLog(jvm).log.runs.at(0).timeBaseOrigin.getTimeSinceEpoch(),
              Duration(std::chrono::milliseconds(JfrWriter::defaultJvmStartMs)));
}

} // namespace
} // namespace gclens
