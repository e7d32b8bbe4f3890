#include "logparse/envelope/ansi_escapes.h"

#include "logparse/lexer/cursor.h"

namespace gclens {
namespace {

constexpr char escape = '\x1b';
constexpr std::string_view noBreakSpace = "\xc2\xa0";

} // namespace

bool mayContainAnsiEscapes(std::string_view text)
{
    return text.contains(escape) || text.contains(noBreakSpace[0]);
}

std::span<char> stripAnsiEscapes(std::span<char> line)
{
    std::size_t outputLength = 0;
    for (Cursor text({line.data(), line.size()}); !text.isAtEnd();) {
        if (text.skipLiteral("\x1b[")) {
            text.takeWhile([](char c) { return !isLetter(c); });
            text.advancePosition(text.isAtEnd() ? 0 : 1);
        } else if (text.skipLiteral(noBreakSpace)) {
            line[outputLength++] = ' ';
        } else {
            line[outputLength++] = text.peekChar();
            text.advancePosition();
        }
    }
    return line.first(outputLength);
}

} // namespace gclens
