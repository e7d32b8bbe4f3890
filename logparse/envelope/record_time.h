#pragma once

#include <string>
#include <string_view>

namespace gclens::envelope {

/// Converts an ISO 8601 time, a Unix time (seconds to nanoseconds) or Kibana's "Jan 2, 2027 @ 19:00:00.004"
/// to ISO 8601. Returns false, with `isoTime` empty, for other text.
bool convertToIsoTime(std::string_view text, std::string& isoTime);

} // namespace gclens::envelope
