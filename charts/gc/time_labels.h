#pragma once

#include <string>

// Labels of time axis ticks that are `step` seconds apart.
namespace gclens {

/// `maxSeconds` is the largest uptime on the axis.
std::string formatUptimeLabel(double seconds, double step, double maxSeconds);
std::string formatWallClockLabel(double localTimeSeconds, double step);

} // namespace gclens
