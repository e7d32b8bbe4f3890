#pragma once

#include "logparse/lexer/lexer_state.h"

#include <ranges>
#include <span>

namespace gclens {

enum class MatchResult : std::uint8_t {
    None,
    Partial, ///< Ambiguous text. Its tokens are kept only if the line also has a Definite match.
    Definite, ///< Unambiguous JVM output.
    Provisional, ///< Its tokens are kept, but the line counts as non-GC until a parser accepts it.
};

using ScanFunction = MatchResult (*)(LexerState& line);

/// Matches JVM output that starts with `prefix`. `scan` is called with the cursor after the prefix. If it
/// returns MatchResult::None, the cursor is restored and the tokens that it added are removed.
struct LexerRule {
    std::string_view prefix;
    ScanFunction scan;
    /// For `numberPrefix` rules only: the characters allowed at the first and second positions after the
    /// number. NUL matches the end of the line.
    std::string_view nextChars = {};
    std::string_view secondNextChars = {};
};

/// The prefix of a rule that starts with a number. Its `scan` reads the value from LexerState::number.
constexpr std::string_view numberPrefix = "0";
constexpr std::string_view digitChars = "0123456789";

inline std::vector<LexerRule> concatenateRules(std::initializer_list<std::span<const LexerRule>> groups)
{
    return groups | std::views::join | std::ranges::to<std::vector>();
}

constexpr MatchResult toMatchResult(bool matched)
{
    return matched ? MatchResult::Definite : MatchResult::None;
}

/// Matches JVM output without useful data. Scanning continues, because the line may also contain output from
/// another thread.
inline MatchResult skipIgnoredOutput(LexerState& /*line*/)
{
    return MatchResult::Definite;
}

inline MatchResult skipIgnoredLine(LexerState& line)
{
    return toMatchResult(line.text.matchEndOfLine());
}

template <Marker MarkerValue>
MatchResult scanMarker(LexerState& line)
{
    line.add(MarkerValue);
    return MatchResult::Definite;
}

} // namespace gclens
