#include "app/window/widgets/report_text_view.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/hprof_writer.h"
#include "tests/support/jvm_reports.h"

#include <QListWidget>
#include <QMimeData>
#include <QTableView>

namespace gclens {
namespace {

class ArtifactFrameTest : public MainWindowTest {
protected:
    std::string getCellText(const char* name, int row, int column) const
    {
        return findWidget<QTableView>(name)->model()->index(row, column).data().toString().toStdString();
    }

    const std::string nmtPath = directory.writeFile("nmt.txt", formatNmtSummary(100) + formatNmtSummary(900));
    const std::string dumpPath = directory.writeFile("orders.hprof", writeOrderLeak().writeDump());
};

TEST_F(ArtifactFrameTest, NmtAloneOpensItsPageAndOtherPagesSayHowToGetData)
{
    openLog(nmtPath);
    EXPECT_TRUE(waitForLabelText("verdict", "grew by 800 MB"));
    EXPECT_EQ(getCellText("native-categories", 0, 0), "Other");
    EXPECT_EQ(getCellText("native-categories", 0, 2), "+800 MB");
    EXPECT_FALSE(findWidget<QLabel>("banner")->isVisible());
    clickTab("pages", "Timeline");
    EXPECT_THAT(getLabelText("missing-data"), testing::HasSubstr("requires a GC log"));
    clickTab("pages", "Crash");
    EXPECT_EQ(getLabelText("missing-artifact"), "This input has no crash report");
    clickTab("pages", "Summary");
    EXPECT_THAT(findWidget<ReportTextView>("artifact-summary")->getText().toStdString(),
                testing::HasSubstr("thread stacks"));
}

TEST_F(ArtifactFrameTest, VerdictAndFindingsCoverAllArtifactsAndLeadToTheirPages)
{
    const std::string crashPath = directory.writeFile("hs_err.log", formatCrashReport());
    runAndWaitForLoad([&] { window.openInputs({{healthyLogPath}, {dumpPath}, {crashPath}}); });
    EXPECT_EQ(window.getCurrentPage()->getCurrentPageId(), PageId::Summary);
    EXPECT_TRUE(waitForLabelText("verdict", "OrderCache.orders"));
    EXPECT_TRUE(waitForLabelText("verdict", "SIGSEGV"));
    clickTab("pages", "Timeline");
    const auto* list = findWidget<QTabWidget>("side-pane")->findChild<QListWidget*>();
    QTest::mouseClick(
        list->viewport(), Qt::LeftButton, {},
        list->visualItemRect(list->findItems(QStringLiteral("SIGSEGV"), Qt::MatchContains).at(0)).center());
    EXPECT_EQ(getCellText("crash-frames", 2, 2), "shop.Images.scale");
}

TEST_F(ArtifactFrameTest, DumpOpensFromTheFileDialogAndHasAReport)
{
    pressKey(Qt::Key_O);
    runAndWaitForLoad([&] { selectFile(dumpPath); });
    EXPECT_TRUE(waitForLabelText("suspect-owner", "OrderCache.orders"));
    QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
    pressKey(Qt::Key_R);
    acceptReportDialog(directory.getPath("report.html"));
    ASSERT_TRUE(waitForSignal(saveSpy));
    EXPECT_THAT(readFile(directory.getPath("report.html")),
                testing::AllOf(testing::HasSubstr("OrderCache.orders"),
                               testing::Not(testing::HasSubstr("secret-password"))));
}

TEST_F(ArtifactFrameTest, TruncatedCrashReportShowsAWarning)
{
    openLog(directory.writeFile("hs_err.log", formatCrashReport().substr(0, 900)));
    EXPECT_TRUE(waitForLabelText("banner", "hs_err.log: The crash report is truncated."));
}

TEST_F(ArtifactFrameTest, DroppedDumpOpens)
{
    QMimeData mimeData;
    mimeData.setUrls({QUrl::fromLocalFile(QString::fromStdString(dumpPath))});
    QDragEnterEvent enter({300, 300}, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    QDropEvent drop({300, 300}, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    runAndWaitForLoad([&] {
        QApplication::sendEvent(window.windowHandle(), &enter);
        QApplication::sendEvent(window.windowHandle(), &drop);
    });
    EXPECT_TRUE(waitForLabelText("verdict", "OrderCache.orders"));
}

} // namespace
} // namespace gclens
