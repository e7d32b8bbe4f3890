#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace gclens::jfr {

/// Reads JFR's primitive values from memory. Every method throws CorruptInputError at the end of the bytes.
class ByteReader {
public:
    static constexpr std::size_t maxVarintBytes = 9;

    explicit ByteReader(std::string_view bytes)
        : m_position(bytes.data())
        , m_end(bytes.data() + bytes.size())
    {
    }

    std::size_t getRemainingSize() const { return static_cast<std::size_t>(m_end - m_position); }
    std::string_view getRemainingBytes() const { return {m_position, m_end}; }

    std::string_view readBytes(std::uint64_t size)
    {
        if (size > getRemainingSize())
            throwOverrun(size, getRemainingSize());
        m_position += size;
        return {m_position - size, size};
    }

    std::uint8_t readByte() { return static_cast<std::uint8_t>(readBytes(1).front()); }

    std::uint64_t readBigEndian(std::size_t size)
    {
        std::uint64_t value = 0;
        for (const char byte : readBytes(size))
            value = value << 8U | static_cast<std::uint8_t>(byte);
        return value;
    }

    /// Each byte has 7 bits, the lowest first. A ninth byte has 8 bits.
    [[gnu::always_inline]] std::uint64_t readVarint()
    {
        if (std::endian::native != std::endian::little || getRemainingSize() < maxVarintBytes)
            return readVarintByBytes();
        std::uint64_t word = 0;
        std::memcpy(&word, m_position, sizeof(word));
        if ((word & 0x80U) == 0) {
            ++m_position;
            return word & 0x7fU;
        }
        // The length varies from one value to the next, so a branch for each byte would be mispredicted.
        const std::uint64_t endBits = ~word & 0x8080808080808080;
        word &= endBits ^ (endBits - 1);
        word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1U;
        word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2U;
        word = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4U;
        m_position += std::countr_zero(endBits) / 8 + 1;
        return endBits != 0 ? word : word | std::uint64_t{static_cast<std::uint8_t>(m_position[-1])} << 56U;
    }

    void skipVarints(std::size_t count);

    /// Reads the number of the items that follow, of which each has at least one byte.
    std::size_t readCount()
    {
        const std::uint64_t count = readVarint();
        if (count > getRemainingSize())
            throwOverrun(count, getRemainingSize());
        return count;
    }

private:
    [[noreturn]] static void throwOverrun(std::uint64_t size, std::size_t remainingSize);

    std::uint64_t readVarintByBytes()
    {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 56; shift += 7) {
            const std::uint64_t byte = readByte();
            value |= (byte & 0x7fU) << shift;
            if (byte < 0x80)
                return value;
        }
        return value | std::uint64_t{readByte()} << 56U;
    }

    const char* m_position;
    const char* m_end;
};

} // namespace gclens::jfr
