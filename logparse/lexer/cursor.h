#pragma once

#include "logparse/lexer/number_range.h"
#include "logparse/model/event.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace gclens {

/// Returns 10 or more if `c` is not a digit.
constexpr std::uint64_t toDigitValue(char c)
{
    return std::uint64_t{static_cast<unsigned char>(c)} - '0';
}

constexpr bool isDigit(char c)
{
    return toDigitValue(c) < 10;
}

constexpr bool isLetter(char c)
{
    return (static_cast<unsigned char>(c) | 0x20U) - 'a' < 26;
}

constexpr std::string_view sizeUnits = "BKMGT";

/// A fixed-point number without a unit. Avoids the precision loss of floating point.
struct Decimal {
    std::int64_t integerPart = 0;
    std::int64_t billionths = 0;
    int fractionDigitCount = 0;

    double toDouble() const
    {
        return static_cast<double>(integerPart) + static_cast<double>(billionths) / 1e9;
    }
};

/// Reads a line from left to right. A parse or skip method that returns bool advances only on success.
/// Decimal numbers saturate instead of overflowing; isOutOfRange() detects a saturated value.
class Cursor {
public:
    Cursor() = default;
    explicit Cursor(std::string_view text)
        : m_next(text.data())
        , m_end(text.data() + text.size())
    {
    }

    bool isAtEnd() const { return m_next == m_end; }
    const char* getPosition() const { return m_next; }
    void setPosition(const char* position) { m_next = position; }
    void advancePosition(std::size_t count = 1) { m_next += count; }
    void skipToEnd() { m_next = m_end; }
    std::size_t getRemainingSize() const { return static_cast<std::size_t>(m_end - m_next); }
    std::string_view getRemainingText() const { return {m_next, getRemainingSize()}; }
    std::string_view getTextSince(const char* start) const
    {
        return {start, static_cast<std::size_t>(m_next - start)};
    }

    /// Returns NUL if `offset` is past the end.
    char peekChar(std::size_t offset = 0) const
    {
        return offset < getRemainingSize() ? m_next[offset] : '\0';
    }

    [[gnu::always_inline]] bool startsWith(std::string_view text) const
    {
        return text.size() <= getRemainingSize() && std::memcmp(m_next, text.data(), text.size()) == 0;
    }

    bool skipLiteral(char c)
    {
        if (isAtEnd() || *m_next != c)
            return false;
        ++m_next;
        return true;
    }

    [[gnu::always_inline]] bool skipLiteral(std::string_view text)
    {
        if (!startsWith(text))
            return false;
        m_next += text.size();
        return true;
    }

    template <typename Predicate>
    std::string_view takeWhile(Predicate predicate)
    {
        const char* start = m_next;
        const char* next = start;
        while (next != m_end && predicate(*next))
            ++next;
        m_next = next;
        return getTextSince(start);
    }

    /// Skips spaces and tabs. Always returns true, for use in `&&` expressions.
    bool skipWhitespace()
    {
        takeWhile([](char c) { return c == ' ' || c == '\t'; });
        return true;
    }

    /// Skips whitespace, even on failure, and returns whether the cursor is then at the end.
    bool matchEndOfLine() { return skipWhitespace() && isAtEnd(); }

    std::string_view readWord()
    {
        return takeWhile([](char c) { return c != ' ' && c != '\t'; });
    }

    /// Advances past the next occurrence of `needle`, a character or a string.
    template <typename Needle>
    bool skipPast(Needle needle)
    {
        const std::size_t matchOffset = getRemainingText().find(needle);
        if (matchOffset == std::string_view::npos)
            return false;
        m_next += matchOffset;
        return skipLiteral(needle);
    }

    /// Parses "(System.gc())" and sets `content` to "System.gc()".
    bool parseParenthesised(std::string_view& content);

    [[gnu::always_inline]] bool parseInteger(std::int64_t& value)
    {
        constexpr std::ptrdiff_t maxDigitCount = 18;
        std::uint64_t sum = 0;
        const char* next = accumulateDigits(m_next, m_end, sum);
        if (next == m_next)
            return false;
        if (next - m_next > maxDigitCount) [[unlikely]]
            sum = integerLimit;
        value = static_cast<std::int64_t>(sum);
        m_next = next;
        return true;
    }

    /// Parses "0x00000000fa000000".
    bool parseHexadecimal(std::int64_t& value)
    {
        if (!startsWith("0x") || peekChar(2) == '-')
            return false;
        const auto [next, error] = std::from_chars(m_next + 2, m_end, value, 16);
        m_next = error == std::errc() ? next : m_next;
        return error == std::errc();
    }

    /// Parses "12", "0.0423" or, with a decimal comma, "0,0423".
    [[gnu::always_inline]] bool parseDecimal(Decimal& value)
    {
        static constexpr std::int64_t scale[]
            = {0, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1000, 100, 10, 1};
        value = {};
        if (!parseInteger(value.integerPart))
            return false;
        if (isAtEnd() || (*m_next != '.' && *m_next != ',') || !isDigit(peekChar(1)))
            return true;
        constexpr std::ptrdiff_t maxFractionDigitCount = 9;
        const char* fractionStart = m_next + 1;
        std::uint64_t fraction = 0;
        m_next = accumulateDigits(fractionStart, m_end, fraction);
        if (m_next - fractionStart > maxFractionDigitCount) [[unlikely]]
            accumulateDigits(fractionStart, fractionStart + maxFractionDigitCount, fraction = 0);
        value.fractionDigitCount = static_cast<int>(std::min(m_next - fractionStart, maxFractionDigitCount));
        value.billionths = static_cast<std::int64_t>(fraction) * scale[value.fractionDigitCount];
        return true;
    }

    /// Parses the unit (B, K, M, G or T) that follows `number`, and sets `size` to the value in bytes.
    [[gnu::always_inline]] bool parseSizeUnit(const Decimal& number, Bytes& size)
    {
        const int shift = getUnitShift(peekChar());
        if (shift < 0)
            return false;
        ++m_next;
        // Saturate at twice the limit, so that the result minus a valid size is still out of range.
        size = Bytes(std::min(number.integerPart, 2 * maxSizeBytes >> shift) << shift);
        if (number.billionths != 0) [[unlikely]]
            size += Bytes(std::int64_t{1} << shift) * (static_cast<double>(number.billionths) / 1e9);
        return true;
    }

    /// Parses "7864K", "35158.5K" or "0.0B".
    [[gnu::always_inline]] bool parseByteSize(Bytes& size)
    {
        const char* start = m_next;
        if (Decimal value; parseDecimal(value) && parseSizeUnit(value, size))
            return true;
        m_next = start;
        return false;
    }

    /// Parses a duration in seconds. Does not consume a unit suffix.
    bool parseSeconds(Duration& duration) { return parseDuration<1'000'000'000>(duration); }
    bool parseMilliseconds(Duration& duration) { return parseDuration<1'000'000>(duration); }
    bool parseNanoseconds(Duration& duration) { return parseDuration<1>(duration); }

    /// As parseSeconds(), but faster for the usual form of a CPU time: "0.03".
    [[gnu::always_inline]] bool parseCpuSeconds(Duration& duration)
    {
        const char* text = m_next;
        if (getRemainingSize() < 5 || text[1] != '.' || isDigit(text[4])
            || std::max({toDigitValue(text[0]), toDigitValue(text[2]), toDigitValue(text[3])}) > 9)
            return parseSeconds(duration);
        duration = 10ms * ((text[0] - '0') * 100 + (text[2] - '0') * 10 + (text[3] - '0'));
        m_next += 4;
        return true;
    }

    template <std::int64_t NanosecondsPerUnit>
    static Duration toDuration(const Decimal& value)
    {
        constexpr std::int64_t billion = 1'000'000'000;
        constexpr std::int64_t maxUnitCount = durationLimit.getCount() / NanosecondsPerUnit;
        return Duration(std::min(value.integerPart, maxUnitCount) * NanosecondsPerUnit
                        + value.billionths / (billion / NanosecondsPerUnit));
    }

    /// Parses "->480K(76288K)". The value in parentheses is the committed size after the GC.
    bool parseOccupancyAfter(OccupancyChange& occupancy)
    {
        Cursor text(getRemainingText()); // A local copy can stay in registers; a member cannot.
        if (!(text.skipLiteral("->") && text.parseByteSize(occupancy.usedAfter) && text.skipLiteral('(')
              && text.parseByteSize(occupancy.committed) && text.skipLiteral(')')))
            return false;
        m_next = text.m_next;
        return true;
    }

    /// Parses "7864K->480K(76288K)".
    bool parseOccupancyChange(OccupancyChange& occupancy)
    {
        return tryParse([&](Cursor& text) {
            return text.parseByteSize(occupancy.usedBefore) && text.parseOccupancyAfter(occupancy);
        });
    }

    /// Parses the JVM's date format: "2027-01-03T00:26:49.515+0530".
    bool parseJvmDate(WallTime& date);

    /// Parses the date formats of other programs: "-" or "/" in the date, "T" or a space before the time, and
    /// optional seconds, fraction and zone offset.
    bool parseGenericDate(WallTime& date);

    /// Calls `parseFunction` with this cursor, and restores the position if it returns false.
    template <typename ParseFunction>
    [[gnu::always_inline]] bool tryParse(ParseFunction parseFunction)
    {
        const char* start = m_next;
        if (parseFunction(*this))
            return true;
        m_next = start;
        return false;
    }

    /// Returns the next eight bytes in native byte order, padded with NUL past the end.
    std::uint64_t peekEightBytes() const
    {
        std::uint64_t bytes = 0;
        if (getRemainingSize() >= sizeof bytes) [[likely]]
            std::memcpy(&bytes, m_next, sizeof bytes);
        else
            std::copy_n(m_next, getRemainingSize(), reinterpret_cast<char*>(&bytes));
        return bytes;
    }

private:
    /// Accumulates decimal digits into `sum`. Returns a pointer past the last digit.
    [[gnu::always_inline]] static const char* accumulateDigits(const char* next, const char* end,
                                                               std::uint64_t& sum)
    {
        for (; next != end && isDigit(*next); ++next)
            sum = sum * 10 + toDigitValue(*next);
        return next;
    }

    static int getUnitShift(char unit)
    {
        switch (unit) {
        case 'B': return 0;
        case 'K': return 10;
        case 'M': return 20;
        case 'G': return 30;
        case 'T': return 40;
        default: return -1;
        }
    }

    template <std::int64_t NanosecondsPerUnit>
    bool parseDuration(Duration& duration)
    {
        Decimal value;
        if (!parseDecimal(value))
            return false;
        duration = toDuration<NanosecondsPerUnit>(value);
        return true;
    }

    const char* m_next = nullptr;
    const char* m_end = nullptr;
};

constexpr std::string_view trimSpaces(std::string_view text)
{
    while (text.starts_with(' '))
        text.remove_prefix(1);
    while (text.ends_with(' '))
        text.remove_suffix(1);
    return text;
}

} // namespace gclens
