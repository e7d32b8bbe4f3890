#include "charts/data/ticks.h"

#include "core/formatting.h"

#include <fmt/core.h>

namespace gclens {
namespace {

/// Returns the smallest of 1, 2 or 5 times a power of ten that is at least `minStep`.
double computeDecimalStep(double minStep)
{
    const double power = std::pow(10, std::floor(std::log10(minStep)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= minStep)
            return factor * power;
    }
    return 10 * power;
}

/// Replaces a duration that is round only in seconds, such as 1000 s, with the nearest that is round as text.
double roundToUnit(Unit unit, double value)
{
    if (unit != Unit::Seconds || value <= 60)
        return value;
    constexpr auto minutes = std::to_array<double>(
        {1, 2, 3, 5, 8, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360, 480, 720, 1080, 1440});
    if (value > secondsPerDay)
        return std::round(value / secondsPerDay) * secondsPerDay;
    return 60 * std::ranges::min(minutes, {}, [value](double count) {
               return std::abs(std::log(60 * count / value));
           });
}

std::vector<Tick> computePowerOfTwoTicks(Interval range, int maxTickCount)
{
    const double octaveCount = std::log2(range.to / range.from);
    const int stride = std::max(1, static_cast<int>(std::ceil(octaveCount / std::max(maxTickCount, 2))));
    std::vector<Tick> ticks;
    for (auto exponent = static_cast<int>(std::floor(std::log2(range.from))); std::exp2(exponent) <= range.to;
         exponent += stride) {
        for (const double factor : {1.0, 1.5}) {
            const double value = factor * std::exp2(exponent);
            if (value >= range.from && value <= range.to && (factor == 1 || octaveCount * 2 <= maxTickCount))
                ticks.push_back({value, formatValue(Unit::Bytes, value)});
        }
    }
    return ticks;
}

} // namespace

double computeTimeStep(double minStep)
{
    if (minStep <= 10)
        return std::max(computeDecimalStep(minStep), 0.001);
    for (const double step : {15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200}) {
        if (step >= minStep)
            return step;
    }
    return secondsPerDay * std::max(1.0, computeDecimalStep(minStep / secondsPerDay));
}

void addTicksAtMultiples(std::vector<Tick>& ticks, Interval range, double step, double offset,
                         const std::function<std::string(double)>& formatLabel)
{
    const auto lastIndex = static_cast<std::int64_t>(std::floor((range.to + offset) / step));
    for (auto index = static_cast<std::int64_t>(std::ceil((range.from + offset) / step)); index <= lastIndex;
         ++index) {
        const double value = static_cast<double>(index) * step;
        ticks.push_back({value - offset, formatLabel(value)});
    }
}

std::string formatValue(Unit unit, double value)
{
    switch (unit) {
    case Unit::None: break;
    case Unit::Bytes: return formatBytes(Bytes::fromDouble(value));
    case Unit::BytesPerSecond: return formatBytes(Bytes::fromDouble(value)) + "/s";
    case Unit::Seconds: return formatDuration(Duration::fromSeconds(value));
    case Unit::Percent: return fmt::format("{:g} %", value);
    case Unit::Number: return formatCount(static_cast<std::uint64_t>(std::llround(std::max(value, 0.0))));
    }
    return {};
}

std::vector<Tick> computeLinearTicks(Unit unit, Interval range, int maxTickCount)
{
    const double minStep = range.getLength() / std::max(maxTickCount, 2);
    double step = computeDecimalStep(minStep);
    if (unit == Unit::Bytes || unit == Unit::BytesPerSecond)
        step = std::exp2(std::ceil(std::log2(std::max(minStep, 1.0))));
    else if (unit == Unit::Number)
        step = std::max(step, 1.0);
    else if (unit == Unit::Seconds && minStep > 10)
        step = computeTimeStep(minStep);
    std::vector<Tick> ticks;
    addTicksAtMultiples(ticks, range, step, 0,
                        [unit](double value) { return value == 0 ? "0" : formatValue(unit, value); });
    return ticks;
}

std::vector<Tick> computeLogarithmicTicks(Unit unit, Interval range, int maxTickCount)
{
    if (unit == Unit::Bytes)
        return computePowerOfTwoTicks(range, maxTickCount);
    const double decadeCount = std::log10(range.to / range.from);
    std::vector<double> factors{1};
    if (decadeCount * 6 <= maxTickCount)
        factors = {1, 1.5, 2, 3, 5, 7};
    else if (decadeCount * 3 <= maxTickCount)
        factors = {1, 2, 5};
    else if (decadeCount * 2 <= maxTickCount)
        factors = {1, 3};
    const int stride = std::max(1, static_cast<int>(std::ceil(decadeCount / std::max(maxTickCount, 2))));
    std::vector<Tick> ticks;
    for (auto exponent = static_cast<int>(std::floor(std::log10(range.from)));
         std::pow(10, exponent) <= range.to; ++exponent) {
        for (const double factor : factors) {
            const double value = roundToUnit(unit, factor * std::pow(10, exponent));
            const bool isValidForUnit = unit != Unit::Number || value == std::floor(value);
            const bool isNew = ticks.empty() || value > ticks.back().position;
            if (exponent % stride == 0 && isNew && value >= range.from && value <= range.to && isValidForUnit)
                ticks.push_back({value, formatValue(unit, value)});
        }
    }
    return ticks;
}

} // namespace gclens
