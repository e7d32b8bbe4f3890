#include "app/window/shell/main_window.h"

#include "app/window/fleet/fleet_page.h"

#include "app/window/live/live_controller.h"
#include "app/window/live/running_jvms.h"
#include "app/window/log/log_page.h"
#include "app/window/shell/load_indicator.h"
#include "app/window/shell/settings.h"
#include "app/window/shell/source_view.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/sizing/sizing_page.h"
#include "app/window/welcome/welcome_page.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/focus_indicator.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "charts/chart_view.h"
#include "logparse/analysis/input_warnings.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QStatusBar>
#include <QThreadPool>
#include <QToolButton>

namespace gclens {

MainWindow::MainWindow(const Goals& goals, std::optional<Appearance> appearance)
    : m_goals(goals)
    , m_recentPaths(settings::getRecentPaths())
{
    // Qt fills large areas in this pool, so a paint blocks while long tasks occupy all of its threads. Tasks
    // can also wait for a pipe, or for the details of a log.
    constexpr int spareThreadCount = 16;
    QThreadPool::globalInstance()->setMaxThreadCount(QThread::idealThreadCount() + spareThreadCount);

    appearance = appearance ? appearance : settings::getAppearance();
    setAppearance(appearance); // Before any child exists, as a change of style polishes each.
    addCentralWidget();
    addStatusBar();
    addFileMenu();
    addViewMenu(appearance);
    addGoMenu();
    addLiveController();
    addCompareMenu();
    addHelpMenu();
    addToolBarButtons();
    m_commandPalette = new CommandPalette(this);
    new FocusIndicator(this);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu); // The default menu can hide the toolbar.
    if (!restoreGeometry(settings::getGeometry()))
        resize(QSize(1600, 940).boundedTo(screen()->availableSize() - QSize(8, 32))); // Minus the frame.
    updateForCurrentView();

    connect(&m_loader, &SourceLoader::loaded, this, &MainWindow::showLoadedSource);

    connect(&m_loader, &SourceLoader::failed, this, [this](const QString& message) {
        showBanner(message);
        finishLoad();
    });
}

MainWindow::~MainWindow()
{
    // Children emit signals during their destruction, which follows this destructor.
    for (const QObject* child : findChildren<QObject*>())
        child->disconnect(this);
}

void MainWindow::addCentralWidget()
{
    m_welcomePage = new WelcomePage;
    connect(m_welcomePage, &WelcomePage::openRequested, this,
            [this] { promptForInputs(false, LoadTarget::NewView); });
    connect(m_welcomePage, &WelcomePage::sampleSelected, this,
            [this](const Input& sample) { openInputs({sample}); });
    connect(m_welcomePage, &WelcomePage::recentSelected, this,
            [this](const QStringList& paths) { openPaths(paths); });

    m_sidebar = new SourcesSidebar;
    connect(m_sidebar, &SourcesSidebar::sourceSelected, this, &MainWindow::showView);
    connect(m_sidebar, &SourcesSidebar::closeRequested, this, &MainWindow::closeView);
    connect(m_sidebar, &SourcesSidebar::recentActivated, this,
            [this](const QStringList& paths) { openPaths(paths); });
    connect(m_sidebar, &QWidget::customContextMenuRequested, this,
            [this](QPoint position) { m_actions.compareMenu->popup(m_sidebar->mapToGlobal(position)); });
    m_views = new QStackedWidget;
    setBackground(m_views, QPalette::Base);
    connect(m_views, &QStackedWidget::currentChanged, this, &MainWindow::updateForCurrentView);

    m_banner = new StatusBanner("banner");
    m_banner->hide();
    QToolButton* dismiss = makeIconButton(makeIcon(IconShape::Close), tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, m_banner, &QWidget::hide);
    m_banner->addButton(dismiss);

    auto* content = new QWidget;
    QBoxLayout* contentLayout = makeBoxLayout(Qt::Vertical, content);
    contentLayout->addWidget(m_welcomePage, 1);
    contentLayout->addWidget(m_views, 1);
    auto* splitter = new StoredSplitter("sources", Qt::Horizontal, m_sidebar, content, {210, 1200});
    splitter->setStretchFactor(1, 1);
    setCentralWidget(new QWidget);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, centralWidget());
    columnLayout->addWidget(m_banner);
    columnLayout->addWidget(splitter, 1);
    columnLayout->addWidget(makeSeparator(Qt::Horizontal));
}

void MainWindow::addStatusBar()
{
    m_statusLabel = new StatusLabel;
    m_statusLabel->setObjectName(QStringLiteral("status"));
    m_statusLabel->setForegroundRole(QPalette::PlaceholderText);
    m_statusLabel->setContentsMargins(spacing::medium, 0, 0, 0);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_statusLabel, 1);
    auto* unrecognisedButton = new QPushButton(tr("Show unrecognised lines"));
    unrecognisedButton->setObjectName(QStringLiteral("unrecognised"));
    connect(unrecognisedButton, &QPushButton::clicked, this,
            [this] { getCurrentPage()->showNextUnrecognisedLine(); });
    m_unrecognisedButton = unrecognisedButton;
    statusBar()->addPermanentWidget(m_unrecognisedButton);

    m_loadIndicator = new LoadIndicator(m_loader);
    statusBar()->addPermanentWidget(m_loadIndicator);
    connect(m_loadIndicator, &LoadIndicator::cancelRequested, this, [this] {
        m_loader.cancelLoad();
        finishLoad();
    });
}

SourceView* MainWindow::getCurrentSource() const
{
    return qobject_cast<SourceView*>(m_views->currentWidget());
}

LogPage* MainWindow::getCurrentPage() const
{
    return getCurrentSource() ? getCurrentSource()->getCurrentPage() : nullptr;
}

void MainWindow::addView(QWidget* view, int index)
{
    m_views->setCurrentIndex(m_views->insertWidget(index, view));
    updateForCurrentView();
    view->setFocus();
}

void MainWindow::closeView(QWidget* view)
{
    if (!view)
        return;
    m_views->removeWidget(view);
    view->disconnect(this);
    view->deleteLater();
    updateForCurrentView();
}

void MainWindow::showView(QWidget* view, const QString& jvmName)
{
    if (m_views->indexOf(view) < 0)
        return;
    if (auto* source = qobject_cast<SourceView*>(view))
        source->showJvm(jvmName);
    m_views->setCurrentWidget(view);
}

void MainWindow::showAdjacentView(int offset)
{
    if (const int count = m_views->count(); count > 0)
        m_views->setCurrentIndex((m_views->currentIndex() + offset + count) % count);
}

void MainWindow::updateForCurrentView()
{
    const QWidget* view = m_views->currentWidget();
    const LogPage* page = getCurrentPage();
    const bool isFollowing = getCurrentSource() && getCurrentSource()->isFollowing();
    m_welcomePage->setVisible(!view);
    m_views->setVisible(view);
    m_sidebar->setVisible(view && m_actions.sidebar->isChecked());
    const QString title = !view ? QString()
        : isFollowing           ? tr("%1 (live)").arg(view->windowTitle())
                                : view->windowTitle();
    setWindowTitle(view ? tr("%1 – gclens").arg(title) : QStringLiteral("gclens"));
    m_unrecognisedButton->setVisible(page && page->getDocument()->log.lineCounts.unrecognisedLineCount > 0);
    if (!m_loadIndicator->isLoading())
        m_statusLabel->setText((isFollowing ? tr("Following. ") : QString())
                               + (page && page->getDocument()->log.lineCounts.parsedLineCount > 0
                                      ? toQString(formatLineCounts(page->getDocument()->log.lineCounts))
                                      : QString()));
    updateActions();
    updateSidebar();
}

void MainWindow::updateSidebar()
{
    std::vector<SidebarEntry> openEntries;
    QList<QStringList> closedPaths = m_recentPaths;
    for (int index = 0; index < m_views->count(); ++index) {
        QWidget* view = m_views->widget(index);
        if (auto* source = qobject_cast<SourceView*>(view)) {
            openEntries.push_back(source->getSidebarEntry());
            closedPaths.removeAll(source->getSource()->paths);
        } else {
            openEntries.push_back({.kind = SidebarEntry::Kind::Comparison,
                                   .title = view->windowTitle(),
                                   .toolTip = view->accessibleDescription(),
                                   .view = view});
        }
    }
    std::vector<SidebarEntry> recentEntries;
    for (const QStringList& paths : std::as_const(closedPaths))
        recentEntries.push_back({.kind = SidebarEntry::Kind::Recent,
                                 .title = formatPathsTitle(paths),
                                 .toolTip = paths.front(),
                                 .recentPaths = paths});
    std::vector<SidebarEntry> runningEntries;
    for (const RunningJvm& jvm : m_liveController->getRunningJvms().getJvms()) {
        if (!m_liveController->isAttached(jvm.pid))
            runningEntries.push_back({.kind = SidebarEntry::Kind::RunningJvm,
                                      .title = jvm.title,
                                      .toolTip = jvm.toolTip,
                                      .pid = jvm.pid});
    }
    m_sidebar->setEntries(std::move(openEntries), std::move(runningEntries), std::move(recentEntries));
    m_sidebar->selectEntry(m_views->currentWidget(),
                           getCurrentSource() ? getCurrentSource()->getCurrentJvmName() : QString());
}

void MainWindow::showMessage(const QString& text)
{
    statusBar()->showMessage(text, 6000);
}

void MainWindow::showBanner(const QString& text)
{
    m_banner->showStatus(Health::Warning, text);
    m_banner->setVisible(!text.isEmpty());
}

void MainWindow::setAppearance(std::optional<Appearance> choice)
{
    m_appearance = applyAppearance(choice);
    for (SizingPage* sizingPage : findChildren<SizingPage*>())
        sizingPage->setAppearance(m_appearance);
    for (FleetPage* fleetPage : findChildren<FleetPage*>())
        fleetPage->setAppearance(m_appearance);
    for (ChartView* chart : findChildren<ChartView*>())
        chart->setAppearance(m_appearance);
}

bool MainWindow::event(QEvent* event)
{
    // Child widgets send their messages as status tips, which would otherwise have no timeout.
    if (event->type() != QEvent::StatusTip)
        return QMainWindow::event(event);
    showMessage(static_cast<QStatusTipEvent*>(event)->tip());
    return true;
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_shouldCloseAfterSave = m_pendingSaveCount > 0;
    if (m_shouldCloseAfterSave) {
        showMessage(tr("The window will close when the export has finished."));
        event->ignore();
        return;
    }
    settings::setGeometry(saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace gclens
