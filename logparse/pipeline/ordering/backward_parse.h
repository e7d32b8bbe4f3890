#pragma once

#include "logparse/pipeline/pipeline.h"

namespace gclens {

/// Parses a large source whose lines are in exactly the reverse order, as a log search exports them, from its
/// last line to its first. This scans the text once, and parseInKeyOrder() twice. Returns nullopt for any
/// other input. The parameters and exceptions are those of parseSources().
std::optional<GcLog> parseBackwards(std::span<const PlannedSource> plan, const ParseOptions& options,
                                    const std::stop_token& stop, std::vector<LineIndex>* lineIndexes);

} // namespace gclens
