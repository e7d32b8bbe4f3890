#pragma once

#include "core/diagnosis/report.h"

namespace gclens {

/// Returns word-wrapped text without control characters, for a terminal. Omits images and citations.
std::string renderText(const Report& report);

} // namespace gclens
