#include "app/window/live/live_controller.h"
#include "app/window/live/running_jvms.h"
#include "live/attach_client.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/test_jvm.h"

#include <QMenu>
#include <QMessageBox>
#include <QTableView>

namespace gclens {
namespace {

using namespace testing;

class LiveWindow : public MainWindowTest {
protected:
    void SetUp() override
    {
        MainWindowTest::SetUp();
        qputenv("XDG_DATA_HOME", directory.getPath().c_str());
        window.getLiveController().getRunningJvms().startPolling();
        const std::string buttonName = "running-jvm-" + jvm.getPidText();
        ASSERT_TRUE(
            waitUntil([&] { return !window.getLiveController().getRunningJvms().getJvms().isEmpty(); }));
        // The page lists only the first few JVMs, and other tests can have some running.
        if (findWidget<QPushButton>(buttonName.c_str()))
            clickButton(buttonName.c_str());
        else
            triggerMenuItem("attach-menu", title);
        ASSERT_TRUE(waitForLabelText("jvm-name", title));
    }

    void triggerMenuItem(const char* menuName, const std::string& text)
    {
        auto* menu = findWidget<QMenu>(menuName);
        emit menu->aboutToShow();
        const QList<QAction*> actions = menu->actions();
        const auto action = std::ranges::find_if(actions, [&](const QAction* candidate) {
            return getActionTitle(*candidate).toStdString().starts_with(text);
        });
        ASSERT_NE(action, actions.end()) << text;
        (*action)->trigger();
    }

    bool isLoggingOn() const
    {
        return live::executeCommand(*live::openJvm(jvm.getPid()), "VM.log list", {}).contains("gc.log");
    }

    TestJvm jvm{{"-XX:+UseSerialGC"}};
    const std::string title = jvm.getPidText() + " Workload";
};

TEST_F(LiveWindow, ShowsLiveTracksWithoutAttachingUntilJvmExits)
{
    EXPECT_THAT(getLabelText("jvm-description"), AllOf(HasSubstr("Serial"), HasSubstr("64 MB max heap")));
    EXPECT_THAT(window.getCurrentPage()->getDocument()->charts.selectTrackIds(getTimeline().getOptions()),
                IsSupersetOf({"occupancy", "gc-overhead", "process-cpu", "thread-count", "code"}));
    EXPECT_FALSE(std::filesystem::exists("/tmp/.java_pid" + jvm.getPidText()));
    jvm.closeInput();
    EXPECT_TRUE(waitForLabelText("banner", "has exited"));
    EXPECT_TRUE(waitUntil([&] { return !findWidget<QAbstractButton>("capture")->isEnabled(); }));
}

TEST_F(LiveWindow, FlagsPageMarksChangedFlagsAndHidesPropertyValues)
{
    clickTab("pages", "Flags");
    ASSERT_TRUE(waitForLabelText("flag-status", "changed"));
    const auto findValueCell = [&](const char* tableName, const char* name) {
        const QAbstractItemModel* model = findWidget<QTableView>(tableName)->model();
        return model->match(model->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly)
            .value(0)
            .siblingAtColumn(1);
    };
    EXPECT_EQ(findValueCell("jvm-flags", "MaxHeapSize").data().toString().toStdString(), "67108864 (64 MB)");
    EXPECT_TRUE(findValueCell("jvm-flags", "MaxHeapSize").data(Qt::FontRole).value<QFont>().bold());
    EXPECT_FALSE(findValueCell("jvm-flags", "UseTLAB").data(Qt::FontRole).value<QFont>().bold());
    EXPECT_EQ(findValueCell("jvm-properties", "db.password").data().toString().toStdString(), "(hidden)");
    QTest::keyClicks(findWidget<QLineEdit>("flag-filter"), QStringLiteral("tlab"));
    EXPECT_TRUE(
        findWidget<QTableView>("jvm-flags")->isRowHidden(findValueCell("jvm-flags", "MaxHeapSize").row()));
}

TEST_F(LiveWindow, HistogramAsksFirstAndOpensUnderItsJvm)
{
    triggerMenuItem("capture-menu", "Class histogram");
    ASSERT_TRUE(waitUntil([&] { return window.findChild<QMessageBox*>() != nullptr; }));
    EXPECT_THAT(window.findChild<QMessageBox*>()->text().toStdString(),
                ContainsRegex("stops the world.*64 MB max"));
    EXPECT_FALSE(std::filesystem::exists("/tmp/.java_pid" + jvm.getPidText()));
    clickButton("confirm-capture");
    ASSERT_TRUE(waitUntil([&] { return window.getCurrentPage()->getCurrentPageId() == PageId::Heap; }));
    const auto files = findWidget<QTreeWidget>("source-list")
                           ->findItems(QStringLiteral("histogram.txt"), Qt::MatchRecursive);
    ASSERT_EQ(files.size(), 1);
    EXPECT_EQ(files.front()->parent()->text(0).toStdString(), title);
}

TEST_F(LiveWindow, MissingLinkIsAButtonThatStartsItsCapture)
{
    jvm.runCommand("retain");
    triggerMenuItem("capture-menu", "Heap dump");
    ASSERT_TRUE(waitUntil([&] { return window.findChild<QMessageBox*>() != nullptr; }));
    clickButton("confirm-capture");
    const auto* button = findWidget<QPushButton>("capture-missing-link");
    ASSERT_TRUE(waitUntil([&] { return button->isVisible(); })) << getLabelText("verdict");
    EXPECT_THAT(button->text().toStdString(), EndsWith("capture the flight recording"));
    EXPECT_THAT(getLabelText("verdict"),
                AllOf(HasSubstr("Workload.retained"), Not(HasSubstr("gclens capture"))));
    clickButton("capture-missing-link");
    EXPECT_TRUE(waitUntil([&] { return findWidget<QPushButton>("stop-capture")->isVisible(); }));
}

TEST_F(LiveWindow, GcLoggingIsFollowedAndEndsWithItsView)
{
    clickButton("gc-logging");
    ASSERT_TRUE(waitUntil([&] { return findWidget<QAbstractButton>("gc-logging")->isEnabled(); }));
    EXPECT_TRUE(isLoggingOn());
    jvm.runCommand("gc");
    ASSERT_TRUE(waitForLabelText("jvm-name", "(GC log)"));
    EXPECT_THAT(getLabelText("jvm-description"), HasSubstr("64 MB max heap"));
    EXPECT_TRUE(findWidget<QAbstractButton>("gc-logging")->isChecked());
    pressKey(Qt::Key_W);
    EXPECT_TRUE(waitUntil([&] { return !findWidget<QAbstractButton>("gc-logging")->isChecked(); }));
    EXPECT_FALSE(isLoggingOn());
}

} // namespace
} // namespace gclens
