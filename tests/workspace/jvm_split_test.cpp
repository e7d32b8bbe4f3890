#include "tests/support/archives.h"
#include "tests/support/pod_logs.h"
#include "tests/support/written_logs.h"
#include "workspace/fleet/fleet.h"
#include "workspace/fleet/jvm_names.h"

#include <ranges>

namespace gclens {
namespace {

using namespace testing;

/// Returns "name: runs/pauses" for each JVM. Each file is a path and a text.
std::vector<std::string> describeJvms(const std::vector<Input>& files)
{
    std::vector<std::string> descriptions;
    for (const JvmInstance& jvm : Workspace(files).loadJvms().jvms) {
        const LogView view = makeJvmView(jvm);
        descriptions.push_back(
            fmt::format("{}: {}/{}", jvm.name, view.getRuns().size(), view.getPauses().size()));
    }
    std::ranges::sort(descriptions);
    return descriptions;
}

std::string interleaveLines(const std::string& first, const std::string& second)
{
    std::string text;
    for (const auto& [a, b] : std::views::zip(splitLines(first), splitLines(second)))
        text += a + b;
    return text;
}

TEST(JvmSplit, RotatedFilesOfPodsThatStartTogetherStayWithTheirPod)
{
    for (const std::optional<int> startSecond : {std::optional(0), std::optional<int>()}) {
        std::vector<Input> files;
        // The second files are in reverse order, so the nearest in the list is from another pod.
        for (const int pod : {1, 2, 3})
            files.push_back({fmt::format("logs/pod-{}/gc.log.0", pod),
                             formatPodLog({.seed = pod, .endGcId = 20, .startSecond = startSecond})});
        for (const int pod : {3, 2, 1})
            files.push_back(
                {fmt::format("logs/pod-{}/gc.log", pod),
                 formatPodLog(
                     {.seed = pod, .firstGcId = 20, .endGcId = 30 + pod, .startSecond = startSecond})});
        EXPECT_THAT(describeJvms(files), ElementsAre("pod-1: 1/31", "pod-2: 1/32", "pod-3: 1/33"));

        const Analysis combined(files);
        const GcLog& log = combined.log;
        const auto getSourceName
            = [&](EventIndex row) { return log.sources[log.events.getLocation(row).sourceIndex].name; };
        EXPECT_THAT(log.runs, SizeIs(3));
        for (const auto& run : log.runs)
            EXPECT_EQ(getSourceName(run.getFirstRow()), getSourceName(run.getEndRow() - 1) + ".0");
    }
}

TEST(JvmSplit, UndatedExcerptsOfDifferentHostsAreNotJoined)
{
    EXPECT_THAT(describeJvms({{"east/gc.log", formatYoungGcLines(100, 120)},
                              {"west/gc.log", formatYoungGcLines(120, 150)}}),
                ElementsAre("east: 1/20", "west: 1/30"));
    EXPECT_THAT(describeJvms(
                    {{"web1.log", formatYoungGcLines(100, 120)}, {"web2.log", formatYoungGcLines(900, 930)}}),
                ElementsAre("web1: 1/20", "web2: 1/30"));
}

TEST(JvmSplit, RenamedPartsAndCopiesOfOneLogAreOneJvm)
{
    EXPECT_THAT(describeJvms({{"b.log", formatPodLog({.endGcId = 20})},
                              {"old/a.log", formatPodLog({.firstGcId = 20})}}),
                ElementsAre("b.log: 1/60"));
    EXPECT_THAT(describeJvms({{"gc.log", formatPodLog({})}, {"console.log", formatPodLog({})}}),
                ElementsAre(EndsWith(": 1/60")));
    EXPECT_THAT(describeJvms({{"xaa", formatYoungGcLines(1, 20)}, {"xab", formatYoungGcLines(20, 41)}}),
                ElementsAre("xaa: 1/40"));
}

TEST(JvmSplit, IdenticalLogsOfReplicasStaySeparateWithWarning)
{
    Workspace workspace({{"pod-1/gc.log", formatPodLog({})}, {"pod-2/gc.log", formatPodLog({})}});
    const Fleet fleet = analyseFleet(workspace.loadJvms());
    EXPECT_THAT(fleet.jvms, SizeIs(2));
    EXPECT_THAT(
        fleet.warnings,
        ElementsAre(Field(&ParseWarning::message, HasSubstr("pod-1 and pod-2 start with identical"))));
}

TEST(JvmSplit, RestartsAreOneJvmAndOverlappingProcessesAreNot)
{
    const auto makeLog
        = [](int seed, int startSecond) { return formatPodLog({.seed = seed, .startSecond = startSecond}); };
    EXPECT_THAT(describeJvms({{"gc-812.log", makeLog(1, 0)}, {"gc-1940.log", makeLog(2, 100)}}),
                ElementsAre("gc-812.log: 2/120"));
    EXPECT_THAT(describeJvms({{"gc-812.log", makeLog(1, 0)}, {"gc-1940.log", makeLog(2, 30)}}),
                ElementsAre("gc-1940: 1/60", "gc-812: 1/60"));
    EXPECT_THAT(describeJvms({{"gc.log.1", makeLog(1, 0)}, {"gc.log.2", makeLog(2, 30)}}),
                ElementsAre("gc.log.1: 1/60", "gc.log.2: 1/60"));
    EXPECT_THAT(describeJvms({{"gc.log", makeLog(1, 0) + makeLog(2, 30)}}),
                ElementsAre("gc.log #1: 1/60", "gc.log #2: 1/60"));
    EXPECT_THAT(describeJvms({{"alpha.log", makeLog(1, 0)}, {"beta.log", makeLog(2, 100)}}),
                ElementsAre("alpha: 1/60", "beta: 1/60"));
    EXPECT_THAT(describeJvms({{"a/gc.log", makeHealthyLog() + makeRestartedHealthyLog()},
                              {"b/gc-2027-01-04_09-00-00.log", makeLog(1, 0)},
                              {"b/gc-2027-01-04_09-01-40.log", makeLog(2, 100)}}),
                ElementsAre("a: 2/40", "b: 2/120"));
}

TEST(JvmSplit, InterleavedStreamsAreNamedByTheirPrefix)
{
    const auto makePage = [](int firstGcId, int endGcId) {
        const auto makeLog = [&](int pod) {
            return formatPodLog({.seed = pod,
                                 .firstGcId = firstGcId,
                                 .endGcId = endGcId,
                                 .linePrefix = fmt::format("[pod/orders-{}/app] ", pod)});
        };
        return interleaveLines(makeLog(1), makeLog(2));
    };
    EXPECT_THAT(describeJvms({{"all.log", makePage(0, 40)}}),
                ElementsAre("orders-1: 1/40", "orders-2: 1/40"));
    EXPECT_THAT(describeJvms({{"page-a.log", makePage(0, 20)}, {"page-b.log", makePage(20, 40)}}),
                ElementsAre("orders-1: 1/40", "orders-2: 1/40"));
    EXPECT_THAT(
        describeJvms(
            {{"all.log", makePage(0, 40) + formatPodLog({.seed = 5, .linePrefix = "[pod/orders-2/app] "})}}),
        ElementsAre("orders-1: 1/40", "orders-2: 2/100"));
}

TEST(JvmSplit, OtherFilesJoinTheJvmOfTheirDirectoryOrName)
{
    const std::string error = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n";
    for (const auto& [firstPath, errorPath, secondPath] :
         {std::tuple("a/gc/gc.log", "a/logs/app.log", "b/gc/gc.log"), {"a-gc.log", "a.out", "b-gc.log"}}) {
        Workspace workspace({{firstPath, formatPodLog({.seed = 1})},
                             {secondPath, formatPodLog({.seed = 2})},
                             {errorPath, error},
                             {"README", "Logs of Monday\n"}});
        const LoadedJvms loaded = workspace.loadJvms();
        ASSERT_THAT(loaded.jvms, SizeIs(2));
        EXPECT_TRUE(makeJvmView(loaded.jvms[0]).hasEventsOfKind(EventKind::OutOfMemory));
        EXPECT_FALSE(makeJvmView(loaded.jvms[1]).hasEventsOfKind(EventKind::OutOfMemory));
        EXPECT_THAT(loaded.warnings, ElementsAre(Field(&ParseWarning::message, "No GC data in README.")));
    }
}

TEST(JvmSplit, EachArchiveIsOneJvmWithItsOwnArtifactsAndReadErrors)
{
    const TemporaryDirectory directory;
    directory.writeFile(
        "pod-1.zip",
        createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE,
                      {{"gc.log", formatPodLog({.seed = 1})}, {"dump", "JAVA PROFILE 1.0.2"}}));
    const std::string compressed
        = compressText(ARCHIVE_FILTER_GZIP, formatPodLog({.seed = 2, .endGcId = 900}));
    directory.writeFile("pod-2.log.gz", compressed.substr(0, compressed.size() / 2));
    const LoadedJvms loaded = Workspace({{directory.getPath()}}).loadJvms();
    ASSERT_THAT(loaded.jvms,
                ElementsAre(Field(&JvmInstance::name, "pod-1"), Field(&JvmInstance::name, "pod-2")));
    EXPECT_THAT(loaded.jvms[0].artifacts, SizeIs(2));
    EXPECT_TRUE(requireGcLog(loaded.jvms[0])->log.isComplete());
    EXPECT_THAT(loaded.jvms[1].artifacts, SizeIs(1));
    EXPECT_FALSE(requireGcLog(loaded.jvms[1])->log.isComplete());
}

TEST(JvmSplit, JstatTablesOfReplicasAreSeparateButHistogramsOfOneDirectoryAreNot)
{
    const auto makeTable = [](int step) {
        return "Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT GCT\n" + generateText(5, [&](int index) {
                   return fmt::format("{}.0 0.00 10.00 20.00 30.00 90.00 80.00 {} 0.{:03} 0 0.000 0.{:03}\n",
                                      index + 1, index * step, index * step, index * step);
               });
    };
    EXPECT_THAT(describeJvms({{"web1.txt", makeTable(2)}, {"web2.txt", makeTable(3)}}),
                ElementsAre("web1: 1/0", "web2: 1/0"));
    const auto makeHistogram = [](int count) {
        return fmt::format(
            " num     #instances         #bytes  class name\n   1: {0} {1}  Order\nTotal {0} {1}\n", count,
            count * 16);
    };
    EXPECT_THAT(describeJvms({{"histo1.txt", makeHistogram(10)}, {"histo2.txt", makeHistogram(20)}}),
                SizeIs(1));
}

TEST(JvmSplit, ThrowsIfNoGroupHasGcData)
{
    EXPECT_THAT([] { Workspace({{"a/app.log", "Started\n"}, {"b/app.log", "Started\n"}}).loadJvms(); },
                ThrowsMessage<NoGcDataError>(HasSubstr("contains no GC data")));
}

TEST(JvmNames, AreTheFewestComponentsThatDiffer)
{
    const auto buildNames = [](const std::vector<JvmOrigin>& origins) { return buildJvmNames(origins); };
    EXPECT_THAT(buildNames({{"/var/a/logs/gc.log.0"}, {"/var/b/logs/gc.log.3.current"}}),
                ElementsAre("a", "b"));
    EXPECT_THAT(buildNames({{"eu/p1/gc.log"}, {"us/p1/gc.log"}, {"us/p2/gc.log"}}),
                ElementsAre("eu/p1", "us/p1", "us/p2"));
    EXPECT_THAT(buildNames({{"eu/p1/gc.log"}, {"us/p2/gc.log"}, {"us/p3/gc.log"}}),
                ElementsAre("p1", "p2", "p3"));
    EXPECT_THAT(buildNames({{"10.0.0.1"}, {"10.0.0.2"}}), ElementsAre("10.0.0.1", "10.0.0.2"));
    EXPECT_THAT(buildNames({{"syslog", "web java[812]"}, {"syslog", "db java[90]"}}),
                ElementsAre("web", "db"));
    EXPECT_THAT(buildNames({{"a/out.log", "app"}, {"b/out.log", "app"}}), ElementsAre("a", "b"));
}

} // namespace
} // namespace gclens
