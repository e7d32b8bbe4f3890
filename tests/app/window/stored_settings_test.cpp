#include "tests/app/window/window_fixture.h"

#include <QDir>
#include <QMenu>
#include <QSettings>
#include <QSplitter>

#include <fstream>

namespace gclens {
namespace {

using namespace testing;

// A gclens.conf with every key of the first release. No value is the default. The window is 740x500 on a
// screen that is 800 pixels wide, like the offscreen platform's.
constexpr std::string_view firstReleaseSettings
    = "[General]\ntheme=dark\n"
      R"(geometry=@ByteArray(\x1\xd9\xd0\xcb\0\x3\0\0\0\0\0\x13\0\0\0\x1b\0\0\x2\xf8\0\0\x2\x26\0\0\0)"
      R"(\x14\0\0\0\x2f\0\0\x2\xf7\0\0\x2\x22\0\0\0\0\0\0\0\0\x3\x20\0\0\0\x14\0\0\0\x2f\0\0\x2\xf7\0\0)"
      R"(\x2\x22))"
      "\n"
      "[layout]\n"
      R"(details=@ByteArray(\0\0\0\xff\0\0\0\x1\0\0\0\x2\0\0\x1\xe0\0\0\x1\x90\x1\xff\xff\xff\xff\x1\0\0)"
      R"(\0\x1\0))"
      "\n"
      R"(main=@ByteArray(\0\0\0\xff\0\0\0\x1\0\0\0\x2\0\0\x1\xa4\0\0\x1\x40\x1\xff\xff\xff\xff\x1\0\0\0)"
      R"(\x2\0))"
      "\n"
      R"(page=@ByteArray(\0\0\0\xff\0\0\0\x1\0\0\0\x2\0\0\x1\xf4\0\0\x3\x80\x1\xff\xff\xff\xff\x1\0\0\0)"
      R"(\x1\0))"
      "\n"
      R"(side=@ByteArray(\0\0\0\xff\0\0\0\x1\0\0\0\x2\0\0\x1\x90\0\0\x1\x54\x1\xff\xff\xff\xff\x1\0\0\0)"
      R"(\x2\0))"
      "\n"
      "[recent]\n1\\paths=/logs/orders.log\n2\\paths=/logs/a.log, /logs/b.log\nsize=2\n";

/// A base class, so that the file exists before MainWindowTest constructs the window.
class FirstReleaseSettingsFile {
public:
    FirstReleaseSettingsFile()
    {
        QSettings().clear();
        const QString path = QSettings().fileName();
        QDir().mkpath(QFileInfo(path).path());
        std::ofstream(path.toStdString()) << firstReleaseSettings;
    }
    ~FirstReleaseSettingsFile() { QSettings().clear(); }
};

class StoredSettingsTest : private FirstReleaseSettingsFile, public MainWindowTest {
protected:
    const QSize restoredWindowSize = window.size();
};

TEST_F(StoredSettingsTest, WindowAppliesEveryKeyOfFirstRelease)
{
    EXPECT_EQ(restoredWindowSize, QSize(740, 500));

    auto* recent = findWidget<QMenu>("recent");
    emit recent->aboutToShow();
    ASSERT_THAT(recent->actions(), SizeIs(2));
    EXPECT_EQ(recent->actions()[0]->text().toStdString(), "orders.log, in /logs");
    EXPECT_THAT(recent->actions()[1]->text().toStdString(), StartsWith("a.log"));

    openLog(healthyLogPath);
    EXPECT_EQ(getTimeline().getOptions().appearance, Appearance::Dark);
    const auto computeSizeRatio = [&](const char* splitterName) {
        const QList<int> sizes = findWidget<QSplitter>(splitterName)->sizes();
        return 1.0 * sizes[0] / sizes[1];
    };
    EXPECT_NEAR(computeSizeRatio("main"), 420.0 / 320, 0.05);
    EXPECT_EQ(findWidget<QWidget>("side-pane")->width(), 500);
    clickTab("pages", "Summary");
    EXPECT_NEAR(computeSizeRatio("details"), 480.0 / 400, 0.05);
    EXPECT_NEAR(computeSizeRatio("side"), 400.0 / 340, 0.05);
}

} // namespace
} // namespace gclens
