#pragma once

#include "app/window/heap/fallible_task.h"
#include "app/window/shell/loaded_source.h"

#include <QObject>
#include <QSet>

class QMenu;
class QStackedWidget;
class QWidget;

namespace gclens {

class CaptureController;
class GcLoggingController;
class LiveSource;
class RunningJvms;
class SourceView;

/// Attaches the window to running JVMs, and owns the menu that acts on them.
class LiveController : public QObject {
    Q_OBJECT

public:
    /// `views` has the window's SourceViews. `goals` must outlive this object.
    LiveController(QStackedWidget* views, const Goals& goals, QWidget* window);

    RunningJvms& getRunningJvms() const { return *m_runningJvms; }
    QMenu* getMenu() const { return m_menu; }
    QMenu* getAttachMenu() const { return m_attachMenu; }
    CaptureController& getCaptureController() const { return *m_captureController; }
    GcLoggingController& getGcLoggingController() const { return *m_gcLoggingController; }

    /// Starts watching the JVM, or shows its view. It only reads.
    void attachToJvm(int pid);
    bool isAttached(int pid) const { return findJvmView(pid) != nullptr; }
    /// Must be called when a view was added, closed, selected or updated.
    void updateActions();

    /// Returns the running JVM of the current view, or null.
    std::shared_ptr<LiveSource> findCurrentJvm() const;
    /// Returns null if the view was closed.
    SourceView* findView(const JvmFollower* follower) const;
    void showView(SourceView* view) const;
    /// Loads the follower that `createFollower` returns off the GUI thread, and opens a view of it.
    void openFollower(const std::function<std::shared_ptr<JvmFollower>()>& createFollower,
                      const std::stop_token& stop, const std::function<void()>& onFinished);

signals:
    void sourceOpened(const gclens::SourcePtr& source);
    void messageRequested(const QString& text);
    /// An empty `text` withdraws the previous warning.
    void warningChanged(const QString& text);

private:
    SourceView* findJvmView(int pid) const;
    void fillAttachMenu();

    QStackedWidget* m_views;
    const Goals& m_goals;
    RunningJvms* m_runningJvms;
    QMenu* m_menu;
    QMenu* m_attachMenu;
    CaptureController* m_captureController;
    GcLoggingController* m_gcLoggingController;
    QSet<int> m_pendingPids;
    TaskCanceller m_canceller;
};

/// Returns the path of a new directory in the user's data directory, whose parent it creates.
std::string makeCapturePath(int pid);
QString getCaptureRootPath();

} // namespace gclens
