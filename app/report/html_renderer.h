#pragma once

#include "charts/theme.h"
#include "core/diagnosis/report.h"

namespace gclens {

/// Returns a self-contained HTML document without scripts. Callable from any thread.
std::string renderHtml(const Report& report, const Theme& theme);

} // namespace gclens
