#include "logparse/formats/common/common_lexer.h"

namespace gclens::common {
namespace {

constexpr std::int64_t maxAge = 64; // Current JVMs stop at 15; early JVMs had more age bits.

// Desired survivor size 196608 bytes, new threshold 6 (max 6)
// Unified logging ends it with "(max threshold 15)".
MatchResult scanTenuringThreshold(LexerState& line)
{
    Cursor& cursor = line.text;
    std::int64_t byteCount = 0;
    std::int64_t newThreshold = 0;
    std::int64_t maxThreshold = 0;
    if (cursor.parseInteger(byteCount) && cursor.skipLiteral(" bytes, new threshold ")
        && cursor.parseInteger(newThreshold)
        && (cursor.skipLiteral(" (max threshold ") || cursor.skipLiteral(" (max "))
        && cursor.parseInteger(maxThreshold) && cursor.skipLiteral(')')
        && std::max(newThreshold, maxThreshold) <= maxAge)
        line.add(Tenuring{static_cast<std::uint8_t>(newThreshold), static_cast<std::uint8_t>(maxThreshold)});
    return MatchResult::Definite;
}

// - age   1:       1328 bytes,       1328 total
MatchResult scanAgeTableEntry(LexerState& line)
{
    Cursor& cursor = line.text;
    std::int64_t age = 0;
    std::int64_t byteCount = 0;
    std::int64_t totalBytes = 0;
    if (!(cursor.skipWhitespace() && cursor.parseInteger(age) && cursor.skipLiteral(':')
          && cursor.skipWhitespace() && cursor.parseInteger(byteCount) && cursor.skipLiteral(" bytes,")
          && cursor.skipWhitespace() && cursor.parseInteger(totalBytes) && cursor.skipLiteral(" total"))
        || age > maxAge)
        return MatchResult::None;
    line.add(AgeTableEntry{static_cast<std::uint8_t>(age), Bytes(byteCount)});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getTenuringRules()
{
    static constexpr LexerRule rules[] = {
        {"Desired survivor size ", scanTenuringThreshold},
        {"- age ", scanAgeTableEntry},
    };
    return rules;
}

} // namespace gclens::common
