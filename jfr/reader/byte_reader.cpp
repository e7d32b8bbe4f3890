#include "jfr/reader/byte_reader.h"

#include "core/errors.h"

#include <fmt/core.h>

namespace gclens::jfr {

void ByteReader::skipVarints(std::size_t count)
{
    // Each step skips the varints that end within one word.
    while (std::endian::native == std::endian::little && count >= 8 && getRemainingSize() >= maxVarintBytes) {
        std::uint64_t word = 0;
        std::memcpy(&word, m_position, sizeof(word));
        const std::uint64_t endBits = ~word & 0x8080808080808080;
        count -= endBits == 0 ? 1 : (endBits >> 7U) * 0x0101010101010101 >> 56U;
        m_position += endBits == 0 ? maxVarintBytes : std::bit_width(endBits) / 8U;
    }
    for (; count > 0; --count)
        readVarint();
}

void ByteReader::throwOverrun(std::uint64_t size, std::size_t remainingSize)
{
    throw CorruptInputError(
        fmt::format("a value of {} bytes exceeds the remaining {} bytes of its record", size, remainingSize));
}

} // namespace gclens::jfr
