#include "logparse/formats/snapshot/heap_info_lexer.h"

//  num     #instances         #bytes  class name (module)
//    1:         36197        6581296  [C (java.base@17.0.15)
// Total        152301       12049112
// OpenJ9 has another header, and no colon after the rank:
//   num   object count     total size    class name
//     1          48211       51290112    [B
namespace gclens::snapshot {
namespace {

bool parseCountAndSize(Cursor& cursor, std::int64_t& instanceCount, std::int64_t& byteCount)
{
    constexpr std::int64_t minObjectBytes = 8;
    return cursor.skipLiteral(' ') && cursor.skipWhitespace() && cursor.parseInteger(instanceCount)
        && cursor.skipLiteral(' ') && cursor.skipWhitespace() && cursor.parseInteger(byteCount)
        && byteCount / minObjectBytes >= instanceCount;
}

MatchResult scanHeader(LexerState& line)
{
    line.add(HistogramStarted{});
    return toMatchResult(line.text.skipWhitespace() && line.text.skipLiteral("#bytes"));
}

MatchResult scanClassRow(LexerState& line)
{
    Cursor& cursor = line.text;
    std::int64_t instanceCount = 0;
    std::int64_t byteCount = 0;
    if (!(line.number.fractionDigitCount == 0 && cursor.skipLiteral(':')
          && parseCountAndSize(cursor, instanceCount, byteCount) && cursor.skipLiteral(' ')
          && cursor.skipWhitespace() && !cursor.isAtEnd() && !isDigit(cursor.peekChar())))
        return MatchResult::None;
    line.add(ClassRow{cursor.readWord(), instanceCount, Bytes(byteCount)});
    cursor.skipToEnd();
    return MatchResult::Provisional;
}

MatchResult scanOpenJ9Header(LexerState& line)
{
    line.add(HistogramStarted{});
    return toMatchResult(line.text.skipWhitespace() && line.text.skipLiteral("total size")
                         && line.text.skipWhitespace() && line.text.skipLiteral("class name"));
}

MatchResult scanOpenJ9ClassRow(LexerState& line)
{
    Cursor& cursor = line.text;
    std::int64_t instanceCount = 0;
    std::int64_t byteCount = 0;
    if (!(line.number.fractionDigitCount == 0 && parseCountAndSize(cursor, instanceCount, byteCount)
          && cursor.skipLiteral(' ') && cursor.skipWhitespace()
          && (isLetter(cursor.peekChar()) || cursor.peekChar() == '[')))
        return MatchResult::None;
    line.add(ClassRow{cursor.readWord(), instanceCount, Bytes(byteCount)});
    return cursor.matchEndOfLine() ? MatchResult::Provisional : MatchResult::None;
}

MatchResult scanTotalRow(LexerState& line)
{
    std::int64_t instanceCount = 0;
    std::int64_t byteCount = 0;
    line.add(HistogramEnded{});
    return toMatchResult(parseCountAndSize(line.text, instanceCount, byteCount)
                         && line.text.matchEndOfLine());
}

} // namespace

std::span<const LexerRule> getHistogramRules()
{
    static constexpr LexerRule rules[] = {
        {"#instances", scanHeader},
        {numberPrefix, scanClassRow, ":", " "},
        {"object count ", scanOpenJ9Header},
        {numberPrefix, scanOpenJ9ClassRow, " ", " "},
        {"Total", scanTotalRow},
    };
    return rules;
}

} // namespace gclens::snapshot
