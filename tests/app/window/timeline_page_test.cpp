#include "app/window/timeline/timeline_page.h"
#include "charts/minimap.h"
#include "tests/app/window/window_fixture.h"

#include <QMenu>
#include <QScrollBar>

#include <fstream>

namespace gclens {
namespace {

using namespace testing;

class TrackControlTest : public MainWindowTest {
protected:
    void SetUp() override
    {
        MainWindowTest::SetUp();
        openLog(healthyLogPath);
        getTimeline().setFocus();
    }

    std::vector<std::string> getTrackIds() const
    {
        return getTimeline().getTimeline()->getTracks()
            | std::views::transform([](const Timeline::Track& track) { return track.state.id; })
            | std::ranges::to<std::vector>();
    }
    const Timeline::Track& getTrack(const char* id) const
    {
        const Timeline::Track* track = getTimeline().getTimeline()->findTrack(id);
        if (!track)
            throw std::out_of_range(std::string("No track has the id ") + id);
        return *track;
    }
    QPoint toWindow(QPoint position) const { return getTimeline().mapTo(&window, position); }
    void clickAt(QPoint position)
    {
        QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, toWindow(position));
    }
    void clickTrackButton(const char* id, Timeline::Button button)
    {
        clickAt(getTrack(id).getButtonRect(button).center());
    }
    /// Sends the key to the widget that has the focus.
    void typeKey(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(window.windowHandle(), key, modifiers);
    }

    /// Moves to `text` in the open menu with the arrow keys, and triggers it.
    static void chooseMenuItem(const QString& text)
    {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        ASSERT_NE(menu, nullptr);
        const auto isAtItem = [&] {
            return menu->activeAction() && menu->activeAction()->text().remove(u'&').startsWith(text);
        };
        for (int step = 0; step < menu->actions().size() && !isAtItem(); ++step)
            QTest::keyClick(menu, Qt::Key_Down);
        ASSERT_TRUE(isAtItem()) << text.toStdString();
        QTest::keyClick(menu, Qt::Key_Return);
    }
    bool waitForTracks() const
    {
        return waitUntil([&] { return !getTimeline().hasPendingTracks(); });
    }
};

TEST_F(TrackControlTest, KeyboardAddsMovesResizesCollapsesAndRemoves)
{
    ASSERT_THAT(getTrackIds(), ElementsAre("occupancy", "pauses", "rates"));
    typeKey(Qt::Key_Insert);
    chooseMenuItem(QStringLiteral("Reclaimed bytes"));
    ASSERT_TRUE(waitForTracks());
    EXPECT_THAT(getTrack("reclaimed").legend.getEntries(),
                ElementsAre(Field(&LegendEntry::name, "Young GC")));

    typeKey(Qt::Key_Up, Qt::ControlModifier);
    typeKey(Qt::Key_Up, Qt::ControlModifier);
    EXPECT_THAT(getTrackIds(), ElementsAre("occupancy", "reclaimed", "pauses", "rates"));
    const int height = getTrack("reclaimed").plotRect.height();
    typeKey(Qt::Key_Down, Qt::ShiftModifier);
    EXPECT_EQ(getTrack("reclaimed").plotRect.height(), height + 24);

    typeKey(Qt::Key_Down);
    typeKey(Qt::Key_Space);
    EXPECT_EQ(getTrack("pauses").rect, getTrack("pauses").headerRect);
    typeKey(Qt::Key_Down);
    typeKey(Qt::Key_Delete);
    EXPECT_THAT(getTrackIds(), ElementsAre("occupancy", "reclaimed", "pauses"));
}

TEST_F(TrackControlTest, MouseMovesResizesCollapsesAndRemoves)
{
    const QRect header = getTrack("rates").headerRect;
    dragMouse(toWindow({header.right() - 100, header.center().y()}), toWindow({header.right() - 100, 2}));
    EXPECT_THAT(getTrackIds(), ElementsAre("rates", "occupancy", "pauses"));

    const QPoint edge(300, getTrack("occupancy").rect.bottom() - 1);
    dragMouse(toWindow(edge), toWindow(edge - QPoint(0, 20)));
    EXPECT_EQ(getTrack("occupancy").rect.bottom(), edge.y() + 1 - 20);

    clickTrackButton("occupancy", Timeline::Button::Collapse);
    EXPECT_EQ(getTrack("occupancy").plotRect.height(), 0);
    clickTrackButton("rates", Timeline::Button::Remove);
    EXPECT_THAT(getTrackIds(), ElementsAre("occupancy", "pauses"));
    EXPECT_EQ(getTimeline().getOptions().range, std::nullopt);
}

TEST_F(TrackControlTest, LayoutIsStoredForEachCollectorAndCanBeReset)
{
    typeKey(Qt::Key_Down, Qt::ShiftModifier);
    typeKey(Qt::Key_Down, Qt::ControlModifier);
    clickTrackButton("pauses", Timeline::Button::Collapse);
    clickTrackButton("rates", Timeline::Button::Remove);
    const int height = getTrack("occupancy").plotRect.height();

    openLog(getFixturePath("jdk17-g1.log"));
    EXPECT_THAT(getTrackIds(), IsSupersetOf({"cycles", "rates"}));
    // The markers had no data in the first log, but are still part of its layout.
    openLog(getFixturePath("jdk8-parallel-failure.log"));
    EXPECT_THAT(getTrackIds(), ElementsAre("markers", "pauses", "occupancy"));
    EXPECT_TRUE(getTrack("pauses").state.isCollapsed);
    EXPECT_EQ(getTrack("occupancy").plotRect.height(), height);

    getTimeline().setFocus();
    typeKey(Qt::Key_A);
    chooseMenuItem(QStringLiteral("Restore default tracks"));
    EXPECT_THAT(getTrackIds(), IsSupersetOf({"markers", "occupancy", "pauses", "rates"}));
    EXPECT_FALSE(QSettings().contains("tracks/parallel"));
}

TEST_F(TrackControlTest, InvalidStoredLayoutIsSanitized)
{
    QSettings().setValue("tracks/parallel", "no-such-track pauses:99999999 pauses:1 occupancy:-5:x :");
    openLog(getFixturePath("jdk8-parallel-failure.log"));
    EXPECT_THAT(getTrackIds(), ElementsAre("pauses", "occupancy"));
    EXPECT_EQ(getTrack("pauses").plotRect.height(), 2000);
}

TEST_F(TrackControlTest, TrackMenuTogglesSeriesAndScale)
{
    typeKey(Qt::Key_T);
    chooseMenuItem(QStringLiteral("Young gen"));
    EXPECT_THAT(getTrack("occupancy").legend.getEntries(), Contains(FieldsAre(_, "Young gen", _, false)));
    clickTrackButton("pauses", Timeline::Button::Menu);
    chooseMenuItem(QStringLiteral("Logarithmic scale"));
    const Timeline::Track& pauses = getTrack("pauses");
    EXPECT_TRUE(
        getTimeline().getTimeline()->makePlot(pauses).getTransform(pauses.panel->series.front()).logarithmic);
}

TEST_F(TrackControlTest, CurrentTrackIsOutlinedAndScrolledIntoView)
{
    for (const char* id : {"interval", "heap-after-gc", "reclaimed", "throughput", "percentiles", "cpu"})
        window.getCurrentPage()->getTimelinePage().addTrack(id);
    ASSERT_TRUE(waitForTracks());
    ASSERT_TRUE(getTimeline().findChild<QScrollBar*>()->isVisible());
    EXPECT_TRUE(getTimeline().getTimeline()->getViewport().contains(getTrack("cpu").rect));
    for (int step = 0; step < 7; ++step)
        typeKey(Qt::Key_Up);
    const QRect rect = getTrack("pauses").rect;
    ASSERT_TRUE(getTimeline().getTimeline()->getViewport().contains(rect));
    EXPECT_EQ(getTimeline().grab().toImage().pixelColor(rect.center().x(), rect.bottom()),
              Theme(getTimeline().getOptions().appearance).getColor(PaletteColor::Blue));
}

TEST_F(TrackControlTest, KeyboardMovesCrosshairSelectsAndZoomsToEvent)
{
    typeKey(Qt::Key_Down);
    for (int step = 0; step < 3; ++step)
        typeKey(Qt::Key_Right, Qt::ShiftModifier);
    typeKey(Qt::Key_Left, Qt::ShiftModifier);
    EXPECT_THAT(getTimeline().getHoverText().toStdString(),
                AllOf(StartsWith("Young GC at uptime 20 s"), HasSubstr("Heap: 200 MB → 100 MB")));
    typeKey(Qt::Key_Return);
    EXPECT_EQ(getTimeline().getSelectedEvent(), 1U);
    typeKey(Qt::Key_Z);
    EXPECT_THAT(getTimeline().getRange(), FieldsAre(DoubleNear(19.9975, 1e-6), DoubleNear(20.0125, 1e-6)));
}

TEST_F(TrackControlTest, MinimapSelectsMovesAndResizesRange)
{
    auto* minimap = findWidget<Minimap>("minimap");
    const auto dragRange = [&](double from, double to) {
        dragMouse(minimap->mapTo(&window, QPoint(minimap->toPixelX(from), 10)),
                  minimap->mapTo(&window, QPoint(minimap->toPixelX(to), 10)));
        return getTimeline().getRange();
    };
    EXPECT_THAT(dragRange(50, 90), FieldsAre(DoubleNear(50, 1), DoubleNear(90, 1)));
    EXPECT_THAT(dragRange(70, 100), FieldsAre(DoubleNear(80, 1), DoubleNear(120, 1)));
    EXPECT_THAT(dragRange(120, 150), FieldsAre(DoubleNear(80, 1), DoubleNear(150, 1)));
}

TEST_F(TrackControlTest, ExportShowsCurrentTracks)
{
    window.getCurrentPage()->getTimelinePage().addTrack("interval");
    clickTrackButton("occupancy", Timeline::Button::Remove);
    clickTrackButton("rates", Timeline::Button::Collapse);
    pressKey(Qt::Key_E);
    saveChart(directory.getPath("tracks.svg"));
    EXPECT_THAT(readFile(directory.getPath("tracks.svg")),
                AllOf(HasSubstr(">Pauses<"), HasSubstr(">Interval between GCs<"),
                      Not(HasSubstr(">Occupancy<")), Not(HasSubstr("Allocation"))));
}

TEST_F(TrackControlTest, TrailingRangeAndAddedTrackFollowGrowingLog)
{
    window.getCurrentPage()->getTimelinePage().addTrack("reclaimed");
    runAndWaitForLoad([&] { pressKey(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier); });
    window.getCurrentPage()->getNavigator().showTrailingRange(1min);
    // The margin of the full range is then longer than the trailing range.
    std::ofstream(healthyLogPath, std::ios::app) << formatYoungGcLine({.uptimeSeconds = 36'000});
    ASSERT_TRUE(waitUntil([&] { return getTimeline().getRange().from > 1000; }));
    EXPECT_THAT(getTimeline().getRange(), FieldsAre(DoubleNear(35'940, 1), DoubleNear(36'001, 1)));
    ASSERT_TRUE(waitForTracks());
    EXPECT_EQ(getTrack("reclaimed").panel->series.front().points.getPoints().size(), 21U);
}

} // namespace
} // namespace gclens
