#pragma once

#include "logparse/lexer/lexer_rule.h"

namespace gclens::common {

/// Version, flags, collector, limits and rotation.
std::span<const LexerRule> getBannerRules();
/// Safepoint durations, in the formats of all JDK releases.
std::span<const LexerRule> getSafepointRules();
/// Tenuring thresholds and age tables.
std::span<const LexerRule> getTenuringRules();
/// OutOfMemoryError and StackOverflowError, in logs that include console output.
std::span<const LexerRule> getErrorRules();
/// Shenandoah cycle triggers.
std::span<const LexerRule> getTriggerRules();
/// Unused JVM output. It is matched so that it is not counted as non-GC lines.
std::span<const LexerRule> getIgnoredOutputRules();

} // namespace gclens::common
