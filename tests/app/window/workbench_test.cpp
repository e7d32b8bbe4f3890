#include "app/window/log/events_panel.h"
#include "app/window/log/raw_log_panel.h"
#include "app/window/widgets/report_text_view.h"
#include "charts/chart_export.h"
#include "tests/app/window/window_fixture.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QHeaderView>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>
#include <QTableView>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>

#include <fstream>

namespace gclens {
namespace {

using namespace testing;

class WorkflowTest : public MainWindowTest {
protected:
    void saveAs(const std::string& path)
    {
        QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
        selectFile(path);
        ASSERT_TRUE(waitForSignal(saveSpy));
    }
    bool waitForComparison() const
    {
        return waitUntil([&] { return findWidget<QLabel>("comparison") != nullptr; });
    }
    void clickFinding() const
    {
        auto* list = findWidget<QListWidget>("findings");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(0)).center());
    }
    std::string getHighlightedLine() const
    {
        return findWidget<QPlainTextEdit>("raw")->textCursor().block().text().toStdString();
    }
};

TEST_F(WorkflowTest, GoToTimeShowsLongestPauseAndItsRawLine)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_G);
    enterText("07:47");
    EXPECT_TRUE(waitForLabelText("explanation", "so the GC threads were not running"));
    ASSERT_TRUE(waitForLabelText("line-location", "Line 284"));
    EXPECT_THAT(getHighlightedLine(), HasSubstr("real=22.00"));
    EXPECT_THAT(getLabelText("verdict"), StartsWith("OS-level stall of 22 s"));
}

TEST_F(WorkflowTest, HeapLeakFindingZoomsToLeakStart)
{
    openLog(directory.writeFile("leak.log", generateText(300, [](int index) {
                                    return formatFullGcLine(
                                        {.uptimeSeconds = 600.0 * index,
                                         .oldBeforeMb = 890,
                                         .oldAfterMb = 100.0 + 5 * std::max(0, index - 200)});
                                })));
    clickFinding();
    EXPECT_THAT(getLabelText("verdict"), StartsWith("Heap memory leak"));
    EXPECT_NEAR(getTimeline().getRange().from, 600 * 200, 600 * 60);
}

TEST_F(WorkflowTest, ComputesP99ForEnteredUptimeRange)
{
    openLog(directory.writeFile("days.log", generateText(3000, [](int index) {
                                    return formatYoungGcLine(
                                        {.uptimeSeconds = 60.0 * index,
                                         .durationSeconds = index >= 2100 && index < 2400 ? 0.25 : 0.3});
                                })));
    pressKey(Qt::Key_G);
    enterText("35h to 40h");
    EXPECT_TRUE(waitForLabelText("pause_p99_s", "250 ms"));
    EXPECT_EQ(getLabelText("pauses"), "300");

    pressKey(Qt::Key_Left, Qt::AltModifier);
    EXPECT_TRUE(waitForLabelText("pauses", "3,000"));
}

TEST_F(WorkflowTest, TableHighlightsSelectedEventWhenItReentersVisibleRange)
{
    openLog(writeLogWithLongPause());
    const auto* table = findWidget<QTableView>("events");
    getTimeline().selectEvent(283);
    getTimeline().setRange({0, 100});
    ASSERT_TRUE(
        waitUntil([&] { return table->model()->rowCount() > 0 && table->model()->rowCount() < 283; }));
    getTimeline().resetZoom();
    EXPECT_TRUE(waitUntil([&] { return table->currentIndex().row() == 283; }));
}

TEST_F(WorkflowTest, ExportDialogStaysOpenDuringSaveAndShowsError)
{
    openLog(healthyLogPath);
    pressKey(Qt::Key_E);
    clickButton("save");
    auto* dialog = window.findChild<ExportDialog*>();
    emit window.findChild<QFileDialog*>()->fileSelected(
        QString::fromStdString(directory.getPath("missing/chart.png")));
    EXPECT_FALSE(dialog->close());
    EXPECT_TRUE(waitForLabelText("error", "cannot be written"));
    EXPECT_TRUE(dialog->close());
}

TEST_F(WorkflowTest, ComparesTwoLogsAndExportsOverlayChart)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_D);
    runAndWaitForLoad([&] { selectFile(healthyLogPath); });
    ASSERT_TRUE(waitForComparison());
    EXPECT_THAT(getLabelText("comparison"), StartsWith("Better"));
    clickButton("exportComparison");
    saveChart(directory.getPath("both.svg"));
    EXPECT_THAT(readFile(directory.getPath("both.svg")), AllOf(HasSubstr(">Before<"), HasSubstr(">After<")));
    pressKey(Qt::Key_W);
    EXPECT_THAT(window.windowTitle().toStdString(), StartsWith("healthy.log"));
}

TEST_F(WorkflowTest, CopiesChartOfEnteredRangeToClipboard)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_G);
    enterText("07:42-07:52");
    const QImage copiedImage = copyChart();
    // 07:00 is uptime 100 s.
    const Interval range = getTimeline().getRange();
    EXPECT_NEAR(range.from, 100 + 42 * 60, 0.001);
    EXPECT_NEAR(range.to, 100 + 52 * 60, 0.001);
    const auto renderRange = [&](std::optional<Interval> exportedRange) {
        return renderChartImage(
            {getChartData(window.getCurrentPage()->getDocument()),
             {.appearance = getTimeline().getOptions().appearance, .range = exportedRange},
             {1600, 900}});
    };

    EXPECT_TRUE(copiedImage == renderRange(range));
    EXPECT_FALSE(copiedImage == renderRange(std::nullopt));
}

TEST_F(WorkflowTest, ComparesTwoRangesOfOneLog)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_G);
    enterText("07:00 to 07:40");
    pressKey(Qt::Key_B);
    pressKey(Qt::Key_G);
    enterText("07:40 to 08:20");
    pressKey(Qt::Key_B, Qt::ControlModifier | Qt::ShiftModifier);
    ASSERT_TRUE(waitForComparison());
    EXPECT_THAT(getLabelText("comparison"), AllOf(StartsWith("Worse"), HasSubstr("to 22 s")));
}

TEST_F(WorkflowTest, TimeOutsideLogRangeShowsError)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_G);
    enterText("15:00");
    EXPECT_EQ(findWidget<QTreeWidget>("palette-entries")->topLevelItem(0)->text(0).toStdString(),
              "\"15:00\" is outside the time range of the log.");
}

TEST_F(WorkflowTest, RangeStartIsClampedToLogStart)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_G);
    enterText("06:50 to 07:05");
    EXPECT_TRUE(waitForLabelText("pauses", "30"));
}

TEST_F(WorkflowTest, ShortcutsNavigateFullGcsAndLongestPauses)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_F, {});
    pressKey(Qt::Key_F, {});
    EXPECT_EQ(getTimeline().getSelectedEvent(), 119U);
    pressKey(Qt::Key_F, Qt::ShiftModifier);
    EXPECT_EQ(getTimeline().getSelectedEvent(), 59U);
    pressKey(Qt::Key_L, {});
    EXPECT_EQ(getTimeline().getSelectedEvent(), 283U);
    EXPECT_TRUE(waitUntil([&] { return findWidget<QTableView>("events")->currentIndex().row() == 283; }));
}

TEST_F(WorkflowTest, TableFiltersSortsAndExports)
{
    openLog(writeLogWithLongPause());
    auto* table = findWidget<QTableView>("events");
    const QAbstractItemModelTester tester(table->model());
    QHeaderView* header = table->horizontalHeader();
    ASSERT_TRUE(waitForLabelText("count", "498"));
    for (int clickCount = 0; clickCount < 2; ++clickCount)
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(2) + 15, 5});
    ASSERT_TRUE(waitUntil([&] { return window.getCurrentPage()->getEventsPanel().getRows()[0] == 283; }));
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, {10, 5});
    EXPECT_EQ(getTimeline().getSelectedEvent(), 283U);
    QTest::keyClick(table, Qt::Key_C, Qt::ControlModifier);
    EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
                StartsWith("2027-01-04 07:47:10.000\tYoung GC\t22 s\t"));

    QTest::keyClicks(findWidget<QLineEdit>("pattern"), QStringLiteral("^ergo|(none)"));
    ASSERT_TRUE(waitUntil([&] { return getLabelText("count") == "8"; }));
    pressKey(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    saveAs(directory.getPath("full-gcs.csv"));
    EXPECT_THAT(splitLines(readFile(directory.getPath("full-gcs.csv"))), SizeIs(1 + 8));
}

TEST_F(WorkflowTest, HistogramBarClickFiltersEventTable)
{
    openLog(writeLogWithLongPause());
    ASSERT_TRUE(waitForLabelText("count", "498"));
    clickTab("pages", "Summary");
    auto* histogram = findWidget<ChartView>("histogram");
    histogram->grab();
    for (int x = histogram->width() - 30; x > histogram->width() / 2 && getLabelText("count") != "1";
         x -= 2) {
        QSignalSpy tableSpy(&window.getCurrentPage()->getEventsPanel(), &EventsPanel::tableUpdated);
        const QSignalSpy clickSpy(histogram, &ChartView::barClicked);
        QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {},
                          histogram->mapTo(&window, QPoint(x, histogram->height() / 2)));
        ASSERT_TRUE(clickSpy.isEmpty() || waitForSignal(tableSpy));
    }
    EXPECT_THAT(toEventIndices(window.getCurrentPage()->getEventsPanel().getRows()), ElementsAre(283));
}

TEST_F(WorkflowTest, SearchSelectsMatchingLineAndEvent)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_F);
    enterText("REAL=22");
    ASSERT_TRUE(waitForLabelText("line-location", "Line 284"));
    EXPECT_EQ(getTimeline().getSelectedEvent(), 283U);
}

TEST_F(WorkflowTest, StatusBarButtonShowsUnrecognisedLines)
{
    openLog(directory.writeFile("truncated-line.log",
                                makeHealthyLog()
                                    + "300.000: [GC (Allocation Failure) [PSYoungGen: 10K->garbled\n"
                                    + formatYoungGcLine({.uptimeSeconds = 310})));
    clickButton("unrecognised");
    ASSERT_TRUE(waitForLabelText("line-location", "Line 21"));
    EXPECT_THAT(getHighlightedLine(), HasSubstr("garbled"));
}

TEST_F(WorkflowTest, SummaryTableUpdatesForVisibleRange)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_G);
    enterText("07:00 to 07:05");
    clickTab("pages", "Summary");
    const auto* table
        = qobject_cast<ReportTextView*>(findWidget<QTabWidget>("summary-tables")->currentWidget());
    const auto showsPauseCount = [&](const char* prefix) {
        return table->getText().contains(QStringLiteral("Pauses\n") + QLatin1String(prefix));
    };
    EXPECT_TRUE(waitUntil([&] { return showsPauseCount("30,"); }));
    pressKey(Qt::Key_0);
    EXPECT_TRUE(waitUntil([&] { return showsPauseCount("498,"); }));
}

TEST_F(WorkflowTest, FollowModeAppendsEventsAndPreservesZoom)
{
    openLog(healthyLogPath);
    runAndWaitForLoad([&] { pressKey(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier); });
    std::ofstream(healthyLogPath, std::ios::app)
        << formatFullGcLine({.uptimeSeconds = 210, .durationSeconds = 2});
    ASSERT_TRUE(waitForLabelText("pauses", "21"));
    EXPECT_THAT(getLabelText("verdict"), HasSubstr("Full GC"));

    pressKey(Qt::Key_G);
    enterText("50s to 100s");
    const Interval range = getTimeline().getRange();
    std::ofstream(healthyLogPath, std::ios::app) << formatYoungGcLine({.uptimeSeconds = 220});
    ASSERT_TRUE(waitForLabelText("status", "Following. 22 lines"));
    EXPECT_EQ(getTimeline().getRange(), range);
    EXPECT_TRUE(waitUntil([&] { return getTimeline().getSelectedEvent() == 4U; }));
    EXPECT_TRUE(
        waitUntil([&] { return findWidget<QPlainTextEdit>("raw")->toPlainText().contains(u"220.000: "); }));
    EXPECT_THAT(getHighlightedLine(), HasSubstr(" 50.000: "));
}

TEST_F(WorkflowTest, SeriesCanBeToggledByKeyboard)
{
    openLog(healthyLogPath);
    auto* menu = findWidget<QMenu>("series");
    menu->popup({});
    QTest::keyClick(menu, Qt::Key_Down);
    QTest::keyClick(menu, Qt::Key_Return);
    EXPECT_THAT(getTimeline().getOptions().visibilityOverrides, ElementsAre(Pair("occupancy/heap", false)));
}

TEST_F(WorkflowTest, EvidenceLinkShowsRawLogLine)
{
    openLog(directory.writeFile("two.log",
                                makeHealthyLog()
                                    + formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 2})
                                    + formatYoungGcLine({.uptimeSeconds = 400, .durationSeconds = 1})));
    auto* detail = findWidget<QTextBrowser>("finding-detail");
    // The copy buttons precede the links.
    for (int stopCount = 0; stopCount < 20 && !detail->textCursor().selectedText().endsWith(u", 1 s");
         ++stopCount)
        QTest::keyClick(detail, Qt::Key_Tab);
    QTest::keyClick(detail, Qt::Key_Return);
    EXPECT_TRUE(waitForLabelText("line-location", "Line 22"));
}

TEST_F(WorkflowTest, AnalysisSettingsApplyToOriginalSourceAfterSwitch)
{
    openLog(healthyLogPath);
    const DocumentPtr originalDocument = window.getCurrentPage()->getDocument();
    pressKey(Qt::Key_B);
    pressKey(Qt::Key_B, Qt::ControlModifier | Qt::ShiftModifier);
    ASSERT_TRUE(waitForComparison());
    auto* views = qobject_cast<QStackedWidget*>(window.findChild<LogPage*>()->parent()->parent());
    views->setCurrentIndex(0);
    pressKey(Qt::Key_L);
    views->setCurrentIndex(1);
    runAndWaitForLoad([&] { window.findChild<QDialog*>()->accept(); });
    ASSERT_NE(window.getCurrentPage(), nullptr);
    EXPECT_NE(window.getCurrentPage()->getDocument(), originalDocument);
    EXPECT_EQ(views->count(), 2);
}

TEST_F(WorkflowTest, ResumingFollowModeDisplaysPreviouslyReadEvents)
{
    openLog(healthyLogPath);
    const auto toggleFollowMode = [&] { pressKey(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier); };
    runAndWaitForLoad(toggleFollowMode);
    toggleFollowMode();
    std::ofstream(healthyLogPath, std::ios::app) << formatYoungGcLine({.uptimeSeconds = 220});
    window.getCurrentPage()->getDocument()->workspace->pollInput();
    toggleFollowMode();
    EXPECT_TRUE(waitForLabelText("pauses", "21"));
}

TEST_F(WorkflowTest, CloseWaitsForPendingExport)
{
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_R);
    acceptReportDialog(directory.getPath("report.html"));
    window.close();
    ASSERT_TRUE(waitUntil([&] { return window.isHidden(); }));
    EXPECT_THAT(readFile(directory.getPath("report.html")), EndsWith("</html>\n"));
}

TEST_F(WorkflowTest, MarkupInLogOrFileNameIsRenderedAsPlainText)
{
    openLog(directory.writeFile(
        "<b>a&b.log",
        makeHealthyLog()
            + formatFullGcLine({.uptimeSeconds = 300, .durationSeconds = 9, .cause = "A <b>cause</b>"})));
    clickFinding();
    ASSERT_TRUE(waitForLabelText("explanation", "<b>cause</b>"));
    for (const QLabel* childLabel : window.findChildren<QLabel*>())
        EXPECT_TRUE(childLabel->textFormat() == Qt::PlainText || !childLabel->text().contains(u"<b>"))
            << childLabel->text().toStdString();
    for (const QWidget* widget : window.findChildren<QWidget*>())
        EXPECT_FALSE(widget->toolTip().contains(u"<b>"));
    EXPECT_TRUE(findWidget<QTextBrowser>("finding-detail")->toPlainText().contains(u"<b>cause</b>"));
}

TEST_F(WorkflowTest, BadAllocInAsyncTaskShowsStatusMessage)
{
    openLog(healthyLogPath);
    runAsync(window.getCurrentPage(), []() -> int { throw std::bad_alloc(); }, [](int) { ADD_FAILURE(); });
    EXPECT_TRUE(
        waitUntil([&] { return window.statusBar()->currentMessage().contains(u"insufficient memory"); }));
}

TEST_F(WorkflowTest, ExportsHtmlReport)
{
    openLog(writeLogWithLongPause());
    QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
    pressKey(Qt::Key_R);
    acceptReportDialog(directory.getPath("report.html"));
    ASSERT_TRUE(waitForSignal(saveSpy));
    EXPECT_THAT(readFile(directory.getPath("report.html")),
                AllOf(HasSubstr("OS-level stall of 22 s"), HasSubstr("real=22.00")));
}

} // namespace
} // namespace gclens
