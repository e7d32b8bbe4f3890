#include "logparse/analysis/selection.h"

#include "core/formatting.h"
#include "logparse/analysis/wall_clock.h"

#include <fmt/core.h>

namespace gclens {
namespace {

// Converts relative to the event nearest to `date`, because uptime and wall-clock time drift in a long run.
Duration toRunTime(const GcLog& log, const Run& run, WallTime date)
{
    Duration time = date.computeDurationSince(run.timeBaseOrigin);
    double minDistance = std::numeric_limits<double>::infinity();
    for (EventIndex row = run.getFirstRow(); row < run.getEndRow(); ++row) {
        const Duration offset = date.computeDurationSince(log.events.getDate(row));
        // The date of an error comes from the application, and may not correspond to its start time.
        if (std::abs(offset.toDouble()) < minDistance && log.events.getKind(row) != EventKind::OutOfMemory) {
            minDistance = std::abs(offset.toDouble());
            time = log.events.getStartTime(row) + offset;
        }
    }
    return time;
}

/// Returns nullopt if `run` has no timestamps of the type of `bound`.
std::optional<Duration> resolveBound(const GcLog& log, const Run& run, const Selection::Bound& bound)
{
    if (const auto* uptime = std::get_if<Duration>(&bound))
        return run.timeBase == TimeBase::None ? std::nullopt : std::optional(*uptime);
    const auto* date = std::get_if<WallTime>(&bound);
    if (!date)
        return Duration();
    if (!run.timeBaseOrigin.hasValue())
        return std::nullopt;
    const std::vector<WallTime> candidates = resolveLocalDate(log, run, *date);
    if (candidates.size() > 1)
        throw SelectionError(fmt::format(
            "The date {} occurs twice, because daylight saving time ends. Specify {} or {}.",
            formatDate(*date), formatIsoDateTime(candidates.front()), formatIsoDateTime(candidates.back())));
    return toRunTime(log, run, candidates.front());
}

} // namespace

std::vector<Slice> resolveSelection(const GcLog& log, const Selection& selection,
                                    std::span<const std::size_t> runIndexes)
{
    const std::size_t runCount = runIndexes.empty() ? log.runs.size() : runIndexes.size();
    if (selection.runIndex >= runCount) {
        throw SelectionError(fmt::format("Run {} is out of range: the input contains {}.",
                                         *selection.runIndex + 1, formatCount(runCount, "run")));
    }
    std::vector<Slice> slices;
    bool hasTimestamps = false;
    for (std::size_t position = 0; position < runCount; ++position) {
        const std::size_t index = runIndexes.empty() ? position : runIndexes[position];
        const Run& run = log.runs[index];
        if (selection.runIndex.value_or(position) != position)
            continue;
        hasTimestamps |= run.timeBase != TimeBase::None;
        const std::optional<Duration> from = resolveBound(log, run, selection.from);
        const std::optional<Duration> to = resolveBound(log, run, selection.to);
        if (!from || !to)
            continue;
        if (*from >= *to)
            throw SelectionError(fmt::format("Invalid time range: the start ({}) is not before the end ({}).",
                                             formatDuration(*from), formatDuration(*to)));
        slices.push_back({.runIndex = index, .time = {*from, *to}});
    }
    if (slices.empty()) {
        throw SelectionError(
            hasTimestamps
                ? "The log has no dates. Specify the time range as uptimes, or set the JVM start time."
                : "The log has no timestamps, so a time range cannot be selected.");
    }
    return slices;
}

} // namespace gclens
