#include "core/pages.h"

#include <cstdlib>
#include <new>

#include <sys/mman.h>

namespace gclens {
namespace {

/// Smaller arrays come from the allocator, where AddressSanitizer checks their bounds.
constexpr std::size_t minMappedBytes = std::size_t{1} << 20U;

} // namespace

void PageDeleter::operator()(void* memory) const
{
    if (byteCount < minMappedBytes)
        std::free(memory);
    else
        munmap(memory, byteCount);
}

std::unique_ptr<void, PageDeleter> allocatePages(std::size_t byteCount)
{
    void* memory = byteCount < minMappedBytes ? std::calloc(byteCount + (byteCount == 0 ? 1 : 0), 1)
                                              : mmap(nullptr, byteCount, PROT_READ | PROT_WRITE,
                                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (!memory || memory == MAP_FAILED)
        throw std::bad_alloc();
#ifdef MADV_HUGEPAGE

    if (byteCount >= minMappedBytes)
        madvise(memory, byteCount, MADV_HUGEPAGE);
#endif
    return {memory, {byteCount}};
}

std::shared_ptr<void> ChunkPool::tryAllocateChunk(std::size_t byteCount)
{
    constexpr std::size_t hugePageBytes = std::size_t{2} << 20U;
    m_requestedBytes += byteCount;
    if (m_requestedBytes < 4 * hugePageBytes || byteCount > hugePageBytes)
        return nullptr;
    if (!m_hugePage || m_freeBytes < byteCount) {
        m_hugePage = allocatePages(hugePageBytes);
        m_freeBytes = hugePageBytes;
    }
    std::byte* chunk = static_cast<std::byte*>(m_hugePage.get()) + hugePageBytes - m_freeBytes;
    m_freeBytes -= byteCount;
    return {m_hugePage, chunk};
}

std::shared_ptr<void> allocateSharedBytes(std::size_t byteCount, ChunkPool* pool)
{
    if (std::shared_ptr<void> chunk = pool ? pool->tryAllocateChunk(byteCount) : nullptr)
        return chunk;
    return {::operator new(byteCount), [](void* memory) { ::operator delete(memory); }};
}

} // namespace gclens
