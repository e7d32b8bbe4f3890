// The MainWindow methods that load sources.

#include "app/window/log/log_page.h"
#include "app/window/shell/analysis_settings_dialog.h"
#include "app/window/shell/load_indicator.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/settings.h"
#include "app/window/shell/source_view.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "charts/chart_view.h"
#include "workspace/fleet/fleet_follower.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QTimer>

namespace gclens {

namespace {

/// Enables the updates of one of `widgets` in each iteration of the event loop, and then calls `onFinished`.
void enableUpdatesInSteps(QObject* owner, const QList<QPointer<QWidget>>& widgets,
                          const std::function<void()>& onFinished)
{
    QTimer::singleShot(1ms, owner, [=] {
        if (widgets.front())
            widgets.front()->setUpdatesEnabled(true);
        if (widgets.size() > 1)
            enableUpdatesInSteps(owner, widgets.sliced(1), onFinished);
        else
            onFinished();
    });
}

} // namespace

void MainWindow::promptForInputs(bool selectsDirectory, LoadTarget target)
{
    const QList<QStringList> recent = settings::getRecentPaths();
    auto* fileDialog
        = new QFileDialog(this, tr("Open logs, dumps or recordings"),
                          recent.isEmpty() ? QString() : QFileInfo(recent.front().front()).path());
    fileDialog->setAttribute(Qt::WA_DeleteOnClose);
    fileDialog->setFileMode(selectsDirectory ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    connect(fileDialog, &QFileDialog::filesSelected, this,
            [this, target](const QStringList& paths) { openPaths(paths, target); });
    fileDialog->open();
}

void MainWindow::openPaths(const QStringList& paths, LoadTarget target)
{
    std::vector<Input> inputs;
    for (const QString& path : paths)
        inputs.push_back({QFile::encodeName(path).toStdString()});
    if (!inputs.empty())
        startLoad(std::make_shared<Workspace>(std::move(inputs), SourceAccess::Seekable), {}, target);
}

void MainWindow::openMimeData(const QMimeData* mime, const QString& name)
{
    QStringList paths;
    for (const QUrl& url : mime ? mime->urls() : QList<QUrl>()) {
        if (url.isLocalFile())
            paths.append(url.toLocalFile());
    }
    if (paths.isEmpty())
        openInputs({{name.toStdString(), mime ? mime->text().toStdString() : std::string()}});
    else
        openPaths(paths, LoadTarget::NewView);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Text dragged within the window is not a log.
    if (!event->source() && (event->mimeData()->hasUrls() || event->mimeData()->hasText())) {
        event->setDropAction(Qt::CopyAction); // After a MoveAction, the source would delete the file.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    openMimeData(event->mimeData(), tr("Dropped text"));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::openInputs(std::vector<Input> inputs, const LoadOptions& options, FollowMode followMode)
{
    startLoad(std::make_shared<Workspace>(std::move(inputs), SourceAccess::Seekable, followMode), options,
              LoadTarget::NewView);
}

void MainWindow::startLoad(const std::shared_ptr<Workspace>& workspace, const LoadOptions& options,
                           LoadTarget target, const std::shared_ptr<JvmFollower>& follower)
{
    m_loadTarget = target;
    m_viewToReplace = getCurrentSource();
    const std::string& path = workspace->getInputs().front().path;
    m_statusLabel->setText(
        (workspace->isFollowing() ? tr("Waiting for GC output in %1…") : tr("Reading %1…"))
            .arg(path == "-" ? tr("standard input") : QFileInfo(toQString(path)).fileName()));
    m_loadIndicator->setLoading(true);
    updateForCurrentView();
    m_loader.startLoad(workspace, options, m_goals, follower);
}

SourceView* MainWindow::createSourceView(const SourcePtr& source) const
{
    auto* view = new SourceView(source);
    connect(view, &SourceView::stateChanged, this, &MainWindow::updateForCurrentView);
    connect(view, &SourceView::messageRequested, this, &MainWindow::showMessage);
    connect(view, &SourceView::warningChanged, this, &MainWindow::showBanner);
    connect(view, &SourceView::comparisonRequested, this, &MainWindow::showComparison);
    return view;
}

void MainWindow::showLoadedSource(const SourcePtr& source)
{
    m_recentPaths = settings::getRecentPaths();
    if (source->unassignedSource && m_loadTarget != LoadTarget::ReplaceView)
        addView(createSourceView(source->unassignedSource));
    QWidget* replacedView = m_loadTarget == LoadTarget::ReplaceView ? m_viewToReplace : nullptr;
    const auto* replacedSource = qobject_cast<SourceView*>(replacedView);
    const bool replacesUnassigned = replacedSource && source->unassignedSource
        && !replacedSource->getSelectedJvm().analysis->instance.hasGcLog();
    SourceView* view = createSourceView(replacesUnassigned ? source->unassignedSource : source);
    if (replacedSource)
        view->showJvm(replacedSource->getCurrentJvmName());
    addView(view, m_views->indexOf(replacedView));
    closeView(replacedView);
    if (m_loadTarget == LoadTarget::CompareWithBaseline && m_baseline) {
        if (getCurrentPage())
            showComparison(*m_baseline, view->makeComparisonSide(m_goals));
        else
            showMessage(tr("The input has several JVMs. Open one, then choose \"Compare with baseline\"."));
    }
    showBanner(view->formatWarnings());
    m_loadIndicator->setLoading(false);
    updateForCurrentView();

    // Creating a page, painting it, and painting its timeline each take up to 25 ms the first time. Process
    // input in between. The window itself stays enabled: otherwise Qt can lose its pending repaint.
    QList<QPointer<QWidget>> widgets{view};
    if (view->getCurrentPage())
        widgets.append(&view->getCurrentPage()->getTimeline());
    for (const QPointer<QWidget>& widget : std::as_const(widgets))
        widget->setUpdatesEnabled(false);
    enableUpdatesInSteps(this, widgets, [this] { emit loadFinished(); });
}

void MainWindow::finishLoad()
{
    m_loadIndicator->setLoading(false);
    updateForCurrentView();
    emit loadFinished();
}

void MainWindow::editAnalysisSettings()
{
    auto* dialog = new AnalysisSettingsDialog(getCurrentSource()->getSource()->options, m_goals, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    // Capture the view: a pending comparison can become the current one while the dialog is open.
    connect(dialog, &QDialog::accepted, getCurrentSource(), [this, dialog, editedView = getCurrentSource()] {
        m_goals = dialog->getGoals();
        m_views->setCurrentWidget(editedView);
        startLoad(editedView->getSource()->workspace, dialog->getOptions(), LoadTarget::ReplaceView,
                  editedView->getSource()->follower);
    });
    dialog->open();
}

void MainWindow::toggleFollowMode()
{
    const SourcePtr source = getCurrentSource()->getSource();
    if (source->mayGrow) {
        getCurrentSource()->toggleFollowing();
    } else if (!std::ranges::all_of(source->workspace->getInputs(), isFile)) {
        showMessage(tr("Follow mode requires a file or an open pipe."));
    } else if (!source->isGroup()) {
        startLoad(std::make_shared<Workspace>(source->workspace->getInputs(), SourceAccess::Seekable,
                                              FollowMode::Enabled),
                  source->options, LoadTarget::ReplaceView);
    } else if (const std::optional<std::string> reason
               = FleetFollower::findUnsupportedReason(source->fleet)) {
        showMessage(toQString(*reason));
    } else {
        startLoad(source->workspace, source->options, LoadTarget::ReplaceView,
                  std::make_shared<FleetFollower>(source->fleet));
    }
    updateForCurrentView();
}

} // namespace gclens
