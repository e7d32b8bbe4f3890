#include "core/errors.h"
#include "core/formatting.h"
#include "logparse/details/detail_statistics.h"
#include "logparse/details/event_properties.h"
#include "logparse/details/phase_tree.h"
#include "tests/support/detail_logs.h"
#include "tests/support/logs.h"

#include <fmt/format.h>

#include <fstream>

namespace gclens {
namespace {

using namespace testing;

struct DetailedLog {
    explicit DetailedLog(std::string text, std::size_t blockSize = 1500)
        : input({{"gc.log", std::move(text)}}, SourceAccess::Seekable)
        , log(input.load({.parsing = {.blockSize = blockSize}}))
    {
    }

    LogInput input;
    GcLog log;
    LogView view{log};
    std::shared_ptr<const LogDetails> details = loadDetails(log);
};

/// Serializes the details of each event of `run`.
std::vector<std::string> describeEvents(const GcLog& log, const Run& run)
{
    const std::shared_ptr<const LogDetails> details = loadDetails(log);
    std::vector<std::string> descriptions;
    for (EventIndex row = run.getFirstRow(); row < run.getEndRow(); ++row) {
        std::string& text = descriptions.emplace_back();
        for (const EventPhase& phase : getEventPhases(log, *details, row))
            text += fmt::format("{} {} {} {}; ", phase.depth, phase.name, formatDuration(phase.duration),
                                formatDuration(phase.workerMax));
        for (const EventProperty& property : listEventProperties(log, *details, row))
            text += fmt::format("{}: {}; ", property.name, property.value);
    }
    std::ranges::sort(descriptions);
    return descriptions;
}

std::vector<std::string> describeEvents(std::string text)
{
    const DetailedLog detailed(std::move(text));
    EXPECT_EQ(detailed.log.runs.size(), 1);
    return describeEvents(detailed.log, detailed.log.runs.front());
}

void appendTree(const PhaseNode& node, const std::string& indent, std::vector<std::string>& lines)
{
    lines.push_back(fmt::format("{}{} {}", indent, node.group.name, node.group.totalDuration.toSeconds()));
    for (const PhaseNode& child : node.children)
        appendTree(child, indent + ' ', lines);
}

std::vector<std::string> formatTrees(const DetailedLog& detailed)
{
    std::vector<std::string> lines;
    for (const PhaseNode& tree : computePhaseTrees(detailed.view, *detailed.details))
        appendTree(tree, "", lines);
    return lines;
}

// The sum of Object Copy is 40 * 10 + 780 + 300 = 1480 ms.
TEST(PhaseTree, NestsUnifiedG1PhasesWithoutCountsAndTotals)
{
    const DetailedLog detailed(makeG1DebugLog());
    EXPECT_THAT(formatTrees(detailed),
                ElementsAre("Young GC 1.56", " Evacuate Collection Set 1.52", "  Object Copy 1.48",
                            "  Ext Root Scanning 0.04", " Other 0.04"));
    const DominantPhase phase = findDominantPhase(detailed.view, *detailed.details).value_or(DominantPhase());
    EXPECT_EQ(phase.name, "Object Copy");
    EXPECT_EQ(phase.pauseCount, 2);
    EXPECT_NEAR(phase.ratioOfPauses, (330.0 + 49) / (332 + 51), 1e-6);
    EXPECT_NEAR(phase.workerImbalance, 2, 1e-6);
}

TEST(PhaseTree, NestsLegacyG1Phases)
{
    EXPECT_THAT(formatTrees(DetailedLog(makeLegacyG1Log())),
                ElementsAre("Young GC 1.56", " Parallel Time 1.52", "  Object Copy 1.48",
                            "  Ext Root Scanning 0.04", " Other 0.04", "  Ref Proc 0.02"));
}

TEST(PhaseTree, NestsTimersByTheirStartLines)
{
    EXPECT_THAT(
        formatTrees(DetailedLog("[1.000s][info][gc,start] GC(3) Pause Full (System.gc())\n"
                                "[1.000s][info][gc,phases,start] GC(3) Phase 1: Mark live objects\n"
                                "[1.000s][debug][gc,phases,start] GC(3) Reference Processing\n"
                                "[1.002s][debug][gc,phases,ref] GC(3) Reference Processing: 2.0ms\n"
                                "[1.002s][debug][gc,phases,ref] GC(3)   Notify PhantomReferences: 1.0ms\n"
                                "[1.002s][debug][gc,phases] GC(3) Reference Processing 2.000ms\n"
                                "[1.006s][info][gc,phases] GC(3) Phase 1: Mark live objects 6.000ms\n"
                                "[1.006s][debug][gc,refine] GC(3) Total refinement: 9.00ms\n"
                                "[1.008s][info][gc] GC(3) Pause Full (System.gc()) 9M->5M(60M) 8.000ms\n")),
        ElementsAre("Full GC 0.008", " Phase 1: Mark live objects 0.006", "  Reference Processing 0.002",
                    "   Notify PhantomReferences 0.001"));
}

TEST(PhaseTree, SeparatesZgcCyclesAndGenerations)
{
    EXPECT_THAT(formatTrees(DetailedLog(makeZgcStallLog())),
                ElementsAre("Major Collection 1", " Old Generation 0.49", "  Concurrent Mark 0.49",
                            " Young Generation 0.09901", "  Concurrent Mark 0.099",
                            "  Pause Mark Start 1e-05", "Minor Collection 0.1", " Pause Mark Start 2e-05"));
}

TEST(EventDetails, G1HasSpacesThresholdAndReferences)
{
    EXPECT_THAT(
        describeEvents(makeG1DebugLog()),
        Contains(
            AllOf(HasSubstr(
                      "Eden: 40 MB → 0 B; Survivor: 4 MB → 4 MB; Old: 20 MB → 20 MB; Humongous: 8 MB → 6 MB"),
                  HasSubstr("IHOP threshold: 90 MB"), HasSubstr("WeakReference: 7 discovered")))
            .Times(40));
    EXPECT_THAT(describeEvents(makeLegacyG1Log()),
                Contains(AllOf(HasSubstr("Eden: 40 MB → 0 B; Survivor: 4 MB → 4 MB; Old: 28 MB → 26 MB"),
                               HasSubstr("IHOP threshold: 60 MB"), HasSubstr("WeakReference: 7 discovered")))
                    .Times(40));
}

TEST(EventDetails, ZgcCycleHasSizesAgesAndReferences)
{
    const DetailedLog detailed(makeZgcStallLog());
    EXPECT_THAT(
        describeEvents(detailed.log, detailed.log.runs.front()),
        Contains(AllOf(
            HasSubstr("Live: 52 MB; Garbage: 32 MB; Reclaimed: 30 MB"),
            HasSubstr(
                "Tenuring threshold: 2; Live in eden: 20 MB; Age 1: 2 MB; WeakReference: 40 discovered"))));
    EXPECT_THAT(computeTenuringHistory(detailed.view, *detailed.details).ages,
                ElementsAre(FieldsAre(0, mebibytes(20), IsNan()), FieldsAre(1, mebibytes(2), 0.1)));
}

TEST(Stalls, AreGroupedByThread)
{
    const DetailedLog detailed(makeZgcStallLog());
    EXPECT_THAT(groupStallsByThread(detailed.view, *detailed.details),
                ElementsAre(FieldsAre("http-1", "Allocation stall", 2, Duration(50ms), Duration(30ms), _),
                            FieldsAre("batch (2)", "Allocation stall", 1, Duration(5ms), Duration(5ms), _)));
}

TEST(Stalls, IncludeShenandoahPacing)
{
    const DetailedLog detailed(
        "[1.000s][info][gc] GC(0) Pause Init Mark 0.030ms\n"
        "[1.010s][info][gc,ref] GC(0) Discovered  references: Soft: 0, Weak: 205, Final: 0, Phantom: 3\n"
        "[1.010s][info][gc] GC(0) Concurrent weak references 0.086ms\n"
        "[1.020s][info][gc,stats] Allocation pacing accrued:\n"
        "[1.020s][info][gc,stats]     120 of  1000 ms ( 12.0%): main\n"
        "[1.020s][info][gc,stats]     120 of  1000 ms ( 12.0%): <total>\n");
    EXPECT_THAT(groupStallsByThread(detailed.view, *detailed.details),
                ElementsAre(FieldsAre("main", "Pacing", 1, Duration(120ms), _, _)));
    EXPECT_EQ(sumReferences(detailed.view, *detailed.details)[1].discoveredCount, Count(205));
}

TEST(Shenandoah, HasSizesForEachKindOfCycle)
{
    const DetailedLog detailed(makeGenerationalShenandoahLog());
    EXPECT_THAT(computeCycleSizeStatistics(detailed.view, *detailed.details),
                ElementsAre(FieldsAre("Young cycle", "", 2,
                                      FieldsAre(mebibytes(41) * 0.5, mebibytes(45), mebibytes(87) * 0.5)),
                            FieldsAre("Old or global cycle", "", 1,
                                      FieldsAre(mebibytes(22), mebibytes(45), mebibytes(42)))));
}

TEST(Shenandoah, HasAgeCensus)
{
    const DetailedLog detailed(makeGenerationalShenandoahLog());
    EXPECT_THAT(computeTenuringHistory(detailed.view, *detailed.details).ages,
                ElementsAre(FieldsAre(1, mebibytes(2), IsNan()), FieldsAre(2, mebibytes(1), 0.5)));
}

TEST(LoadDetails, CancelledParseResumes)
{
    LogInput input({{"gc.log", makeG1DebugLog()}}, SourceAccess::Seekable);
    const GcLog log = input.load({.parsing = {.blockSize = 1500}});
    const std::stop_source stopSource;
    stopSource.request_stop();
    EXPECT_THROW(loadDetails(log, stopSource.get_token()), Cancelled);
    EXPECT_THAT(findLoadedDetails(log)->records, IsEmpty());
    EXPECT_EQ(describeEvents(log, log.runs.front()), describeEvents(makeG1DebugLog()));
    EXPECT_THAT(findLoadedDetails(log)->records, Not(IsEmpty()));
}

struct DetailSample {
    const char* name;
    std::string (*makeLog)(int objectCopyMs);
};

class DetailInputVariant : public TestWithParam<DetailSample> {
protected:
    static std::string transformLines(const std::vector<std::string>& lines, const auto& transform)
    {
        return {std::from_range, lines | std::views::transform(transform) | std::views::join};
    }

    const std::vector<std::string> lines = splitLines(GetParam().makeLog(10));
    const std::vector<std::string> expectedEvents = describeEvents(GetParam().makeLog(10));
};

TEST_P(DetailInputVariant, PrefixesAndEnvelopesChangeNothing)
{
    EXPECT_EQ(
        describeEvents(transformLines(lines, [](const std::string& line) { return "web-1  | " + line; })),
        expectedEvents);
    EXPECT_EQ(describeEvents(transformLines(
                  lines,
                  [](const std::string& line) {
                      std::string escapedLine;
                      for (const char c : line.substr(0, line.size() - 1))
                          escapedLine += c == '"' ? "\\\"" : std::string(1, c);
                      return fmt::format("{{\"log\":\"{}\\n\",\"stream\":\"stdout\"}}\n", escapedLine);
                  })),
              expectedEvents);
}

TEST_P(DetailInputVariant, ReversedAndDuplicatedLinesChangeNothing)
{
    EXPECT_EQ(describeEvents(transformLines({lines.rbegin(), lines.rend()}, std::identity())),
              expectedEvents);
    EXPECT_EQ(describeEvents(transformLines(lines, [](const std::string& line) { return line + line; })),
              expectedEvents);
}

TEST_P(DetailInputVariant, InterleavedJvmsKeepTheirOwnDetails)
{
    std::string text;
    const std::vector<std::string> otherLines = splitLines(GetParam().makeLog(20));
    for (const auto [line, otherLine] : std::views::zip(lines, otherLines))
        text += fmt::format("[pod/a/app] {}[pod/b/app] {}", line, otherLine);
    const DetailedLog detailed(text);
    ASSERT_EQ(detailed.log.runs.size(), 2);
    EXPECT_EQ(describeEvents(detailed.log, detailed.log.runs[0]), expectedEvents);
    EXPECT_EQ(describeEvents(detailed.log, detailed.log.runs[1]), describeEvents(GetParam().makeLog(20)));
}

TEST_P(DetailInputVariant, FollowModeEqualsAFreshLoad)
{
    const TemporaryDirectory directory;
    const std::string text = GetParam().makeLog(10);
    const std::size_t splitOffset = text.size() * 7 / 8;
    const std::string path = directory.writeFile("gc.log", text.substr(0, splitOffset));
    LogInput input({{path}}, SourceAccess::Seekable, FollowMode::Enabled);
    ASSERT_THAT(loadDetails(input.load())->records, Not(IsEmpty()));
    std::ofstream(path, std::ios::app) << text.substr(splitOffset);
    const GcLog log = input.load();
    EXPECT_EQ(describeEvents(log, log.runs.front()), expectedEvents);
}

INSTANTIATE_TEST_SUITE_P(Collectors, DetailInputVariant,
                         Values(DetailSample{"UnifiedG1", makeG1DebugLog},
                                DetailSample{"LegacyG1", makeLegacyG1Log},
                                DetailSample{"Zgc", [](int) { return makeZgcStallLog(); }}),
                         [](const TestParamInfo<DetailSample>& sample) { return sample.param.name; });

TEST(LoadDetails, ResumesAfterCancellationAndReportsAChangedFile)
{
    const TemporaryDirectory directory;
    LogInput input({{directory.writeFile("gc.log", makeG1DebugLog())}}, SourceAccess::Seekable);
    const GcLog log = input.load();
    const GcLog secondLog = input.load();
    std::stop_source stopSource;
    stopSource.request_stop();
    EXPECT_THROW(loadDetails(log, stopSource.get_token()), Cancelled);
    EXPECT_THAT(loadDetails(log)->records, Not(IsEmpty()));
    directory.writeFile("gc.log", "replaced\n");
    EXPECT_THAT(loadDetails(secondLog)->error, HasSubstr("truncated or replaced"));
}

} // namespace
} // namespace gclens
