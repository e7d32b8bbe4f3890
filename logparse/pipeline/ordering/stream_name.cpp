#include "logparse/pipeline/ordering/stream_name.h"

#include "core/char_search.h"
#include "logparse/lexer/cursor.h"

#include <algorithm>

namespace gclens {
namespace {

// "[pod/orders-1/app] " from kubectl logs --prefix, or "[stream orders-1] " from the envelope stage.
std::string_view findBracketedName(std::string_view prefix)
{
    Cursor cursor(prefix);
    if (!cursor.skipLiteral("[pod/") && !cursor.skipLiteral("[stream "))
        return {};
    const std::string_view rest = cursor.getRemainingText();
    const std::size_t end = rest.find("] ");
    return end == std::string_view::npos ? std::string_view() : rest.substr(0, end);
}

// "orders-1  | " from docker compose. Its names are in lower case, unlike the level in "INFO | ".
std::string_view findComposeName(std::string_view prefix)
{
    Cursor cursor(prefix);
    const std::string_view name = cursor.takeWhile(
        [](char c) { return (c >= 'a' && c <= 'z') || isDigit(c) || c == '-' || c == '_' || c == '.'; });
    cursor.skipWhitespace();
    if (name.empty() || isDigit(name.front()) || !cursor.skipLiteral("| ") || name.contains("thread"))
        return {};
    constexpr std::string_view nonProcessNames[] = {"main", "stdout", "stderr", "info", "warn", "error"};
    return std::ranges::contains(nonProcessNames, name) ? std::string_view() : name;
}

// "<14>1 2027-01-04T09:00:00Z host java 812 - - " (RFC 5424) has the name "host java 812".
std::string_view findStructuredSyslogName(std::string_view prefix)
{
    Cursor cursor(prefix);
    if (!cursor.skipLiteral('<') || cursor.takeWhile(isDigit).empty() || !cursor.skipLiteral(">1 ")
        || !cursor.skipPast(' '))
        return {};
    const char* start = cursor.getPosition();
    return cursor.skipPast(' ') && cursor.skipPast(' ') && cursor.skipPast(' ')
        ? trimSpaces(cursor.getTextSince(start))
        : std::string_view();
}

// "Jan 04 09:00:00 host java[812]: " has the name "host java[812]". The time can have any format.
std::string_view findSyslogName(std::string_view prefix)
{
    const std::size_t end = prefix.find("]: ");
    if (end == std::string_view::npos)
        return {};
    const std::size_t pidOffset = prefix.find_last_not_of("0123456789", end - 1) + 1;
    if (pidOffset < 2 || pidOffset >= end || prefix[pidOffset - 1] != '[' || prefix[pidOffset - 2] == ' ')
        return {};
    const std::size_t hostEnd = prefix.rfind(' ', pidOffset);
    if (hostEnd == std::string_view::npos || hostEnd == 0)
        return {};
    const std::size_t timeEnd = prefix.rfind(' ', hostEnd - 1);
    if (timeEnd == std::string_view::npos || !prefix.substr(0, timeEnd).contains(':'))
        return {};
    return prefix.substr(timeEnd + 1, end - timeEnd);
}

} // namespace

StreamName findStreamName(std::string_view prefix)
{
    constexpr std::size_t maxPrefixBytes = 512;
    if (prefix.empty())
        return {};
    prefix = prefix.substr(0, maxPrefixBytes);
    if (const std::string_view name = findBracketedName(prefix); !name.empty())
        return {name, true};
    // Each other syntax has one of these characters, which a timestamp has not.
    if (findAnyOf<'|', '<', ']'>(prefix) == prefix.size())
        return {};
    for (const auto findName : {findComposeName, findStructuredSyslogName, findSyslogName}) {
        if (const std::string_view name = findName(prefix); !name.empty())
            return {name, false};
    }
    return {};
}

bool isNamelessWord(std::string_view word)
{
    const bool isDate = word.size() > 10 && word[4] == '-' && word[10] == 'T';
    // The two channels of a process are one stream.
    return isDate || std::ranges::none_of(word, isLetter) || word == "stdout" || word == "stderr";
}

void buildPrefixLabel(std::string_view prefix, std::string& label, WordPredicate isExcluded)
{
    constexpr std::size_t maxPrefixBytes = 512;
    label.clear();
    for (Cursor cursor(prefix.substr(0, maxPrefixBytes)); !cursor.matchEndOfLine();) {
        const std::string_view rest = cursor.getRemainingText();
        const std::string_view word = rest.substr(0, findAnyOf<' ', '\t'>(rest));
        cursor.advancePosition(word.size());
        if (!isExcluded(word))
            label.append(label.empty() ? "" : " ").append(word);
    }
}

void buildStreamLabel(std::string_view prefix, std::string& label, WordPredicate isExcluded)
{
    label = prefix.empty() ? prefix : findStreamName(prefix).text;
    if (label.empty() && !prefix.empty())
        buildPrefixLabel(prefix, label, isExcluded);
}

} // namespace gclens
