#include "tests/app/window/heap_page_fixture.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>

namespace gclens {
namespace {

class HistogramSeriesTest : public HeapPageTest {
protected:
    void SetUp() override
    {
        HeapPageTest::SetUp();
        runAndWaitForLoad([&] {
            window.openInputs({{getFixturePath("histogram-1.txt")},
                               {getFixturePath("histogram-2.txt")},
                               {getFixturePath("histogram-3.txt")}});
        });
    }
};

TEST_F(HistogramSeriesTest, ShowsChartAndColumnForEachHistogram)
{
    EXPECT_THAT(getLabelText("verdict"),
                testing::StartsWith("Workload$LeakedRecord grew by 9,224 instances"));
    EXPECT_TRUE(findWidget<ChartView>("class-chart")->isVisible());
    EXPECT_TRUE(waitForTableText(
        "classes",
        testing::HasSubstr("Workload$LeakedRecord|13,262|311 KB|+9,224|+216 KB|4,038|8,435|13,262\n")));
}

TEST_F(HistogramSeriesTest, SortsFiltersAndGroups)
{
    QTest::keyClicks(findWidget<QLineEdit>("classes-filter"), "HashMap$node -[] -linked");
    ASSERT_TRUE(waitForTableText("classes",
                                 testing::StartsWith("java.util.concurrent.ConcurrentHashMap$Node|1,280|")));
    const QAbstractItemModelTester tester(findWidget<TreeTable>("classes")->model());
    clickHeader("classes", 1);
    EXPECT_TRUE(
        waitForTableText("classes", testing::StartsWith("java.util.concurrent.ConcurrentHashMap$Node|")));
    clickHeader("classes", 1);
    EXPECT_TRUE(waitForTableText("classes", testing::ContainsRegex("Node.1,028.*\n.*Node.1,280")));
    findWidget<QComboBox>("classes-grouping")->setCurrentIndex(1);
    ASSERT_TRUE(waitForTableText("classes", testing::HasSubstr("java.util.concurrent|1,280|40 KB|")));
    expandRow("classes", "java.util.concurrent");
    EXPECT_TRUE(
        waitForTableText("classes", testing::HasSubstr("\njava.util.concurrent.ConcurrentHashMap$Node|")));
}

TEST_F(HistogramSeriesTest, CopiesDisplayedTextAndExportsExactValues)
{
    clickRow("classes", "Workload$LeakedRecord");
    QTest::keyClick(findWidget<TreeTable>("classes"), Qt::Key_C, Qt::ControlModifier);
    EXPECT_TRUE(waitUntil([] {
        return QGuiApplication::clipboard()->text().startsWith(u"Workload$LeakedRecord\t13,262\t311 KB\t");
    }));

    QSignalSpy saveSpy(&window, &MainWindow::saveFinished);
    findWidget<TreeTable>("classes")->exportRows();
    selectFile(directory.getPath("classes.csv"));
    ASSERT_TRUE(waitForSignal(saveSpy));
    EXPECT_THAT(readFile(directory.getPath("classes.csv")),
                testing::HasSubstr("\nWorkload$LeakedRecord,13262,318288,9224,221376,4038,8435,13262\n"));
}

} // namespace
} // namespace gclens
