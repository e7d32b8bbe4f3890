#include "app/window/live/live_controller.h"

#include "app/window/live/capture_controller.h"
#include "app/window/live/gc_logging_controller.h"
#include "app/window/live/running_jvms.h"
#include "app/window/shell/source_view.h"
#include "app/window/widgets/styling.h"
#include "workspace/live/live_source.h"

#include <QDateTime>
#include <QDir>
#include <QMenu>
#include <QStandardPaths>

namespace gclens {
namespace {

/// Returns null unless `view` shows a JVM that is still running.
std::shared_ptr<LiveSource> getLiveSource(const QWidget* view)
{
    const auto* sourceView = qobject_cast<const SourceView*>(view);
    return sourceView && sourceView->getSource()->mayGrow
        ? std::dynamic_pointer_cast<LiveSource>(sourceView->getSource()->follower)
        : nullptr;
}

} // namespace

LiveController::LiveController(QStackedWidget* views, const Goals& goals, QWidget* window)
    : QObject(window)
    , m_views(views)
    , m_goals(goals)
    , m_runningJvms(new RunningJvms(this))
    , m_menu(new QMenu(tr("&JVM"), window))
    , m_attachMenu(m_menu->addMenu(tr("&Attach")))
    , m_captureController(new CaptureController(*this, window))
    , m_gcLoggingController(new GcLoggingController(*this))
{
    m_attachMenu->setObjectName(QStringLiteral("attach-menu"));
    m_menu->addMenu(m_captureController->getMenu());
    m_menu->addAction(m_gcLoggingController->getAction());
    connect(m_attachMenu, &QMenu::aboutToShow, this, &LiveController::fillAttachMenu);
}

void LiveController::fillAttachMenu()
{
    const QList<RunningJvm>& jvms = m_runningJvms->getJvms();
    m_attachMenu->clear();
    for (const RunningJvm& jvm : jvms)
        m_attachMenu->addAction(escapeMnemonics(QStringLiteral("%1  ·  %2").arg(jvm.title, jvm.description)),
                                this, [this, pid = jvm.pid] { attachToJvm(pid); });
    if (jvms.isEmpty())
        m_attachMenu->addAction(tr("No running JVMs"))->setEnabled(false);
}

void LiveController::attachToJvm(int pid)
{
    if (SourceView* view = findJvmView(pid))
        showView(view);
    if (isAttached(pid) || m_pendingPids.contains(pid))
        return;
    m_pendingPids.insert(pid);
    const std::stop_token stop = m_canceller.getToken();
    openFollower([pid, stop] { return std::make_shared<LiveSource>(live::openJvm(pid, stop)); }, stop,
                 [this, pid] { m_pendingPids.remove(pid); });
}

void LiveController::openFollower(const std::function<std::shared_ptr<JvmFollower>()>& createFollower,
                                  const std::stop_token& stop, const std::function<void()>& onFinished)
{
    const auto loadSource = [createFollower, stop, goals = m_goals] {
        const std::shared_ptr<JvmFollower> follower = createFollower();
        // The follower reads no file through the workspace.
        const auto workspace = std::make_shared<Workspace>(std::vector<Input>{{follower->getTitle(), ""}});
        return makeSharedWithAsyncDelete<LoadedSource>(workspace, LoadOptions(), goals, stop, follower);
    };
    runFallibleTask(this, stop, loadSource,
                    [this, onFinished](const std::expected<SourcePtr, QString>& source) {
                        if (source)
                            emit sourceOpened(*source);
                        else
                            emit warningChanged(source.error());
                        onFinished();
                    });
}

void LiveController::updateActions()
{
    m_captureController->updateActions();
    m_gcLoggingController->updateAction();
}

std::shared_ptr<LiveSource> LiveController::findCurrentJvm() const
{
    if (std::shared_ptr<LiveSource> source = getLiveSource(m_views->currentWidget()))
        return source;
    const auto* view = qobject_cast<const SourceView*>(m_views->currentWidget());
    return view ? m_gcLoggingController->findJvm(view->getSource()->follower.get()) : nullptr;
}

SourceView* LiveController::findView(const JvmFollower* follower) const
{
    for (int index = 0; index < m_views->count(); ++index) {
        auto* view = qobject_cast<SourceView*>(m_views->widget(index));
        if (view && view->getSource()->follower.get() == follower)
            return view;
    }
    return nullptr;
}

SourceView* LiveController::findJvmView(int pid) const
{
    for (int index = 0; index < m_views->count(); ++index) {
        if (const auto source = getLiveSource(m_views->widget(index));
            source && source->getJvm()->getPid() == pid)
            return findView(source.get());
    }
    return nullptr;
}

void LiveController::showView(SourceView* view) const
{
    m_views->setCurrentWidget(view);
}

QString getCaptureRootPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
        + QStringLiteral("/gclens/captures");
}

std::string makeCapturePath(int pid)
{
    QDir().mkpath(getCaptureRootPath());
    const QString time = QDateTime::currentDateTime().toString(u"yyyyMMdd-HHmmss.zzz");
    return QFile::encodeName(
               QStringLiteral("%1/%2-pid%3").arg(getCaptureRootPath(), time, QString::number(pid)))
        .toStdString();
}

} // namespace gclens
