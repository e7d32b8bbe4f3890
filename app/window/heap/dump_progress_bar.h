#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace gclens {

class DumpLoader;

/// The stage and the progress of a DumpLoader, with a button that cancels or resumes it. It is hidden
/// otherwise.
class DumpProgressBar : public QWidget {
    Q_OBJECT

public:
    /// `buttonName` is an object name.
    explicit DumpProgressBar(const char* buttonName);

    /// `loader` may be null.
    void setLoader(DumpLoader* loader);

private:
    void showState();

    DumpLoader* m_loader = nullptr;
    QLabel* m_stageLabel;
    QProgressBar* m_progressBar;
    QPushButton* m_button;
    QTimer m_timer;
};

} // namespace gclens
