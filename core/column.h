#pragma once

#include "core/pages.h"
#include "core/units.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

namespace gclens {

/// An array that grows in fixed-size chunks. Unlike std::vector, it does not reallocate its elements. Full
/// chunks are immutable and shared between copies, so copying a column of any length takes microseconds.
template <typename T>
class Column {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Column() = default;
    Column(const Column& other)
        : m_chunks(other.m_chunks)
        , m_size(other.m_size)
    {
        detachOpenChunk();
    }
    Column(Column&& other) noexcept
        : m_chunks(std::move(other.m_chunks))
        , m_openChunk(other.m_openChunk)
        , m_size(std::exchange(other.m_size, 0))
    {
    }
    Column& operator=(Column other) noexcept
    {
        m_chunks.swap(other.m_chunks);
        m_openChunk = other.m_openChunk;
        m_size = other.m_size;
        return *this;
    }
    ~Column() = default;

    bool empty() const { return m_size == 0; }
    std::size_t size() const { return m_size; }
    const T& operator[](std::size_t index) const { return m_chunks[index / chunkSize][index % chunkSize]; }
    const T& back() const { return (*this)[m_size - 1]; }

    /// Returns a random-access view of the indexes [first, end), for use with standard algorithms.
    auto getValues(std::size_t first, std::size_t end) const
    {
        return std::views::iota(static_cast<EventIndex>(first), static_cast<EventIndex>(end))
            | std::views::transform([this](EventIndex index) -> const T& { return (*this)[index]; });
    }

    [[gnu::always_inline]] void append(T value, ChunkPool* pool = nullptr)
    {
        const std::size_t offsetInChunk = m_size % chunkSize;
        if (offsetInChunk == 0) [[unlikely]]
            appendChunk(pool);
        ++m_size;
        std::construct_at(m_openChunk + offsetInChunk, value);
    }

    void truncate(std::size_t size)
    {
        const bool staysInOpenChunk = size / chunkSize == m_size / chunkSize;
        m_chunks.resize((size + chunkSize - 1) / chunkSize);
        m_size = size;
        if (!staysInOpenChunk)
            detachOpenChunk();
    }

    /// Returns true if the first `count` values of both columns are equal. Shared chunks are not compared.
    bool hasEqualPrefix(const Column& other, std::size_t count) const
    {
        static_assert(std::has_unique_object_representations_v<T>);
        if (count > std::min(m_size, other.m_size))
            return false;
        for (std::size_t first = 0; first < count; first += chunkSize) {
            const T* chunkData = &(*this)[first];
            if (chunkData != &other[first]
                && std::memcmp(chunkData, &other[first], std::min(chunkSize, count - first) * sizeof(T)) != 0)
                return false;
        }
        return true;
    }

    /// Calls `mutator(index, value)` with a mutable reference to each value in [first, end). Each full chunk
    /// in that range is copied first.
    template <typename Mutator>
    void modifyRange(std::size_t first, std::size_t end, Mutator mutator)
    {
        for (std::size_t index = first; index < end; ++index) {
            Chunk& chunk = m_chunks[index / chunkSize];
            if ((index == first || index % chunkSize == 0) && index / chunkSize < m_size / chunkSize)
                chunk = copyChunk(chunk, chunkSize);
            mutator(index, chunk[index % chunkSize]);
        }
    }

private:
    static constexpr std::size_t chunkSize = 4096;
    using Chunk = std::shared_ptr<T[]>;

    static Chunk allocateChunk(ChunkPool* pool = nullptr)
    {
        return std::static_pointer_cast<T[]>(allocateSharedBytes(chunkSize * sizeof(T), pool));
    }

    static Chunk copyChunk(const Chunk& chunk, std::size_t elementCount)
    {
        Chunk copy = allocateChunk();
        std::uninitialized_copy_n(chunk.get(), elementCount, copy.get());
        return copy;
    }

    void detachOpenChunk()
    {
        if (m_size % chunkSize != 0) {
            m_chunks.back() = copyChunk(m_chunks.back(), m_size % chunkSize);
            m_openChunk = m_chunks.back().get();
        }
    }

    [[gnu::noinline]] void appendChunk(ChunkPool* pool)
    {
        m_openChunk = m_chunks.emplace_back(allocateChunk(pool)).get();
    }

    std::vector<Chunk> m_chunks;
    T* m_openChunk = nullptr; // The last chunk. Valid only while that chunk is not full.
    std::size_t m_size = 0;
};

/// Given a column whose first `sortedCount` values are sorted, returns the index from which it must be sorted
/// again, or its size if it is already sorted. New values usually sort near the end, so the sorted prefix is
/// only binary-searched.
template <typename T, typename Projection>
std::size_t findFirstUnsortedIndex(const Column<T>& column, std::size_t sortedCount, Projection projection)
{
    const std::size_t size = column.size();
    if (std::ranges::is_sorted(column.getValues(sortedCount - std::min<std::size_t>(sortedCount, 1), size),
                               {}, projection))
        return size;
    const T minNewValue = std::ranges::min(column.getValues(sortedCount, size), {}, projection);
    const auto sortedPrefix = column.getValues(0, sortedCount);
    return static_cast<std::size_t>(
        std::ranges::upper_bound(sortedPrefix, std::invoke(projection, minNewValue), {}, projection)
        - sortedPrefix.begin());
}

} // namespace gclens
