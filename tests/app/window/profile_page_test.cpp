#include "app/window/profile/flame_graph_view.h"
#include "charts/minimap.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/jfr_writer.h"

#include <QTreeView>

namespace gclens {
namespace {

class ProfilePageTest : public MainWindowTest {
protected:
    void openProfile(const JfrWriter& writer = makeShopRecording(), const char* name = "shop.jfr")
    {
        openLog(directory.writeFile(name, writer.writeChunk()));
        clickTab("pages", "Profile");
    }
    FlameGraphView& getGraph() const { return *findWidget<FlameGraphView>("flame-graph"); }
    bool waitForCell(const char* table, int row, int column, const char* text) const
    {
        const QAbstractItemModel& model = *findWidget<QTreeView>(table)->model();
        return waitUntil(
            [&] { return model.index(row, column).data().toString().contains(QLatin1String(text)); });
    }
    void selectSeconds(double from, double to)
    {
        const Minimap& strip = *findWidget<Minimap>("profile-range");
        dragMouse(strip.mapTo(&window, QPoint(strip.toPixelX(from), 10)),
                  strip.mapTo(&window, QPoint(strip.toPixelX(to), 10)));
    }
};

TEST_F(ProfilePageTest, DragAcrossRangeShowsItsTopMethod)
{
    openProfile();
    ASSERT_TRUE(waitForLabelText("profile-summary", "120 MB in 60 samples"));
    EXPECT_TRUE(waitForCell("profile-methods", 0, 0, "shop.Report.render"));
    selectSeconds(9.6, 19.6);
    ASSERT_TRUE(waitForLabelText("profile-summary", "10 MB in 10 samples"));
    EXPECT_TRUE(waitForCell("profile-methods", 0, 0, "java.util.Arrays.copyOf"));
    EXPECT_TRUE(getGraph().findFrameRect("shop.Report.render").isNull());
}

TEST_F(ProfilePageTest, ClickZoomsToFrameAndListsCallers)
{
    openProfile();
    ASSERT_TRUE(waitForLabelText("profile-summary", "60 samples"));
    const int fullWidth = getGraph().findFrameRect("all").width();
    const QRect frame = getGraph().findFrameRect("shop.Cart.add");
    EXPECT_NEAR(frame.width(), fullWidth / 4.0, 2);
    QTest::mouseClick(getGraph().viewport(), Qt::LeftButton, {}, frame.center());
    EXPECT_EQ(getGraph().findFrameRect("shop.Cart.add").width(), fullWidth);
    EXPECT_THAT(getLabelText("profile-frame"), testing::StartsWith("shop.Cart.add: 30 MB, 30 samples"));
    const QAbstractItemModel& neighbours = *findWidget<QTreeView>("profile-neighbours")->model();
    EXPECT_TRUE(waitUntil([&] {
        return neighbours.index(0, 0, neighbours.index(0, 0)).data() == QStringLiteral("shop.Main.run");
    }));
    QTest::keyClick(&getGraph(), Qt::Key_Escape);
    EXPECT_EQ(getGraph().findFrameRect("shop.Cart.add"), frame);
}

TEST_F(ProfilePageTest, SearchInversionAndThreadFilterChangeGraph)
{
    openProfile();
    QTest::keyClicks(findWidget<QLineEdit>("profile-search"), QStringLiteral("cart"));
    EXPECT_TRUE(waitForLabelText("profile-summary", "matched: 25"));
    clickButton("profile-inverted");
    EXPECT_TRUE(waitUntil([&] {
        return getGraph().findFrameRect("java.util.Arrays.copyOf").top()
            < getGraph().findFrameRect("shop.Cart.add").top();
    }));
    clickTab("profile-details", "Threads");
    ASSERT_TRUE(waitForCell("profile-threads", 0, 0, "reporter"));
    const auto* threads = findWidget<QTreeView>("profile-threads");
    QTest::mouseClick(threads->viewport(), Qt::LeftButton, {},
                      threads->visualRect(threads->model()->index(0, 0)).center());
    EXPECT_TRUE(waitForLabelText("profile-summary", "90 MB in 30 samples"));
    clickButton("profile-clear-filter");
    EXPECT_TRUE(waitForLabelText("profile-summary", "120 MB in 60 samples"));
}

TEST_F(ProfilePageTest, BaselineOfAnotherRecordingGivesChangeColumn)
{
    openProfile();
    clickButton("profile-baseline");
    JfrWriter later(0, 1000, JfrWriter::defaultJvmStartMs + 900'000);
    later.addAllocationSample(1, "shop.Main.run;shop.Report.render", 1000);
    openProfile(later, "later.jfr");
    clickButton("profile-differential");
    EXPECT_TRUE(waitForLabelText("profile-summary", "baseline: shop.jfr"));
    EXPECT_TRUE(waitForCell("profile-methods", 0, 5, "+25.0 pp"));
}

TEST_F(ProfilePageTest, TimelineHasTracksOfRecording)
{
    JfrWriter writer = makeShopRecording();
    writer.addEvent("JavaMonitorEnter", 1000, 3000,
                    {{"eventThread", writer.addThread("web-1")}, {"monitorClass", writer.addClass("Cache")}});
    openLog(directory.writeFile("shop.jfr", writer.writeChunk()));
    ASSERT_TRUE(waitUntil([&] { return !getTimeline().hasPendingTracks(); }));
    std::vector<std::string> names;
    for (const SeriesVisibility& series : getTimeline().getSeriesVisibility())
        names.push_back(series.name);
    EXPECT_THAT(names, testing::IsSupersetOf({"Report.render", "Cart.add", "Lock", "JVM user", "Machine"}));
    const ChartData& charts = getTimeline().getChartData();
    EXPECT_EQ(charts.getTrack("cpu-load")->series.front().points.interpolateY(30), 25);
    EXPECT_NEAR(charts.getTrack("allocation-sites")->series.front().points.interpolateY(45).value_or(0),
                3 << 20, 1 << 20);
    const Series& waits = charts.getTrack("waits")->series.front();
    EXPECT_EQ(waits.describeBlock(waits.points.getPointId(0)).label, "web-1: a lock of class Cache");
}

} // namespace
} // namespace gclens
