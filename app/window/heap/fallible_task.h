#pragma once

#include <QString>

#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

class QObject;

namespace gclens {

/// Returns the message of the current exception. Must be called in a catch block.
QString formatCurrentException();
/// The implementation of runFallibleTask().
void runErasedTask(QObject* owner, const std::stop_token& stopToken, std::function<void()> task,
                   const std::function<void()>& onFinished);

/// Requests a stop of the previous task when the next one starts, and on destruction.
class TaskCanceller {
public:
    TaskCanceller() = default;
    ~TaskCanceller() { cancelTask(); }
    Q_DISABLE_COPY_MOVE(TaskCanceller)

    void cancelTask() { m_stopSource.request_stop(); }
    std::stop_token getToken() const { return m_stopSource.get_token(); }
    /// Cancels the current task, and returns the token of the next.
    std::stop_token renewToken();

private:
    std::stop_source m_stopSource;
};

/// Like runAsync(), but `task` may throw: it reads a heap dump, which can be corrupt or have been deleted.
/// `onResult` receives a std::expected with the message, and is not called once a stop has been requested.
template <typename Task, typename Callback>
void runFallibleTask(QObject* owner, const std::stop_token& stopToken, Task task, Callback onResult)
{
    using Result = std::expected<std::invoke_result_t<Task>, QString>;
    // Type erasure: each instantiation of runAsync() takes a second to compile.
    const auto result = std::make_shared<std::optional<Result>>();
    runErasedTask(
        owner, stopToken,
        [result, task = std::move(task)] {
            try {
                result->emplace(task());
            } catch (const std::exception&) {
                result->emplace(std::unexpected(formatCurrentException()));
            }
        },
        [result, onResult = std::move(onResult)] { onResult(std::move(**result)); });
}

} // namespace gclens
