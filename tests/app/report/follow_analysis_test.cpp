#include "app/report/summary_export.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/event_query.h"
#include "logparse/analysis/incremental_fold.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/ranges.h>

#include <fstream>

// In follow mode, incremental folds resume from checkpoints. The results must equal a full recomputation.
namespace gclens {
namespace {

using namespace testing;

class GrowingLog {
public:
    /// Returns nullopt until the file contains GC data, because load() would block in follow mode.
    std::optional<GcLog> appendAndLoad(const std::string& text)
    {
        std::ofstream(m_path, std::ios::app) << text;
        if (!m_hasData)
            m_hasData = getLoadError({{m_path}}).empty();
        return m_hasData ? std::optional(m_input.load()) : std::nullopt;
    }

    /// Loads the file in follow mode too, but with no earlier snapshot to continue from.
    std::string computeFreshFingerprint() const
    {
        return computeFingerprint(LogInput({{m_path}}, SourceAccess::Seekable, FollowMode::Enabled).load());
    }

private:
    TemporaryDirectory m_directory;
    std::string m_path = m_directory.writeFile("gc.log", "");
    LogInput m_input{{{m_path}}, SourceAccess::Seekable, FollowMode::Enabled};
    bool m_hasData = false;
};

std::string serializeSeries(const Series& series)
{
    const PointSet& pointSet = series.points;
    std::size_t hash = 0;
    for (std::size_t index = 0; index < pointSet.getPoints().size(); ++index) {
        const Point& point = pointSet.getPoints()[index];
        for (const double component :
             {point.x, double{point.yBefore}, double{point.yAfter}, 1.0 * pointSet.getPointId(index),
              pointSet.isConnectedToPrevious(index) ? 1.0 : 0.0})
            hash = hash * 31 + std::hash<double>()(component);
    }
    const Extent extent = pointSet.computeExtent(0, pointSet.getPoints().size());
    return fmt::format("{}: {} points from {} to {}, {}\n", series.id, pointSet.getPoints().size(),
                       extent.minY, extent.maxY, hash);
}

std::string serializeResults(const LogView& view)
{
    const Goals strictGoals{.maxPause = 2ms, .maxGcOverheadRatio = 0.001}; // Low goals exercise every rule.
    const Statistics statistics = statisticsOf(view);
    const GcDiagnosis diagnosis = diagnose(view, statistics, strictGoals);
    std::string text
        = formatSummaryJson(view, statistics, diagnosis) + formatLogSummaryText(view, statistics, diagnosis);
    text += fmt::format("{}\n{}\n", statistics.histogram.counts, toEventIndices(findEvents(view)));
    const ChartData charts(view, statistics, diagnosis);
    for (const TrackDefinition& track : getTrackDefinitions()) {
        for (const Series& series : charts.getTrack(track.id)->series)
            text += serializeSeries(series);
    }
    return text;
}

std::string serializeResults(const GcLog& log)
{
    const std::vector<Slice> range{{.runIndex = 0, .time = {300ms, 20s}}};
    return serializeResults(LogView(log)) + serializeResults(LogView(log, range));
}

void expectIncrementalEqualsFullAnalysis(const std::string& text, std::size_t stepCount)
{
    const std::vector<std::string> lines = splitLines(text);
    GrowingLog growingLog;
    for (std::size_t step = 0, lineIndex = 0; step < stepCount; ++step) {
        std::string appendedText;
        for (; lineIndex < lines.size() * (step + 1) / stepCount; ++lineIndex)
            appendedText += lines[lineIndex];
        std::optional<GcLog> log
            = appendedText.empty() ? std::nullopt : growingLog.appendAndLoad(appendedText);
        if (!log)
            continue;
        if (log->runs.back().counters) {
            ASSERT_EQ(computeFingerprint(*log), growingLog.computeFreshFingerprint())
                << "after line " << lineIndex;
        }
        const std::string incrementalResult = serializeResults(*log);
        log->checkpoints.reset();
        ASSERT_EQ(incrementalResult, serializeResults(*log)) << "after line " << lineIndex;
    }
}

class IncrementalFixtureAnalysis : public TestWithParam<std::string> { };

TEST_P(IncrementalFixtureAnalysis, EqualsFullAnalysis)
{
    expectIncrementalEqualsFullAnalysis(readFixture(GetParam()), 60);
}

INSTANTIATE_TEST_SUITE_P(Fixtures, IncrementalFixtureAnalysis, ValuesIn(listFixtureLogs()), makeTestName);

TEST(IncrementalAnalysis, EqualsFullAnalysisForMultipleRuns)
{
    std::string concatenatedLogs;
    for (const std::string& name : listFixtureLogs())
        concatenatedLogs += readFixture(name);
    expectIncrementalEqualsFullAnalysis(concatenatedLogs, 60);
}

TEST(IncrementalAnalysis, EqualsFullAnalysisForJstatWhateverFollowsTheRows)
{
    const std::string table = readFixture("jstat-gc.txt");
    const std::vector<std::string> lines = splitLines(table);
    const auto joinLines = [&](std::size_t from, std::size_t to) {
        return fmt::format("{}", fmt::join(std::span(lines).subspan(from, to - from), ""));
    };
    const std::size_t third = lines.size() / 3;
    const std::string lateRows
        = joinLines(0, third) + joinLines(2 * third, lines.size()) + joinLines(third, 2 * third);
    for (const std::string& text : {table + table, lateRows, table + formatYoungGcLines(1, 20)})
        expectIncrementalEqualsFullAnalysis(text, 40);
}

TEST(IncrementalAnalysis, EqualsFullAnalysisAcrossChunkBoundaries)
{
    const auto formatLine = [](int index) {
        return formatYoungGcLine(
            {.uptimeSeconds = 1 + 0.7 * index, .durationSeconds = 0.001 * (1 + index % 97 * index % 311)});
    };
    expectIncrementalEqualsFullAnalysis(generateText(3 * 4096, formatLine), 12);
}

TEST(IncrementalAnalysis, EqualsFullAnalysisForCorpusLogs)
{
    const std::filesystem::path corpusDirectory = SOURCE_DIR "/../shared/corpus";
    if (!exists(corpusDirectory))
        GTEST_SKIP() << "The corpus directory ../shared/corpus does not exist.";
    for (const auto& file : std::filesystem::recursive_directory_iterator(corpusDirectory)) {
        const std::string name = file.path().lexically_relative(corpusDirectory);
        SCOPED_TRACE(name);
        if ((name.starts_with("jvm/") && name.ends_with(".log"))
            || (name.contains("jstat") && name.ends_with(".txt")))
            expectIncrementalEqualsFullAnalysis(readFile(file.path()), 5);
    }
}

class FoldCheckpoint : public Test {
protected:
    /// Appends `appendedText`, counts all events with a fold, and returns the number of events visited.
    EventIndex appendAndCountVisits(const std::string& appendedText, int parameter = 0)
    {
        const GcLog log = m_growingLog.appendAndLoad(appendedText).value_or(GcLog());
        static EventIndex visitCount = 0; // A step cannot capture.
        visitCount = 0;
        const auto countEvents = [](EventIndex& eventCount, const EventBatch& batch, int /*parameter*/) {
            eventCount += batch.rows.getLength();
            visitCount += batch.rows.getLength();
        };
        const LogView view(log);
        EXPECT_EQ(foldEvents<EventIndex>(FoldScope(view), countEvents, parameter), log.events.size());
        return visitCount;
    }

private:
    GrowingLog m_growingLog;
};

TEST_F(FoldCheckpoint, ResumedFoldVisitsOnlyNewEvents)
{
    EXPECT_EQ(appendAndCountVisits(formatYoungGcLines(0, 5000)), 5000);
    EXPECT_THAT(appendAndCountVisits(formatYoungGcLines(5000, 5010)), AnyOf(10, 11))
        << "An uncommitted last event is visited again.";
    EXPECT_THAT(appendAndCountVisits(formatYoungGcLines(5010, 5020), 1), 5020)
        << "A changed parameter must invalidate the checkpoint.";
}

TEST_F(FoldCheckpoint, ResumedFoldVisitsOnlyNewJstatRows)
{
    const std::vector<std::string> lines = splitLines(readFixture("jstat-gc.txt"));
    EXPECT_EQ(appendAndCountVisits(lines[0] + lines[1] + lines[2] + lines[3]), 3);
    EXPECT_EQ(appendAndCountVisits(lines[4] + lines[5]), 2);
    EXPECT_EQ(appendAndCountVisits(lines[0] + lines[6]), 1) << "jstat -h repeats the header.";
}

TEST_F(FoldCheckpoint, IsInvalidatedWhenEarlierEventsAreReinterpreted)
{
    std::string genericGcLines;
    for (int second = 1; second <= 20; ++second)
        genericGcLines += fmt::format("{}.000: [GC 512K->128K(1984K), 0.0050000 secs]\n", second);
    EXPECT_EQ(appendAndCountVisits(genericGcLines), 20);
    EXPECT_EQ(appendAndCountVisits("21.000: [GC (CMS Initial Mark) 900K(1984K), 0.0010000 secs]\n"), 21);
}

} // namespace
} // namespace gclens
