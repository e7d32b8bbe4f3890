#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace gclens {

using CharVector [[gnu::vector_size(16)]] = unsigned char;

[[gnu::always_inline]] inline CharVector loadCharVector(const char* text)
{
    CharVector vector;
    std::memcpy(&vector, text, sizeof vector);
    return vector;
}

/// Returns one bit for each of the 16 elements of a vector comparison's result.
template <typename Vector>
[[gnu::always_inline]] inline unsigned toBitMask(Vector comparison)
{
#ifdef __SSE2__
    return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(comparison)));
#else
    unsigned mask = 0;
    for (unsigned index = 0; index < sizeof comparison; ++index)
        mask |= (comparison[index] != 0 ? 1U : 0U) << index;
    return mask;
#endif
}

/// Returns the offset of the first character at or after `start` that satisfies `predicate`, or
/// `text.size()`. `predicate` must also accept a vector of 16 unsigned characters, so it can use only
/// comparisons and bitwise operators.
template <typename Predicate>
[[gnu::always_inline]] inline std::size_t findFirstMatch(std::string_view text, std::size_t start,
                                                         Predicate predicate)
{
    std::size_t offset = start;
    if (text.size() < sizeof(CharVector)) {
        while (offset < text.size() && !predicate(static_cast<unsigned char>(text[offset])))
            ++offset;
        return std::min(offset, text.size());
    }
    for (; offset < text.size(); offset += sizeof(CharVector)) {
        // The last chunk overlaps the text before `offset`, whose matches are shifted out.
        const std::size_t chunkOffset = std::min(offset, text.size() - sizeof(CharVector));
        const CharVector chunk = loadCharVector(text.data() + chunkOffset);
        if (const unsigned matches = toBitMask(predicate(chunk)) >> (offset - chunkOffset); matches != 0)
            return offset + static_cast<std::size_t>(std::countr_zero(matches));
    }
    return text.size();
}

/// Like std::string_view::find_first_of(), which calls memchr() for each character of `text`.
template <unsigned char... Chars>
[[gnu::always_inline]] inline std::size_t findAnyOf(std::string_view text, std::size_t start = 0)
{
    return findFirstMatch(text, start, [](auto c) { return ((c == Chars) | ...); });
}

} // namespace gclens
