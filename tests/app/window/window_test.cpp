#include "app/window/shell/settings.h"
#include "tests/app/window/window_fixture.h"

#include <QClipboard>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QTableView>
#include <QThreadPool>

namespace gclens {
namespace {

using namespace testing;

TEST_F(MainWindowTest, OpensFileFromDialogAndAddsItToRecentFiles)
{
    pressKey(Qt::Key_O);
    runAndWaitForLoad([&] { selectFile(healthyLogPath); });
    ASSERT_THAT(window.windowTitle().toStdString(), StartsWith("healthy.log"));
    EXPECT_EQ(getLabelText("pauses"), "20");
    EXPECT_THAT(getLabelText("verdict"), StartsWith("No problems detected"));

    openLog(getFixturePath("jdk17-g1.log"));
    auto* recent = window.findChild<QMenu*>(QStringLiteral("recent"));
    recent->popup({});
    runAndWaitForLoad([&] {
        QTest::mouseClick(recent, Qt::LeftButton, {}, recent->actionGeometry(recent->actions()[1]).center());
    });
    EXPECT_EQ(getLabelText("pauses"), "20");
}

TEST_F(MainWindowTest, OpensSampleClipboardTextAndDroppedFile)
{
    runAndWaitForLoad([&] { clickButton("parallel-leak.log"); });
    EXPECT_THAT(getLabelText("verdict"), StartsWith("Heap memory leak"));

    QGuiApplication::clipboard()->setText(QString::fromStdString(formatYoungGcLine({.uptimeSeconds = 1})));
    runAndWaitForLoad([&] { pressKey(Qt::Key_V); });
    EXPECT_EQ(getLabelText("pauses"), "1");

    QMimeData mime;
    mime.setUrls({QUrl::fromLocalFile(QString::fromStdString(healthyLogPath))});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QDropEvent drop({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    runAndWaitForLoad([&] { QApplication::sendEvent(&window, &drop); });
    EXPECT_EQ(getLabelText("pauses"), "20");
}

TEST_F(MainWindowTest, InvalidFileShowsErrorAndKeepsCurrentLog)
{
    openLog(healthyLogPath);
    openLog(directory.writeFile("<b>empty.log", ""));
    EXPECT_THAT(getLabelText("banner"), HasSubstr("<b>empty.log is empty"));
    EXPECT_EQ(window.findChild<QLabel*>(QStringLiteral("banner"))->textFormat(), Qt::PlainText);
    EXPECT_EQ(getLabelText("pauses"), "20");
}

TEST_F(MainWindowTest, CancelledLoadOpensNoSource)
{
    const QSignalSpy loadSpy(&window, &MainWindow::loadFinished);
    window.openInputs({{healthyLogPath}});
    clickButton("cancel");
    QThreadPool::globalInstance()->waitForDone();
    QApplication::processEvents();
    EXPECT_EQ(loadSpy.count(), 1);
    EXPECT_EQ(window.getCurrentPage(), nullptr);
}

TEST_F(MainWindowTest, WheelZoomsAroundCursorAndDragPans)
{
    openLog(healthyLogPath);
    const Interval fullRange = getTimeline().getRange();
    const QPoint cursorPosition = mapToWindow(60);
    sendWheelEvent(cursorPosition);
    const Interval zoomed = getTimeline().getRange();
    EXPECT_LT(zoomed.getLength(), fullRange.getLength() * 0.8);
    EXPECT_NEAR(mapToWindow(60).x(), cursorPosition.x(), 2);

    dragMouse(mapToWindow(80), mapToWindow(60));
    EXPECT_NEAR(getTimeline().getRange().from, zoomed.from + 20, 1);
    QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {}, cursorPosition);
    EXPECT_EQ(getTimeline().getRange(), fullRange);
}

TEST_F(MainWindowTest, MetricsUpdateForSelectedRange)
{
    openLog(healthyLogPath);
    QSignalSpy metricsSpy(window.getCurrentPage(), &LogPage::metricsChanged);
    dragMouse(mapToWindow(45), mapToWindow(95), Qt::ShiftModifier);
    ASSERT_TRUE(waitForSignal(metricsSpy));
    EXPECT_EQ(getLabelText("pauses"), "5");
}

TEST_F(MainWindowTest, HoverOverOldGenFullMarkerShowsExplanation)
{
    openLog(directory.writeFile(
        "full.log", makeHealthyLog() + formatFullGcLine({.uptimeSeconds = 205, .oldBeforeMb = 869})));
    QTest::mouseMove(window.windowHandle(), mapToWindow(205, 38));
    EXPECT_THAT(getTimeline().getHoverText().toStdString(),
                AllOf(HasSubstr("31744K"),
                      HasSubstr("insufficient old generation space for the expected promotion")));
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, mapToWindow(205, 38));
    EXPECT_EQ(getLabelText("event-title"), "Full GC");
    EXPECT_EQ(getLabelText("event-time"), "Started at uptime 3 min 25 s");
}

TEST_F(MainWindowTest, LegendClickTogglesSeries)
{
    openLog(healthyLogPath);
    const int firstLegendEntryX
        = getTimeline().fontMetrics().horizontalAdvance(QStringLiteral("Occupancy")) + 70;
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {},
                      getTimeline().mapTo(&window, QPoint(firstLegendEntryX, 14)));
    EXPECT_THAT(getTimeline().getOptions().visibilityOverrides, ElementsAre(Pair("occupancy/heap", false)));
}

TEST_F(MainWindowTest, FindingClickZoomsToEvidence)
{
    openLog(directory.writeFile("long.log", generateText(900, [](int index) {
                                    return formatYoungGcLine({.uptimeSeconds = 10.0 * index,
                                                              .durationSeconds = index == 500 ? 2 : 0.01});
                                })));
    auto* list = findWidget<QListWidget>("findings");
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(0)).center());
    EXPECT_THAT(getTimeline().getRange().from, AllOf(Gt(1000), Lt(5000)));
    EXPECT_THAT(getTimeline().getRange().to, AllOf(Gt(5002), Lt(9000)));
}

TEST_F(MainWindowTest, ChartExportUsesVisibleRange)
{
    openLog(healthyLogPath);
    dragMouse(mapToWindow(45), mapToWindow(95), Qt::ShiftModifier);
    pressKey(Qt::Key_E);
    saveChart(directory.getPath("zoomed.svg"));
    EXPECT_THAT(readFile(directory.getPath("zoomed.svg")),
                AllOf(HasSubstr(">60 s<"), Not(HasSubstr(">180 s<"))));

    EXPECT_EQ(copyChart().size(), QSize(1600, 900));
}

TEST_F(MainWindowTest, AnalysisSettingsApplyStartTimeMaxHeapAndPauseGoal)
{
    openLog(healthyLogPath);
    pressKey(Qt::Key_L);
    const QList<QLineEdit*> fields = window.findChild<QDialog*>()->findChildren<QLineEdit*>();
    QTest::keyClicks(fields[0], QStringLiteral("2027-01-04 09:00"));
    QTest::keyClicks(fields[1], QStringLiteral("2g"));
    fields[6]->selectAll();
    QTest::keyClicks(fields[6], QStringLiteral("5ms"));
    runAndWaitForLoad([&] { QTest::keyClick(fields[6], Qt::Key_Return); });
    EXPECT_TRUE(window.getCurrentPage()->getDocument()->charts.getAxis().hasDates());
    EXPECT_EQ(window.getCurrentPage()->getDocument()->log.runs[0].jvm.maxHeap, mebibytes(2048));
    EXPECT_THAT(getLabelText("verdict"), StartsWith("20 GC pauses exceeded the 5 ms pause goal"));
}

TEST(Settings, ReadsPreviouslyStoredKeys)
{
    QSettings storedSettings;
    storedSettings.clear();
    storedSettings.setValue("theme", "dark");
    storedSettings.setValue("recent/size", 1);
    storedSettings.setValue("recent/1/paths", QStringList{"/logs/a.log", "/logs/b.log"});
    EXPECT_EQ(settings::getAppearance(), Appearance::Dark);
    EXPECT_EQ(settings::getRecentPaths(), QList<QStringList>({{"/logs/a.log", "/logs/b.log"}}));
    storedSettings.clear();
}

} // namespace
} // namespace gclens
