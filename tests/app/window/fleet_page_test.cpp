#include "app/window/fleet/fleet_page.h"
#include "charts/fleet/fleet_chart.h"
#include "tests/support/pod_logs.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QPushButton>
#include <QTableView>
#include <QTextBrowser>
#include <QtTest/QTest>

namespace gclens {
namespace {

class FleetPageTest : public testing::Test {
protected:
    void SetUp() override
    {
        QObject::connect(&page, &FleetPage::jvmActivated, &page, [this](std::size_t index) {
            activatedNames.push_back(fleet->jvms[index].getName());
        });
        page.resize(1140, 640);
        page.show();
        ASSERT_TRUE(QTest::qWaitFor([this] { return heatMap.getSeries() != nullptr; }, 20'000));
    }

    std::string getCellText(int row, int column) const
    {
        return table.model()->index(row, column).data().toString().toStdString();
    }
    void clickRow(int row, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::mouseClick(table.viewport(), Qt::LeftButton, modifiers,
                          table.visualRect(table.model()->index(row, 0)).center());
    }

    const TemporaryDirectory directory;
    const std::shared_ptr<const Fleet> fleet
        = std::make_shared<Fleet>(analyseFleet(Workspace({{writeTwelvePods(directory)}}).loadJvms()));
    FleetPage page{fleet, Appearance::Light};
    QTableView& table = *page.findChild<QTableView*>();
    FleetChart& heatMap = *page.findChild<FleetChart*>(QStringLiteral("fleetHeatMap"));
    std::vector<std::string> activatedNames;
};

TEST_F(FleetPageTest, ShowsOutlierWithReasonsAndOpensItOnEnter)
{
    const QAbstractItemModelTester tester(table.model());
    EXPECT_EQ(page.findChild<QLabel*>(QStringLiteral("fleetVerdict"))->text().toStdString(),
              "1 of 12 JVMs is an outlier: checkout-07.");
    EXPECT_THAT(
        page.findChild<QTextBrowser*>()->toPlainText().toStdString(),
        testing::ContainsRegex("checkout-07\n.*Max pause is 4.5 s, 409 times the fleet median of 11 ms"));
    EXPECT_EQ(getCellText(0, 1), "outlier");
    QTest::keyClick(&table, Qt::Key_Return);
    EXPECT_THAT(activatedNames, testing::ElementsAre("checkout-07"));
}

TEST_F(FleetPageTest, ClickOpensJvmOfSortedRowAndUpdateKeepsSelection)
{
    table.sortByColumn(0, Qt::DescendingOrder);
    clickRow(1);
    page.setFleet(fleet);
    EXPECT_EQ(getCellText(0, 0), "checkout-12");
    QTest::keyClick(&table, Qt::Key_Return);
    EXPECT_THAT(activatedNames, testing::ElementsAre("checkout-11", "checkout-11"));
}

TEST_F(FleetPageTest, HeatMapShowsFreezeAtItsWallClockTime)
{
    const QRect plot = heatMap.getPlotRect();
    const Interval range = heatMap.getSeries()->range;
    const double freezeSecondOfDay = 9 * 3600 + 33;
    const QPoint position(plot.left()
                              + qRound((freezeSecondOfDay - std::fmod(range.from, secondsPerDay))
                                       / range.getLength() * plot.width()),
                          plot.top() + 4);
    EXPECT_THAT(heatMap.formatHoverText(position).toStdString(),
                testing::ContainsRegex("^checkout-07: 4.5 s\nFleet median: 1.* ms\n09:00:3"));
    const QImage image = heatMap.grab().toImage();
    EXPECT_LT(image.pixelColor(position).lightness() + 80,
              image.pixelColor(position.x(), plot.bottom() - 4).lightness());
    QTest::mouseClick(&heatMap, Qt::LeftButton, {}, position);
    EXPECT_THAT(activatedNames, testing::ElementsAre("checkout-07"));
}

TEST_F(FleetPageTest, DragZoomsBothCharts)
{
    const QRect plot = heatMap.getPlotRect();
    const double fullSeconds = heatMap.getSeries()->range.getLength();
    const QPoint start = heatMap.mapTo(&page, QPoint(plot.left(), plot.center().y()));
    QTest::mousePress(page.windowHandle(), Qt::LeftButton, {}, start);
    QTest::mouseMove(page.windowHandle(), start + QPoint(plot.width() / 2, 0));
    QTest::mouseRelease(page.windowHandle(), Qt::LeftButton, {}, start + QPoint(plot.width() / 2, 0));
    const auto* overlay = page.findChild<FleetChart*>(QStringLiteral("fleetOverlay"));
    ASSERT_TRUE(
        QTest::qWaitFor([&] { return overlay->getSeries()->range.getLength() < fullSeconds; }, 20'000));
    EXPECT_NEAR(heatMap.getSeries()->range.getLength(), fullSeconds / 2, 0.5);
    EXPECT_THAT(activatedNames, testing::IsEmpty());
}

TEST_F(FleetPageTest, ComparesTwoSelectedJvms)
{
    QString names;
    QObject::connect(&page, &FleetPage::comparisonRequested, &page,
                     [&](const ComparePage::Side& before, const ComparePage::Side& after) {
                         names = before.name + u' ' + after.name;
                     });
    clickRow(3, Qt::ControlModifier);
    page.findChild<QPushButton*>(QStringLiteral("fleetCompare"))->click();
    EXPECT_EQ(names.toStdString(), "checkout-07 " + getCellText(3, 0));
    EXPECT_THAT(activatedNames, testing::IsEmpty());
}

} // namespace
} // namespace gclens
