#include "app/window/heap/path_view.h"
#include "app/window/heap/treemap_view.h"
#include "tests/app/window/heap_page_fixture.h"
#include "tests/support/hprof_writer.h"

#include <QComboBox>
#include <QPlainTextEdit>
#include <QThreadPool>

namespace gclens {
namespace {

class HeapDumpPageTest : public HeapPageTest {
protected:
    void openDump(const std::string& path)
    {
        openLog(path);
        ASSERT_TRUE(waitForLabelText("suspect-owner", ""));
    }
    void runQuery(const char* sql)
    {
        findWidget<QPlainTextEdit>("query-editor")->setPlainText(QLatin1String(sql));
        clickButton("query-run");
    }

    const std::string dumpPath = directory.writeFile("orders.hprof", writeOrderLeak(120).writeDump());
};

TEST_F(HeapDumpPageTest, DumpAloneShowsLeakingFieldWithoutClick)
{
    openDump(dumpPath);
    EXPECT_TRUE(waitForLabelText("verdict", "OrderCache.orders, a static ArrayList, retains 11.4 MB"));
    EXPECT_TRUE(waitUntil([&] { return findWidget<PathView>("suspect-path")->isVisible(); }));
    EXPECT_THAT(findWidget<PathView>("suspect-path")->accessibleDescription().toStdString(),
                testing::EndsWith("\nshop.OrderCache.orders  static\njava.util.ArrayList"));
    EXPECT_TRUE(waitForTableText("inspector-members", testing::HasSubstr("[0]  shop.Order|97.7 KB\n")));
    EXPECT_FALSE(findWidget<QLabel>("banner")->isVisible());
    EXPECT_EQ(window.windowTitle().toStdString(), "orders.hprof – gclens");
}

TEST_F(HeapDumpPageTest, DumpBesideLogOpensItsHeapPage)
{
    runAndWaitForLoad([&] { window.openInputs({{healthyLogPath}, {dumpPath}}); });
    EXPECT_EQ(window.getCurrentPage()->getCurrentPageId(), PageId::Heap);
    EXPECT_TRUE(waitForLabelText("suspect-owner", "OrderCache.orders"));
    EXPECT_FALSE(findWidget<QLabel>("banner")->isVisible());
}

TEST_F(HeapDumpPageTest, CancelledAnalysisResumes)
{
    // The title changes as the page is added, before the event loop can deliver a result.
    QObject::connect(
        &window, &QWidget::windowTitleChanged, &window,
        [&] { findWidget<QPushButton>("heap-cancel")->click(); }, Qt::SingleShotConnection);
    openLog(dumpPath);
    EXPECT_EQ(findWidget<QPushButton>("heap-cancel")->text().toStdString(), "Resume");
    EXPECT_FALSE(findWidget<QTabBar>("heap-tabs")->isTabEnabled(0));
    QTest::keyClicks(findWidget<QLineEdit>("heap-histogram-filter"), "shop.");
    clickButton("heap-cancel");
    // The filter is in use, so the page stays on the histogram.
    EXPECT_TRUE(waitForTableText("heap-histogram", testing::StartsWith("shop.Order|120|1.88 KB|11.4 MB|")));
    EXPECT_TRUE(findWidget<QTabBar>("heap-tabs")->isTabEnabled(0));
}

TEST_F(HeapDumpPageTest, CorruptDumpShowsError)
{
    openLog(directory.writeFile("corrupt.hprof",
                                std::string("JAVA PROFILE 1.0.2\0\0\0\0\x07", 23) + std::string(64, '\0')));
    EXPECT_TRUE(waitForLabelText("heap-warning", "corrupt.hprof"));
}

TEST_F(HeapDumpPageTest, DominatorTreeListsInPagesAndFollowsTreemap)
{
    openDump(dumpPath);
    clickTab("heap-tabs", "Dominators");
    ASSERT_TRUE(waitForTableText(
        "heap-dominators", testing::HasSubstr("orders  java.util.ArrayList  size = 120|24 B|11.4 MB|")));
    auto* treemap = findWidget<TreemapView>("heap-treemap");
    ASSERT_TRUE(waitUntil(
        [&] { return treemap->getTileText(treemap->rect().center()).startsWith(u"byte[] × 120"); }));
    QTest::mouseClick(treemap, Qt::LeftButton);
    EXPECT_TRUE(waitForTableText("heap-dominators", testing::HasSubstr("payload  byte[]  length = 100,000")));
    EXPECT_EQ(getLabelText("inspector-title"), "byte[]");
    clickRow("heap-dominators", "20 more…");
    EXPECT_TRUE(waitForTableText("heap-dominators", testing::HasSubstr("[119]  shop.Order|")));
}

TEST_F(HeapDumpPageTest, InspectorNavigatesBackAndForward)
{
    openDump(dumpPath);
    clickRow("inspector-members", "[1]");
    QTest::keyClick(findWidget<TreeTable>("inspector-members"), Qt::Key_Return);
    EXPECT_TRUE(waitForTableText("inspector-members",
                                 testing::StartsWith("payload  byte[]  length = 100,000: 49, 0,")));
    clickTab("inspector-tabs", "Incoming");
    EXPECT_TRUE(waitForTableText("inspector-referrers", testing::StartsWith("[1]  java.lang.Object[]")));
    QTest::keyClick(findWidget<TreeTable>("inspector-referrers"), Qt::Key_Left, Qt::AltModifier);
    EXPECT_TRUE(
        waitForTableText("inspector-referrers", testing::StartsWith("orders  class shop.OrderCache")));
    clickButton("inspector-forward");
    clickTab("inspector-tabs", "Root path");
    EXPECT_TRUE(waitUntil([&] {
        return findWidget<PathView>("inspector-path")->accessibleDescription().endsWith(u"[1]\nshop.Order");
    }));
}

TEST_F(HeapDumpPageTest, HistogramGroupsClassesAndMergesTheirPaths)
{
    openDump(dumpPath);
    clickTab("heap-tabs", "Histogram");
    findWidget<QComboBox>("heap-histogram-grouping")->setCurrentIndex(2);
    EXPECT_TRUE(waitForTableText("heap-histogram", testing::StartsWith("<bootstrap>|")));
    findWidget<QComboBox>("heap-histogram-grouping")->setCurrentIndex(1);
    ASSERT_TRUE(waitForTableText("heap-histogram", testing::HasSubstr("\nshop|120|1.88 KB|11.4 MB|")));
    clickRow("heap-histogram", "shop");
    clickButton("heap-show-paths");
    EXPECT_TRUE(
        waitForTableText("heap-paths",
                         testing::ContainsRegex(
                             "class shop.OrderCache.120.*\norders  java.util.ArrayList.*shop.Order  × 120")));
}

TEST_F(HeapDumpPageTest, ListsThreadsLoadersAndWaste)
{
    openDump(dumpPath);
    clickTab("heap-tabs", "Threads");
    EXPECT_TRUE(waitForTableText("heap-threads", testing::ContainsRegex("\"main\".*\nshop.Server.main")));
    clickTab("heap-tabs", "Loaders");
    expandRow("heap-loaders", "<bootstrap>");
    EXPECT_TRUE(waitForTableText("heap-loaders", testing::HasSubstr("\nshop.Order||120|1.88 KB|")));
    clickTab("heap-tabs", "Waste");
    expandRow("heap-waste", "Duplicate strings");
    EXPECT_TRUE(waitForTableText("heap-waste", testing::HasSubstr("\"secret-password\"|2|56 B|")));
}

TEST_F(HeapDumpPageTest, ExportHasTheRowsThatAreNotListedYet)
{
    openDump(dumpPath);
    ASSERT_TRUE(waitForTableText("inspector-members", testing::HasSubstr("20 more…")));
    QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
    findWidget<TreeTable>("inspector-members")->exportRows();
    selectFile(directory.getPath("orders.csv"));
    ASSERT_TRUE(waitForSignal(saveSpy));
    EXPECT_THAT(readFile(directory.getPath("orders.csv")), testing::EndsWith("[119]  shop.Order,100032\n"));
}

TEST_F(HeapDumpPageTest, PrimitiveArraySortsByValue)
{
    HprofWriter writer;
    writer.addRoot(writer.addPrimitiveArray(std::string("\x05\xff\x09", 3) + std::string(100'000, '\1')));
    openDump(directory.writeFile("array.hprof", writer.writeDump()));
    ASSERT_TRUE(waitForTableText("inspector-members", testing::StartsWith("[0]  5")));
    findWidget<TreeTable>("inspector-members")->sortByColumn(0, Qt::DescendingOrder);
    EXPECT_TRUE(waitForTableText("inspector-members", testing::StartsWith("[2]  9|\n[0]  5|\n[3]  1|")));
    findWidget<TreeTable>("inspector-members")->sortByColumn(0, Qt::AscendingOrder);
    EXPECT_TRUE(waitForTableText("inspector-members", testing::StartsWith("[1]  -1|\n[3]  1|")));
}

TEST_F(HeapDumpPageTest, ComparesWithChosenBaseline)
{
    openDump(dumpPath);
    clickTab("heap-tabs", "Difference");
    clickButton("open-baseline");
    selectFile(directory.writeFile("before.hprof", writeOrderLeak(20).writeDump()));
    EXPECT_TRUE(
        waitForTableText("heap-difference", testing::HasSubstr("shop.Order|120|+100|+1.56 KB|+9.54 MB\n")));
    EXPECT_EQ(getLabelText("difference-status"), "Reachable heap: +9.54 MB");
}

TEST_F(HeapDumpPageTest, EarlierOfTwoDumpsIsBaseline)
{
    std::string earlierBytes = writeOrderLeak(20).writeDump();
    --earlierBytes[26]; // A byte of the header's timestamp.
    runAndWaitForLoad(
        [&] { window.openInputs({{dumpPath}, {directory.writeFile("previous.hprof", earlierBytes)}}); });
    EXPECT_TRUE(waitUntil([&] {
        return std::ranges::any_of(
            window.findChildren<QLabel*>(QStringLiteral("difference-status")), [](const QLabel* label) {
                return label->isVisible() && label->text() == u"Reachable heap: +9.54 MB";
            });
    }));
}

TEST_F(HeapDumpPageTest, QueryShowsRowsErrorsAndCancellation)
{
    openDump(dumpPath);
    clickTab("heap-tabs", "Query");
    runQuery("SELECT string(id), id FROM objects WHERE string(id) LIKE 'secret%'");
    clickRow("query-result", "secret-password");
    EXPECT_TRUE(waitForLabelText("inspector-value", "\"secret-password\""));

    runQuery("SELECT nmae FROM classes");
    EXPECT_TRUE(waitForLabelText("query-status", "line 1, column 8"));
    EXPECT_EQ(findWidget<QPlainTextEdit>("query-editor")->textCursor().selectedText().toStdString(), "nmae");

    runQuery("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n");
    clickButton("query-cancel");
    EXPECT_EQ(getLabelText("query-status"), "The query was cancelled.");
    EXPECT_TRUE(QThreadPool::globalInstance()->waitForDone(timeoutMs));
}

} // namespace
} // namespace gclens
