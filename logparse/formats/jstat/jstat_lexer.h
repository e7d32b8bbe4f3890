#pragma once

#include "logparse/formats/jstat/jstat_tokens.h"
#include "logparse/lexer/lexer_rule.h"

namespace gclens::jstat {

/// Headers and rows.
std::span<const LexerRule> getJstatRules();

} // namespace gclens::jstat
