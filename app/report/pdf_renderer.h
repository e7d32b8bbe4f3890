#pragma once

#include "app/report/pdf_layout.h"

namespace gclens {

/// Returns an A4 document with page numbers and vector charts. Callable from any thread.
std::string renderPdf(const Report& report, const Theme& theme, const ImagePainter& drawImage);

} // namespace gclens
