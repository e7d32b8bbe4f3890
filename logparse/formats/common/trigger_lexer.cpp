#include "logparse/formats/common/common_lexer.h"

namespace gclens::common {
namespace {

// Trigger: Free (12779K) is below minimum threshold (13107K)
// Trigger (Young): Handle Allocation Failure
MatchResult scanTrigger(LexerState& line)
{
    // Trigger messages contain varying numbers, so they are mapped to fixed causes that can be aggregated.
    static constexpr std::pair<std::string_view, std::string_view> causes[] = {
        {"Handle Allocation Failure", "Allocation Failure"},
        {"Average GC time", "Allocation Rate"},
        {"Free (", "Low Free Space"},
        {"Learning ", "Learning"},
        {"Time since last GC", "Timer"},
        {"Allocated since last cycle", "Allocation Threshold"},
        {"Metadata GC Threshold", "Metadata GC Threshold"},
        {"Old has overgrown", "Old Growth"},
        {"Expedite ", "Expedited"},
    };
    Cursor& cursor = line.text;
    std::string_view generationName;
    cursor.tryParse([&](Cursor& lookahead) {
        return lookahead.skipLiteral(' ') && lookahead.parseParenthesised(generationName);
    });
    if (!cursor.skipLiteral(": "))
        return MatchResult::None;
    std::string_view cause;
    if (cursor.skipLiteral("Explicit GC request ") || cursor.skipLiteral("Implicit GC request ")
        || cursor.skipLiteral("GC request "))
        cursor.parseParenthesised(cause);
    for (const auto& [prefix, name] : causes) {
        if (cursor.startsWith(prefix))
            cause = name;
    }
    line.add(Trigger{cause});
    if (cause.empty())
        return MatchResult::Partial;
    cursor.skipToEnd();
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getTriggerRules()
{
    static constexpr LexerRule rules[] = {
        {"Trigger", scanTrigger},
    };
    return rules;
}

} // namespace gclens::common
