// The MainWindow methods that build the menus.
#include "app/window/log/log_page.h"
#include "app/window/log/raw_log_panel.h"
#include "app/window/shell/help_dialogs.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/settings.h"
#include "app/window/welcome/welcome_page.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"
#include "charts/chart_view.h"

#include <QActionGroup>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenuBar>
#include <QStackedWidget>

namespace gclens {

QAction* MainWindow::addPageAction(QMenu* menu, const QString& text, const QKeySequence& shortcut,
                                   const std::function<void(LogPage&)>& callback)
{
    QAction* action = menu->addAction(text, shortcut, this, [this, callback] {
        if (LogPage* page = getCurrentPage())
            callback(*page);
    });
    m_actions.requiringPage.append(action);
    return action;
}

QAction* MainWindow::addSourceAction(QMenu* menu, const QString& text, const QKeySequence& shortcut,
                                     const std::function<void()>& callback)
{
    QAction* action = menu->addAction(text, shortcut, this, callback);
    m_actions.requiringSource.append(action);
    return action;
}

void MainWindow::addFileMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    m_actions.open = menu->addAction(makeIcon(IconShape::Open), tr("&Open…"), QKeySequence::Open, this,
                                     [this] { promptForInputs(false, LoadTarget::NewView); });
    menu->addAction(tr("Open &directory…"), this, [this] { promptForInputs(true, LoadTarget::NewView); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    recent->setObjectName(QStringLiteral("recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QStringList& paths : settings::getRecentPaths())
            recent->addAction(
                escapeMnemonics(
                    tr("%1, in %2").arg(formatPathsTitle(paths), QFileInfo(paths.front()).path())),
                this, [this, paths] { openPaths(paths); });
        if (recent->isEmpty())
            recent->addAction(tr("No recent files"))->setEnabled(false);
    });
    QMenu* samples = menu->addMenu(tr("Open &sample"));
    for (const WelcomePage::Sample& sample : WelcomePage::getSamples())
        samples->addAction(sample.title, this, [this, sample] { openInputs({sample.readInput()}); });
    menu->addAction(tr("&Paste log"), QKeySequence::Paste, this,
                    [this] { openMimeData(QGuiApplication::clipboard()->mimeData(), tr("Clipboard")); });
    menu->addSeparator();
    m_actions.independentOfLog.append(
        addSourceAction(menu, tr("Ana&lysis settings…"), tr("Ctrl+L"), [this] { editAnalysisSettings(); }));
    m_actions.report = addSourceAction(menu, tr("Export repor&t…"), tr("Ctrl+R"), [this] { exportReport(); });
    m_actions.report->setIcon(makeIcon(IconShape::Report));
    addPageAction(menu, tr("&Export chart…"), tr("Ctrl+E"), [this](LogPage&) { exportChart(); });
    addPageAction(menu, tr("Export listed e&vents…"), tr("Ctrl+Shift+E"),
                  [this](LogPage&) { exportEvents(); });
    addPageAction(menu, tr("&Copy chart"), tr("Ctrl+Shift+C"), [this](LogPage&) { copyChart(); });
    menu->addSeparator();
    menu->addAction(tr("Close so&urce"), tr("Ctrl+W"), this, [this] { closeView(m_views->currentWidget()); });
    menu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addViewMenu(std::optional<Appearance> appearance)
{
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    for (int index = 0; const PageDefinition& definition : getPageDefinitions()) {
        m_actions.independentOfLog.append(addPageAction(
            menu, LogPage::tr(definition.title), index < 9 ? tr("Ctrl+%1").arg(index + 1) : QString(),
            [index](LogPage& page) { page.showPage(static_cast<PageId>(index)); }));
        ++index;
    }
    menu->addSeparator();
    m_actions.sidebar = menu->addAction(tr("S&ources sidebar"), tr("F9"), this, [this](bool isOpen) {
        settings::setPaneOpen(QStringLiteral("sources"), isOpen);
        updateForCurrentView();
    });
    m_actions.bottomPane = addPageAction(menu, tr("&Bottom pane"), tr("Ctrl+J"),
                                         [](LogPage& page) { page.getPanes().togglePane(Pane::Bottom); });
    m_actions.sidePane = addPageAction(menu, tr("Side &pane"), tr("Ctrl+I"),
                                       [](LogPage& page) { page.getPanes().togglePane(Pane::Side); });
    menu->addSeparator();
    addRangeMenu(menu);
    m_actions.independentOfLog.append({m_actions.report, m_actions.sidePane});
    m_actions.wallClock = addPageAction(menu, tr("&Wall-clock time"), tr("Ctrl+T"), [this](LogPage& page) {
        if (page.getDocument()->charts.getAxis().hasDates())
            page.getTimeline().setWallClock(m_actions.wallClock->isChecked());
        else
            editAnalysisSettings(); // The log has no dates, so wall-clock time requires a JVM start time.
        updateActions();
    });
    m_actions.follow
        = addSourceAction(menu, tr("&Follow log"), tr("Ctrl+Shift+F"), [this] { toggleFollowMode(); });
    for (QAction* action :
         {m_actions.sidebar, m_actions.bottomPane, m_actions.sidePane, m_actions.wallClock, m_actions.follow})
        action->setCheckable(true);
    m_actions.sidebar->setChecked(settings::isPaneOpen(QStringLiteral("sources")).value_or(true));
    addSeriesMenu(menu);
    addThemeMenu(menu, appearance);
}

void MainWindow::addRangeMenu(QMenu* parentMenu)
{
    QMenu* menu = m_actions.rangeMenu = parentMenu->addMenu(tr("Time &range"));
    menu->setObjectName(QStringLiteral("range-menu"));
    addPageAction(menu, tr("Show &all"), tr("Ctrl+0"), [this](LogPage& page) {
        page.getNavigator().showWholeLog();
        updateActions();
    });
    for (const int minuteCount : {1, 5, 15, 60})
        addPageAction(menu, tr("Last %1 min").arg(minuteCount), {}, [this, minuteCount](LogPage& page) {
            page.getNavigator().showTrailingRange(std::chrono::minutes(minuteCount));
            updateActions();
        });
    menu->addSeparator();
    addPageAction(menu, tr("Zoom &in"), QKeySequence::ZoomIn,
                  [](LogPage& page) { page.getTimeline().zoomBy(2); });
    addPageAction(menu, tr("Zoom &out"), QKeySequence::ZoomOut,
                  [](LogPage& page) { page.getTimeline().zoomBy(0.5); });
    addPageAction(menu, tr("&Back to previous zoom"), tr("Alt+Left"),
                  [](LogPage& page) { page.getNavigator().restorePreviousZoom(); });
}

void MainWindow::addSeriesMenu(QMenu* parentMenu)
{
    QMenu* menu = parentMenu->addMenu(tr("&Series"));
    menu->setObjectName(QStringLiteral("series"));
    m_actions.requiringPage.append(menu->menuAction());
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        if (!getCurrentPage())
            return;
        ChartView* chart = &getCurrentPage()->getTimeline();
        for (const SeriesVisibility& entry : chart->getSeriesVisibility()) {
            QAction* action = menu->addAction(
                escapeMnemonics(toQString(entry.name)), chart,
                [chart, id = entry.id](bool isVisible) { chart->setSeriesVisible(id, isVisible); });
            action->setCheckable(true);
            action->setChecked(entry.isVisible);
        }
    });
}

void MainWindow::addThemeMenu(QMenu* parentMenu, std::optional<Appearance> appearance)
{
    QMenu* menu = parentMenu->addMenu(tr("&Theme"));
    auto* group = new QActionGroup(this);
    const std::pair<QString, std::optional<Appearance>> choices[]
        = {{tr("&System"), std::nullopt}, {tr("&Light"), Appearance::Light}, {tr("&Dark"), Appearance::Dark}};
    for (const auto& [title, choice] : choices) {
        QAction* action = group->addAction(menu->addAction(title, this, [this, choice] {
            settings::setAppearance(choice);
            setAppearance(choice);
        }));
        action->setCheckable(true);
        action->setChecked(choice == appearance);
    }
}

void MainWindow::addGoMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Go"));
    m_actions.commandPalette = menu->addAction(makeIcon(IconShape::Search), tr("&Command palette…"),
                                               tr("Ctrl+K"), this, &MainWindow::openCommandPalette);
    m_actions.rangeMenu->addAction(addPageAction(menu, tr("Go to &time or range…"), tr("Ctrl+G"),
                                                 [this](LogPage&) { openTimePalette(); }));
    addPageAction(menu, tr("Find in raw lo&g"), QKeySequence::Find, [](LogPage& page) {
        page.revealPanel(&page.getRawLogPanel());
        page.getRawLogPanel().focusSearch();
    });
    addPageAction(menu, tr("Next &unrecognised line"), tr("U"), &LogPage::showNextUnrecognisedLine);
    const auto addNavigationActions
        = [&](NavigationTarget target, Qt::Key key, const QString& next, const QString& previous) {
              menu->addSeparator();
              addPageAction(menu, next, key,
                            [target](LogPage& page) { page.getNavigator().navigateTo(target, false); });
              addPageAction(menu, previous, Qt::SHIFT | key,
                            [target](LogPage& page) { page.getNavigator().navigateTo(target, true); });
          };
    addNavigationActions(NavigationTarget::FullGc, Qt::Key_F, tr("Next &Full GC"), tr("Previous Full GC"));
    addNavigationActions(NavigationTarget::Marker, Qt::Key_M, tr("Next &marker"), tr("Previous marker"));
    addNavigationActions(NavigationTarget::LongPause, Qt::Key_L, tr("Next &longest pause"),
                         tr("Previous longest pause"));
    menu->addSeparator();
    menu->addAction(tr("Next &source"), tr("Ctrl+Tab"), this, [this] { showAdjacentView(1); });
    menu->addAction(tr("Previous source"), tr("Ctrl+Shift+Tab"), this, [this] { showAdjacentView(-1); });
}

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(makeIcon(IconShape::Help), tr("&Keyboard shortcuts"), tr("F1"), this,
                    [this] { showShortcutsDialog(menuBar()->actions(), this); });
    menu->addAction(tr("Enable GC &logging"), this, [this] { showLoggingDialog(this); });
    menu->addAction(tr("&About gclens"), this, [this] { showAboutDialog(this); });
}

} // namespace gclens
