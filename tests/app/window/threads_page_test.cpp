#include "tests/app/window/heap_page_fixture.h"
#include "tests/support/thread_dumps.h"

#include <QComboBox>

namespace gclens {
namespace {

class ThreadsPageTest : public HeapPageTest {
protected:
    bool waitForDescription(const char* name, const char* text) const
    {
        return waitUntil(
            [&] { return findWidget<QWidget>(name)->accessibleDescription() == QString::fromUtf8(text); });
    }
};

TEST_F(ThreadsPageTest, DeadlockOpensAtTheLockGraphWhoseNodesShowTheirStacks)
{
    openLog(directory.writeFile("jstack.txt", test::writeDeadlockDump()));
    ASSERT_TRUE(waitForTableText("contended-locks",
                                 testing::StartsWith("Account <0xa0>  deadlocked|2|pay-2|Ledger.post\n")));
    ASSERT_TRUE(waitForDescription("lock-graph", "pay-1, Account, pay-2, Account, pay-3"));
    EXPECT_TRUE(waitForDescription("thread-states", "1 RUNNABLE, 3 BLOCKED, 2 WAITING"));
    QTest::mouseClick(findWidget<QAbstractScrollArea>("lock-graph")->viewport(), Qt::LeftButton, {},
                      {80, 30});
    EXPECT_TRUE(waitForLabelText("thread-name", "pay-1"));
    EXPECT_TRUE(waitForTableText(
        "thread-frames",
        testing::StartsWith(
            "shop.Ledger.post(Ledger.java:40)|40\n– waiting to lock  Account <0xa0>|\n– held by  pay-2|\n")));
    clickRow("thread-frames", "held by");
    QTest::keyClick(findWidget<TreeTable>("thread-frames"), Qt::Key_Return);
    EXPECT_TRUE(waitForLabelText("thread-name", "pay-2"));
}

TEST_F(ThreadsPageTest, GroupsEqualStacksAndSearches)
{
    openLog(directory.writeFile("jstack.txt", test::writeDeadlockDump()));
    clickTab("threads-tabs", "Stacks");
    EXPECT_TRUE(waitForTableText(
        "stack-groups",
        testing::StartsWith("shop.Ledger.post(Ledger.java:40)|3|Waiting for a lock|pay-N\n")));
    QTest::keyClicks(findWidget<QLineEdit>("threads-search"), QStringLiteral("gettask"));
    ASSERT_TRUE(
        waitForTableText("stack-groups", testing::MatchesRegex("[^\n]*take[^\n]*\\|2\\|Idle\\|worker-N\n")));
    expandRow("stack-groups", "take");
    clickRow("stack-groups", "worker-2");
    EXPECT_TRUE(waitForLabelText("thread-properties", "native id 1004 (0x3ec)"));
}

TEST_F(ThreadsPageTest, SeriesOpensAtTheHotMethodAndShowsEachState)
{
    const std::string name = "<b>spinner</b>";
    openLog(directory.writeFile(
        "series.txt",
        test::writeThreadDump({test::makeBlockedThread(name, 0xa0)}, 1)
            + test::writeThreadDump({{name, "RUNNABLE", {"shop.Cart.sum(Cart.java:2)"}, 901}}, 2)));
    EXPECT_TRUE(waitForTableText("hot-threads", "shop.Cart.sum(Cart.java:2)|90.0 %|" + name + '\n'));
    clickTab("threads-tabs", "All threads");
    ASSERT_TRUE(
        waitForTableText("thread-list", testing::StartsWith(name + "|BLOCKED, RUNNABLE|Cart.sum|901 ms\n")));
    const auto* table = findWidget<TreeTable>("thread-list");
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->visualRect(table->model()->index(0, 1)).topLeft() + QPoint(12, 8));
    EXPECT_EQ(findWidget<QComboBox>("threads-dump")->currentText(), "Dump 1 of 2, 2027-01-03 07:00:01");
    EXPECT_TRUE(waitForTableText("thread-frames", testing::StartsWith("shop.Ledger.post")));
}

TEST_F(ThreadsPageTest, GcLogWithoutDumpsSaysHowToTakeThem)
{
    openLog(healthyLogPath);
    clickTab("pages", "Threads");
    EXPECT_TRUE(waitForLabelText("missing-artifact", "No thread dumps"));
}

} // namespace
} // namespace gclens
