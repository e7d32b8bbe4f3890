#include "app/window/log/log_navigator.h"
#include "tests/app/window/window_fixture.h"

#include <QMessageBox>
#include <QPlainTextEdit>
#include <QRadioButton>

namespace gclens {
namespace {

using ReportDialogTest = MainWindowTest;

TEST_F(ReportDialogTest, ReportCoversZoomedRangeAndHasNotes)
{
    openLog(directory.writeFile("gc.log",
                                makeHealthyLog()
                                    + formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 4.5})
                                    + formatYoungGcLine({.uptimeSeconds = 900, .durationSeconds = 9})));
    window.getCurrentPage()->getNavigator().goToTime(QStringLiteral("100s to 400s"));
    QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
    pressKey(Qt::Key_R);
    EXPECT_TRUE(findWidget<QRadioButton>("reportRange")->isChecked());
    findWidget<QPlainTextEdit>("reportNotes")->setPlainText(QStringLiteral("Deployed <v2> before"));
    acceptReportDialog(directory.getPath("incident.html"));
    ASSERT_TRUE(waitForSignal(saveSpy));
    EXPECT_THAT(readFile(directory.getPath("incident.html")),
                testing::AllOf(testing::HasSubstr("stopped the whole application for 4.5 s"),
                               testing::HasSubstr("Deployed &lt;v2&gt; before"),
                               testing::Not(testing::HasSubstr("real=9.00"))));
}

TEST_F(ReportDialogTest, ExistingFileIsReplacedOnlyAfterConfirmation)
{
    const std::string path = directory.writeFile("incident.pdf", "earlier");
    openLog(healthyLogPath);
    QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
    pressKey(Qt::Key_R);
    acceptReportDialog(directory.getPath("incident"));
    auto* question = window.findChild<QMessageBox*>();
    ASSERT_NE(question, nullptr);
    EXPECT_EQ(readFile(path), "earlier");
    question->button(QMessageBox::Yes)->click();
    ASSERT_TRUE(waitForSignal(saveSpy));
    EXPECT_THAT(readFile(path), testing::StartsWith("%PDF-"));
}

} // namespace
} // namespace gclens
