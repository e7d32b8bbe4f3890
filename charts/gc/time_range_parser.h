#pragma once

#include "charts/gc/time_axis.h"

namespace gclens {

/// Parses `text` to an interval on `axis`: "07:47", "2027-01-03 07:47:10", "35h", "35h to 40h", or event
/// numbers if the log has no timestamps. A single time yields a length of 60 s if it ends in H:mm, otherwise
/// 0. If several runs or days match, returns the first. Throws SelectionError.
Interval parseTimeRange(const TimeAxis& axis, const std::string& text);

} // namespace gclens
