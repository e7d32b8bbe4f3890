#pragma once

#include "core/errors.h"

#include <condition_variable>
#include <mutex>

namespace gclens::details {

/// A mutex whose lock() can be cancelled, as its holder can parse for seconds.
class CancellableMutex {
public:
    /// Throws Cancelled.
    void lock(const std::stop_token& stop)
    {
        std::unique_lock stateLock(m_stateMutex);
        if (!m_unlocked.wait(stateLock, stop, [this] { return !m_isLocked; }))
            throw Cancelled();
        m_isLocked = true;
    }

    void unlock()
    {
        const std::scoped_lock stateLock(m_stateMutex);
        m_isLocked = false;
        m_unlocked.notify_all();
    }

private:
    std::mutex m_stateMutex;
    std::condition_variable_any m_unlocked;
    bool m_isLocked = false;
};

} // namespace gclens::details
