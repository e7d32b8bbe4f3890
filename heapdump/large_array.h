#pragma once

#include "core/pages.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace gclens::heapdump {

/// A zero-initialised array of a fixed size. Unlike a vector, it occupies only the pages that were written,
/// and uses huge pages, without which a graph traversal would miss the TLB at each step.
template <typename Element>
class LargeArray {
public:
    LargeArray() = default;
    explicit LargeArray(std::size_t size)
        : m_memory(allocatePages(size * sizeof(Element)))
    {
    }

    std::size_t size() const { return m_memory ? m_memory.get_deleter().byteCount / sizeof(Element) : 0; }
    Element* begin() const { return static_cast<Element*>(m_memory.get()); }
    Element* end() const { return begin() + size(); }
    const Element* cend() const { return end(); }
    Element& operator[](std::size_t index) { return begin()[index]; }
    const Element& operator[](std::size_t index) const { return begin()[index]; }

private:
    std::unique_ptr<void, PageDeleter> m_memory;
};

/// 64-bit values that take 32 bits each if `maxValue` permits.
class PackedArray {
public:
    PackedArray() = default;
    PackedArray(std::size_t size, std::uint64_t maxValue)
        : m_lowWords(size)
        , m_highWords(maxValue >> 32U != 0 ? LargeArray<std::uint32_t>(size) : LargeArray<std::uint32_t>())
    {
    }

    std::uint64_t operator[](std::size_t index) const
    {
        return m_lowWords[index] | (m_highWords.begin() ? std::uint64_t{m_highWords[index]} << 32U : 0);
    }
    void setValue(std::size_t index, std::uint64_t value)
    {
        m_lowWords[index] = static_cast<std::uint32_t>(value);
        if (m_highWords.begin())
            m_highWords[index] = static_cast<std::uint32_t>(value >> 32U);
    }

private:
    LargeArray<std::uint32_t> m_lowWords;
    LargeArray<std::uint32_t> m_highWords;
};

class BitArray {
public:
    BitArray() = default;
    explicit BitArray(std::size_t size)
        : m_words(size / 64 + 1)
    {
    }

    bool operator[](std::size_t index) const { return (m_words[index / 64] >> index % 64 & 1U) != 0; }
    void setBit(std::size_t index, bool value = true)
    {
        m_words[index / 64] |= static_cast<std::uint64_t>(value) << index % 64;
    }

private:
    LargeArray<std::uint64_t> m_words;
};

} // namespace gclens::heapdump
