#include "app/window/fleet/fleet_page.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/incidents.h"
#include "tests/support/pod_logs.h"
#include "tests/support/thread_dumps.h"

#include <QStatusBar>
#include <QTableView>
#include <QTextBrowser>
#include <fstream>

namespace gclens {
namespace {

using namespace testing;

class GroupTest : public MainWindowTest {
protected:
    void expectOutlierIsDisplayed()
    {
        ASSERT_TRUE(findWidget<QLabel>("fleetVerdict")->isVisible());
        EXPECT_THAT(getLabelText("fleetVerdict"), HasSubstr("outlier: checkout-07"));
        EXPECT_THAT(findWidget<QTextBrowser>("fleetOutliers")->toPlainText().toStdString(),
                    HasSubstr("Max pause is 4.5 s"));
    }
    QTableView* getFleetTable() const { return window.findChild<FleetPage*>()->findChild<QTableView*>(); }
};

TEST_F(GroupTest, MouseOpensOutlierOfTwelvePods)
{
    window.resize(1366, 740);
    openLog(writeTwelvePods(directory));
    expectOutlierIsDisplayed();
    QTest::mouseClick(getFleetTable()->viewport(), Qt::LeftButton, {}, {20, 8});
    ASSERT_TRUE(waitForLabelText("jvm-name", "checkout-07"));
    EXPECT_EQ(getLabelText("pause_max_s"), "4.5 s");
    EXPECT_EQ(findWidget<QTreeWidget>("source-list")->currentItem()->text(0).toStdString(), "checkout-07");
    clickSidebarRow("pods (12)");
    expectOutlierIsDisplayed();
}

TEST_F(GroupTest, KeyboardOpensOutlierOfTwelvePods)
{
    openLog(writeTwelvePods(directory));
    expectOutlierIsDisplayed();
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    ASSERT_TRUE(waitForLabelText("jvm-name", "checkout-07"));
    EXPECT_EQ(getLabelText("pause_max_s"), "4.5 s");
    EXPECT_TRUE(window.getCurrentPage()->isAncestorOf(QApplication::focusWidget()));
}

TEST_F(GroupTest, DeadlockInAThreadDumpMakesAnOutlier)
{
    for (const int pid : {4711, 4712, 4713})
        directory.writeFile(fmt::format("gc-pid{}.log", pid), test::writeDatedGcLog(9, 3, pid % 100));
    directory.writeFile("stacks.txt", "4712:\n" + test::writeDeadlockDump(300));
    openLog(directory.getPath());
    ASSERT_TRUE(waitForLabelText("fleetVerdict", "is an outlier: gc-pid4712"));
    EXPECT_THAT(findWidget<QTextBrowser>("fleetOutliers")->toPlainText().toStdString(),
                HasSubstr("Deadlock"));
}

TEST_F(GroupTest, ComparesAnyTwoJvms)
{
    openLog(writeTwelvePods(directory));
    clickSidebarRow("checkout-07");
    ASSERT_TRUE(waitForLabelText("jvm-name", "checkout-07"));
    pressKey(Qt::Key_K);
    enterText("compare checkout-03");
    EXPECT_TRUE(waitForLabelText("comparison", "Worse"));
}

TEST_F(GroupTest, FleetPageComparesSelectedJvm)
{
    openLog(writeTwelvePods(directory));
    pressKey(Qt::Key_K);
    enterText("compare checkout-03");
    EXPECT_TRUE(waitForLabelText("comparison", "to 4.5 s"));
}

TEST_F(GroupTest, FleetPageReportsOnSelectedJvmAndListsAll)
{
    openLog(writeTwelvePods(directory));
    QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
    clickButton("report");
    acceptReportDialog(directory.getPath("incident.html"));
    ASSERT_TRUE(waitForSignal(saveSpy));
    EXPECT_THAT(readFile(directory.getPath("incident.html")),
                AllOf(HasSubstr("<h1>GC incident report: checkout-07</h1>"),
                      HasSubstr("this JVM is an outlier among 12"), HasSubstr(">checkout-12</td>")));
}

class FollowedGroupTest : public GroupTest {
protected:
    std::string writeThreePods() const
    {
        for (int number = 1; number <= 3; ++number)
            writeNestedFile(directory, fmt::format("pods/web-{}/gc.log", number),
                            formatPodLog({.seed = number, .startSecond = 0}));
        return directory.getPath("pods");
    }
    void expectFreezeOfFirstPodIsDisplayed()
    {
        ASSERT_TRUE(waitForLabelText("fleetVerdict", "No outlier among 3"));
        EXPECT_THAT(window.windowTitle().toStdString(), HasSubstr("(live)"));
        std::ofstream(directory.getPath("pods/web-1/gc.log"), std::ios::app)
            << formatPodLog({.seed = 1, .firstGcId = 60, .endGcId = 62, .frozenGcId = 60, .startSecond = 0});
        ASSERT_TRUE(waitForLabelText("fleetVerdict", "outlier: web-1"));
        clickSidebarRow("web-1");
        EXPECT_TRUE(waitForLabelText("pauses", "62"));
    }
};

TEST_F(FollowedGroupTest, FollowButtonFollowsEachJvm)
{
    openLog(writeThreePods());
    runAndWaitForLoad([&] { clickButton("follow"); });
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete); // Deletes the replaced view.
    expectFreezeOfFirstPodIsDisplayed();
}

TEST_F(FollowedGroupTest, FollowOptionFollowsEachJvm)
{
    runAndWaitForLoad([&] { window.openInputs({{writeThreePods()}}, {}, FollowMode::Enabled); });
    expectFreezeOfFirstPodIsDisplayed();
}

TEST_F(GroupTest, JvmOfSharedLogShowsOnlyItsOwnEvents)
{
    openLog(directory.writeFile("pods.log", generateText(20, [](int id) {
                                    return formatPodLog({.firstGcId = id,
                                                         .endGcId = id + 1,
                                                         .startSecond = 0,
                                                         .linePrefix = "[pod/web-a/app] "})
                                        + formatPodLog({.firstGcId = id,
                                                        .endGcId = id + 1,
                                                        .pauseMs = 30,
                                                        .startSecond = 7,
                                                        .linePrefix = "[pod/web-b/app] "});
                                })));
    pressKey(Qt::Key_K);
    enterText("web-a");
    ASSERT_TRUE(waitForLabelText("jvm-name", "web-a"));
    EXPECT_EQ(getLabelText("pauses"), "20");
    EXPECT_THAT(getLabelText("pause_max_s"), StartsWith("1"));
    clickButton("follow");
    EXPECT_THAT(window.statusBar()->currentMessage().toStdString(),
                StartsWith("Follow mode requires separate files for each JVM"));
}

} // namespace
} // namespace gclens
