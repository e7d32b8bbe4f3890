#include "logparse/lexer/lexer_state.h"

#include <algorithm>

namespace gclens {
namespace {

// Parses the syslog format "Mar 04 05:06:07". It has no year, so it is usable only as a relative time.
bool parseSyslogTime(Cursor& text, Duration& timeSinceYearStart)
{
    using namespace std::chrono;
    constexpr std::string_view monthNames = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
    const std::size_t monthOffset
        = text.peekChar(3) == ' ' ? monthNames.find(text.getRemainingText().substr(0, 4)) : 1;
    if (monthOffset % 4 != 0)
        return false;
    text.advancePosition(4);
    std::int64_t dayNumber = 0;
    std::int64_t hour = 0;
    std::int64_t minute = 0;
    Duration second;
    if (!(text.skipWhitespace() && text.parseInteger(dayNumber) && text.skipLiteral(' ')
          && text.parseInteger(hour) && text.skipLiteral(':') && text.parseInteger(minute)
          && text.skipLiteral(':') && text.parseSeconds(second))
        || std::max({dayNumber, hour, minute}) > 59 || isOutOfRange(second))
        return false;
    const sys_days firstOfMonth = year(1970) / month(static_cast<unsigned>(monthOffset / 4 + 1)) / 1;
    timeSinceYearStart
        = second + (firstOfMonth.time_since_epoch() + days(dayNumber) + hours(hour) + minutes(minute));
    return true;
}

} // namespace

Timestamp LexerState::parsePrefixTimestamp() const
{
    const char* end = jvmTextStart ? jvmTextStart : ruleStart;
    const std::string_view prefix = m_fullText.substr(
        0, std::min(static_cast<std::size_t>(end - m_fullText.data()), maxLookaroundBytes));
    Timestamp prefixTimestamp{.elapsed = {}, .date = {}, .isRelative = true, .isFromPrefix = true};
    for (Cursor cursor(prefix); !cursor.isAtEnd(); cursor.advancePosition()) {
        if (cursor.parseGenericDate(prefixTimestamp.date) || cursor.tryParse([&](Cursor& candidate) {
                return parseSyslogTime(candidate, prefixTimestamp.elapsed);
            }))
            return prefixTimestamp;
    }
    return {};
}

} // namespace gclens
