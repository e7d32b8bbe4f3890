// Common tasks in a small window, by mouse alone and by keyboard alone, each in at most three actions.
#include "charts/plot/timeline.h"
#include "tests/app/window/window_fixture.h"

namespace gclens {
namespace {

using namespace testing;

class TaskTest : public MainWindowTest {
protected:
    void SetUp() override
    {
        MainWindowTest::SetUp();
        window.resize(1366, 740);
        openLog(writeLogWithLongPause());
    }

    void expectFreezeIsExplained()
    {
        EXPECT_TRUE(waitForLabelText("explanation", "the GC threads were not running"));
        EXPECT_TRUE(findWidget<QLabel>("explanation")->isVisible());
        EXPECT_THAT(getLabelText("event-time"), HasSubstr("07:47:10"));
    }

    /// Replaces the suggested path, which is in the user's home directory.
    void redirectReport()
    {
        findWidget<QLineEdit>("reportPath")->setText(QString::fromStdString(reportPath));
    }
    void expectReportOfFreeze()
    {
        ASSERT_TRUE(waitForSignal(saveSpy));
        const std::string report = readFile(reportPath);
        for (const char* text : {"2027-01-04 07:42", "07:47:10", "real=22.00"})
            EXPECT_TRUE(report.contains(text)) << text;
        EXPECT_FALSE(report.contains("2027-01-04 07:00")) << "The start of the log is outside the range.";
    }

    /// The uptime at 07:47:10.
    static constexpr double freezeSeconds = 2930;
    const std::string reportPath = directory.getPath("incident.html");
    QSignalSpy saveSpy{&window, &MainWindow::saveFinished};
};

TEST_F(TaskTest, MouseExplainsFreeze)
{
    const Timeline& timeline = *getTimeline().getTimeline();
    const Timeline::Track& track = *timeline.findTrack("pauses");
    const int y = qRound(timeline.makePlot(track).getTransform(track.panel->series.front()).toPixelY(22));
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, mapToWindow(freezeSeconds, y));
    expectFreezeIsExplained();
}

TEST_F(TaskTest, KeyboardExplainsFreeze)
{
    pressKey(Qt::Key_K);
    enterText("07:47");
    expectFreezeIsExplained();
}

TEST_F(TaskTest, MouseReportsOnZoomedRange)
{
    const int y = getTimeline().getTimeline()->findTrack("pauses")->plotRect.center().y();
    dragMouse(mapToWindow(freezeSeconds - 300, y), mapToWindow(freezeSeconds + 300, y), {}, Qt::RightButton);
    clickButton("report");
    redirectReport();
    clickButton("saveReport");
    expectReportOfFreeze();
}

TEST_F(TaskTest, KeyboardReportsOnZoomedRange)
{
    pressKey(Qt::Key_K);
    enterText("07:42 to 07:52");
    pressKey(Qt::Key_R);
    redirectReport();
    QTest::keyClick(window.findChild<QDialog*>()->focusWidget(), Qt::Key_Return);
    expectReportOfFreeze();
}

} // namespace
} // namespace gclens
