#pragma once

#include "core/units.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <span>

namespace gclens {

using EventIndexSpan = std::span<const EventIndex>;

/// An append-only list of event indices. Copies share one buffer as long as the same indices are appended to
/// them. Any number of copies can be read while one thread appends to another.
class EventIndexList {
public:
    EventIndexSpan getIndices() const { return {m_buffer ? m_buffer->indices.get() : nullptr, m_size}; }

    /// Appends the indices in [first, end). `expectedCount` is the capacity to reserve; pages that are never
    /// written use no physical memory.
    void append(EventIndex first, EventIndex end, std::size_t expectedCount)
    {
        for (; m_buffer && first < end && m_size < m_buffer->usedCount && m_buffer->indices[m_size] == first;
             ++first)
            ++m_size;
        if (first == end)
            return;
        const std::size_t size = m_size + (end - first);
        if (!m_buffer || m_size < m_buffer->usedCount || size > m_buffer->capacity)
            detachBuffer(std::max(expectedCount, 2 * size));
        std::iota(m_buffer->indices.get() + m_size, m_buffer->indices.get() + size, first);
        m_buffer->usedCount = m_size = size;
    }

private:
    struct SharedBuffer {
        std::unique_ptr<EventIndex[]> indices;
        std::size_t capacity = 0;
        std::size_t usedCount = 0; ///< The size of the longest list that shares this buffer.
    };

    [[gnu::noinline]] void detachBuffer(std::size_t capacity)
    {
        auto buffer = std::make_shared<SharedBuffer>(
            SharedBuffer{std::make_unique_for_overwrite<EventIndex[]>(capacity), capacity});
        std::ranges::copy(getIndices(), buffer->indices.get());
        m_buffer = std::move(buffer);
    }

    std::shared_ptr<SharedBuffer> m_buffer;
    std::size_t m_size = 0;
};

} // namespace gclens
