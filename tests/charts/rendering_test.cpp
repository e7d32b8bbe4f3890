#include "charts/chart_export.h"
#include "charts/chart_view.h"
#include "tests/charts/chart_fixture.h"

#include <QXmlStreamReader>

namespace gclens {
namespace {

using namespace testing;

/// The expected RGB values, independent of Theme.
struct ThemeColors {
    Appearance appearance;
    QRgb background;
    QRgb axis;
    QRgb blue;
    QRgb green;
    QRgb orange;
    QRgb red;
};

std::ostream& operator<<(std::ostream& out, const ThemeColors& colors)
{
    return out << (colors.appearance == Appearance::Dark ? "Dark" : "Light");
}

/// An exported chart. Values are located from the tick marks in the image, as a reader would locate them, so
/// a test fails if the data and the axes disagree.
class RenderedChart {
public:
    RenderedChart(const std::shared_ptr<const ChartData>& charts, ChartOptions options,
                  const ThemeColors& colors)
    {
        options.appearance = colors.appearance;
        const PreparedChart prepared(charts, options, {900, 500});
        m_image = renderChartImage(prepared);
        for (QXmlStreamReader svg(renderChart(prepared, ImageFormat::Svg)); !svg.atEnd();) {
            if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text")
                texts.push_back(svg.readElementText().toStdString());
        }
        findAxes(colors.axis);
    }

    QRgb getColor(int x, int y) const { return m_image.pixel(x, y) & RGB_MASK; }
    int countPixels(QRgb color) const
    {
        return static_cast<int>(
            std::ranges::count_if(std::views::cartesian_product(std::views::iota(0, m_image.width()),
                                                                std::views::iota(0, m_image.height())),
                                  [&](const auto& position) {
                                      return getColor(std::get<0>(position), std::get<1>(position)) == color;
                                  }));
    }
    /// `tickRange` holds the values of the first and the last tick of the bottom panel.
    int toPixelX(double value, Interval tickRange) const
    {
        return interpolatePixel(m_xTickPixels, value, tickRange);
    }
    int toPixelY(double value, Interval tickRange) const
    {
        return interpolatePixel(m_yTickPixels, value, tickRange);
    }

    std::vector<std::string> texts; ///< In the order of painting.
    std::vector<int> panelBottoms;

private:
    static int interpolatePixel(const std::vector<int>& tickPixels, double value, Interval tickRange)
    {
        return static_cast<int>(std::lround(std::lerp(tickPixels.at(0), tickPixels.at(tickPixels.size() - 1),
                                                      (value - tickRange.from) / tickRange.getLength())));
    }

    void findAxes(QRgb axisColor)
    {
        constexpr int tickOffset = 3; // Tick marks extend 4 pixels outwards from the axis line.
        const auto columns = std::views::iota(0, m_image.width());
        for (int y = 0; y < m_image.height(); ++y) {
            if (std::ranges::count_if(columns, [&](int x) { return getColor(x, y) == axisColor; })
                > m_image.width() / 2)
                panelBottoms.push_back(y);
        }
        const int bottom = panelBottoms.at(panelBottoms.size() - 1);
        for (const int x : columns) {
            if (getColor(x, bottom + tickOffset) == axisColor)
                m_xTickPixels.push_back(x);
        }
        const auto left
            = std::ranges::find_if(columns, [&](int x) { return getColor(x, bottom - 1) == axisColor; });
        for (int y = bottom; left != columns.end() && getColor(*left, y) != getColor(0, 0); --y) {
            if (getColor(*left - tickOffset, y) == axisColor)
                m_yTickPixels.push_back(y);
        }
    }

    QImage m_image;
    std::vector<int> m_xTickPixels;
    std::vector<int> m_yTickPixels;
};

class ChartRendering : public TestWithParam<ThemeColors> {
protected:
    RenderedChart renderLog(const std::string& text, const ChartOptions& options) const
    {
        return {makeChartData(text), options, colors};
    }

    static constexpr Interval uptimeTicks{30, 180};
    const ThemeColors colors = GetParam();
};

TEST_P(ChartRendering, PausesAreAtTheirTimeAndDuration)
{
    const RenderedChart chart = renderLog(makeLogWithFullGc(), {.kind = ChartKind::Pauses});
    ASSERT_THAT(chart.texts,
                ElementsAre("gc.log", "Markers", "Old gen full (inferred)", "Pauses", "Young GC", "Full GC",
                            "Pause goal (400 ms)", "0", "200 ms", "400 ms", "600 ms", "800 ms", "1 s",
                            "1 s Full GC", "30 s", "60 s", "90 s", "120 s", "150 s", "180 s", "Uptime"));
    const auto getColorAt = [&](double uptimeSeconds, double durationSeconds) {
        return chart.getColor(chart.toPixelX(uptimeSeconds, uptimeTicks),
                              chart.toPixelY(durationSeconds, {0, 1}));
    };
    for (int uptimeSeconds = 10; uptimeSeconds <= 200; uptimeSeconds += 10)
        EXPECT_NE(getColorAt(uptimeSeconds + 0.1, 0.005), colors.background) << uptimeSeconds;
    EXPECT_EQ(getColorAt(45, 0.005), colors.background);
    EXPECT_EQ(getColorAt(40.1, 0.05), colors.background);
    EXPECT_EQ(getColorAt(205.1, 0.99), colors.red);
    EXPECT_EQ(getColorAt(205.1, 0.5), colors.red);
    EXPECT_EQ(getColorAt(203, 0.5), colors.background);
}

TEST_P(ChartRendering, MarkerIsDiamondAtItsTime)
{
    const RenderedChart chart = renderLog(makeLogWithFullGc(), {.kind = ChartKind::Pauses});
    ASSERT_THAT(chart.panelBottoms, SizeIs(2));
    const int x = chart.toPixelX(205, uptimeTicks);
    const int y = chart.panelBottoms.front() - 7; // The lane is 16 pixels high.
    EXPECT_EQ(chart.getColor(x, y), colors.orange);
    EXPECT_EQ(chart.getColor(x, y - 3), colors.orange);
    EXPECT_EQ(chart.getColor(x + 4, y + 3), colors.background);
    EXPECT_EQ(chart.getColor(x - 8, y), colors.background);
}

TEST_P(ChartRendering, HiddenSeriesAndMarkersAreNotDrawn)
{
    const RenderedChart chart
        = renderLog(makeLogWithFullGc(),
                    {.kind = ChartKind::Pauses,
                     .visibilityOverrides = {{"markers/old-gen-full", false}, {"pauses/full", false}}});
    EXPECT_EQ(chart.countPixels(colors.orange), 0);
    EXPECT_EQ(chart.countPixels(colors.red), 0);
    EXPECT_GT(chart.countPixels(colors.green), 20 * 25);
    EXPECT_THAT(chart.texts, AllOf(Not(Contains("Full GC")), Not(Contains("1 s"))));
}

TEST_P(ChartRendering, ZoomedHeapLineConnectsOccupancyValues)
{
    const RenderedChart chart = renderLog(makeHealthyLog(),
                                          {.kind = ChartKind::Occupancy,
                                           .range = Interval{36, 84},
                                           .visibilityOverrides = {{"occupancy/heap-committed", false}}});
    ASSERT_THAT(chart.texts,
                ElementsAre("gc.log", "Occupancy", "Heap", "Young gen", "Old gen", "0", "32 MB", "64 MB",
                            "96 MB", "128 MB", "160 MB", "192 MB", "40 s", "50 s", "60 s", "70 s", "80 s",
                            "Uptime"));
    const auto getColorAt = [&](double uptimeSeconds, double sizeMb) {
        return chart.getColor(chart.toPixelX(uptimeSeconds, {40, 80}), chart.toPixelY(sizeMb, {0, 192}));
    };
    // Between two GCs, the heap rises from 100 to 200 MB and the young generation from 0 to 100 MB.
    EXPECT_EQ(getColorAt(50, 200), colors.blue);
    EXPECT_EQ(getColorAt(50, 100), colors.blue);
    EXPECT_NE(getColorAt(55, 150), colors.background);
    EXPECT_NE(getColorAt(55, 50), colors.background);
    EXPECT_EQ(getColorAt(55, 145), colors.background);
    EXPECT_EQ(getColorAt(55, 155), colors.background);
}

TEST_P(ChartRendering, HistogramBarsReachTheirCounts)
{
    const RenderedChart chart = renderLog(makeLogWithFullGc(), {.kind = ChartKind::Histogram});
    ASSERT_THAT(chart.texts,
                ElementsAre("gc.log", "Pauses by duration", "Young GC", "Full GC", "max 1 s", "p99 1 s",
                            "p50 10 ms", "10 ms", "20 ms", "50 ms", "100 ms", "200 ms", "500 ms", "1 s",
                            "Pause duration", "1", "2", "5", "10", "20", "50", "Pause count"));
    const auto getColorAt = [&](double seconds, double count) {
        return chart.getColor(chart.toPixelX(std::log10(seconds), {-2, 0}),
                              chart.toPixelY(std::log10(count), {0, std::log10(50)}));
    };
    EXPECT_EQ(getColorAt(0.0105, 19), colors.green);
    EXPECT_EQ(getColorAt(0.0105, 22), colors.background);
    EXPECT_EQ(getColorAt(1.05, 0.9), colors.red);
    EXPECT_EQ(getColorAt(1.05, 1.1), colors.background);
}

INSTANTIATE_TEST_SUITE_P(
    Themes, ChartRendering,
    Values(ThemeColors{Appearance::Light, 0xffffff, 0xb4bac2, 0x0072b2, 0x009e73, 0xe69f00, 0xd54000},
           ThemeColors{Appearance::Dark, 0x1e2126, 0x565d66, 0x4a9fe0, 0x2fbf95, 0xf0b030, 0xff6e3a}),
    PrintToStringParamName());

TEST(ChartView, SeriesWithEqualNamesToggleSeparately)
{
    const Analysis analysis = analyseText(makeHealthyLog());
    ChartView view(std::make_shared<ChartData>(analysis.view, analysis.view), {});
    view.setSeriesVisible("overlay-pauses/before", false);
    EXPECT_THAT(view.getSeriesVisibility(),
                ElementsAre(FieldsAre("overlay-heap/before", "Before", true),
                            FieldsAre("overlay-heap/after", "After", true),
                            FieldsAre("overlay-pauses/before", "Before", false),
                            FieldsAre("overlay-pauses/after", "After", true)));
}

} // namespace
} // namespace gclens
