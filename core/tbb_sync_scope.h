#pragma once

#include <atomic>
#include <cstddef>

namespace gclens {

/// ThreadSanitizer cannot see the synchronization inside Debian's libtbb. One of these around a parallel
/// algorithm, and one around each of its tasks, repeat that synchronization with a shared counter.
class TbbSyncScope {
public:
    explicit TbbSyncScope(std::atomic<std::size_t>& boundaryCount)
        : m_boundaryCount(boundaryCount)
    {
        ++m_boundaryCount;
    }
    TbbSyncScope(const TbbSyncScope&) = delete;
    TbbSyncScope& operator=(const TbbSyncScope&) = delete;
    ~TbbSyncScope() { ++m_boundaryCount; }

private:
    std::atomic<std::size_t>& m_boundaryCount;
};

} // namespace gclens
