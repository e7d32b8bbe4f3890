#include "app/window/widgets/code_line.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/report_text_view.h"
#include "tests/app/window/window_fixture.h"

#include <QClipboard>
#include <QListWidget>
#include <QToolButton>

#include <fstream>

namespace gclens {
namespace {

using namespace testing;

class FrameTest : public MainWindowTest {
protected:
    Health getMetricHealth(const char* metricId) const
    {
        return findWidget<StatusLabel>(metricId)->getHealth();
    }
    Health getVerdictHealth() const
    {
        return qobject_cast<StatusBanner*>(findWidget<QLabel>("verdict")->parent()->parent())->getHealth();
    }
    bool isVisible(const char* name) const { return findWidget<QWidget>(name)->isVisible(); }

    /// Counts the occurrences of `text` in the visible labels, lists and text views.
    qsizetype countOccurrences(const QString& text) const
    {
        QString visibleText;
        for (const QWidget* widget : window.findChildren<QWidget*>()) {
            if (!widget->isVisible())
                continue;
            if (const auto* label = qobject_cast<const QLabel*>(widget))
                visibleText += label->text();
            else if (const auto* view = qobject_cast<const QTextEdit*>(widget))
                visibleText += view->toPlainText();
            else if (const auto* list = qobject_cast<const QListWidget*>(widget); list && list->count() > 0)
                visibleText += list->item(0)->text();
        }
        return visibleText.count(text);
    }

    const std::string leakLogPath = SOURCE_DIR "/resources/samples/parallel-leak.log";
};

TEST_F(FrameTest, HeaderDescribesJvm)
{
    openLog(SOURCE_DIR "/resources/samples/g1-healthy.log");
    EXPECT_EQ(getLabelText("jvm-name"), "g1-healthy.log");
    EXPECT_THAT(getLabelText("jvm-description"), ContainsRegex("^JDK 21 G1.* max heap.* CPU"));
}

TEST_F(FrameTest, StatusColorsFollowGoalsAndVisibleRange)
{
    openLog(writeLogWithLongPause());
    EXPECT_EQ(getVerdictHealth(), Health::Critical);
    EXPECT_EQ(getMetricHealth("pause_max_s"), Health::Critical);
    EXPECT_EQ(getMetricHealth("pause_p99_s"), Health::Good);
    EXPECT_EQ(getMetricHealth("pauses"), Health::Unrated);
    pressKey(Qt::Key_G);
    enterText("07:00 to 07:05");
    EXPECT_TRUE(waitUntil([&] { return getMetricHealth("pause_max_s") == Health::Good; }));
}

TEST_F(FrameTest, InconclusiveVerdictIsNotShownAsGood)
{
    openLog(directory.writeFile("short.log", formatYoungGcLine({.uptimeSeconds = 1})));
    EXPECT_EQ(getVerdictHealth(), Health::Unrated);
    EXPECT_EQ(getMetricHealth("throughput_pct"), Health::Unrated);
}

TEST_F(FrameTest, PanesOpenOnDemandInSmallWindow)
{
    window.resize(1366, 740);
    openLog(writeLogWithLongPause());
    EXPECT_EQ(window.size(), QSize(1366, 740));
    EXPECT_FALSE(isVisible("side-pane"));
    EXPECT_FALSE(isVisible("bottom-pane"));
    clickButton("show-findings");
    EXPECT_TRUE(isVisible("findings"));
    pressKey(Qt::Key_F);
    EXPECT_TRUE(isVisible("raw"));
    pressKey(Qt::Key_J);
    EXPECT_FALSE(isVisible("bottom-pane"));
    EXPECT_EQ(window.size(), QSize(1366, 740));
}

TEST_F(FrameTest, ClosedPaneStaysClosedForNextLog)
{
    openLog(healthyLogPath);
    clickButton("toggle-bottom-pane");
    openLog(writeLogWithLongPause());
    EXPECT_FALSE(isVisible("bottom-pane"));
    EXPECT_TRUE(isVisible("side-pane"));
}

TEST_F(FrameTest, FindingTitleAppearsAtMostTwiceOnEachPage)
{
    openLog(leakLogPath);
    const QString title = findWidget<QListWidget>("findings")->item(0)->text();
    EXPECT_EQ(countOccurrences(title), 2);
    clickTab("pages", "Summary");
    pressKey(Qt::Key_I);
    EXPECT_EQ(countOccurrences(title), 2);
    clickTab("pages", "Timeline");
    EXPECT_TRUE(findWidget<QWidget>("side-pane")->findChild<QListWidget*>()->isVisible());
}

TEST_F(FrameTest, CommandsAndFlagsInFindingHaveCopyButtons)
{
    openLog(leakLogPath);
    auto* detail = findWidget<ReportTextView>("finding-detail");
    detail->setFocus();
    for (const char* expectedText : {"jcmd PID GC.class_histogram", "jcmd PID GC.heap_dump heap.hprof",
                                     "gclens heap heap.hprof", "-XX:+HeapDumpOnOutOfMemoryError"}) {
        QTest::keyClick(detail, Qt::Key_Tab);
        QTest::keyClick(detail, Qt::Key_Return);
        EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), expectedText);
    }
}

TEST(ReportTextView, ClickOnCopyButtonCopiesFlagWithoutPunctuation)
{
    ReportTextView view({});
    view.showBlocks({ReportParagraph{.text = "Use G1 (-XX:+UseG1GC), a non-X flag, or -Xlog:gc*."}});
    view.show();
    std::vector<std::string> copiedTexts;
    for (QTextCursor cursor(view.document()); cursor.movePosition(QTextCursor::NextCharacter);) {
        if (view.document()->characterAt(cursor.position()) != QChar::ObjectReplacementCharacter)
            continue;
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                          view.cursorRect(cursor).center() + QPoint(8, 0));
        copiedTexts.push_back(QGuiApplication::clipboard()->text().toStdString());
    }
    EXPECT_THAT(copiedTexts, ElementsAre("-XX:+UseG1GC", "-Xlog:gc*"));
}

TEST_F(FrameTest, PageWithoutDataExplainsHowToGetIt)
{
    openLog(getFixturePath("histogram-3.txt"));
    EXPECT_TRUE(isVisible("classes"));
    clickTab("pages", "Timeline");
    EXPECT_THAT(getLabelText("missing-data"), StartsWith("The timeline requires a GC log"));
    EXPECT_THAT(findWidget<QTabWidget>("logging-help")
                    ->currentWidget()
                    ->findChild<CodeLine*>()
                    ->getCode()
                    .toStdString(),
                StartsWith("-Xlog:gc*"));
}

TEST_F(FrameTest, SidebarSwitchesClosesAndReopensSources)
{
    openLog(healthyLogPath);
    openLog(writeLogWithLongPause());
    clickSidebarRow("healthy.log");
    EXPECT_EQ(getLabelText("pauses"), "20");
    pressKey(Qt::Key_Tab);
    EXPECT_EQ(getLabelText("pauses"), "498");

    const auto* sidebar = findWidget<QTreeWidget>("source-list");
    QTest::mouseClick(
        sidebar->viewport(), Qt::LeftButton, {},
        {sidebar->viewport()->width() - 14, sidebar->visualItemRect(sidebar->currentItem()).center().y()});
    EXPECT_THAT(getRowTexts("source-list"), ElementsAre("Open", "healthy.log", "Recent", "long-pause.log"));
    runAndWaitForLoad([&] { clickSidebarRow("long-pause.log"); });
    EXPECT_EQ(getLabelText("pauses"), "498");
}

TEST_F(FrameTest, CommandPaletteRunsCommandsAndOpensJvms)
{
    openLog(healthyLogPath);
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_K);
    enterText("dark theme");
    EXPECT_EQ(getTimeline().getOptions().appearance, Appearance::Dark);
    pressKey(Qt::Key_K);
    enterText("healthy");
    EXPECT_EQ(getLabelText("jvm-name"), "healthy.log");
    pressKey(Qt::Key_K);
    enterText("no such command");
    EXPECT_THAT(getRowTexts("palette-entries"), ElementsAre("No match"));
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
    EXPECT_FALSE(isVisible("palette-entries"));
}

TEST_F(FrameTest, LiveModeIsIndicatedAndKeepsLastMinute)
{
    runAndWaitForLoad([&] { window.openInputs({{healthyLogPath}}, {}, FollowMode::Enabled); });
    EXPECT_THAT(findWidget<QToolButton>("follow")->text().toStdString(), HasSubstr("LIVE"));
    EXPECT_THAT(window.windowTitle().toStdString(), HasSubstr("(live)"));
    pressKey(Qt::Key_K);
    enterText("last 1 min");
    std::ofstream(healthyLogPath, std::ios::app) << formatYoungGcLines(300, 303);
    EXPECT_TRUE(waitUntil([&] { return getLabelText("pauses") == "3"; }));
    EXPECT_THAT(findWidget<QToolButton>("range")->text().toStdString(), StartsWith("Last 1 min"));

    getTimeline().setRange({10, 60});
    EXPECT_TRUE(
        waitUntil([&] { return findWidget<QToolButton>("range")->text().startsWith(u"10 s to 60 s"); }));
    clickButton("follow");
    EXPECT_EQ(findWidget<QToolButton>("follow")->text().toStdString(), "Follow");
}

TEST_F(FrameTest, WelcomePageCopiesLoggingCommandsAndOpensRecentFile)
{
    std::vector<std::string> copiedTexts;
    for (const CodeLine* line : findWidget<QWidget>("logging-help")->findChildren<CodeLine*>()) {
        line->findChild<QToolButton*>()->click();
        copiedTexts.push_back(QGuiApplication::clipboard()->text().toStdString());
    }
    EXPECT_THAT(copiedTexts,
                UnorderedElementsAre(ContainsRegex("^-Xlog:gc.*filecount="), StartsWith("jcmd PID VM.log"),
                                     HasSubstr("-XX:+UseGCLogFileRotation"), HasSubstr("jinfo -flag"),
                                     StartsWith("-Xverbosegclog:")));
    openLog(healthyLogPath);
    pressKey(Qt::Key_W);
    runAndWaitForLoad([&] { clickButton("recent-file"); });
    EXPECT_EQ(getLabelText("pauses"), "20");
}

TEST_F(FrameTest, HelpListsAllShortcutsOfFirstRelease)
{
    pressKey(Qt::Key_F1, {});
    const QStringList lines = findWidget<ReportTextView>("shortcuts")->getText().split(u'\n');
    for (const char* shortcut :
         {"Ctrl+O",       "Ctrl+V", "Ctrl+L",  "Ctrl+R", "Ctrl+E",   "Ctrl+Shift+E", "Ctrl+Shift+C",
          "Ctrl+W",       "Ctrl+Q", "Ctrl++",  "Ctrl+-", "Alt+Left", "Ctrl+0",       "Ctrl+T",
          "Ctrl+Shift+F", "Ctrl+G", "Ctrl+F",  "U",      "F",        "Shift+F",      "M",
          "Shift+M",      "L",      "Shift+L", "Ctrl+D", "Ctrl+B",   "Ctrl+Shift+B"})
        EXPECT_TRUE(lines.contains(QLatin1String(shortcut))) << shortcut;
}

TEST_F(FrameTest, AboutShowsVersion)
{
    pressKey(Qt::Key_K);
    enterText("about");
    EXPECT_THAT(getLabelText("version"), ContainsRegex("^gclens [0-9]"));
}

TEST_F(FrameTest, TabKeyOutlinesEachFocusedWidgetUntilClick)
{
    openLog(healthyLogPath);
    EXPECT_EQ(findWidget<QWidget>("focus-ring"), nullptr);
    for (int stopCount = 0; stopCount < 12; ++stopCount) {
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        QApplication::processEvents();
        const QWidget* focusWidget = QApplication::focusWidget();
        const QWidget* ring = findWidget<QWidget>("focus-ring");
        ASSERT_TRUE(ring && ring->isVisible());
        EXPECT_TRUE(
            QRect(focusWidget->mapTo(&window, QPoint()), focusWidget->size()).contains(ring->geometry()))
            << focusWidget->metaObject()->className();
    }
    clickTab("pages", "Summary");
    EXPECT_EQ(findWidget<QWidget>("focus-ring"), nullptr);
}

} // namespace
} // namespace gclens
