#pragma once

#include "app/window/shell/background.h"
#include "app/window/shell/loaded_source.h"

#include <QElapsedTimer>
#include <QTimer>

namespace gclens {

class SourceView;

/// Polls a log in follow mode and updates `view`, which is its parent. Deleting the updater stops polling.
class LiveUpdater : public QObject {
    Q_OBJECT

public:
    explicit LiveUpdater(SourceView* view);
    ~LiveUpdater() override;
    Q_DISABLE_COPY_MOVE(LiveUpdater)

    /// Makes the next poll update the view even without new input. A previous updater may have read input
    /// that it did not display.
    void forceNextUpdate() { m_isUpdateForced = true; }

signals:

    void failed(const QString& message);

private:
    struct PollResult {
        SourcePtr source; ///< Null if there is no new input, or on error.
        QString error;
    };

    void pollSource();
    void handlePollResult(const PollResult& result);

    SourceView* m_view;
    SourcePtr m_pendingSource;
    bool m_isUpdateForced = false;
    QTimer m_pollTimer;
    QElapsedTimer m_pollDurationTimer;
    std::stop_source m_stopSource;
    LatestResultTask<PollResult> m_pollTask{this,
                                            [this](const PollResult& result) { handlePollResult(result); }};
};

} // namespace gclens
