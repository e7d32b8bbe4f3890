#include "charts/chart_export.h"
#include "charts/plot/crosshair.h"
#include "charts/plot/rect_filling.h"
#include "tests/charts/chart_fixture.h"

#include <QPaintEngine>

#include <random>

namespace gclens {
namespace {

using namespace testing;

/// Records the texts that are painted, with their rectangles.
class TextRecorder final : public QPaintDevice, private QPaintEngine {
public:
    TextRecorder()
        : QPaintEngine(AllFeatures)
    {
    }
    QPaintEngine* paintEngine() const override { return const_cast<TextRecorder*>(this); }

    std::vector<std::pair<std::string, QRectF>> texts;

private:
    int metric(PaintDeviceMetric metricId) const override
    {
        switch (metricId) {
        case PdmWidth:
        case PdmHeight: return 2000;
        case PdmDevicePixelRatio: return 1;
        case PdmDevicePixelRatioScaled: return static_cast<int>(devicePixelRatioFScale());
        default: return QImage(1, 1, QImage::Format_RGB32).logicalDpiX();
        }
    }
    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*state*/) override { }
    void drawPixmap(const QRectF& /*target*/, const QPixmap& /*pixmap*/, const QRectF& /*source*/) override {
    }
    void drawPath(const QPainterPath& /*path*/) override { }
    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override { }
    void drawTextItem(const QPointF& baseline, const QTextItem& item) override
    {
        const double height = QFontMetricsF(item.font()).capHeight();
        texts.emplace_back(item.text().toStdString(),
                           painter()->transform().mapRect(
                               QRectF(baseline.x(), baseline.y() - height, item.width(), height)));
    }
};

/// Tracks on the axis of a log, laid out and painted as in the window.
class PaintedTracks {
public:
    PaintedTracks(std::shared_ptr<const ChartData> charts, const TimelinePanels& panels,
                  std::optional<Interval> range, QSize size = {900, 500})
        : m_charts(std::move(charts))
        , m_options{.range = range}
        , m_timeline(panels, m_charts->getAxis(), m_options, QFont(), QRect({}, size), Timeline::Mode::Editor)
        , m_image(size, QImage::Format_RGB32)
    {
        m_image.fill(Qt::white);
        for (QPaintDevice* device : std::initializer_list<QPaintDevice*>{&m_image, &m_recorder}) {
            QPainter painter(device);
            m_timeline.draw(painter);
        }
    }
    PaintedTracks(const std::shared_ptr<const ChartData>& charts, const char* trackId,
                  std::optional<Interval> range = std::nullopt)
        : PaintedTracks(charts, {charts->getTrack(trackId)}, range)
    {
    }

    std::vector<std::string> getTexts() const
    {
        return m_recorder.texts | std::views::keys | std::ranges::to<std::vector>();
    }
    const auto& getTextRects() const { return m_recorder.texts; }
    /// Returns the axis coordinate of the middle of `text`, or NaN if it was not painted.
    double findTextX(std::string_view text) const
    {
        const auto found
            = std::ranges::find_if(m_recorder.texts, [&](const auto& item) { return item.first == text; });
        return found == m_recorder.texts.end()
            ? unknownValue
            : m_timeline.getTransform().toAxisX(found->second.center().x());
    }
    /// `y` is ignored for a series in a lane.
    QPoint toPixel(double x, double y, std::size_t seriesIndex = 0, std::size_t trackIndex = 0) const
    {
        const Timeline::Track& track = m_timeline.getTracks().at(trackIndex);
        const PlotTransform transform
            = m_timeline.makePlot(track).getTransform(track.panel->series.at(seriesIndex));
        return {static_cast<int>(transform.toPixelX(x)),
                track.panel->unit == Unit::None ? transform.area.top() + 3 : qRound(transform.toPixelY(y))};
    }
    QColor getColor(double x, double y, std::size_t seriesIndex = 0) const
    {
        return m_image.pixelColor(toPixel(x, y, seriesIndex));
    }
    /// Returns "name: value" for each value at the mouse position `position`.
    std::vector<std::string> readAt(QPoint position) const
    {
        std::vector<std::string> lines;
        for (const TrackReadout& track :
             readValues(m_timeline, m_options, findCrosshairAt(m_timeline, position).value())) {
            for (const TrackReadout::Value& value : track.values)
                lines.push_back(value.name + ": " + value.text);
        }
        return lines;
    }

private:
    std::shared_ptr<const ChartData> m_charts;
    ChartOptions m_options;
    Timeline m_timeline;
    QImage m_image;
    TextRecorder m_recorder;
};

constexpr double bytesPerMb = 1024 * 1024;

QColor getLightTint(PaletteColor paletteColor, float blendRatio)
{
    return Theme(Appearance::Light).getTint(paletteColor, blendRatio).rgb();
}

/// 2,000 pauses at intervals of 5 s. Every 40th is a Full GC of 190 ms, and two Young GCs take 4.55 s and 1.2
/// s.
std::string makeLogWithFreeze()
{
    return formatJdk8Banner() + generateText(2000, [](int index) {
               const double uptimeSeconds = 5.0 * (index + 1);
               if (index % 40 == 39)
                   return formatFullGcLine({.uptimeSeconds = uptimeSeconds, .durationSeconds = 0.19});
               return formatYoungGcLine({.uptimeSeconds = uptimeSeconds,
                                         .durationSeconds = index == 600 ? 4.55
                                             : index == 1500             ? 1.2
                                                                         : 0.01});
           });
}

TEST(PauseTrack, LabelsPausesAboveGoalAtTheirTimes)
{
    const auto charts = makeChartData(makeLogWithFreeze());
    const PaintedTracks whole(charts, "pauses");
    EXPECT_NEAR(whole.findTextX("4.55 s Young GC"), 3005, 30);
    EXPECT_NEAR(whole.findTextX("1.2 s Young GC"), 7505, 30);
    EXPECT_THAT(whole.getTexts(), Not(Contains(HasSubstr("190 ms"))));
    EXPECT_EQ(whole.getColor(3005, 4), QColor(0x009e73));
    EXPECT_EQ(whole.getColor(4100, 3.5), QColor(Qt::white));

    // Without a pause above the goal, only the longest visible one is labelled.
    const PaintedTracks zoomed(charts, "pauses", Interval{4100, 5100});
    EXPECT_THAT(zoomed.getTexts(),
                AllOf(Contains("190 ms Full GC").Times(1), Not(Contains(HasSubstr("4.55")))));
}

TEST(PauseTrack, NoteOfFarGoalLeavesRoomForLabel)
{
    const auto charts = makeChartData(makeHealthyLog()
                                      + formatYoungGcLine({.uptimeSeconds = 210, .durationSeconds = 0.05}));
    const PaintedTracks tracks(charts, {charts->getTrack("pauses")}, std::nullopt, {900, 150});
    EXPECT_THAT(tracks.getTexts(),
                AllOf(Contains("50 ms Young GC"), Contains(HasSubstr("Pause goal 400 ms"))));
}

TEST(PauseTrack, DrawsGoalOfAnalysis)
{
    const Analysis analysis = analyseText(makeLogWithFullGc(), {}, {.maxPause = 700ms});
    const PaintedTracks tracks(
        std::make_shared<ChartData>(analysis.view, analysis.statistics, analysis.diagnosis), "pauses");
    EXPECT_THAT(tracks.getTexts(), Contains("Pause goal (700 ms)"));
    const auto isRedAt
        = [&](int x) { return tracks.getColor(x, 0.7).red() > tracks.getColor(x, 0.7).green() + 30; };
    EXPECT_GT(std::ranges::count_if(std::views::iota(20, 120), isRedAt), 50);
}

TEST(PauseTrack, ZoomedPauseHasTrueLengthAndPhases)
{
    const auto charts = makeChartData(
        formatUnifiedLine(1, "Using G1")
        + "[10.000s][info][gc,start] GC(0) Pause Young (Normal) (G1 Evacuation Pause)\n"
        + "[11.000s][info][gc,phases] GC(0)   Pre Evacuate Collection Set: 300.0ms\n"
        + "[11.000s][info][gc,phases] GC(0)   Evacuate Collection Set: 700.0ms\n"
        + formatUnifiedLine(11, "GC(0) Pause Young (Normal) (G1 Evacuation Pause) 100M->20M(256M) 1000.000ms")
        + formatUnifiedLine(20, "GC(1) Pause Young (Normal) (G1 Evacuation Pause) 100M->20M(256M) 1.000ms"));
    const PaintedTracks tracks(charts, "pauses", Interval{9.9, 11.1});
    EXPECT_NEAR(tracks.findTextX("Pre Evacuate Collection Set"), 10.15, 0.01);
    EXPECT_NEAR(tracks.findTextX("Evacuate Collection Set  700 ms"), 10.65, 0.01);
    EXPECT_EQ(tracks.getColor(9.99, 0.1), QColor(Qt::white));
    EXPECT_EQ(tracks.getColor(10.01, 0.1), getLightTint(PaletteColor::Green, 0.58F));
    EXPECT_EQ(tracks.getColor(10.99, 0.1), getLightTint(PaletteColor::Green, 0.42F));
    EXPECT_EQ(tracks.getColor(11.01, 0.1), QColor(Qt::white));

    const PaintedTracks inside(charts, "pauses", Interval{10.4, 10.8});
    EXPECT_THAT(inside.getTexts(), IsSupersetOf({"1 s Young GC", "Evacuate Collection Set  700 ms"}));
}

TEST(OccupancyTrack, StatesFarLimitsWithoutFlatteningData)
{
    // The heap peaks at 200 MB, and 1,000 MB are committed.
    const PaintedTracks far(makeChartData(formatJdk8Banner() + formatYoungGcLines(1, 20)), "occupancy");
    EXPECT_THAT(far.getTexts(),
                AllOf(Contains("192 MB"), Not(Contains("256 MB")), Contains("Max heap size (1 GB)"),
                      Contains(HasSubstr("Heap committed 1000 MB")),
                      Contains(HasSubstr("Max heap size 1 GB"))));
    const PaintedTracks near(makeChartData(formatJdk8Banner() + formatYoungGcLines(1, 20)
                                           + formatFullGcLine({.uptimeSeconds = 30, .oldBeforeMb = 800})),
                             "occupancy");
    EXPECT_THAT(near.getTexts(), AllOf(Contains("1 GB"), Not(Contains(HasSubstr("Max heap size 1 GB")))));
}

Series makeTestSeries(const char* name, SeriesStyle style,
                      const std::vector<std::pair<double, float>>& points)
{
    Series series{name, name, style};
    for (const auto& [x, y] : points)
        series.points.add({x, y, y}, static_cast<PointId>(x * 1000));
    return series;
}

TEST(StackedArea, StacksSparseAndDenseSeriesAndKeepsSpike)
{
    const auto charts = makeChartData(makeHealthyLog());
    for (const int pointCount : {11, 301, 20'001}) {
        SCOPED_TRACE(pointCount);
        std::vector<std::pair<double, float>> lower;
        std::vector<std::pair<double, float>> upper;
        for (int index = 0; index < pointCount; ++index) {
            lower.emplace_back(50 + 100.0 * index / (pointCount - 1), 30);
            upper.emplace_back(lower.back().first, index == pointCount / 2 ? 60 : 20);
        }
        Panel panel{.title = "Regions", .unit = Unit::Number};
        panel.add(makeTestSeries("Old", {PaletteColor::Orange, DrawMode::StackedArea}, lower));
        panel.add(makeTestSeries("Eden", {PaletteColor::Green, DrawMode::StackedArea}, upper));
        const PaintedTracks tracks(charts, makeTimeline(std::move(panel)), Interval{40, 160});
        EXPECT_EQ(tracks.getColor(65, 27), getLightTint(PaletteColor::Orange, 0.8F));
        EXPECT_EQ(tracks.getColor(65, 47), getLightTint(PaletteColor::Green, 0.8F));
        EXPECT_EQ(tracks.getColor(65, 53), QColor(Qt::white));
        EXPECT_EQ(tracks.getColor(155, 27), QColor(Qt::white));
        EXPECT_EQ(tracks.getColor(100, 85), getLightTint(PaletteColor::Green, 0.8F));
        EXPECT_THAT(tracks.readAt(tracks.toPixel(60, 10)), ElementsAre("Old: 30", "Eden: 20"));
    }
}

TEST(IntervalLane, DrawsBlocksThatStartBeforeVisibleRange)
{
    Panel panel{.title = "Cycles"};
    Series cycles = makeTestSeries("Major", {PaletteColor::Blue, DrawMode::IntervalLane},
                                   {{10, 100}, {12, 1}, {14, 1}, {16, 1}});
    cycles.lane = "Old gen";
    panel.add(std::move(cycles));
    panel.add(makeTestSeries("Minor", {PaletteColor::Green, DrawMode::IntervalLane}, {{120, 20}}));
    const PaintedTracks tracks(makeChartData(makeHealthyLog()), makeTimeline(std::move(panel)),
                               Interval{50, 150});
    EXPECT_EQ(tracks.getColor(108, 0, 0), getLightTint(PaletteColor::Blue, 0.26F));
    EXPECT_EQ(tracks.getColor(112, 0, 0), QColor(Qt::white));
    EXPECT_EQ(tracks.getColor(112, 0, 1), QColor(Qt::white));
    EXPECT_EQ(tracks.getColor(139, 0, 1), getLightTint(PaletteColor::Green, 0.26F));
    EXPECT_NEAR(tracks.findTextX("Minor  20 s"), 130, 1);
    EXPECT_THAT(tracks.getTexts(), Contains("Old gen"));
    EXPECT_THAT(tracks.readAt(tracks.toPixel(80, 0)), ElementsAre("Major: 100 s"));
}

TEST(Crosshair, ReadsAllTracks)
{
    const auto charts = makeChartData(makeLogWithFullGc());
    const PaintedTracks tracks(charts,
                               {charts->getTrack("occupancy"), charts->getTrack("pauses"),
                                charts->getTrack("reclaimed"), charts->getTrack("interval"),
                                charts->getTrack("rates")},
                               Interval{35, 75}, {900, 700});
    EXPECT_THAT(tracks.readAt(tracks.toPixel(50.3, 150 * bytesPerMb)),
                ElementsAre("Heap: 200 MB → 100 MB", "Young gen: 100 MB → 0 B", "Old gen: 100 MB",
                            "Heap committed: 1000 MB", "Young GC: 10 ms", "Pause goal: 400 ms",
                            "Young GC: 100 MB", "Between pauses: 10 s", "Allocation rate: 10 MB/s",
                            "Promotion rate: 0 B/s"));
    // Between events, an interpolated value is marked, and no pause is reported.
    EXPECT_THAT(tracks.readAt(tracks.toPixel(55, 150 * bytesPerMb)),
                AllOf(Contains("Heap: ≈ 150 MB"), Contains("Old gen: 100 MB"),
                      Not(Contains(StartsWith("Young GC")))));
}

TEST(Crosshair, SnapsToLongestPauseInPixelColumn)
{
    const PaintedTracks tracks(makeChartData(makeLogWithFreeze()), "pauses");
    EXPECT_THAT(tracks.readAt(tracks.toPixel(3050, 3)), Contains("Young GC: 4.55 s"));
}

class TrackTextLayout : public TestWithParam<std::string> { };

TEST_P(TrackTextLayout, NoTextOverlapsOrLeavesBounds)
{
    const auto charts = makeChartData(readFixture(GetParam()));
    const QSize size(860, 620); // The width between the side panes at 1366x768.
    const PaintedTracks tracks(charts, charts->getPanels(ChartKind::Overview), std::nullopt, size);
    const auto& texts = tracks.getTextRects();
    ASSERT_THAT(texts, SizeIs(Gt(10U)));
    for (auto text = texts.begin(); text != texts.end(); ++text) {
        EXPECT_TRUE(QRectF({}, size).contains(text->second)) << text->first;
        for (const auto& other : std::ranges::subrange(texts.begin(), text))
            EXPECT_FALSE(other.second.intersects(text->second)) << other.first << " and " << text->first;
    }
}

INSTANTIATE_TEST_SUITE_P(Fixtures, TrackTextLayout,
                         Values("jdk8-parallel-failure.log", "jdk8-cms-failure.log", "jdk17-g1.log",
                                "jdk25-zgc.log", "jdk17-shenandoah.log", "jstat-gc.txt", "histogram-1.txt"),
                         makeTestName);

TEST(ChartExport, DrawsIntoTargetRectangle)
{
    const auto charts = makeChartData(makeLogWithFullGc());
    const QRectF target(300, 200, 450, 250);
    for (const auto& [kind, title] :
         {std::pair(ChartKind::Overview, "Occupancy"), {ChartKind::Histogram, "Pause count"}}) {
        TextRecorder recorder;
        {
            QPainter painter(&recorder);
            drawChart(painter, target, {charts, {.kind = kind}, {900, 500}});
        }
        EXPECT_THAT(recorder.texts, Contains(Pair(title, _)));
        for (const auto& [text, rect] : recorder.texts)
            EXPECT_TRUE(target.contains(rect)) << text;
    }
}

TEST(RectFilling, GroupedColumnsCoverSamePixels)
{
    std::minstd_rand random(static_cast<unsigned>(UnitTest::GetInstance()->random_seed()));
    QList<QRect> columns;
    for (int x = 0; x < 500; x += 1 + static_cast<int>(random() % 20 == 0))
        columns.append({x, static_cast<int>(random() % 30), 1, static_cast<int>(random() % 60)});
    QImage expected(500, 100, QImage::Format_RGB32);
    expected.fill(Qt::white);
    QImage actual = expected.copy();
    {
        QPainter expectedPainter(&expected);
        for (const QRect& column : columns) {
            if (!column.isEmpty())
                expectedPainter.fillRect(column, Qt::black);
        }
        QPainter actualPainter(&actual);
        fillColumns(actualPainter, columns, Qt::black);
    }
    EXPECT_TRUE(actual == expected);
}

TEST(PointSet, FindsFirstPointAtLeast)
{
    PointSet points;
    for (PointId id = 0; id < 10'000; ++id)
        points.add({1.0 * id, 0, id == 17 || id == 4096 || id == 9999 ? 5.0F : 1.0F}, id);
    points.updateIndex();
    EXPECT_EQ(points.findFirstAtLeast(5, 0), 17U);
    EXPECT_EQ(points.findFirstAtLeast(5, 18), 4096U);
    EXPECT_EQ(points.findFirstAtLeast(5, 4097), 9999U);
    EXPECT_EQ(points.findFirstAtLeast(6, 0), 10'000U);
}

} // namespace
} // namespace gclens
