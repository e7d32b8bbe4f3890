#include "logparse/envelope/record_time.h"

#include "logparse/lexer/cursor.h"

#include <chrono>

namespace gclens::envelope {
namespace {

/// Writes the last `count` decimal digits of `value`. This runs once per record, where fmt is too slow.
void writeDigits(char* output, int count, std::int64_t value)
{
    for (; count > 0; value /= 10)
        output[--count] = static_cast<char>('0' + value % 10);
}

void formatMilliseconds(std::chrono::milliseconds sinceEpoch, std::string& isoTime)
{
    using namespace std::chrono;
    const auto dayCount = floor<days>(sinceEpoch);
    const year_month_day date{sys_days(dayCount)};
    const hh_mm_ss time(sinceEpoch - dayCount);
    isoTime = "0000-00-00T00:00:00.000";
    writeDigits(isoTime.data(), 4, static_cast<int>(date.year()));
    writeDigits(&isoTime[5], 2, static_cast<unsigned>(date.month()));
    writeDigits(&isoTime[8], 2, static_cast<unsigned>(date.day()));
    writeDigits(&isoTime[11], 2, time.hours().count());
    writeDigits(&isoTime[14], 2, time.minutes().count());
    writeDigits(&isoTime[17], 2, time.seconds().count());
    writeDigits(&isoTime[20], 3, time.subseconds().count());
}

/// From 2001 to 2286, a Unix time has 10 digits in seconds, and 3 more for each smaller unit.
bool convertUnixTime(Cursor text, std::string& isoTime)
{
    constexpr std::size_t secondDigitCount = 10;
    const std::string_view digits = text.takeWhile(isDigit);
    if (digits.size() < secondDigitCount || digits.size() > 19 || digits.size() % 3 != 1)
        return false;
    const std::string_view decimals = text.skipLiteral('.') ? text.takeWhile(isDigit) : "";
    if (!text.isAtEnd())
        return false;
    const std::string_view fraction
        = digits.size() > secondDigitCount ? digits.substr(secondDigitCount) : decimals;
    std::int64_t milliseconds = 0;
    Cursor(digits.substr(0, secondDigitCount)).parseInteger(milliseconds);
    for (std::size_t index = 0; index < 3; ++index)
        milliseconds = milliseconds * 10 + (index < fraction.size() ? fraction[index] - '0' : 0);
    formatMilliseconds(std::chrono::milliseconds(milliseconds), isoTime);
    isoTime += 'Z';
    return true;
}

bool convertKibanaTime(Cursor text, std::string& isoTime)
{
    constexpr std::string_view monthNames = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
    constexpr std::size_t maxTimeOfDayBytes = 18;
    if (text.peekChar(3) != ' ')
        return false;
    const std::size_t monthOffset = monthNames.find(text.getRemainingText().substr(0, 4));
    text.advancePosition(4);
    std::int64_t day = 0;
    std::int64_t year = 0;
    if (monthOffset % 4 != 0 || !text.parseInteger(day) || !text.skipLiteral(", ") || !text.parseInteger(year)
        || !text.skipLiteral(" @ ") || text.getRemainingSize() > maxTimeOfDayBytes)
        return false;
    isoTime = "0000-00-00T";
    writeDigits(isoTime.data(), 4, year);
    writeDigits(&isoTime[5], 2, static_cast<std::int64_t>(monthOffset / 4 + 1));
    writeDigits(&isoTime[8], 2, day);
    isoTime += text.getRemainingText();
    return true;
}

} // namespace

bool convertToIsoTime(std::string_view text, std::string& isoTime)
{
    constexpr std::size_t maxTimeBytes = 40;
    isoTime.clear();
    if (text.size() > maxTimeBytes)
        return false;
    Cursor cursor(text);
    WallTime date;
    if (!cursor.parseGenericDate(date))
        return convertUnixTime(cursor, isoTime) || convertKibanaTime(cursor, isoTime);
    isoTime = cursor.getTextSince(text.data());
    isoTime[4] = isoTime[7] = '-';
    isoTime[10] = 'T';
    if (cursor.getRemainingText() == " UTC")
        isoTime += 'Z';
    return true;
}

} // namespace gclens::envelope
