#include "logparse/value_parsers.h"

#include "logparse/lexer/cursor.h"

#include <algorithm>
#include <charconv>
#include <string>

namespace gclens {

namespace {

/// "1,000" is 1 or 1000 depending on the locale, and "010" is 8 or 10 depending on the program.
bool hasAmbiguousNumber(std::string_view text)
{
    return text.contains(',') || (text.size() > 1 && text[0] == '0' && isDigit(text[1]));
}

} // namespace

Count parseCount(std::string_view text)
{
    std::uint32_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return error == std::errc() && end == text.data() + text.size() && !hasAmbiguousNumber(text)
        ? Count(count)
        : Count();
}

double parsePercent(std::string_view text)
{
    Cursor cursor(text);
    Decimal number;
    const bool isValid = !hasAmbiguousNumber(text) && cursor.parseDecimal(number)
        && (cursor.isAtEnd() || cursor.getRemainingText() == "%");
    return isValid && number.toDouble() <= 100 ? number.toDouble() : unknownValue;
}

Duration parseDuration(std::string_view text)
{
    static constexpr std::pair<std::string_view, Duration> units[]
        = {{"us", 1us},   {"µs", 1us}, {"ms", 1ms}, {"s", 1s},    {"m", 1min},
           {"min", 1min}, {"h", 1h},   {"d", 24h},  {"days", 24h}};
    text = trimSpaces(text);
    if (text == "0")
        return 0s;
    if (hasAmbiguousNumber(text))
        return {};
    Duration total;
    for (Cursor cursor(text); !cursor.matchEndOfLine();) {
        Decimal number;
        if (!cursor.parseDecimal(number) || !cursor.skipWhitespace())
            return {};
        const auto* unit
            = std::ranges::find(units, cursor.takeWhile([](char c) { return c != ' ' && !isDigit(c); }),
                                &std::pair<std::string_view, Duration>::first);
        if (unit == std::end(units))
            return {};
        total = total.valueOr(0s) + unit->second * number.toDouble();
        if (!total.hasValue())
            return {};
    }
    return total;
}

Bytes parseSize(std::string_view text)
{
    std::string upperCaseText(trimSpaces(text));
    std::ranges::transform(upperCaseText, upperCaseText.begin(),
                           [](char c) { return isLetter(c) ? static_cast<char>(c & ~0x20) : c; });
    if (hasAmbiguousNumber(upperCaseText))
        return {};
    Cursor cursor(upperCaseText);
    Decimal number;
    Bytes size;
    if (!cursor.parseDecimal(number) || !cursor.skipWhitespace() || !cursor.parseSizeUnit(number, size)
        || isOutOfRange(size))
        return {};
    return cursor.isAtEnd() || cursor.getRemainingText() == "B" || cursor.getRemainingText() == "IB"
        ? size
        : Bytes();
}

WallTime parseDate(std::string_view text)
{
    std::string dateTimeText(trimSpaces(text));
    if (dateTimeText.size() == std::string_view("2027-01-03").size())
        dateTimeText += " 00:00";
    Cursor cursor(dateTimeText);
    WallTime date;
    return cursor.parseGenericDate(date) && cursor.isAtEnd() ? date : WallTime();
}

} // namespace gclens
