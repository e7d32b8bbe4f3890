#include "app/window/gc/breakdown_table.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/detail_logs.h"

#include <QClipboard>
#include <QMenu>
#include <QTableView>

namespace gclens {
namespace {

using namespace testing;

enum class InputDevice : std::uint8_t { Mouse, Keyboard };

class GcPageTest : public MainWindowTest, public WithParamInterface<InputDevice> {
protected:
    /// Opens `text` on a small screen, and then performs the only action of the job.
    void openGcPage(const std::string& text)
    {
        window.resize(1366, 700);
        openLog(directory.writeFile("gc.log", text));
        if (GetParam() == InputDevice::Mouse)
            clickTab("pages", "GC");
        else
            pressKey(Qt::Key_3);
    }

    /// Returns the rows of the table `name` that are on the screen, with "|" between their cells.
    std::vector<std::string> getDisplayedRows(const char* name) const
    {
        std::vector<std::string> rows;
        const auto* table = findWidget<BreakdownTable>(name);
        for (const QTreeWidgetItem* item = table ? table->topLevelItem(0) : nullptr; item;
             item = table->itemBelow(item)) {
            QStringList cells;
            for (int column = 0; column < table->columnCount(); ++column)
                cells.append(item->text(column));
            if (table->viewport()->visibleRegion().contains(table->visualItemRect(item).center()))
                rows.push_back(cells.join(u'|').toStdString());
        }
        return rows;
    }
    bool waitForRow(const char* name, const Matcher<std::string>& matcher) const
    {
        return waitUntil([&] { return Value(getDisplayedRows(name), Contains(matcher)); });
    }
};

TEST_P(GcPageTest, ShowsWhichG1PhaseMakesPausesLong)
{
    openGcPage(makeG1DebugLog());
    ASSERT_TRUE(waitForRow("phases", StartsWith("Object Copy")));
    EXPECT_THAT(getDisplayedRows("phases"),
                Contains("Object Copy|40|1.48 s|37 ms|330 ms|94.9 %|1 ms / 37 ms / 74 ms|2.00×"));
    EXPECT_THAT(getLabelText("phases-note"),
                StartsWith("Object Copy (in Evacuate Collection Set) takes 99.0 % of the 2 longest"));
    EXPECT_FALSE(findWidget<QLabel>("phases-note")->visibleRegion().isEmpty());
}

TEST_P(GcPageTest, ShowsWhichThreadsZgcStalled)
{
    openGcPage(makeZgcStallLog());
    ASSERT_TRUE(waitForRow("stalls", StartsWith("http-1")));
    EXPECT_THAT(getDisplayedRows("stalls"),
                ElementsAre("http-1|Allocation stall|2|50 ms|25 ms|30 ms|90.9 %",
                            "batch (2)|Allocation stall|1|5 ms|5 ms|5 ms|9.1 %"));
    EXPECT_EQ(getLabelText("stall_total_s"), "55 ms");
}

TEST_P(GcPageTest, ActivatingARowShowsItsLongestEvent)
{
    openGcPage(makeG1DebugLog());
    ASSERT_TRUE(waitForRow("phases", StartsWith("Object Copy")));
    auto* table = findWidget<BreakdownTable>("phases");
    if (GetParam() == InputDevice::Mouse) {
        const QPoint position = table->visualItemRect(table->topLevelItem(0)).center();
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, position);
        QTest::mouseDClick(table->viewport(), Qt::LeftButton, {}, position);
    } else {
        table->setFocus(Qt::TabFocusReason);
        QTest::keyClick(table, Qt::Key_Return);
    }
    ASSERT_TRUE(waitForLabelText("event-title", "GC(20) Young GC"));
    EXPECT_THAT(getLabelText("explanation"),
                EndsWith("most of the extra time is in Evacuate Collection Set."));
    EXPECT_TRUE(waitForRow("event-phases", "Object Copy|330 ms|99 %"));
    EXPECT_TRUE(waitForRow("event-properties", "Eden|40 MB → 0 B"));
}

TEST_P(GcPageTest, StatesThatLoggedPhasesDoNotExplainPause)
{
    openGcPage("300.000: [GC (Allocation Failure) 304.400: [SoftReference, 0 refs, 0.0000500 secs]"
               "[PSYoungGen: 102400K->0K(102400K)] 204800K->102400K(1024000K), 4.5000000 secs]\n");
    EXPECT_TRUE(waitForLabelText("phases-note", "The logged phases do not explain the pause time"));
    pressKey(Qt::Key_L, Qt::NoModifier);
    EXPECT_TRUE(waitForRow("event-phases", "In no logged phase|4.5 s|100 %"));
}

INSTANTIATE_TEST_SUITE_P(InputDevices, GcPageTest, Values(InputDevice::Mouse, InputDevice::Keyboard),
                         [](const TestParamInfo<InputDevice>& device) {
                             return device.param == InputDevice::Mouse ? "Mouse" : "Keyboard";
                         });

TEST_F(MainWindowTest, GcPageHintHasCopyButton)
{
    openLog(SOURCE_DIR "/tests/fixtures/jdk17-g1.log");
    clickTab("pages", "GC");
    ASSERT_TRUE(waitForLabelText("phases-note", "For sub-phases"));
    clickButton("phases-note-copy");
    EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), "-Xlog:gc*,gc+phases=debug");
}

TEST_F(MainWindowTest, BannerOffersEachSetOfFlagsForCopying)
{
    openLog(directory.writeFile("notes.txt", "No JVM wrote this.\n"));
    ASSERT_TRUE(findWidget<QAbstractButton>("banner-copy")->isVisible());
    clickButton("banner-copy");
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    ASSERT_TRUE(menu && menu->actions().size() == 2);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().back()).center());
    EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(),
              "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps");
}

TEST_F(MainWindowTest, SmallWindowShowsAllHeaderMetricsBesideSidePane)
{
    window.resize(1366, 740);
    openLog(writeLogWithLongPause());
    pressKey(Qt::Key_L, Qt::NoModifier);
    ASSERT_TRUE(waitUntil([&] { return findWidget<QLabel>("explanation")->isVisible(); }));
    QApplication::processEvents();
    EXPECT_TRUE(findWidget<QLabel>("live_set_age_s")->isVisible());
}

TEST_F(MainWindowTest, EventTableListsEachPauseOnceAndOmitsEmptyColumns)
{
    openLog(directory.writeFile("gc.log", makeG1DebugLog()));
    ASSERT_TRUE(waitForLabelText("count", "40"));
    const auto* table = findWidget<QTableView>("events");
    const auto getColumn = [](EventField field) { return static_cast<int>(field); };
    EXPECT_EQ(table->model()->index(7, getColumn(EventField::GcId)).data().toString(), u"7");
    EXPECT_TRUE(table->isColumnHidden(getColumn(EventField::Markers)));
    EXPECT_GT(table->columnWidth(getColumn(EventField::Cause)),
              table->fontMetrics().horizontalAdvance(QStringLiteral("G1 Evacuation Pause")));
}

} // namespace
} // namespace gclens
