#include "charts/gc/time_axis.h"
#include "charts/gc/time_labels.h"
#include "core/formatting.h"

#include <fmt/core.h>

#include <set>

namespace gclens {
namespace {

int computeDecimalDigitCount(double step)
{
    return std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
}

} // namespace

std::string formatUptimeLabel(double seconds, double step, double maxSeconds)
{
    const int decimalDigitCount = computeDecimalDigitCount(step);
    if (maxSeconds < 300)
        return fmt::format("{:.{}f} s", seconds, decimalDigitCount);
    const auto minutes = static_cast<std::int64_t>((seconds + 0.0005) / 60);
    if (step >= secondsPerDay)
        return fmt::format("{} d", minutes / 1440);
    if (step >= 3600)
        return fmt::format("{} h", minutes / 60);
    if (step >= 60)
        return maxSeconds < 7200 ? fmt::format("{} min", minutes)
                                 : fmt::format("{} h {:02} min", minutes / 60, minutes % 60);
    return fmt::format("{}:{:02}:{:0{}.{}f}", minutes / 60, minutes % 60,
                       std::abs(seconds - static_cast<double>(minutes) * 60),
                       decimalDigitCount > 0 ? decimalDigitCount + 3 : 2, decimalDigitCount);
}

std::string formatWallClockLabel(double localTimeSeconds, double step)
{
    const std::string iso = formatIsoDateTime(
        WallTime(std::chrono::milliseconds(std::llround(localTimeSeconds * 1000)), std::nullopt));
    if (std::fmod(localTimeSeconds, secondsPerDay) == 0 && step >= 60)
        return iso.substr(0, 10);
    const int decimalDigitCount = computeDecimalDigitCount(step);
    return iso.substr(
        11, step >= 60 ? 5 : static_cast<std::size_t>(decimalDigitCount > 0 ? 9 + decimalDigitCount : 8));
}

/// Ticks are at round local times, so each UTC offset within `range` has its own series of ticks.
std::vector<Tick> TimeAxis::computeWallClockTicks(const Segment& segment, Interval range, double step) const
{
    const auto findOffsetMinutes
        = [&](double x) { return computeDate(segment, x).getOffsetMinutes().value_or(0); };
    std::set<int> offsetsMinutes{findOffsetMinutes(range.to)};
    for (int index = 0; index * step < range.getLength(); ++index)
        offsetsMinutes.insert(findOffsetMinutes(range.from + index * step));
    std::vector<Tick> ticks;
    for (const int offsetMinutes : offsetsMinutes) {
        const WallTime origin = segment.run->timeBaseOrigin.toUtcOffset(offsetMinutes);
        std::vector<Tick> series;
        addTicksAtMultiples(series, range, step, origin.getLocalTime().toSeconds() - segment.offset,
                            [step](double seconds) { return formatWallClockLabel(seconds, step); });
        std::erase_if(series,
                      [&](const Tick& tick) { return findOffsetMinutes(tick.position) != offsetMinutes; });
        ticks.append_range(series);
    }
    std::ranges::sort(ticks, {}, &Tick::position);
    return ticks;
}

std::vector<Tick> TimeAxis::computeTicks(Interval range, int maxTickCount, bool wallClock) const
{
    if (usesEventNumbers())
        return computeLinearTicks(Unit::Number, {std::max(range.from, 0.5), range.to}, maxTickCount);
    const double step = computeTimeStep(range.getLength() / std::max(maxTickCount, 2));
    const bool useWallClock = wallClock && hasDates();
    std::vector<Tick> ticks;
    for (const Segment& segment : m_segments) {
        // The ticks of the first and last runs extend into the margins. Uptime ticks start at zero.
        Interval visibleRange{
            &segment == &m_segments.front() ? range.from : std::max(range.from, segment.range.from),
            &segment == &m_segments.back() ? range.to : std::min(range.to, segment.range.to)};
        if (!ticks.empty())
            visibleRange.from = std::max(visibleRange.from, ticks.back().position + step * 0.8);
        if (useWallClock) {
            ticks.append_range(computeWallClockTicks(segment, visibleRange, step));
        } else {
            addTicksAtMultiples(ticks, {std::max(visibleRange.from, segment.offset), visibleRange.to}, step,
                                -segment.offset, [&](double seconds) {
                                    return formatUptimeLabel(seconds, step, visibleRange.to - segment.offset);
                                });
        }
    }
    return ticks;
}

std::string TimeAxis::formatPosition(double x, bool wallClock) const
{
    if (usesEventNumbers())
        return "Event " + formatValue(Unit::Number, x);
    const auto next = std::ranges::upper_bound(m_segments, x, {},
                                               [](const Segment& segment) { return segment.range.from; });
    const Segment& segment = next == m_segments.begin() ? *next : *std::prev(next);
    if (wallClock && hasDates())
        return formatIsoDateTime(computeDate(segment, x)).substr(0, 23).replace(10, 1, " ");
    const double seconds = std::max(x - segment.offset, 0.0);
    return formatUptimeLabel(seconds, 0.001, seconds);
}

std::string TimeAxis::formatTitle(Interval range, bool wallClock) const
{
    if (usesEventNumbers())
        return "Event number (the log has no timestamps)";
    auto segment = std::ranges::find_if(
        m_segments, [&](const auto& candidate) { return candidate.range.to >= range.from; });
    segment -= segment == m_segments.end() ? 1 : 0;
    if (!wallClock || !hasDates())
        return segment->run->timeBase == TimeBase::Uptime ? "Uptime" : "Time since start of log";
    const double firstVisibleX = std::max(range.from, segment->range.from);
    const WallTime start = computeDate(*segment, firstVisibleX);
    const std::string iso = formatIsoDateTime(start);
    std::string offsetText = iso.substr(23);
    const WallTime end = computeDate(*segment, std::min(range.to, segment->range.to));
    if (end.hasValue() && end.getOffsetMinutes() != start.getOffsetMinutes())
        offsetText += ", then UTC" + formatIsoDateTime(end).substr(23);
    return fmt::format("Time, from {}{}", iso.substr(0, 10),
                       start.getOffsetMinutes() ? " (UTC" + offsetText + ')' : "");
}

} // namespace gclens
