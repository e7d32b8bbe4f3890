#pragma once

#include "core/char_search.h"
#include "logparse/lexer/cursor.h"

#include <array>

namespace gclens {

/// The last text that a rule parsed, and its result, for text that consecutive lines usually repeat. The
/// result must depend on that text alone, so that the lexer stays independent of the order of lines.
template <typename Value>
class PrefixCache {
public:
    /// Skips the stored text and returns its result, or returns null if `cursor` is at other text.
    [[gnu::always_inline]] const Value* skipStoredText(Cursor& cursor) const
    {
        if (m_size == 0 || cursor.getRemainingSize() < m_paddedSize)
            return nullptr;
        std::uint64_t equalMask = 0;
        for (std::size_t offset = 0; offset < m_paddedSize; offset += sizeof(CharVector)) {
            const auto isEqual
                = loadCharVector(cursor.getPosition() + offset) == loadCharVector(&m_text[offset]);
            equalMask |= std::uint64_t{toBitMask(isEqual)} << offset;
        }
        if (std::cmp_less(std::countr_one(equalMask), m_size))
            return nullptr;
        cursor.advancePosition(m_size);
        return &m_value;
    }

    /// Stores the first `size` bytes of `text`, unless they are too many or too near to its end.
    [[gnu::always_inline]] void storeText(std::string_view text, std::size_t size, const Value& value)
    {
        const std::size_t paddedSize
            = (size + sizeof(CharVector) - 1) / sizeof(CharVector) * sizeof(CharVector);
        if (paddedSize > std::min(text.size(), m_text.size()))
            return;
        for (std::size_t offset = 0; offset < paddedSize; offset += sizeof(CharVector))
            std::memcpy(&m_text[offset], &text[offset], sizeof(CharVector));
        m_size = size;
        m_paddedSize = paddedSize;
        m_value = value;
    }

private:
    std::array<char, 64> m_text{};
    std::size_t m_size = 0;
    std::size_t m_paddedSize = 0;
    Value m_value{};
};

} // namespace gclens
