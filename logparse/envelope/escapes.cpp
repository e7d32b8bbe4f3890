#include "logparse/envelope/escapes.h"

#include "core/char_search.h"
#include "logparse/lexer/cursor.h"

#include <QString>

#include <algorithm>
#include <charconv>

namespace gclens::envelope {
namespace {

/// Parses the four hexadecimal digits after "\u".
bool parseCodeUnit(Cursor& text, char16_t& codeUnit)
{
    constexpr std::size_t digitCount = 4;
    const char* start = text.getPosition();
    std::uint16_t value = 0;
    if (text.getRemainingSize() < digitCount
        || std::from_chars(start, start + digitCount, value, 16).ptr != start + digitCount)
        return false;
    codeUnit = value;
    text.advancePosition(digitCount);
    return true;
}

void appendUnicodeEscape(Cursor& text, std::string& output)
{
    char16_t codeUnits[2] = {};
    if (!parseCodeUnit(text, codeUnits[0])) {
        output += "\\u";
    } else if (codeUnits[0] >= 0x80) {
        const bool isPair = QChar::isHighSurrogate(codeUnits[0]) && text.tryParse([&](Cursor& next) {
            return next.skipLiteral("\\u") && parseCodeUnit(next, codeUnits[1]);
        });
        output += QString::fromUtf16(codeUnits, isPair ? 2 : 1).toStdString();
    } else if (codeUnits[0] != 0) {
        output += static_cast<char>(codeUnits[0]);
    }
}

void appendEscape(char code, Cursor& text, std::string& output)
{
    switch (code) {
    case 'n': output += '\n'; break;
    case 'r': output += '\r'; break;
    case 't': output += '\t'; break;
    case 'b':
    case 'f': output += ' '; break;
    case 'u': appendUnicodeEscape(text, output); break;
    default: output += code;
    }
}

} // namespace

std::size_t readQuotedString(std::string_view text, std::string& output)
{
    output.clear();
    for (std::size_t start = 0;;) {
        const std::size_t offset = findAnyOf<'"', '\\', '\n'>(text, start);
        output.append(text.data() + start, offset - start);
        if (offset == text.size() || text[offset] != '\\')
            return offset;
        Cursor rest(text.substr(offset + 1));
        if (const char code = rest.peekChar(); !rest.isAtEnd() && code != '\n') {
            rest.advancePosition();
            appendEscape(code, rest, output);
        }
        start = text.size() - rest.getRemainingSize();
    }
}

bool containsEscapedMarkup(std::string_view text)
{
    return text.contains("&gt;") || text.contains("&#62;") || text.contains("\\u003e")
        || text.contains("\\u003E");
}

std::string unescapeMarkup(std::string_view text)
{
    static constexpr std::pair<std::string_view, char> escapes[]
        = {{"&gt;", '>'},   {"&#62;", '>'}, {"\\u003e", '>'}, {"\\u003E", '>'},
           {"&lt;", '<'},   {"&#60;", '<'}, {"\\u003c", '<'}, {"\\u003C", '<'},
           {"&quot;", '"'}, {"&#34;", '"'}, {"\\u003d", '='}, {"&nbsp;", ' '}};
    std::string result;
    for (Cursor cursor(text);;) {
        result += cursor.takeWhile([](char c) { return c != '&' && c != '\\'; });
        if (cursor.isAtEnd())
            return result;
        const auto match = std::ranges::find_if(
            escapes, [&](const auto& entry) { return cursor.startsWith(entry.first); });
        result += match == std::end(escapes) ? cursor.peekChar() : match->second;
        cursor.advancePosition(match == std::end(escapes) ? 1 : match->first.size());
    }
}

} // namespace gclens::envelope
