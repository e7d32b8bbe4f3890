#include "app/window/sizing/sizing_page.h"
#include "app/window/widgets/report_text_view.h"
#include "charts/curve_view.h"
#include "core/formatting.h"
#include "tests/app/window/window_fixture.h"

#include <QClipboard>

#include <QTextBrowser>

namespace gclens {
namespace {

class SizingPageTest : public MainWindowTest {
protected:
    void openSizingPage(const std::string& path)
    {
        openLog(path);
        clickTab("pages", "Sizing");
        ASSERT_TRUE(QTest::qWaitFor(
            [&] { return !findWidget<QTextBrowser>("sizing-recommendation")->document()->isEmpty(); },
            timeoutMs));
    }
    bool waitForHeapLabel(Bytes size)
    {
        return QTest::qWaitFor([&] { return getLabelText("predicted-heap") == formatBytes(size); },
                               timeoutMs);
    }
};

TEST_F(SizingPageTest, MouseAndArrowKeysMoveHandleAndUpdatePrediction)
{
    openSizingPage(SOURCE_DIR "/resources/samples/g1-healthy.log");
    const sizing::HeapModel& model = *window.getCurrentPage()->getDocument()->diagnosis.heapModel;
    const Bytes recommended = model.getRecommendation().heapSize;
    ASSERT_TRUE(waitForHeapLabel(recommended));
    auto* curves = findWidget<CurveView>("sizing-curves");
    curves->grab();
    const auto mapSize
        = [&](Bytes size) { return curves->mapTo(&window, QPoint(curves->toPixelX(size), 100)); };
    const std::string initialCollections = getLabelText("predicted-collections");

    dragMouse(mapSize(recommended), mapSize(recommended * 2));
    ASSERT_TRUE(waitForHeapLabel(recommended * 2));
    EXPECT_THAT(
        getLabelText("predicted-collections"),
        testing::AllOf(testing::Ne(initialCollections),
                       testing::StartsWith(formatCount(Count::fromDouble(
                                               model.predictHeap(recommended * 2).cost.collectionCount))
                                           + " (")));

    QTest::keyClick(curves, Qt::Key_Left);
    EXPECT_LT(curves->getHandleSize(), recommended * 2);
    EXPECT_TRUE(waitForHeapLabel(curves->getHandleSize()));
}

TEST_F(SizingPageTest, UnsupportedCollectorShowsReasonAndNoPrediction)
{
    openSizingPage(getFixturePath("jdk25-zgc.log"));
    EXPECT_THAT(findWidget<QTextBrowser>("sizing-recommendation")->toPlainText().toStdString(),
                testing::HasSubstr("not ZGC"));
    EXPECT_FALSE(findWidget<QLabel>("predicted-heap")->isVisible());
}

TEST_F(SizingPageTest, CopyButtonCopiesAllRecommendedFlags)
{
    openLog(SOURCE_DIR "/resources/samples/zgc-stalls.log");
    clickTab("pages", "Flags (3)");
    const std::vector<std::string> flags
        = window.getCurrentPage()->getDocument()->diagnosis.getRecommendedFlags();
    ASSERT_EQ(flags.size(), 3);
    for (const std::string& flag : flags)
        EXPECT_THAT(findWidget<ReportTextView>("flags")->getText().toStdString(), testing::HasSubstr(flag));
    QTest::mouseClick(findWidget<QWidget>("proposed-flags")->findChild<QAbstractButton*>(), Qt::LeftButton);
    EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), flags[0] + ' ' + flags[1] + ' ' + flags[2]);
}

} // namespace
} // namespace gclens
