#pragma once

#include "logparse/formats/snapshot/snapshot_tokens.h"
#include "logparse/lexer/lexer_rule.h"

namespace gclens::snapshot {

/// The heap summary that a JVM prints at exit, before and after a GC, or for GC.heap_info.
std::span<const LexerRule> getHeapInfoRules();
/// jmap -heap.
std::span<const LexerRule> getJmapRules();
/// jmap -histo and GC.class_histogram.
std::span<const LexerRule> getHistogramRules();

} // namespace gclens::snapshot
