#include "charts/gc/histogram_chart.h"
#include "charts/gc/track_registry.h"
#include "tests/charts/chart_fixture.h"

#include <set>

namespace gclens {
namespace {

using namespace testing;

constexpr double oneMb = 1024 * 1024;

struct PlottedPoint {
    double x;
    double yBefore;
    double yAfter;
    PointId id;
};

std::ostream& operator<<(std::ostream& out, const PlottedPoint& point)
{
    return out << '(' << point.x << ", " << point.yBefore << " -> " << point.yAfter << ", id " << point.id
               << ')';
}

Matcher<PlottedPoint> isJump(double x, double yBefore, double yAfter, const Matcher<PointId>& id = _)
{
    constexpr double relativeTolerance = 1e-5; // The y values are stored as floats.
    return FieldsAre(DoubleNear(x, 1e-6), DoubleNear(yBefore, yBefore * relativeTolerance),
                     DoubleNear(yAfter, yAfter * relativeTolerance), id);
}

Matcher<PlottedPoint> isPoint(double x, double y, const Matcher<PointId>& id = _)
{
    return isJump(x, y, y, id);
}

/// Returns no points if `panels` have no series `seriesId`.
std::vector<PlottedPoint> getPoints(const TimelinePanels& panels, std::string_view seriesId)
{
    std::vector<PlottedPoint> points;
    for (const auto& panel : panels) {
        for (const Series& series : panel->series) {
            for (std::size_t index = 0; series.id == seriesId && index < series.points.getPoints().size();
                 ++index) {
                const Point& point = series.points.getPoints()[index];
                points.push_back({point.x, point.yBefore, point.yAfter, series.points.getPointId(index)});
            }
        }
    }
    return points;
}

std::vector<PlottedPoint> getPoints(const ChartData& charts, ChartKind kind, std::string_view seriesId)
{
    return getPoints(charts.getPanels(kind), seriesId);
}

/// `seriesId` starts with the id of its track.
std::vector<PlottedPoint> getTrackPoints(const ChartData& charts, std::string_view seriesId)
{
    return getPoints({charts.getTrack(seriesId.substr(0, seriesId.find('/')))}, seriesId);
}

std::vector<std::string> getPanelTitles(const ChartData& charts, ChartKind kind)
{
    return charts.getPanels(kind) | std::views::transform(&Panel::title) | std::ranges::to<std::vector>();
}

/// A Young GC of 20 ms at 10 s that promotes 12 MB, and a Full GC of 2 s at 20 s.
std::shared_ptr<const ChartData> makeTwoPauseCharts()
{
    return makeChartData(formatJdk8Banner()
                         + formatYoungGcLine({.uptimeSeconds = 10,
                                              .durationSeconds = 0.02,
                                              .youngAfterMb = 8,
                                              .oldBeforeMb = 200,
                                              .oldAfterMb = 212,
                                              .userSeconds = 0.05,
                                              .sysSeconds = 0.01})
                         + formatFullGcLine({.uptimeSeconds = 20,
                                             .durationSeconds = 2,
                                             .youngBeforeMb = 68,
                                             .oldBeforeMb = 212,
                                             .oldAfterMb = 150,
                                             .userSeconds = 3,
                                             .sysSeconds = 0.5}));
}

TEST(OccupancyChart, ShortPauseIsVerticalAndLongPauseIsSloped)
{
    const auto charts = makeTwoPauseCharts();
    const auto getSeries = [&](const char* id) { return getPoints(*charts, ChartKind::Occupancy, id); };
    EXPECT_THAT(getSeries("occupancy/heap"),
                ElementsAre(isJump(10, 300 * oneMb, 220 * oneMb, 0), isPoint(20, 280 * oneMb, 1),
                            isPoint(22, 150 * oneMb, 1)));
    EXPECT_THAT(getSeries("occupancy/young"),
                ElementsAre(isJump(10, 100 * oneMb, 8 * oneMb), isPoint(20, 68 * oneMb), isPoint(22, 0)));
    EXPECT_THAT(getSeries("occupancy/old"),
                ElementsAre(isJump(10, 200 * oneMb, 212 * oneMb), isPoint(20, 212 * oneMb),
                            isPoint(22, 150 * oneMb)));
    EXPECT_THAT(getSeries("occupancy/metaspace"),
                ElementsAre(isPoint(20, 20 * oneMb), isPoint(22, 20 * oneMb)));
    EXPECT_THAT(getSeries("occupancy/heap-committed"),
                ElementsAre(isPoint(10, 1000 * oneMb), isPoint(22, 1000 * oneMb)));
    EXPECT_THAT(getSeries("occupancy/after-full-gc"), ElementsAre(isPoint(20, 150 * oneMb, 1)));
    const Interval range = charts->getAxis().getFullRange();
    EXPECT_THAT(getSeries("occupancy/max-heap"),
                ElementsAre(isPoint(range.from, 1024 * oneMb), isPoint(range.to, 1024 * oneMb)));
}

TEST(PausesChart, HasOneSeriesForEachKind)
{
    const auto charts = makeTwoPauseCharts();
    EXPECT_THAT(getPoints(*charts, ChartKind::Pauses, "pauses/young"), ElementsAre(isPoint(10, 0.02, 0)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Pauses, "pauses/full"), ElementsAre(isPoint(20, 2, 1)));
}

TEST(CollectionTracks, ShowHeapReclaimedBytesAndIntervals)
{
    const auto charts = makeTwoPauseCharts();
    EXPECT_THAT(getTrackPoints(*charts, "heap-after-gc/before"),
                ElementsAre(isPoint(10, 300 * oneMb, 0), isPoint(20, 280 * oneMb, 1)));
    EXPECT_THAT(getTrackPoints(*charts, "heap-after-gc/after"),
                ElementsAre(isPoint(10, 220 * oneMb), isPoint(20, 150 * oneMb)));
    EXPECT_THAT(getTrackPoints(*charts, "reclaimed/young"), ElementsAre(isPoint(10, 80 * oneMb, 0)));
    EXPECT_THAT(getTrackPoints(*charts, "reclaimed/full"), ElementsAre(isPoint(20, 130 * oneMb, 1)));
    EXPECT_THAT(getTrackPoints(*charts, "interval/pause"), ElementsAre(isPoint(20, 10, 1)));
    EXPECT_THAT(getTrackPoints(*charts, "interval/full"), IsEmpty());
}

TEST(CollectionTracks, IntervalDoesNotSpanRestart)
{
    const std::vector<PlottedPoint> points
        = getTrackPoints(*makeChartData(makeHealthyLog() + makeRestartedHealthyLog()), "interval/pause");
    EXPECT_THAT(points, AllOf(SizeIs(2 * 19), Each(Field(&PlottedPoint::yAfter, DoubleNear(10, 1e-4)))));
}

TEST(CollectionTracks, AreNotOfferedForCounterSamples)
{
    const auto charts = makeChartData(readFixture("jstat-gc.txt"));
    for (const char* id : {"heap-after-gc", "reclaimed", "interval"})
        EXPECT_FALSE(charts->hasTrackContent(id)) << id;
}

TEST(DefaultTracks, SuitCollectorAndInput)
{
    const auto getIds = [](const char* name) { return makeChartData(readFixture(name))->selectTrackIds({}); };
    EXPECT_THAT(getIds("jdk8-parallel-failure.log"),
                AllOf(IsSupersetOf({"markers", "occupancy", "pauses"}), Not(Contains("cycles"))));
    EXPECT_THAT(getIds("jdk17-g1.log"), IsSupersetOf({"occupancy", "pauses", "cycles"}));
    EXPECT_THAT(getIds("jstat-gc.txt"),
                AllOf(IsSupersetOf({"occupancy", "counts", "times"}), Not(Contains("pauses"))));
    EXPECT_THAT(getIds("histogram-1.txt"), ElementsAre("classes"));
}

TEST(CpuChart, ShowsUserSysAndRealTimes)
{
    const auto charts = makeTwoPauseCharts();
    EXPECT_THAT(getPoints(*charts, ChartKind::Cpu, "cpu/user"),
                ElementsAre(isPoint(10, 0.05), isPoint(20, 3)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Cpu, "cpu/sys"),
                ElementsAre(isPoint(10, 0.01), isPoint(20, 0.5)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Cpu, "cpu/real"),
                ElementsAre(isPoint(10, 0.02), isPoint(20, 2)));
}

TEST(RatesChart, StepsAtEndOfEachGc)
{
    const auto formatLine = [](double uptimeSeconds, double allocatedMb, double oldAfterMb) {
        return formatYoungGcLine(
            {.uptimeSeconds = uptimeSeconds, .youngBeforeMb = allocatedMb, .oldAfterMb = oldAfterMb});
    };
    const auto charts = makeChartData(formatJdk8Banner() + formatLine(10, 100, 100) + formatLine(20, 50, 100)
                                      + formatLine(30, 100, 120));
    EXPECT_THAT(getPoints(*charts, ChartKind::Rates, "rates/allocation-rate"),
                ElementsAre(isPoint(10.01, 5 * oneMb, 1), isJump(20.01, 5 * oneMb, 10 * oneMb, 2),
                            isPoint(30.01, 10 * oneMb, 2)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Rates, "rates/promotion-rate"),
                ElementsAre(isPoint(10.01, 0), isJump(20.01, 0, 2 * oneMb), isPoint(30.01, 2 * oneMb)));
}

TEST(LiveSetChart, ShowsSamplesAndLeakTrend)
{
    const auto charts = makeChartData(formatJdk8Banner() + generateText(30, [](int index) {
                                          return formatFullGcLine({.uptimeSeconds = 600.0 * (index + 1),
                                                                   .oldBeforeMb = 890,
                                                                   .oldAfterMb = 100.0 + 20 * index});
                                      }));
    const std::vector<PlottedPoint> samples
        = getPoints(*charts, ChartKind::LiveSet, "live-set/after-full-gc");
    ASSERT_THAT(samples, SizeIs(30));
    EXPECT_THAT(samples[5], isPoint(3600, 200 * oneMb, 5));
    for (const auto& trend : {getPoints(*charts, ChartKind::LiveSet, "live-set/leak-trend"),
                              getPoints(*charts, ChartKind::Occupancy, "occupancy/leak-trend")}) {
        ASSERT_THAT(trend, SizeIs(2));
        EXPECT_THAT(trend[0], isPoint(600.0 * (trend[0].id + 1), (100 + 20 * trend[0].id) * oneMb, Lt(10U)));
        EXPECT_THAT(trend[1], isPoint(18'000, 680 * oneMb, 29));
    }
}

TEST(ThroughputChart, LongPauseIsDistributedOverSubsequentWindows)
{
    const Analysis analysis = analyseText(generateText(200, [](int index) {
        return formatYoungGcLine(
            {.uptimeSeconds = index + (index > 100 ? 50.0 : 0), .durationSeconds = index == 100 ? 50 : 0.01});
    }));
    const ChartData charts(analysis.view, analysis.statistics, analysis.diagnosis);
    const PointSet& points = charts.getPanels(ChartKind::Throughput).back()->series.front().points;
    EXPECT_NEAR(points.getPoints()[points.findLowerBound(130)].yAfter, 0, 0.01);
    EXPECT_NEAR(points.getPoints()[points.findLowerBound(200)].yAfter, 99, 0.3);
}

TEST(PercentilesChart, ShowsNearestRankOfEachWindow)
{
    // Pauses of 1 to 30 ms fill a single window.
    const auto charts = makeChartData(generateText(30, [](int index) {
        return formatYoungGcLine({.uptimeSeconds = 100.0 + index, .durationSeconds = (index + 1) / 1000.0});
    }));
    for (const auto& [id, seconds] : {std::pair("percentiles/pause-max", 0.03),
                                      {"percentiles/pause-p99", 0.03},
                                      {"percentiles/pause-p90", 0.027},
                                      {"percentiles/pause-p50", 0.015}})
        EXPECT_THAT(getPoints(*charts, ChartKind::Percentiles, id),
                    ElementsAre(isPoint(100, seconds, 29), isPoint(129.03, seconds, 29)))
            << id;
}

TEST(CyclesChart, ShowsDurationAtStartTime)
{
    const auto charts = makeChartData(readFixture("jdk17-g1.log"));
    // GC(7) starts at 0.380 s. Its "Concurrent Mark From Roots" lasts 3.855 ms, and the cycle 12.249 ms.
    const auto isNear
        = [](double seconds) { return FieldsAre(DoubleNear(0.38, 0.001), _, DoubleNear(seconds, 1e-8), _); };
    EXPECT_THAT(getPoints(*charts, ChartKind::Cycles, "cycles/cycle"), Contains(isNear(0.012249)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Cycles, "cycles/phase"),
                AllOf(Not(IsEmpty()), Not(Contains(isNear(0.012249)))));
}

TEST(SafepointsChart, ShowsTotalAndTimeToSafepoint)
{
    const auto charts = makeChartData(makeHealthyLog()
                                      + "300.500: Total time for which application threads were stopped: "
                                        "0.5000000 seconds, Stopping threads took: 0.1250000 seconds\n");
    EXPECT_THAT(getPoints(*charts, ChartKind::Safepoints, "safepoints/total"),
                ElementsAre(isPoint(300, 0.5, 20)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Safepoints, "safepoints/time-to-safepoint"),
                ElementsAre(isPoint(300, 0.125, 20)));
}

TEST(CountersChart, ShowsCumulativeValuesAndPercentOccupancy)
{
    const auto charts = makeChartData(
        "Timestamp   S0     S1     E      O      M     CCS    YGC     YGCT    FGC    FGCT     GCT\n"
        "     10.0  0.00  50.00  20.00  30.00  90.00  80.00     5    0.100     1    0.500    0.600\n"
        "     20.0  0.00  50.00  25.00  40.00  90.00  80.00     9    0.250     2    1.000    1.250\n");
    EXPECT_THAT(getPoints(*charts, ChartKind::Counters, "counts/young-gc"),
                ElementsAre(isPoint(10, 5), isPoint(20, 9)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Counters, "counts/old-gc"),
                ElementsAre(isPoint(10, 1), isPoint(20, 2)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Counters, "times/pause"),
                ElementsAre(isPoint(10, 0.6), isPoint(20, 1.25)));
    EXPECT_THAT(getPoints(*charts, ChartKind::Occupancy, "occupancy-percent/old"),
                ElementsAre(isPoint(10, 30), isPoint(20, 40)));
    EXPECT_THAT(getPanelTitles(*charts, ChartKind::Overview),
                ElementsAre("Occupancy (% of committed)", "Cumulative count", "Cumulative time"));
}

TEST(HistogramChart, CountsEachKindInBucketOfItsDuration)
{
    const auto histogram
        = std::get<HistogramPanel>(makeChartData(makeLogWithFullGc())->getContent(ChartKind::Histogram));
    const auto findBucket = [&](double seconds) {
        return static_cast<std::size_t>(std::ranges::upper_bound(histogram.edges, seconds * 1.0001)
                                        - histogram.edges.begin() - 1);
    };
    ASSERT_THAT(histogram.categories,
                ElementsAre(FieldsAre("Young GC", PaletteColor::Green, _),
                            FieldsAre("Full GC", PaletteColor::Red, _)));
    EXPECT_EQ(histogram.categories[0].counts.at(findBucket(0.01)), 20U);
    EXPECT_EQ(histogram.categories[1].counts.at(findBucket(1)), 1U);
    EXPECT_THAT(histogram.referenceLines,
                ElementsAre(FieldsAre(DoubleEq(1), "max 1 s"), FieldsAre(DoubleEq(1), "p99 1 s"),
                            FieldsAre(DoubleEq(0.01), "p50 10 ms")));
}

TEST(SpacesChart, IsOverviewOfHeapSummary)
{
    const auto charts = makeChartData(readFixture("heap-info.txt"));
    for (const ChartKind kind : {ChartKind::Spaces, ChartKind::Overview})
        EXPECT_THAT(
            charts->getPanels(kind).front()->bars,
            Contains(FieldsAre("Old gen", _, PaletteColor::Orange, kibibytes(52'255), kibibytes(57'344), _)));
}

TEST(ClassesChart, ShowsLargestClassFirst)
{
    const auto panel = *makeChartData(readFixture("histogram-1.txt"))->getTrack("classes");
    ASSERT_THAT(panel.bars, SizeIs(12));
    EXPECT_THAT(panel.bars[0], FieldsAre("byte[]", EndsWith("8,873 instances"), _, Bytes(12'833'952), _, _));
    EXPECT_THAT(panel.bars[1], FieldsAre("java.lang.Class", _, _, Bytes(110'168), _, _));
}

TEST(OverviewChart, StacksMarkersOccupancyPausesAndRates)
{
    const auto charts = makeChartData(makeLogWithFullGc());
    EXPECT_THAT(getPanelTitles(*charts, ChartKind::Overview),
                ElementsAre("Markers", "Occupancy", "Pauses", "Allocation and promotion"));
    EXPECT_THAT(getPoints(*charts, ChartKind::Overview, "markers/old-gen-full"),
                ElementsAre(isPoint(205, 0, 20)));
    EXPECT_THAT(getPanelTitles(*makeChartData(makeHealthyLog()), ChartKind::Overview),
                Not(Contains("Markers")));
}

TEST(OverlayChart, AlignsStartTimes)
{
    const Analysis before = analyseText(formatYoungGcLines(100, 110));
    const Analysis after
        = analyseText(formatYoungGcLine({.uptimeSeconds = 500, .durationSeconds = 0.2, .oldAfterMb = 130}));
    const ChartData charts(before.view, after.view);
    EXPECT_THAT(getPoints(charts, ChartKind::Overview, "overlay-heap/before"),
                AllOf(SizeIs(10), Contains(isPoint(109, 100 * oneMb))));
    EXPECT_THAT(getPoints(charts, ChartKind::Overview, "overlay-heap/after"),
                ElementsAre(isPoint(100, 130 * oneMb)));
    EXPECT_THAT(getPoints(charts, ChartKind::Overview, "overlay-pauses/after"),
                ElementsAre(isPoint(100, 0.2)));
}

TEST(ChartRegistry, EnumeratorsMatchRows)
{
    using enum ChartKind;
    const auto ids = std::array{Overview,    Occupancy, Pauses, Histogram,  Rates,    LiveSet, Throughput,
                                Percentiles, Cpu,       Cycles, Safepoints, Counters, Spaces,  Classes}
        | std::views::transform([](ChartKind kind) { return getChartKindInfo(kind).name; })
        | std::ranges::to<std::vector>();
    EXPECT_THAT(ids,
                ElementsAre("overview", "occupancy", "pauses", "histogram", "rates", "live-set", "throughput",
                            "percentiles", "cpu", "cycles", "safepoints", "counters", "spaces", "classes"));
}

TEST(ChartRegistry, ContentTestsAgreeWithBuildersAndSeriesIdsAreUnique)
{
    std::vector<std::string> names = listFixtureLogs();
    names.insert(names.end(), {"jstat-gc.txt", "heap-info.txt", "histogram-1.txt"});
    for (const std::string& name : names) {
        const auto charts = makeChartData(readFixture(name));
        std::set<const Panel*> panels;
        for (const TrackDefinition& track : getTrackDefinitions()) {
            EXPECT_EQ(charts->hasTrackContent(track.id), !charts->getTrack(track.id)->isEmpty())
                << name << ' ' << track.id;
            panels.insert(charts->getTrack(track.id).get());
        }
        for (const ChartKind kind : {ChartKind::Overview, ChartKind::Histogram, ChartKind::Sizing})
            EXPECT_EQ(charts->hasContent(kind), !isContentEmpty(charts->getContent(kind)))
                << name << ' ' << getChartKindInfo(kind).name;
        std::set<std::string> ids;
        for (const Panel* panel : panels) {
            for (const Series& series : panel->series)
                EXPECT_TRUE(ids.insert(series.id).second) << name << ": duplicate series id " << series.id;
        }
    }
}

TEST(HistogramPanel, HasNoReferenceLineForUnknownPercentile)
{
    PauseHistogram histogram;
    histogram.edges = {0.1, 0.2};
    histogram.counts.emplace_back().front() = 1;
    histogram.maxPause = 150ms;
    EXPECT_THAT(buildHistogramPanel(histogram).referenceLines,
                testing::ElementsAre(testing::Field(&Tick::label, "max 150 ms")));
}

} // namespace
} // namespace gclens
