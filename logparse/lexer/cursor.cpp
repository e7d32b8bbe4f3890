#include "logparse/lexer/cursor.h"

#include "core/char_search.h"

namespace gclens {
namespace {

constexpr int invalidDigits = -100'000; // A year computed from it is always negative.

int parseTwoDigits(const char* text)
{
    return isDigit(text[0]) && isDigit(text[1]) ? (text[0] - '0') * 10 + (text[1] - '0') : invalidDigits;
}

/// Parses "2027-01-03T00:26", with any separators. Returns no value if the date or time is invalid.
[[gnu::noinline]] Duration convertEpochMinute(const char* text)
{
    using namespace std::chrono;
    const int yearNumber = parseTwoDigits(text) * 100 + parseTwoDigits(text + 2);
    const int monthNumber = parseTwoDigits(text + 5);
    const int dayNumber = parseTwoDigits(text + 8);
    const int hour = parseTwoDigits(text + 11);
    const int minute = parseTwoDigits(text + 14);
    if (yearNumber < 1970 || yearNumber > 2200 || (monthNumber | dayNumber | hour | minute) < 0 || hour > 23
        || minute > 59)
        return {};
    const year_month_day date{year(yearNumber), month(static_cast<unsigned>(monthNumber)),
                              day(static_cast<unsigned>(dayNumber))};
    return date.ok() ? Duration(sys_days(date).time_since_epoch() + hours(hour) + minutes(minute))
                     : Duration();
}

/// Consecutive lines usually have the same minute, so this keeps the last result of convertEpochMinute().
Duration parseEpochMinute(const char* text)
{
    thread_local constinit std::array<char, 16> lastText{};
    thread_local constinit Duration lastMinute;
    if (std::memcmp(text, lastText.data(), lastText.size()) != 0) {
        std::memcpy(lastText.data(), text, lastText.size());
        lastMinute = convertEpochMinute(text);
    }
    return lastMinute;
}

/// Parses "Z", "+0530" or "+05:30". Returns the UTC offset in minutes.
std::optional<int> parseZoneOffset(Cursor& text)
{
    if (text.skipLiteral('Z'))
        return 0;
    const std::size_t minutesIndex = text.peekChar(3) == ':' ? 4 : 3;
    if ((text.peekChar() != '+' && text.peekChar() != '-') || text.getRemainingSize() < minutesIndex + 2)
        return std::nullopt;
    const int offsetMinutes
        = parseTwoDigits(text.getPosition() + 1) * 60 + parseTwoDigits(text.getPosition() + minutesIndex);
    if (offsetMinutes < 0)
        return std::nullopt;
    const int sign = text.peekChar() == '-' ? -1 : 1;
    text.advancePosition(minutesIndex + 2);
    return sign * offsetMinutes;
}

} // namespace

bool Cursor::parseParenthesised(std::string_view& content)
{
    constexpr std::size_t maxLengthBytes = 300;
    if (peekChar() != '(')
        return false;
    const std::string_view text = getRemainingText().substr(0, maxLengthBytes);
    int depth = 0;
    for (std::size_t offset = findAnyOf<'(', ')'>(text, 1); offset < text.size();
         offset = findAnyOf<'(', ')'>(text, offset + 1)) {
        depth += text[offset] == '(' ? 1 : -1;
        if (depth < 0) {
            content = text.substr(1, offset - 1);
            m_next += offset + 1;
            return true;
        }
    }
    return false;
}

bool Cursor::parseJvmDate(WallTime& date)
{
    // The zone offset has a fixed width, because another thread's timestamp may follow with no separator.
    constexpr std::size_t length = 28;
    const char* text = m_next;
    if (getRemainingSize() < length || text[4] != '-' || text[10] != 'T' || text[19] != '.'
        || !isDigit(text[22]) || (text[23] != '+' && text[23] != '-'))
        return false;
    const int second = parseTwoDigits(text + 17);
    const int hundredths = parseTwoDigits(text + 20);
    const int offsetMinutes = parseTwoDigits(text + 24) * 60 + parseTwoDigits(text + 26);
    const Duration minute = parseEpochMinute(text);
    if ((second | hundredths | offsetMinutes) < 0 || !minute.hasValue())
        return false;
    const int signedOffsetMinutes = text[23] == '-' ? -offsetMinutes : offsetMinutes;
    const std::chrono::milliseconds withinMinute(second * 1000 + hundredths * 10 + (text[22] - '0'));
    date = WallTime(minute + (withinMinute - std::chrono::minutes(signedOffsetMinutes)), signedOffsetMinutes);
    m_next += length;
    return true;
}

bool Cursor::parseGenericDate(WallTime& date)
{
    constexpr std::size_t minuteLength = 16;
    if ((peekChar(4) != '-' && peekChar(4) != '/') || peekChar(7) != peekChar(4)
        || (peekChar(10) != 'T' && peekChar(10) != ' ') || peekChar(13) != ':'
        || getRemainingSize() < minuteLength)
        return false;
    const Duration minute = parseEpochMinute(m_next);
    if (!minute.hasValue())
        return false;
    const char* start = std::exchange(m_next, m_next + minuteLength);
    Duration second = 0s;
    tryParse([&](Cursor& text) { return text.skipLiteral(':') && text.parseSeconds(second); });
    if (isOutOfRange(second)) {
        m_next = start;
        return false;
    }
    const std::optional<int> offsetMinutes = parseZoneOffset(*this);
    date = WallTime(minute + second - std::chrono::minutes(offsetMinutes.value_or(0)), offsetMinutes);
    return true;
}

} // namespace gclens
