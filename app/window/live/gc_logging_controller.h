#pragma once

#include <QObject>

#include <memory>
#include <stop_token>
#include <vector>

class QAction;

namespace gclens {

class GcLogSource;
class JvmFollower;
class LiveController;
class LiveSource;

/// Turns GC logging on and off in the current JVM. Closing the JVM's view, the log's view or the window turns
/// it off too.
class GcLoggingController : public QObject {
    Q_OBJECT

public:
    explicit GcLoggingController(LiveController& owner);
    ~GcLoggingController() override;
    Q_DISABLE_COPY_MOVE(GcLoggingController)

    QAction* getAction() const { return m_action; }
    /// Also ends the logging whose view was closed.
    void updateAction();
    /// Returns the JVM that is writing the log of `follower`, or null.
    std::shared_ptr<LiveSource> findJvm(const JvmFollower* follower) const;

private:
    struct Session {
        std::shared_ptr<LiveSource> jvm;
        std::shared_ptr<GcLogSource> log = nullptr; ///< Null until the JVM has answered.
        std::stop_source stopSource = {};
        bool isBusy = true;
        bool hasView = false;
        bool hasFailedToStop = false;
    };
    using SessionPtr = std::shared_ptr<Session>;

    SessionPtr findCurrentSession() const;
    void startLogging(const std::shared_ptr<LiveSource>& jvm);
    void stopLogging(const SessionPtr& session);

    LiveController& m_owner;
    QAction* m_action;
    std::vector<SessionPtr> m_sessions;
    QObject* m_signalHandler = nullptr;
};

} // namespace gclens
