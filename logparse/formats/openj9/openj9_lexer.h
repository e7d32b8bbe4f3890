#pragma once

#include "logparse/formats/openj9/openj9_tokens.h"
#include "logparse/lexer/lexer_rule.h"

namespace gclens::openj9 {

/// The elements of -verbose:gc XML.
std::span<const LexerRule> getOpenJ9Rules();

} // namespace gclens::openj9
