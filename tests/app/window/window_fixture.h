#pragma once

#include "app/window/log/log_page.h"
#include "app/window/shell/main_window.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/export_dialog.h"
#include "charts/chart_view.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QTabBar>
#include <QTabWidget>
#include <QTreeWidget>
#include <QtTest/QTest>
#include <fmt/core.h>

namespace gclens {

constexpr int timeoutMs = 20'000; // Only a failing test reaches this timeout.

/// Sending an input event runs the event loop, so the signal may already have been emitted.
inline bool waitForSignal(QSignalSpy& spy)
{
    return !spy.isEmpty() || spy.wait(timeoutMs);
}

class MainWindowTest : public testing::Test {
protected:
    void SetUp() override
    {
        window.resize(1400, 860);
        window.show();
        ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
    }

    void TearDown() override { QSettings().clear(); }

    template <typename Action>
    void runAndWaitForLoad(Action action)
    {
        QSignalSpy loadSpy(&window, &MainWindow::loadFinished);
        action();
        ASSERT_TRUE(waitForSignal(loadSpy));
        QApplication::processEvents(); // Runs the layout of the new page.
        if (window.getCurrentPage())
            getTimeline().grab();
    }
    void openLog(const std::string& path)
    {
        runAndWaitForLoad([&] { window.openInputs({{path}}); });
    }

    void pressKey(Qt::Key key, Qt::KeyboardModifiers modifiers = Qt::ControlModifier)
    {
        window.activateWindow();
        QApplication::processEvents(); // A dialog that has just closed may still have the focus.
        ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
        QTest::keyClick(&window, key, modifiers);
    }
    /// Enters `path` in the open file dialog and accepts it.
    void selectFile(const std::string& path)
    {
        auto* fileNameField
            = window.findChild<QFileDialog*>()->findChild<QLineEdit*>(QStringLiteral("fileNameEdit"));
        fileNameField->setFocus();
        // Key events would open the completer, which would consume the Return key.
        fileNameField->setText(QString::fromStdString(path));
        QTest::keyClick(fileNameField, Qt::Key_Return);
    }
    /// Enters `path` in the open report dialog and presses Enter.
    void acceptReportDialog(const std::string& path)
    {
        auto* pathField = window.findChild<QLineEdit*>(QStringLiteral("reportPath"));
        pathField->setText(QString::fromStdString(path));
        QTest::keyClick(pathField, Qt::Key_Return);
    }
    /// Saves the chart of the open export dialog to `path`.
    void saveChart(const std::string& path)
    {
        QSignalSpy exportSpy(window.findChild<ExportDialog*>(), &ExportDialog::exported);
        clickButton("save");
        selectFile(path);
        ASSERT_TRUE(waitForSignal(exportSpy));
    }
    /// Presses the shortcut of "Copy chart", and returns the image in the clipboard.
    QImage copyChart()
    {
        QSignalSpy clipboardSpy(QGuiApplication::clipboard(), &QClipboard::dataChanged);
        pressKey(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        EXPECT_TRUE(waitForSignal(clipboardSpy));
        return QGuiApplication::clipboard()->image();
    }
    /// Finds a widget by object name. Searches the current page first, then the entire window.
    template <typename Widget>
    Widget* findWidget(const char* name) const
    {
        auto* inPage = window.getCurrentPage()
            ? window.getCurrentPage()->findChild<Widget*>(QLatin1String(name))
            : nullptr;
        return inPage ? inPage : window.findChild<Widget*>(QLatin1String(name));
    }
    void clickButton(const char* name)
    {
        QTest::mouseClick(findWidget<QAbstractButton>(name), Qt::LeftButton);
    }
    /// Clicks the tab whose text starts with `title`, in the tab bar or tab widget `name`.
    void clickTab(const char* name, const char* title)
    {
        const auto* tabWidget = findWidget<QTabWidget>(name);
        QTabBar* tabBar = tabWidget ? tabWidget->tabBar() : findWidget<QTabBar>(name);
        ASSERT_TRUE(tabBar->isVisible());
        for (int index = 0; index < tabBar->count(); ++index) {
            if (tabBar->tabText(index).startsWith(QLatin1String(title)))
                QTest::mouseClick(tabBar, Qt::LeftButton, {}, tabBar->tabRect(index).center());
        }
        ASSERT_TRUE(tabBar->tabText(tabBar->currentIndex()).startsWith(QLatin1String(title))) << title;
        QApplication::processEvents(); // Runs the layout of the new page.
    }
    /// Processes events until `predicate` is true or the timeout expires. Use it for asynchronous results.
    template <typename Predicate>
    static bool waitUntil(Predicate predicate)
    {
        return QTest::qWaitFor(predicate, timeoutMs);
    }
    bool waitForLabelText(const char* name, const std::string& text) const
    {
        return waitUntil([&] { return findWidget<QLabel>(name) && getLabelText(name).contains(text); });
    }
    static void enterText(const char* text)
    {
        QTest::keyClicks(QApplication::focusWidget(), QLatin1String(text));
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    }
    std::string getLabelText(const char* name) const
    {
        return findWidget<QLabel>(name)->text().remove(wordJoiner).toStdString();
    }

    ChartView& getTimeline() const { return window.getCurrentPage()->getTimeline(); }
    /// Maps axis value `x` to window coordinates, so that simulated events are dispatched like real input.
    QPoint mapToWindow(double x, int y = 250) const
    {
        return getTimeline().mapTo(&window, QPoint(getTimeline().toPixelX(x), y));
    }
    void dragMouse(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {},
                   Qt::MouseButton button = Qt::LeftButton)
    {
        QTest::mousePress(window.windowHandle(), button, modifiers, from);
        QTest::mouseMove(window.windowHandle(), to);
        QTest::mouseRelease(window.windowHandle(), button, modifiers, to);
    }
    void sendWheelEvent(QPoint position)
    {
        QWheelEvent wheel(position, window.mapToGlobal(position), {}, {0, 360}, Qt::NoButton, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(window.windowHandle(), &wheel);
    }

    /// Writes a log with a pause every 10 s from 07:00 and a Full GC every 10 minutes. The pause at 07:47:10
    /// is a 22 s OS-level stall. Returns the path.
    std::string writeLogWithLongPause() const
    {
        return directory.writeFile("long-pause.log", generateText(500, [](int index) {
                                       const ParallelPause pause{.uptimeSeconds = 100.0 + 10 * index,
                                                                 .durationSeconds = index == 283 ? 22 : 0.01,
                                                                 .userSeconds = 0.02};
                                       const std::string line = index % 60 == 59 ? formatFullGcLine(pause)
                                                                                 : formatYoungGcLine(pause);
                                       return index == 284 || index == 285
                                           ? ""
                                           : fmt::format("2027-01-04T{:02}:{:02}:{:02}.000+0100: ",
                                                         7 + index / 360, index / 6 % 60, index % 6 * 10)
                                               + line;
                                   }));
    }

    /// Returns the text of each top-level row of the tree widget `name`.
    std::vector<std::string> getRowTexts(const char* name) const
    {
        const auto* tree = findWidget<QTreeWidget>(name);
        std::vector<std::string> texts(static_cast<std::size_t>(tree->topLevelItemCount()));
        for (int row = 0; std::string& text : texts)
            text = tree->topLevelItem(row++)->text(0).toStdString();
        return texts;
    }
    void clickSidebarRow(const char* title)
    {
        const auto* sidebar = findWidget<QTreeWidget>("source-list");
        const QList<QTreeWidgetItem*> items
            = sidebar->findItems(QLatin1String(title), Qt::MatchExactly | Qt::MatchRecursive);
        ASSERT_FALSE(items.isEmpty()) << title;
        QTest::mouseClick(sidebar->viewport(), Qt::LeftButton, {},
                          sidebar->visualItemRect(items.front()).center());
    }

    const TemporaryDirectory directory;
    const std::string healthyLogPath = directory.writeFile("healthy.log", makeHealthyLog());
    MainWindow window;
};

} // namespace gclens
