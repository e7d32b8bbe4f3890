#include "logparse/lexer/log_record.h"

#include "logparse/lexer/cursor.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace gclens {
namespace {

/// The level excludes the JVM's own lines, which also have dates.
WallTime parseRecordDate(std::string_view line)
{
    constexpr std::size_t maxHeaderBytes = 200;
    const std::string_view header = line.substr(0, maxHeaderBytes);
    WallTime date;
    if (std::ranges::any_of(std::array{"ERROR", "FATAL", "SEVERE", "WARN"},
                            [&](std::string_view level) { return header.contains(level); })) {
        for (Cursor cursor(header); !cursor.isAtEnd() && !cursor.parseGenericDate(date);)
            cursor.advancePosition();
    }
    return date;
}

} // namespace

bool isStackTraceLine(std::string_view line)
{
    Cursor cursor(line);
    const std::string_view name
        = cursor.takeWhile([](char c) { return isLetter(c) || isDigit(c) || c == '.' || c == '$'; });
    if (name.contains('.') && (name.ends_with("Exception") || name.ends_with("Error")))
        return true;
    Cursor content(line);
    content.skipWhitespace();
    const std::string_view text = content.getRemainingText();
    return text.empty()
        || std::ranges::any_of(std::array{"at ", "... ", "Caused by: ", "Suppressed: "},
                               [&](std::string_view start) { return text.starts_with(start); });
}

LogRecordStart findLogRecordStart(std::string_view text)
{
    while (!text.empty()) {
        const auto lineEnd
            = std::ranges::find_if(text | std::views::reverse, [](char c) { return c == '\n' || c == '\r'; });
        const std::string_view line(lineEnd.base(), text.end());
        if (!isStackTraceLine(line))
            return {parseRecordDate(line), true};
        if (line.contains("java.lang.OutOfMemoryError"))
            break; // Continuing would take quadratic time on a list of errors.
        text.remove_suffix(std::min(line.size() + 1, text.size()));
    }
    return {};
}

} // namespace gclens
