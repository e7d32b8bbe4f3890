#pragma once

#include "logparse/formats/legacy/legacy_tokens.h"
#include "logparse/lexer/lexer_rule.h"

namespace gclens::legacy {

/// Timestamps, brackets, sizes and durations: all Serial and Parallel output, and the record structure that
/// the other collectors share.
std::span<const LexerRule> getRecordRules();
/// Output specific to ParNew and CMS.
std::span<const LexerRule> getCmsRules();
/// Output specific to G1.
std::span<const LexerRule> getG1Rules();
/// The JDK 8 backport of Shenandoah.
std::span<const LexerRule> getShenandoahRules();

} // namespace gclens::legacy
