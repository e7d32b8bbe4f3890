#include "logparse/formats/common/common_lexer.h"

namespace gclens::common {
namespace {

// Total time for which application threads were stopped: 0.0002610 seconds, Stopping threads took: 0.0000049
// seconds
MatchResult scanStoppedTime(LexerState& line)
{
    Cursor& cursor = line.text;
    SafepointEnded token;
    if (!cursor.parseSeconds(token.total) || !cursor.skipLiteral(" seconds")) {
        line.hasParseError = !cursor.matchEndOfLine();
        return MatchResult::Definite;
    }
    if (Duration timeToSafepoint; cursor.skipLiteral(", Stopping threads took: ")
        && cursor.parseSeconds(timeToSafepoint) && cursor.skipLiteral(" seconds"))
        token.timeToSafepoint = timeToSafepoint;
    line.addWithTimestamp(token);
    return MatchResult::Definite;
}

// Application time: 0.9606750 seconds
MatchResult scanApplicationTime(LexerState& line)
{
    Duration applicationTime;
    if (!line.text.parseSeconds(applicationTime) || !line.text.skipLiteral(" seconds"))
        return MatchResult::None;
    line.checkRange(applicationTime);
    if (line.timestamp.hasValue())
        line.add(TimestampOnlyLine{std::exchange(line.timestamp, {})});
    return MatchResult::Definite;
}

// Safepoint "G1CollectForAllocation", ..., Reaching safepoint: 2100 ns, ..., Total: 912000 ns
// The omitted fields vary by JDK release.
MatchResult scanSafepoint(LexerState& line)
{
    Cursor& cursor = line.text;
    SafepointEnded token;
    token.operation = cursor.takeWhile([](char c) { return c != '"'; });
    if (!cursor.skipLiteral("\", Time since last: "))
        return MatchResult::None;
    if (cursor.skipPast(std::string_view("Reaching safepoint: "))
        && cursor.parseNanoseconds(token.timeToSafepoint) && cursor.skipPast(std::string_view("Total: "))
        && cursor.parseNanoseconds(token.total) && cursor.skipLiteral(" ns"))
        line.addWithTimestamp(token);
    else
        line.hasParseError = true;
    cursor.skipToEnd();
    return MatchResult::Definite;
}

// Entering safepoint region: RevokeBias
MatchResult scanSafepointEntry(LexerState& line)
{
    line.add(SafepointEntered{line.text.readWord()});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getSafepointRules()
{
    static constexpr LexerRule rules[] = {
        {"Total time for which application threads were stopped: ", scanStoppedTime},
        {"Application time: ", scanApplicationTime},
        {"Safepoint \"", scanSafepoint},
        {"Entering safepoint region: ", scanSafepointEntry},
        {"Leaving safepoint region", skipIgnoredOutput},
    };
    return rules;
}

} // namespace gclens::common
