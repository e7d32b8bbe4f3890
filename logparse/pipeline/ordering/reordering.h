#pragma once

#include "logparse/pipeline/pipeline.h"

namespace gclens {

/// Parses `plan` in the order of the JVM's own keys instead of the order of its lines. Separates interleaved
/// streams, and omits duplicate lines. It scans the text twice and can write it to a temporary file, so use
/// it only for input that is out of order. The parameters and exceptions are those of parseSources().
GcLog parseInKeyOrder(std::span<const PlannedSource> plan, const ParseOptions& options,
                      const std::stop_token& stop, std::vector<LineIndex>* lineIndexes);

} // namespace gclens
