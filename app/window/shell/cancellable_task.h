#pragma once

#include "app/window/shell/background.h"
#include "core/errors.h"

#include <stop_token>

namespace gclens {

/// A LatestResultTask whose task receives a stop token, and may throw Cancelled. The destructor cancels it.
template <typename Result>
class CancellableTask {
public:
    CancellableTask(QObject* owner, std::function<void(const Result&)> onResult)
        : m_task(owner, [callback = std::move(onResult)](const std::optional<Result>& result) {
            if (result)
                callback(*result);
        })
    {
    }
    ~CancellableTask() { m_stopSource.request_stop(); }
    Q_DISABLE_COPY_MOVE(CancellableTask)

    /// Cancels the previous task.
    void start(std::function<Result(const std::stop_token&)> task)
    {
        cancel();
        m_task.start([task = std::move(task), stop = m_stopSource.get_token()]() -> std::optional<Result> {
            try {
                return task(stop);
            } catch (const Cancelled&) {
                return std::nullopt;
            }
        });
    }

    /// A task that ignores its stop token still delivers its result.
    void cancel() { std::exchange(m_stopSource, {}).request_stop(); }

private:
    std::stop_source m_stopSource;
    LatestResultTask<std::optional<Result>> m_task;
};

} // namespace gclens
