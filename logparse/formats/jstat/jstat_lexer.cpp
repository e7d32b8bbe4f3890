#include "logparse/formats/jstat/jstat_lexer.h"

// Timestamp   S0     S1     E      O      M     CCS    YGC   YGCT   FGC   FGCT    GCT
//       0.2   0.00 100.00  21.74   8.64  84.32  46.95    1  0.006     0  0.000  0.006
namespace gclens::jstat {
namespace {

constexpr int minColumnCount = 5; // -class has five.
constexpr int maxColumnCount = 40; // -gccapacity has 20.

bool isColumnName(std::string_view word)
{
    constexpr std::string_view mixedCaseNames[]
        = {"Timestamp", "Loaded", "Unloaded", "Bytes",      "Time",
           "Compiled",  "Failed", "Invalid",  "FailedType", "FailedMethod"};
    constexpr std::size_t maxAbbreviationLength = 5;
    return std::ranges::contains(mixedCaseNames, word)
        || (word.size() <= maxAbbreviationLength && !isDigit(word.front())
            && std::ranges::all_of(word, [](char c) { return (c >= 'A' && c <= 'Z') || isDigit(c); }));
}

MatchResult scanHeader(LexerState& line)
{
    line.rewindToRuleStart();
    Cursor& cursor = line.text;
    int columnCount = 0;
    bool hasKnownColumn = false;
    const char* headerEnd = cursor.getPosition();
    for (; !cursor.matchEndOfLine() && columnCount < maxColumnCount; ++columnCount) {
        const std::string_view name = cursor.readWord();
        if (!isColumnName(name)) // Another process can write to the same terminal.
            break;
        headerEnd = name.data() + name.size();
        hasKnownColumn |= name == "YGC" || name == "Unloaded" || name == "Invalid";
    }
    if (!hasKnownColumn || columnCount < minColumnCount || columnCount == maxColumnCount)
        return MatchResult::None;
    cursor.skipToEnd();
    line.add(Header{{line.ruleStart, headerEnd}, {line.getFullText().data(), line.ruleStart}});
    return MatchResult::Definite;
}

MatchResult scanDataRow(LexerState& line)
{
    Cursor& cursor = line.text;
    if (line.jvmTextStart)
        return MatchResult::None;
    line.rewindToRuleStart();
    // A row may start with dashes, so fewer than minColumnCount cells may remain at its first number.
    for (int cellCount = 0; cellCount < minColumnCount - 1; ++cellCount) {
        Decimal ignored;
        if (!(cursor.parseDecimal(ignored) || cursor.skipLiteral('-'))
            || !(cursor.isAtEnd() || cursor.peekChar() == ' ' || cursor.peekChar() == '\t'))
            return MatchResult::None;
        cursor.skipWhitespace();
    }
    line.add(DataRow{line.getFullText(), {line.getFullText().data(), line.ruleStart}});
    cursor.skipToEnd();
    return MatchResult::Provisional;
}

} // namespace

std::span<const LexerRule> getJstatRules()
{
    // The first column of each jstat option.
    static constexpr LexerRule rules[] = {
        {"Timestamp", scanHeader}, {"S0", scanHeader},
        {"NGCMN", scanHeader},     {"MC", scanHeader},
        {"PC", scanHeader},        {"OGCMN", scanHeader},
        {"PGCMN", scanHeader},     {"Loaded", scanHeader},
        {"Compiled", scanHeader},  {numberPrefix, scanDataRow, " \t", " \t-0123456789"},
    };
    return rules;
}

} // namespace gclens::jstat
