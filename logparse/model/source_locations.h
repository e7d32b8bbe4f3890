#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

/// For example, "gc.log:120, 133, 178".
std::string formatSourceLocations(const GcLog& log, const std::vector<SourceLocation>& locations);

} // namespace gclens
