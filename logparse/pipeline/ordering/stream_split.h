#pragma once

#include "logparse/pipeline/ordering/line_store.h"

namespace gclens {

/// Splits `stream` by its `labels`, or else by its pid decorators, if they belong to different JVMs.
std::deque<LineStream> splitStream(LineStream stream, std::span<const std::string> labels);

} // namespace gclens
