#include "app/window/heap/fallible_task.h"

#include "app/window/shell/background.h"

#include <QCoreApplication>
#include <QScopeGuard>

namespace gclens {

QString formatCurrentException()
{
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return QCoreApplication::translate("gclens::HeapPage", "Insufficient memory.");
    } catch (const std::exception& error) {
        return QString::fromUtf8(error.what());
    }
}

void runErasedTask(QObject* owner, const std::stop_token& stopToken, std::function<void()> task,
                   const std::function<void()>& onFinished)
{
    const auto runTask = [stopToken, task = std::move(task)] {
        // An analysis and a query can run for minutes. On two cores they would occupy the entire pool.
        QThreadPool::globalInstance()->releaseThread();
        const auto guard = qScopeGuard([] { QThreadPool::globalInstance()->reserveThread(); });
        if (!stopToken.stop_requested())
            task();
        return true;
    };
    runAsync(owner, runTask, [stopToken, onFinished](bool) {
        if (!stopToken.stop_requested())
            onFinished();
    });
}

std::stop_token TaskCanceller::renewToken()
{
    std::exchange(m_stopSource, {}).request_stop();
    return getToken();
}

} // namespace gclens
