#include "tests/app/window/window_fixture.h"
#include "tests/support/incidents.h"
#include "tests/support/jvm_reports.h"
#include "tests/support/thread_dumps.h"

#include <QAbstractItemView>
#include <QTimer>

#include <random>

namespace gclens {
namespace {

class IncidentWindowTest : public MainWindowTest {
protected:
    std::string getCurrentPageTitle() const
    {
        const auto* tabBar = findWidget<QTabBar>("pages");
        return tabBar->tabText(tabBar->currentIndex()).toStdString();
    }

    /// Clicks a random position of a random control, which may start or cancel any task.
    void clickRandomControl(std::mt19937& random)
    {
        QList<QWidget*> controls = window.centralWidget()->findChildren<QWidget*>();
        controls.removeIf([](const QWidget* widget) {
            const bool isControl = qobject_cast<const QAbstractButton*>(widget)
                || qobject_cast<const QTabBar*>(widget) || qobject_cast<const ChartView*>(widget)
                || qobject_cast<const QAbstractItemView*>(widget->parent());
            return !isControl || !widget->isVisible() || widget->size().isEmpty();
        });
        if (controls.isEmpty())
            return;
        QWidget* control
            = controls[static_cast<qsizetype>(random() % static_cast<unsigned>(controls.size()))];
        const QPoint position(static_cast<int>(random() % static_cast<unsigned>(control->width())),
                              static_cast<int>(random() % static_cast<unsigned>(control->height())));
        QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, control->mapTo(&window, position));
    }

    const std::string logPath = directory.writeFile("gc.log", test::writeDatedGcLog(1));
    const std::string dumpPath = directory.writeFile("heap.hprof", test::writeDatedDump(writeOrderLeak()));
    const std::string recordingPath = directory.writeFile("shop.jfr", test::writeOrderRecording());
};

TEST_F(IncidentWindowTest, EachLinkOfTheVerdictLeadsToItsEvidence)
{
    runAndWaitForLoad([&] { window.openInputs({{logPath}, {dumpPath}, {recordingPath}}); });
    ASSERT_TRUE(waitForLabelText("verdict", "allocated in OrderService.place [3]."));
    EXPECT_EQ(findWidget<QPushButton>("evidence-2")->text().toStdString(), "[2] heap.hprof");
    clickButton("evidence-3");
    EXPECT_EQ(getCurrentPageTitle(), "Profile");
    clickButton("evidence-2");
    EXPECT_TRUE(waitForLabelText("suspect-owner", "OrderCache.orders"));
    clickButton("evidence-1");
    EXPECT_EQ(getCurrentPageTitle(), "Timeline");
    EXPECT_FALSE(findWidget<QPushButton>("capture-missing-link")->isVisible());
}

TEST_F(IncidentWindowTest, MissingLinkIsACommandThatCanBeCopied)
{
    openLog(logPath);
    clickButton("verdict-copy");
    EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), "gclens capture PID heap -o heap.hprof");
}

TEST_F(IncidentWindowTest, SampleShowsTheWholeChain)
{
    runAndWaitForLoad([&] { clickButton("shop-incident.tar.xz"); });
    ASSERT_TRUE(waitForLabelText(
        "verdict",
        "94.9 % of the heap [2]. These objects are allocated in CartService.add [3]. The 28 Full GCs"));
    EXPECT_TRUE(window.getCurrentPage()->getDocument()->charts.hasTrackContent("captures"));
}

// GCLENS_RANDOM_ACTION_COUNT and --gtest_random_seed make it a longer search, for the sanitizers.
TEST_F(IncidentWindowTest, RandomActionsDuringLoadsLeaveTheWindowUsable)
{
    const std::vector<std::string> paths{
        logPath,
        dumpPath,
        recordingPath,
        healthyLogPath,
        directory.writeFile("stacks.txt", test::writeDeadlockDump(300) + test::writeDeadlockDump(320)),
        directory.writeFile("nmt.txt", formatNmtSummary(100) + formatNmtSummary(900)),
        directory.writeFile("hs_err.log", formatCrashReport()),
        directory.writeFile("other.jfr", makeShopRecording().writeChunk()),
        directory.writeFile("truncated.hprof", readFile(dumpPath).substr(0, 500'000))};
    // A menu or a dialog blocks the click that opened it, so only a timer can close it.
    QTimer closeTimer;
    closeTimer.callOnTimeout([] {
        for (QWidget* dialog : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
            if (dialog)
                dialog->close();
        }
    });
    closeTimer.start(5ms);
    std::mt19937 random(static_cast<unsigned>(GTEST_FLAG_GET(random_seed)));
    const int actionCount = std::max(60, qEnvironmentVariableIntValue("GCLENS_RANDOM_ACTION_COUNT"));
    for (int index = 0; index < actionCount; ++index) {
        if (const auto action = random() % 16; action < 2) {
            std::vector<Input> inputs{{paths[random() % paths.size()]}};
            for (const std::string& path : paths) {
                if (random() % 2 == 0 && path != inputs.front().path)
                    inputs.push_back({path});
            }
            window.openInputs(inputs);
        } else if (action < 4) {
            QTest::keyClick(&window, action == 2 ? Qt::Key_Escape : Qt::Key_W,
                            action == 2 ? Qt::NoModifier : Qt::ControlModifier);
        } else if (action < 7) {
            QTest::keyClick(&window, static_cast<Qt::Key>(Qt::Key_1 + random() % 9), Qt::ControlModifier);
        } else {
            clickRandomControl(random);
        }
        QTest::qWait(static_cast<int>(random() % 4 * (random() % 10)));
        window.activateWindow();
    }
    window.openInputs({{logPath}, {dumpPath}, {recordingPath}});
    EXPECT_TRUE(waitUntil([&] {
        return window.getCurrentPage() && getLabelText("verdict").contains("OrderService.place [3].");
    }));
}

} // namespace
} // namespace gclens
