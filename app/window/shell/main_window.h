#pragma once

#include "app/report/output.h"
#include "app/window/compare/compare_page.h"
#include "app/window/shell/command_palette.h"
#include "app/window/shell/loaded_source.h"

#include <QMainWindow>
#include <QPointer>

class QLabel;
class QMimeData;
class QStackedWidget;

namespace gclens {

class LiveController;
class LoadIndicator;
class LogPage;
class SourcesSidebar;
class SourceView;
class StatusBanner;
class WelcomePage;

/// The application window. Its methods are in the files main_window*.cpp, by job.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `appearance` overrides the stored setting, for this window only.
    explicit MainWindow(const Goals& goals = {}, std::optional<Appearance> appearance = std::nullopt);

    ~MainWindow() override;
    Q_DISABLE_COPY_MOVE(MainWindow)

    /// Loads `inputs` asynchronously and, on success, adds them to the sidebar and shows them.
    void openInputs(std::vector<Input> inputs, const LoadOptions& options = {},
                    FollowMode followMode = FollowMode::Disabled);
    LiveController& getLiveController() const { return *m_liveController; }
    /// Returns null unless a single JVM is displayed.
    LogPage* getCurrentPage() const;
    /// Asks for a path, and writes the result of `formatCsv` to it off the GUI thread.
    void exportTable(const std::function<std::string()>& formatCsv);
    /// Likewise for another format. `filter` has the form "SVG (*.svg)".
    void exportText(const QString& title, const QString& filter,
                    const std::function<std::string()>& formatText);
    /// Makes the visible range of the current JVM the baseline of comparisons.
    void setBaseline();
    const std::optional<ComparePage::Side>& getBaseline() const { return m_baseline; }

signals:
    /// Emitted when a load succeeds, fails or is cancelled.
    void loadFinished();
    void comparisonShown();
    /// Emitted when a report export or an event export succeeds or fails.
    void saveFinished();

protected:
    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    /// How the source is displayed once it has loaded.
    enum class LoadTarget : std::uint8_t { NewView, ReplaceView, CompareWithBaseline };

    /// The commands that are in the toolbar, or whose state follows the current view.
    struct Actions {
        QAction* open = nullptr;
        QAction* report = nullptr;
        QAction* commandPalette = nullptr;
        QAction* range = nullptr;
        QAction* wallClock = nullptr;
        QAction* follow = nullptr;
        QAction* capture = nullptr;
        QAction* gcLoggingButton = nullptr;
        QAction* sidebar = nullptr;
        QAction* sidePane = nullptr;
        QAction* bottomPane = nullptr;
        QMenu* rangeMenu = nullptr;
        QMenu* compareMenu = nullptr;
        QList<QAction*> requiringPage = {}; ///< Also disabled during a load.
        QList<QAction*> requiringSource = {}; ///< Likewise. On the fleet page, they act on the selected JVM.
        QList<QAction*> independentOfLog = {}; ///< The others of those two lists also require a GC log.
    };

    // main_window.cpp
    void addCentralWidget();
    void addStatusBar();
    SourceView* getCurrentSource() const;
    void addView(QWidget* view, int index = -1);
    void closeView(QWidget* view);
    void showView(QWidget* view, const QString& jvmName);
    void showAdjacentView(int offset);
    void updateForCurrentView();
    void updateSidebar();
    void showMessage(const QString& text);
    void showBanner(const QString& text);
    void setAppearance(std::optional<Appearance> choice);

    // main_window_menus.cpp
    QAction* addPageAction(QMenu* menu, const QString& text, const QKeySequence& shortcut,
                           const std::function<void(LogPage&)>& callback);
    QAction* addSourceAction(QMenu* menu, const QString& text, const QKeySequence& shortcut,
                             const std::function<void()>& callback);
    void addFileMenu();
    void addViewMenu(std::optional<Appearance> appearance);
    void addRangeMenu(QMenu* parentMenu);
    void addSeriesMenu(QMenu* parentMenu);
    void addThemeMenu(QMenu* parentMenu, std::optional<Appearance> appearance);
    void addGoMenu();
    void addHelpMenu();

    // main_window_toolbar.cpp
    void addToolBarButtons();
    void updateActions();
    void openCommandPalette();
    void openTimePalette();
    PaletteEntry makeTimeEntry(const QString& query) const;

    // main_window_loading.cpp
    void promptForInputs(bool selectsDirectory, LoadTarget target);
    void openPaths(const QStringList& paths, LoadTarget target = LoadTarget::NewView);
    void openMimeData(const QMimeData* mime, const QString& name);
    void startLoad(const std::shared_ptr<Workspace>& workspace, const LoadOptions& options, LoadTarget target,
                   const std::shared_ptr<JvmFollower>& follower = nullptr);
    void showLoadedSource(const SourcePtr& source);
    SourceView* createSourceView(const SourcePtr& source) const;
    void finishLoad();
    void editAnalysisSettings();
    void toggleFollowMode();

    // main_window_live.cpp
    void addLiveController();

    // main_window_comparison.cpp
    void addCompareMenu();
    void fillJvmComparisonMenu(QMenu* menu);

    void showComparison(const ComparePage::Side& before, const ComparePage::Side& after);

    // main_window_exports.cpp
    void copyChart();
    void exportChart();
    void exportReport();
    void exportEvents();
    void promptForSavePath(const QString& title, const QStringList& filters,
                           const std::function<void(const OutputPath& path)>& onPathSelected);
    void beginSave(const QString& file, const std::function<void(const OutputPath& path)>& onPathSelected);
    /// `document` may be null.
    void saveFile(const OutputPath& path, const DocumentPtr& document,
                  const std::function<void(Output&)>& writeContent);
    void abortSave(const QString& error);
    void finishSave();

    Goals m_goals;
    Appearance m_appearance = Appearance::Light;
    Actions m_actions;
    SourceLoader m_loader{this};
    LoadTarget m_loadTarget = LoadTarget::NewView;
    QPointer<QWidget> m_viewToReplace;
    std::optional<ComparePage::Side> m_baseline;
    QList<QStringList> m_recentPaths;
    LiveController* m_liveController = nullptr;
    WelcomePage* m_welcomePage = nullptr;
    SourcesSidebar* m_sidebar = nullptr;
    QStackedWidget* m_views = nullptr; ///< Each is a SourceView or a ComparePage.
    CommandPalette* m_commandPalette = nullptr;
    StatusBanner* m_banner = nullptr;
    QLabel* m_statusLabel = nullptr;
    QWidget* m_unrecognisedButton = nullptr;
    LoadIndicator* m_loadIndicator = nullptr;
    int m_pendingSaveCount = 0;
    bool m_shouldCloseAfterSave = false;
};

} // namespace gclens
