#pragma once

#include "core/units.h"

#include <span>
#include <string>
#include <vector>

namespace gclens {

/// Returns the ascending indices of the lines of the event that is located at `lines[eventLineIndex]` and has
/// `duration`. Omits application output, and lines that lack `streamName`. For display only: storing the
/// extent of each record during parsing would cost memory for every event.
std::vector<std::size_t> findRecordLines(std::span<const std::string> lines, std::size_t eventLineIndex,
                                         Duration duration, std::string_view streamName);

} // namespace gclens
