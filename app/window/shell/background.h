#pragma once

#include <QFutureWatcher>
#include <QtConcurrentRun>

#include <functional>
#include <utility>

namespace gclens {

/// Shows an out-of-memory message in the status bar of the window that contains `owner`.
void reportOutOfMemory(QObject* owner);
/// Submits `task` to the thread pool if called on the GUI thread. Otherwise runs it synchronously.
void runOffGuiThread(const std::function<void()>& task);

/// Runs `task` in the thread pool, then passes its result to `onResult` on the GUI thread, unless `owner` has
/// been destroyed. `task` must own the data that it reads. It may throw only std::bad_alloc, in which case
/// `onFailure` is called.
template <typename Task, typename Callback>
void runAsync(
    QObject* owner, Task task, const Callback& onResult, const std::function<void()>& onFailure = [] { })
{
    using Result = std::optional<std::invoke_result_t<Task>>;
    auto* watcher = new QFutureWatcher<Result>(owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, owner, [=] {
        watcher->deleteLater();
        if (Result result = watcher->future().takeResult()) {
            onResult(std::move(*result));
        } else {
            reportOutOfMemory(owner);
            onFailure();
        }
    });
    watcher->setFuture(QtConcurrent::run([task = std::move(task)]() -> Result {
        try {
            return task();
        } catch (const std::bad_alloc&) {
            return std::nullopt;
        }
    }));
}

/// Like std::make_shared, but never deletes the object on the GUI thread. For objects whose destructor can
/// take 100 ms.
template <typename Object, typename... Arguments>
std::shared_ptr<const Object> makeSharedWithAsyncDelete(Arguments&&... arguments)
{
    return {new Object(std::forward<Arguments>(arguments)...),
            [](const Object* object) { runOffGuiThread([object] { delete object; }); }};
}

/// Runs one task at a time and delivers only the result of the most recent one. A pending task that is
/// superseded never starts.
template <typename Result>
class LatestResultTask {
public:
    /// This object must be a member of `owner`, so that they have the same lifetime.
    LatestResultTask(QObject* owner, std::function<void(Result)> onResult)
        : m_owner(owner)
        , m_onResult(std::move(onResult))
    {
    }

    void start(std::function<Result()> task)
    {
        m_pendingTask = std::move(task);
        if (!m_isRunning)
            startPendingTask();
    }

private:
    void startPendingTask()
    {
        m_isRunning = m_pendingTask != nullptr;
        if (!m_isRunning)
            return;
        const auto handleResult = [this](Result result) {
            startPendingTask();
            if (!m_isRunning)
                m_onResult(std::move(result));
        };
        runAsync(m_owner, std::exchange(m_pendingTask, nullptr), handleResult,
                 [this] { startPendingTask(); });
    }

    QObject* m_owner;
    std::function<void(Result)> m_onResult;
    std::function<Result()> m_pendingTask;
    bool m_isRunning = false;
};

} // namespace gclens
