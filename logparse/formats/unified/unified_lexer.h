#pragma once

#include "logparse/formats/unified/unified_tokens.h"
#include "logparse/lexer/lexer_rule.h"

namespace gclens::unified {

/// Decorators and GC(n). These rules dispatch the message to the rules below.
std::span<const LexerRule> getLineRules();
/// After GC(n): the lines that open and close pauses, phases and cycles.
std::span<const LexerRule> getTitleRules();
/// After GC(n): generations, regions, CPU times and failures.
std::span<const LexerRule> getDetailRules();
/// After GC(n): ZGC's cycles and heap table.
std::span<const LexerRule> getZgcRules();
/// With or without GC(n): stalls, and other messages that a collector logs between collections.
std::span<const LexerRule> getSingleLineRules();

/// Parses the first cells of a row of a ZGC table, such as "-  6M (9%)". A dash leaves its cell unchanged.
bool parseZgcTableCells(Cursor& cursor, std::span<Bytes> cells);

/// Fallback for a message that no rule matched: adds a token if the message is the duration of a top-level
/// phase or, with `extractsDetails`, if it ends with any duration.
void scanPhaseTime(LexerState& line, std::size_t indent);

} // namespace gclens::unified
