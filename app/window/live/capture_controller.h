#pragma once

#include <QObject>

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

class QAction;
class QLabel;
class QMenu;

namespace gclens {

class LiveController;
class LiveSource;

namespace live {
enum class CaptureKind : std::uint8_t;
}

/// Runs one capture of the current JVM at a time, and shows its result.
class CaptureController : public QObject {
    Q_OBJECT

public:
    using KindList = std::vector<live::CaptureKind>;

    CaptureController(LiveController& owner, QWidget* window);
    /// Ends a recording that is in progress.
    ~CaptureController() override;
    Q_DISABLE_COPY_MOVE(CaptureController)

    QMenu* getMenu() const { return m_menu; }
    /// For the status bar. It is visible during a capture.
    QWidget* getIndicator() const { return m_indicator; }
    void updateActions();
    /// Asks first if a capture stops the world.
    void requestCapture(const KindList& kinds);

private:
    void startCapture(const std::shared_ptr<LiveSource>& source, const KindList& kinds);
    void showResult(const LiveSource* source, const KindList& kinds, const std::string& lastPath);

    LiveController& m_owner;
    QWidget* m_window;
    QMenu* m_menu;
    QList<QAction*> m_captureActions;
    QWidget* m_indicator;
    QLabel* m_progressLabel;
    std::shared_ptr<LiveSource> m_busySource; ///< Null unless a capture is running.
    std::stop_source m_stopSource;
};

} // namespace gclens
