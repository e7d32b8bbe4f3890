#pragma once

#include "core/errors.h"
#include "tests/support/logs.h"

#include <rapidcheck.h>

namespace gclens {

/// Generates a value in [first, end). Uses the full range regardless of RapidCheck's size parameter.
inline std::size_t generateInRange(std::size_t first, std::size_t end)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(first, end));
}

/// Replaces short spans of `text` with characters that are significant to the lexer. Keeps every line break.
inline std::string generateCorruptedText(const std::string& text)
{
    constexpr std::string_view symbols = "[](){}<>,.:-K 0199999";
    std::string corruptedText = text;
    for (std::size_t remainingCount = generateInRange(1, 40); remainingCount > 0; --remainingCount) {
        const std::size_t offset = generateInRange(0, corruptedText.size());
        corruptedText.replace(offset,
                              std::min(generateInRange(0, 3), corruptedText.find('\n', offset) - offset),
                              generateInRange(0, 12), symbols[generateInRange(0, symbols.size())]);
    }
    return corruptedText;
}

/// Discards the test case if `text` has no GC event, so that it does not count as passed. Any other load
/// error fails the test case.
inline Analysis analyseOrDiscard(const std::string& text)
{
    RC_PRE(!text.empty());
    try {
        return analyseText(text);
    } catch (const InputError& error) {
        if (!testing::Value(error.what(),
                            testing::ContainsRegex("^gc.log contains .*no (complete )?GC (data|event)")))
            throw;
        RC_DISCARD(error.what());
    }
}

} // namespace gclens
