// In-process benchmarks of the main window.
#include "app/window/fleet/fleet_page.h"
#include "app/window/log/events_panel.h"
#include "app/window/log/log_page.h"
#include "app/window/log/raw_log_panel.h"
#include "app/window/shell/main_window.h"
#include "app/window/timeline/timeline_page.h"
#include "app/window/timeline/track_settings.h"
#include "app/window/widgets/export_dialog.h"
#include "charts/gc/track_registry.h"
#include "core/formatting.h"
#include "tests/bench/bench.h"

#include <QApplication>
#include <QComboBox>
#include <QElapsedTimer>
#include <QFile>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTabBar>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>
#include <QThreadPool>
#include <fmt/core.h>

namespace gclens::bench {
namespace {

double getElapsedMs(const QElapsedTimer& timer)
{
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

// Unlike QTest::qWait(), it does not sleep between events.
void runEventsFor(std::chrono::milliseconds duration)
{
    QEventLoop loop;
    QTimer::singleShot(duration, &loop, &QEventLoop::quit);
    loop.exec();
}

/// Measures repeated runs of an action. The destructor prints the maximum latency and the maximum time for
/// which the GUI thread was blocked.
class LatencyBenchmark {
public:
    LatencyBenchmark(std::string name, std::string target)
        : m_name(std::move(name))
        , m_target(std::move(target))
    {
        QObject::connect(&m_heartbeatTimer, &QTimer::timeout, [this] {
            m_maxBlockedMs = std::max(m_maxBlockedMs, getElapsedMs(m_timeSinceHeartbeat));
            m_timeSinceHeartbeat.start();
        });
        m_heartbeatTimer.setTimerType(Qt::PreciseTimer);
        m_heartbeatTimer.start(1ms);
        m_timeSinceHeartbeat.start();
    }
    Q_DISABLE_COPY_MOVE(LatencyBenchmark)
    ~LatencyBenchmark()
    {
        printRow({m_name, fmt::format("{:.0f} ms", m_maxLatencyMs), m_target,
                  fmt::format("{:.0f} ms", m_maxBlockedMs)});
    }

    void measureAction(const std::function<void()>& action)
    {
        QElapsedTimer timer;
        timer.start();
        action();
        m_maxLatencyMs = std::max(m_maxLatencyMs, getElapsedMs(timer));
        waitUntilIdle();
    }

    template <typename Sender, typename Signal>
    void measureAction(const Sender* sender, Signal finishedSignal, const std::function<void()>& action)
    {
        measureAction([&] {
            QSignalSpy spy(sender, finishedSignal);
            action();
            if (spy.isEmpty() && !spy.wait(60'000))
                throw std::runtime_error(m_name + ": timed out after 60 s.");
        });
    }

    static void waitUntilIdle()
    {
        do
            runEventsFor(100ms);
        while (QThreadPool::globalInstance()->activeThreadCount() > 0);
    }

private:
    std::string m_name;
    std::string m_target;
    QTimer m_heartbeatTimer;
    QElapsedTimer m_timeSinceHeartbeat;
    double m_maxLatencyMs = 0;
    double m_maxBlockedMs = 0;
};

void showWindow(MainWindow& window)
{
    window.resize(1400, 860);
    window.show();
}

void benchmarkFrames(ChartView& timeline, const std::string& name)
{
    constexpr int frameCount = 100;
    const Interval fullRange = timeline.getRange();
    double maxFrameMs = 0;
    for (const double zoom : {2, 100, 2000, 5000, 20'000, 200'000}) {
        const double length = fullRange.getLength() / zoom;
        QElapsedTimer timer;
        timer.start();
        for (int frame = 0; frame < frameCount; ++frame) {
            const double from = fullRange.from + (fullRange.getLength() - length) * frame / frameCount;
            timeline.setRange({from, from + length});
            QApplication::processEvents(); // Renders the frame.
            QApplication::processEvents(); // Displays the frame.
        }
        maxFrameMs = std::max(maxFrameMs, getElapsedMs(timer) / frameCount);
        LatencyBenchmark::waitUntilIdle();
    }
    printRow({name + ", slowest of six zoom levels", fmt::format("{:.1f} ms", maxFrameMs), "16 ms", ""});
    timeline.resetZoom();
    LatencyBenchmark::waitUntilIdle();
}

/// Shows the eight tracks with the most points that the log has, all at once.
void benchmarkEightTracks(LogPage& page)
{
    constexpr std::size_t trackCount = 8;
    ChartView& timeline = page.getTimeline();
    const TrackLayout initialTracks = *timeline.getOptions().tracks;
    {
        LatencyBenchmark benchmark("Add a track", "");
        for (const TrackDefinition& track : getTrackDefinitions()) {
            if (timeline.getChartData().hasTrackContent(track.id))
                benchmark.measureAction([&] {
                    page.getTimelinePage().addTrack(std::string(track.id));
                    while (timeline.hasPendingTracks())
                        runEventsFor(1ms);
                });
        }
    }
    TrackLayout tracks = *timeline.getOptions().tracks;
    std::erase_if(
        tracks, [&](const TrackState& track) { return !timeline.getChartData().hasTrackContent(track.id); });
    std::ranges::stable_sort(tracks, std::greater(), [&](const TrackState& track) {
        std::size_t pointCount = 0;
        for (const Series& series : timeline.getChartData().getTrack(track.id)->series)
            pointCount += series.points.getPoints().size();
        return pointCount;
    });
    tracks.resize(std::min(tracks.size(), trackCount));
    timeline.setTracks(tracks);
    // A track that is scrolled out of view is not drawn.
    QWidget& window = *page.window();
    const QSize initialSize = window.size();
    for (int attempt = 0; attempt < 4 && timeline.getTimeline()->getMaxScrollOffset() > 0; ++attempt) {
        window.resize(window.width(), window.height() + timeline.getTimeline()->getMaxScrollOffset() * 3 / 2);
        LatencyBenchmark::waitUntilIdle();
    }
    benchmarkFrames(timeline,
                    fmt::format("Frame time with {} tracks ({}x{})",
                                timeline.getTimeline()->getTracks().size(), window.width(), window.height()));
    window.resize(initialSize);
    timeline.setTracks(initialTracks);
    settings::setTrackLayout(timeline.getChartData(), std::nullopt);
    LatencyBenchmark::waitUntilIdle();
}

void benchmarkEventTable(LogPage& page)
{
    auto* table = page.findChild<QTableView*>(QStringLiteral("events"));
    {
        LatencyBenchmark benchmark("Sort by a column", "500 ms");
        for (int column = table->model()->columnCount() - 1; column >= 0; --column)
            benchmark.measureAction(&page.getEventsPanel(), &EventsPanel::tableUpdated, [&] {
                table->horizontalHeader()->setSortIndicator(column, Qt::DescendingOrder);
            });
    }
    LatencyBenchmark("Select all rows", "").measureAction([&] { table->selectAll(); });
    LatencyBenchmark benchmark("Filter by a regular expression", "500 ms");
    auto* pattern = page.findChild<QLineEdit*>(QStringLiteral("pattern"));
    for (const Qt::Key key : {Qt::Key_A, Qt::Key_Backspace})
        benchmark.measureAction(&page.getEventsPanel(), &EventsPanel::tableUpdated,
                                [&] { QTest::keyClick(pattern, key); });
}

void benchmarkLogPage(LogPage& page)
{
    ChartView& timeline = page.getTimeline();
    const Interval fullRange = timeline.getRange();
    benchmarkFrames(timeline, "Frame time while panning");
    benchmarkEightTracks(page);
    {
        LatencyBenchmark benchmark("Hover over an event", "");
        for (const int x : {200, 500, 800})
            benchmark.measureAction([&] {
                QTest::mouseMove(page.window()->windowHandle(),
                                 timeline.mapTo(page.window(), QPoint(x, 150)));
            });
    }
    for (const int percent : {10, 50, 95}) {
        LatencyBenchmark(fmt::format("Metrics for a new range, {} % of the log", percent), "100 ms")
            .measureAction(&page, &LogPage::metricsChanged, [&] {
                timeline.setRange({fullRange.to - fullRange.getLength() * percent / 100, fullRange.to});
            });
    }
    timeline.resetZoom();
    LatencyBenchmark::waitUntilIdle();
    benchmarkEventTable(page);
    {
        LatencyBenchmark benchmark("Raw lines of an event", "50 ms");
        for (const EventIndex tenths : {9, 1, 5, 7})
            benchmark.measureAction(&page.getRawLogPanel(), &RawLogPanel::textShown, [&] {
                timeline.selectEvent(page.getDocument()->log.events.size() / 10 * tenths);
            });
    }
    LatencyBenchmark("Step to the longest pause", "").measureAction([&] {
        page.getNavigator().navigateTo(NavigationTarget::LongPause, false);
    });
    auto* search = page.findChild<QLineEdit*>(QStringLiteral("search"));
    search->setText(QStringLiteral("no such text"));
    LatencyBenchmark("Search the entire raw log", "")
        .measureAction(&page.getRawLogPanel(), &RawLogPanel::textShown,
                       [&] { QTest::keyClick(search, Qt::Key_Return); });
    LatencyBenchmark benchmark("Switch the page", "");
    auto* pageTabs = page.findChild<QTabBar*>(QStringLiteral("pages"));
    for (int index = pageTabs->count() - 1; index >= 0; --index)
        benchmark.measureAction([&] { pageTabs->setCurrentIndex(index); });
    page.showPage(PageId::Timeline);
}

void triggerShortcut(MainWindow& window, const QKeySequence& shortcut)
{
    for (QAction* action : window.findChildren<QAction*>()) {
        if (action->shortcut() == shortcut)
            action->trigger();
    }
}

void benchmarkFileExports(MainWindow& window)
{
    const QTemporaryDir temporaryDirectory;
    const auto selectFile = [&](const char* name) {
        auto* fileDialog = window.findChild<QFileDialog*>();
        emit fileDialog->fileSelected(temporaryDirectory.filePath(QLatin1String(name)));
        fileDialog->close();
    };
    {
        LatencyBenchmark benchmark("Preview each chart for export", "");
        benchmark.measureAction([&] { triggerShortcut(window, Qt::CTRL | Qt::Key_E); });
        auto* kinds = window.findChild<ExportDialog*>()->findChild<QComboBox*>(QStringLiteral("kind"));
        for (int index = kinds->count() - 1; index >= 0; --index)
            benchmark.measureAction([&] { kinds->setCurrentIndex(index); });
        delete window.findChild<ExportDialog*>();
    }
    for (const char* name : {"chart.png", "chart.svg", "chart.pdf"}) {
        triggerShortcut(window, Qt::CTRL | Qt::Key_E);
        auto* dialog = window.findChild<ExportDialog*>();
        dialog->findChild<QPushButton*>(QStringLiteral("save"))->click();
        LatencyBenchmark::waitUntilIdle();
        LatencyBenchmark(fmt::format("Save {}", name), "")
            .measureAction(dialog, &ExportDialog::exported, [&] { selectFile(name); });
    }
    triggerShortcut(window, Qt::CTRL | Qt::Key_R);
    LatencyBenchmark::waitUntilIdle();
    LatencyBenchmark("Save report.html", "").measureAction(&window, &MainWindow::saveFinished, [&] {
        window.findChild<QLineEdit*>(QStringLiteral("reportPath"))
            ->setText(temporaryDirectory.filePath(QStringLiteral("report.html")));
        window.findChild<QPushButton*>(QStringLiteral("saveReport"))->click();
    });
}

} // namespace

void renderWindowAndExit(const std::string& log)
{
    MainWindow window;
    QObject::connect(&window, &MainWindow::loadFinished, [&] {
        const bool isLoaded = window.getCurrentPage() || window.findChild<FleetPage*>();
        if (isLoaded)
            window.grab();
        std::_Exit(isLoaded ? 0 : 1);
    });
    window.openInputs({{log}});
    showWindow(window);
    std::_Exit(QApplication::exec());
}

void benchmarkWindow(const std::string& log)
{
    printHeader("The window on " + getFileName(log)
                    + ", 1400x860 at 200 %. Target: the GUI thread is never blocked for 50 ms.",
                {"Action", "Max latency", "Target", "GUI thread blocked"});
    MainWindow window;
    showWindow(window);
    LatencyBenchmark::waitUntilIdle();
    {
        LatencyBenchmark benchmark("Cancel a load, until its threads are idle", "100 ms");
        window.openInputs({{log}});
        runEventsFor(200ms);
        benchmark.measureAction([&] {
            window.findChild<QPushButton*>(QStringLiteral("cancel"))->click();
            QThreadPool::globalInstance()->waitForDone();
        });
    }
    LatencyBenchmark("Open", "").measureAction(&window, &MainWindow::loadFinished, [&] {
        window.openInputs({{log}});
    });
    if (!window.getCurrentPage())
        throw std::runtime_error("Failed to open " + log + ".");
    benchmarkLogPage(*window.getCurrentPage());

    benchmarkFileExports(window);
    triggerShortcut(window, Qt::CTRL | Qt::Key_B);
    LatencyBenchmark("Compare the log with itself", "")
        .measureAction(&window, &MainWindow::comparisonShown,
                       [&] { triggerShortcut(window, Qt::CTRL | Qt::SHIFT | Qt::Key_B); });
    LatencyBenchmark("Close a tab", "").measureAction([&] { triggerShortcut(window, Qt::CTRL | Qt::Key_W); });
}

void benchmarkProfilePage(const std::string& recording)
{
    printHeader("The Profile page.", {"Action", "Max latency", "Target", "GUI thread blocked"});
    MainWindow window;
    showWindow(window);
    LatencyBenchmark("Open " + getFileName(recording), "")
        .measureAction(&window, &MainWindow::loadFinished, [&] { window.openInputs({{recording}}); });
    LogPage& page = *window.getCurrentPage();
    page.showPage(*findArtifactPage("jfr-recording"));
    LatencyBenchmark::waitUntilIdle();
    const Interval range = page.getTimeline().getRange();
    const QAbstractItemModel* methods
        = page.findChild<QAbstractItemView*>(QStringLiteral("profile-methods"))->model();
    LatencyBenchmark("A new range, including the 60 ms delay after a zoom", "160 ms")
        .measureAction(methods, &QAbstractItemModel::modelReset, [&] {
            page.getTimeline().setRange(
                {range.from + 0.1 * range.getLength(), range.to - 0.1 * range.getLength()});
        });
    LatencyBenchmark("A frame of the flame graph", "16 ms").measureAction([&] {
        page.findChild<QAbstractScrollArea*>(QStringLiteral("flame-graph"))->viewport()->repaint();
    });
}

void benchmarkOpening(const StringList& inputs)
{
    printHeader("Other inputs in the window. Target: the GUI thread is never blocked for 50 ms.",
                {"Action", "Max latency", "Target", "GUI thread blocked"});
    for (const std::string& input : inputs) {
        MainWindow window;
        showWindow(window);
        LatencyBenchmark::waitUntilIdle();
        // The default tracks of G1 and ZGC need the details, which are parsed in a second pass.
        LatencyBenchmark("Open " + getFileName(input) + ", with all default tracks", "").measureAction([&] {
            QSignalSpy loadSpy(&window, &MainWindow::loadFinished);
            window.openInputs({{input}});
            loadSpy.wait(60'000);
            while (window.getCurrentPage() && window.getCurrentPage()->getTimeline().hasPendingTracks())
                runEventsFor(1ms);
        });
        if (LogPage* page = window.getCurrentPage()) {
            LatencyBenchmark("Show its GC page", "").measureAction([&] {
                page->showPage(PageId::Gc);
                while (!page->findChild<QWidget*>(QStringLiteral("percentiles")))
                    runEventsFor(1ms);
            });
        }
    }
}

void benchmarkHeapPage(const std::string& dumpPath)
{
    printHeader("The Heap page. Target: the GUI thread is never blocked for 50 ms.",
                {"Action", "Max latency", "Target", "GUI thread blocked"});
    MainWindow window;
    showWindow(window);
    LatencyBenchmark::waitUntilIdle();
    LatencyBenchmark("Open " + getFileName(dumpPath) + ", up to its first suspect", "").measureAction([&] {
        window.openInputs({{dumpPath}});
        for (QDeadlineTimer deadline(120s);
             !window.findChild<QWidget*>(QStringLiteral("suspect-owner")) && !deadline.hasExpired();)
            runEventsFor(10ms);
    });
    auto* tabs = window.findChild<QTabBar*>(QStringLiteral("heap-tabs"));
    for (int index = 1; index < tabs->count(); ++index)
        LatencyBenchmark("Show " + tabs->tabText(index).toStdString(), "").measureAction([&] {
            tabs->setCurrentIndex(index);
        });
    LatencyBenchmark("Close the dump", "").measureAction([&] {
        for (QAction* action : window.findChildren<QAction*>()) {
            if (action->shortcuts().contains(QKeySequence(Qt::CTRL | Qt::Key_W)))
                action->trigger();
        }
    });
}

void benchmarkThreadsPage(const std::string& dumpPath)
{
    printHeader("The Threads page on " + getFileName(dumpPath)
                    + ". Target: the GUI thread is never blocked for 50 ms.",
                {"Action", "Max latency", "Target", "GUI thread blocked"});
    MainWindow window;
    showWindow(window);
    LatencyBenchmark::waitUntilIdle();
    LatencyBenchmark("Open", "").measureAction(&window, &MainWindow::loadFinished, [&] {
        window.openInputs({{dumpPath}});
    });
    const auto* table = window.findChild<QAbstractItemView*>(QStringLiteral("thread-list"));
    const auto measureReload = [&](const char* name, const std::function<void()>& action) {
        LatencyBenchmark(name, "").measureAction(table->model(), &QAbstractItemModel::modelReset, action);
    };
    measureReload("List all threads",
                  [&] { window.findChild<QTabBar*>(QStringLiteral("threads-tabs"))->setCurrentIndex(2); });
    measureReload("Search", [&] {
        window.findChild<QLineEdit*>(QStringLiteral("threads-search"))->setText(QStringLiteral("service7"));
    });
    measureReload("Sort by name", [&] { table->model()->sort(0, Qt::DescendingOrder); });
    LatencyBenchmark("Repaint the table", "16 ms").measureAction([&] { table->viewport()->repaint(); });
}

void benchmarkFollowMode(const StringList& logs)
{
    printHeader("Follow mode, in CPU time of all threads. Target: cost proportional to the appended bytes, "
                "and none while the log is idle.",
                {"Log", "Events", "Initial load", "Idle poll", "Update", "Update with repaint"});
    for (const std::string& log : logs) {
        // Truncate a copy of the log, then append the removed bytes in `updateCount` chunks.
        constexpr qint64 chunkBytes = 2000;
        constexpr int updateCount = 5;
        const QTemporaryDir temporaryDirectory;
        QFile logFile(temporaryDirectory.filePath(QStringLiteral("gc.log")));
        QFile::copy(QString::fromStdString(log), logFile.fileName());
        logFile.open(QIODevice::ReadWrite | QIODevice::Unbuffered);
        logFile.seek(std::max<qint64>(0, logFile.size() - chunkBytes * updateCount));
        const QByteArray tailBytes = logFile.readAll();
        logFile.resize(logFile.size() - tailBytes.size());
        logFile.seek(logFile.size());

        const auto workspace
            = std::make_shared<Workspace>(std::vector<Input>{{logFile.fileName().toStdString()}},
                                          SourceAccess::Seekable, FollowMode::Enabled);
        const auto measureCpuTimeMs = [](const std::function<void()>& action) {
            const std::clock_t start = std::clock();
            action();
            return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        };
        DocumentPtr document;
        const auto loadDocument = [&] { document = LoadedSource(workspace, {}, {}, {}).soleDocument; };
        const double initialLoadMs = measureCpuTimeMs(loadDocument);
        LogPage page(document, {});
        page.resize(1400, 860);
        page.show();
        LatencyBenchmark::waitUntilIdle();
        const double idlePollMs = measureCpuTimeMs([&] { workspace->pollInput(); });
        std::vector<double> loadTimesMs;
        std::vector<double> totalTimesMs;
        for (int update = 0; update < updateCount; ++update) {
            logFile.write(tailBytes.mid(update * chunkBytes, chunkBytes));
            loadTimesMs.push_back(measureCpuTimeMs(loadDocument));
            totalTimesMs.push_back(loadTimesMs.back() + measureCpuTimeMs([&] {
                                       page.setDocument(document);
                                       LatencyBenchmark::waitUntilIdle();
                                   }));
        }
        std::ranges::sort(loadTimesMs);
        std::ranges::sort(totalTimesMs);
        printRow({getFileName(log), formatCount(document->log.events.size()),
                  fmt::format("{:.0f} ms", initialLoadMs), fmt::format("{:.2f} ms", idlePollMs),
                  fmt::format("{:.1f} ms", loadTimesMs[updateCount / 2]),
                  fmt::format("{:.0f} ms", totalTimesMs[updateCount / 2])});
    }
}

} // namespace gclens::bench
