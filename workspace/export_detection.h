#pragma once

#include <string_view>

namespace gclens {

/// Returns true if `header`, the first sourceHeaderBytes of a file, is that of a format that gclens exports.
/// Only the header is decisive: an export can be very large, and can quote log lines.
bool isExportHeader(std::string_view header);

} // namespace gclens
