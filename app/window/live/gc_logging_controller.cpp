#include "app/window/live/gc_logging_controller.h"

#include "app/window/live/live_controller.h"
#include "app/window/shell/source_view.h"
#include "app/window/widgets/styling.h"
#include "workspace/live/gc_log_source.h"
#include "workspace/live/live_source.h"

#include <QAction>
#include <QCoreApplication>
#include <QTimer>

#include <csignal>

namespace gclens {
namespace {

/// While it exists, Ctrl+C and `kill` end the event loop instead of the process, so that destructors run.
class QuitSignalHandler : public QTimer {
public:
    explicit QuitSignalHandler(QObject* parent)
        : QTimer(parent)
    {
        for (auto& [number, previousHandler] : m_handlers) {
            previousHandler = std::signal(number, [](int) { hasSignal = true; });
            if (previousHandler == SIG_IGN)
                std::signal(number, SIG_IGN);
        }
        callOnTimeout([] {
            if (hasSignal)
                QCoreApplication::exit();
        });
        start(200ms);
    }
    ~QuitSignalHandler() override
    {
        for (const auto& [number, previousHandler] : m_handlers)
            std::signal(number, previousHandler);
    }
    Q_DISABLE_COPY_MOVE(QuitSignalHandler)

private:
    static inline std::atomic<bool> hasSignal = false;
    std::pair<int, void (*)(int)> m_handlers[3] = {{SIGINT, nullptr}, {SIGTERM, nullptr}, {SIGHUP, nullptr}};
};

} // namespace

GcLoggingController::GcLoggingController(LiveController& owner)
    : QObject(&owner)
    , m_owner(owner)
    , m_action(new QAction(tr("GC &logging"), this))
{
    m_action->setCheckable(true);
    m_action->setToolTip(tr("Turn GC logging on or off in the running JVM"));
    connect(m_action, &QAction::triggered, this, [this] {
        if (const SessionPtr session = findCurrentSession())
            stopLogging(session);
        else if (const std::shared_ptr<LiveSource> jvm = m_owner.findCurrentJvm())
            startLogging(jvm);
        updateAction();
    });
}

GcLoggingController::~GcLoggingController()
{
    for (const SessionPtr& session : m_sessions) {
        session->stopSource.request_stop();
        try {
            if (session->log)
                session->log->stopLogging(makeCapturePath(session->jvm->getJvm()->getPid()));
        } catch (const std::exception& error) {
            qWarning("gclens: %s", error.what());
        }
    }
}

GcLoggingController::SessionPtr GcLoggingController::findCurrentSession() const
{
    const auto session = std::ranges::find(m_sessions, m_owner.findCurrentJvm(), &Session::jvm);
    return session == m_sessions.end() ? nullptr : *session;
}

std::shared_ptr<LiveSource> GcLoggingController::findJvm(const JvmFollower* follower) const
{
    for (const SessionPtr& session : m_sessions) {
        if (follower && session->log.get() == follower)
            return session->jvm;
    }
    return nullptr;
}

void GcLoggingController::updateAction()
{
    for (const SessionPtr& session : m_sessions) {
        const SourceView* jvmView = m_owner.findView(session->jvm.get());
        const bool isAbandoned = !jvmView || !jvmView->getSource()->mayGrow
            || (session->hasView && !m_owner.findView(session->log.get()));
        if (isAbandoned && !session->isBusy && !session->hasFailedToStop)
            stopLogging(session);
    }
    const SessionPtr session = findCurrentSession();
    m_action->setChecked(session != nullptr);
    m_action->setEnabled(session ? !session->isBusy : m_owner.findCurrentJvm() != nullptr);
    if (m_sessions.empty())
        delete std::exchange(m_signalHandler, nullptr);
    else if (!m_signalHandler)
        m_signalHandler = new QuitSignalHandler(this);
}

void GcLoggingController::startLogging(const std::shared_ptr<LiveSource>& jvm)
{
    const SessionPtr session = m_sessions.emplace_back(std::make_shared<Session>(jvm));
    const auto turnOn = [jvm, title = tr("%1 (GC log)").arg(toQString(jvm->getTitle())).toStdString()] {
        return std::make_shared<GcLogSource>(jvm->getJvm(), title);
    };
    runFallibleTask(
        this, {}, turnOn, [this, session](const std::expected<std::shared_ptr<GcLogSource>, QString>& log) {
            session->isBusy = false;
            emit m_owner.warningChanged(log.error_or(QString()));
            if (log) {
                session->log = *log;
                emit m_owner.messageRequested(tr("GC logging is on. The log opens at the next GC."));
                m_owner.openFollower([log] { return *log; }, session->stopSource.get_token(),
                                     [this, session] {
                                         session->hasView = true;
                                         updateAction();
                                     });
            } else {
                std::erase(m_sessions, session);
            }
            updateAction();
        });
}

void GcLoggingController::stopLogging(const SessionPtr& session)
{
    session->isBusy = true;
    session->stopSource.request_stop();
    const auto turnOff = [log = session->log, pid = session->jvm->getJvm()->getPid()] {
        const std::string directory = makeCapturePath(pid);
        log->stopLogging(directory);
        return directory;
    };
    runFallibleTask(this, {}, turnOff, [this, session](const std::expected<std::string, QString>& directory) {
        session->isBusy = false;
        session->hasFailedToStop = !directory;
        if (directory) {
            std::erase(m_sessions, session);
            emit m_owner.messageRequested(
                session->hasView ? tr("GC logging is off. The log is in %1").arg(toQString(*directory))
                                 : tr("GC logging is off."));
        } else {
            emit m_owner.warningChanged(directory.error());
        }
        updateAction();
    });
}

} // namespace gclens
