#pragma once

#include "core/column.h"

namespace gclens {

/// Encodes a quantity losslessly in four bytes: a multiple of `Step` as the quotient, and any other value as
/// an index into `m_fallbackValues`.
template <typename Unit, std::uint64_t Step>
class CompactEncoder {
public:
    enum class Encoded : std::uint32_t { };

    [[gnu::always_inline]] Encoded encodeValue(Unit value)
    {
        const auto count = static_cast<std::uint64_t>(value.getCount());
        if (count % Step == 0 && count < firstFallbackCode * Step)
            return Encoded(count / Step);
        return value.hasValue() ? encodeFallback(value) : Encoded(unknownCode);
    }

    [[gnu::always_inline]] Unit decodeValue(Encoded encoded) const
    {
        const auto code = static_cast<std::uint32_t>(encoded);
        if (code < firstFallbackCode) [[likely]]
            return Unit(static_cast<std::int64_t>(code * Step));
        return code == unknownCode ? Unit() : m_fallbackValues[code - firstFallbackCode];
    }

private:
    static constexpr std::uint32_t firstFallbackCode = 1U << 31U;
    static constexpr std::uint32_t unknownCode = ~0U;

    [[gnu::noinline]] Encoded encodeFallback(Unit value)
    {
        if (m_fallbackValues.empty() || m_fallbackValues.back() != value)
            m_fallbackValues.append(value);
        return Encoded(firstFallbackCode + m_fallbackValues.size() - 1);
    }

    Column<Unit> m_fallbackValues;
};

} // namespace gclens
