#pragma once

#include <cstddef>
#include <memory>

namespace gclens {

struct PageDeleter {
    std::size_t byteCount = 0;
    void operator()(void* memory) const;
};

/// Returns zeroed memory. From 1 MB, it uses huge pages and returns to the system when it is freed. Throws
/// std::bad_alloc.
std::unique_ptr<void, PageDeleter> allocatePages(std::size_t byteCount);

/// Packs the chunks of columns that grow and are freed together into huge pages. A fault for each 4 KB page
/// would take a twentieth of the time to load a large log.
class ChunkPool {
public:
    ChunkPool() = default;
    /// A copy starts empty, as two pools must not allocate from one page.
    ChunkPool(const ChunkPool&) { }
    ChunkPool(ChunkPool&&) = default;
    ChunkPool& operator=(const ChunkPool&) = delete;
    ChunkPool& operator=(ChunkPool&&) = default;
    ~ChunkPool() = default;

    /// Returns null for the first 8 MB, so that the unused part of a huge page is a small share of a table.
    std::shared_ptr<void> tryAllocateChunk(std::size_t byteCount);

private:
    std::shared_ptr<void> m_hugePage;
    std::size_t m_freeBytes = 0; // At the end of m_hugePage.
    std::size_t m_requestedBytes = 0;
};

/// Returns uninitialised memory. `pool` may be null.
std::shared_ptr<void> allocateSharedBytes(std::size_t byteCount, ChunkPool* pool);

} // namespace gclens
