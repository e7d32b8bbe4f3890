#pragma once

#include "core/range.h"

#include <functional>
#include <string>
#include <vector>

namespace gclens {

constexpr double secondsPerDay = 86400;

enum class Unit : std::uint8_t { None, Bytes, BytesPerSecond, Seconds, Percent, Number };

struct Tick {
    double position = 0;
    std::string label;
};

std::string formatValue(Unit unit, double value);

/// Returns the smallest round duration that is at least `minStep`, in seconds: 5 s, 15 s, 10 min, 6 h.
double computeTimeStep(double minStep);

/// Appends a tick at each position in `range` where position + `offset` is a multiple of `step`. That sum is
/// the argument of `formatLabel`.
void addTicksAtMultiples(std::vector<Tick>& ticks, Interval range, double step, double offset,
                         const std::function<std::string(double)>& formatLabel);

/// Returns up to about `maxTickCount` ticks at multiples of a rounded step (a power of two for bytes).
std::vector<Tick> computeLinearTicks(Unit unit, Interval range, int maxTickCount);

std::vector<Tick> computeLogarithmicTicks(Unit unit, Interval range, int maxTickCount);

} // namespace gclens
