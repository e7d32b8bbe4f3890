#pragma once

#include <QTimer>
#include <QWidget>

class QProgressBar;

namespace gclens {

class SourceLoader;

/// A progress bar and a Cancel button. It is visible only during a load.
class LoadIndicator : public QWidget {
    Q_OBJECT

public:
    explicit LoadIndicator(const SourceLoader& loader);

    bool isLoading() const { return m_timer.isActive(); }
    void setLoading(bool isLoading);

signals:
    void cancelRequested();

private:
    QProgressBar* m_progressBar;
    QTimer m_timer;
};

} // namespace gclens
