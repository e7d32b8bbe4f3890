#include "logparse/analysis/pause_comparison.h"

#include "core/formatting.h"
#include "core/stats/quantiles.h"
#include "logparse/analysis/allocation.h"

#include <fmt/core.h>

#include <ranges>

namespace gclens {
namespace {

// Pauses with equal work vary by less than this factor.
constexpr double outlierFactor = 3;

std::vector<EventIndex> findNeighbourPauses(const GcLog& log, EventIndex row)
{
    constexpr EventIndex maxSearchedRowCount = 4096;
    constexpr std::size_t maxCountPerSide = 10;
    const Run& run = log.findRun(row);
    const auto selectSameKind = std::views::take(maxSearchedRowCount)
        | std::views::filter([&](EventIndex other) {
                                    return log.events.getKind(other) == log.events.getKind(row)
                                        && (log.events.getKind(row) == EventKind::Young
                                            || log.events.getNameId(other) == log.events.getNameId(row));
                                })
        | std::views::take(maxCountPerSide);
    std::vector<EventIndex> rows;
    for (const EventIndex other :
         std::views::iota(run.getFirstRow(), row) | std::views::reverse | selectSameKind)
        rows.push_back(other);
    for (const EventIndex other : std::views::iota(row + 1, run.getEndRow()) | selectSameKind)
        rows.push_back(other);
    return rows;
}

Bytes computeSurvivedBytes(const GcLog& log, EventIndex row)
{
    if (log.events.getKind(row) == EventKind::Full)
        return log.events.getOccupancy(row, MemoryPool::Heap).usedAfter;
    return log.events.getOccupancy(row, MemoryPool::Young).usedAfter + computePromotedBytes(log, row);
}

/// Returns 0 for a phase that is absent: phases without a measurable duration are not stored.
Duration sumPhaseDurations(const EventTable& events, EventIndex row, StringId name)
{
    Duration total = 0s;
    for (const Phase& phase : events.getPhases(row))
        total += phase.name == name ? phase.duration : Duration(0s);
    return total;
}

std::string formatCpuComparison(const PauseComparison& comparison)
{
    const Duration cpuTime = comparison.userTime.own + comparison.sysTime.own;
    if (!cpuTime.hasValue() || !comparison.userTime.median.hasValue()
        || comparison.duration.own < CpuTimes::minMeasurableDuration)
        return {};
    return fmt::format(
        " It used {} of user and {} of sys CPU time, against {} and {}: {:.1f} busy cores on average.",
        formatDuration(comparison.userTime.own), formatDuration(comparison.sysTime.own),
        formatDuration(comparison.userTime.median), formatDuration(comparison.sysTime.median),
        cpuTime / comparison.duration.own);
}

} // namespace

bool PauseComparison::isOutlier() const
{
    return neighbourCount >= minNeighbourCount && duration.own > duration.median * outlierFactor;
}

bool PauseComparison::hasDominantPhase() const
{
    return phaseName != StringId::None
        && phaseDuration.own - phaseDuration.median >= (duration.own - duration.median) * 0.5;
}

bool PauseComparison::isExplainedBySurvivors() const
{
    // Several times slower than one thread copies or compacts small objects.
    constexpr double minBytesPerSecond = mebibytes(10).toDouble();
    if (isOutlier() && survived.median.hasValue())
        return survived.own / survived.median * outlierFactor >= duration.own / duration.median;
    return survived.own.toDouble() >= duration.own.toSeconds() * minBytesPerSecond;
}

PauseComparison compareWithNeighbours(const GcLog& log, EventIndex row)
{
    const EventTable& events = log.events;
    const std::vector<EventIndex> neighbours = findNeighbourPauses(log, row);
    const auto compareValues = [&](auto getValue) {
        using Value = decltype(getValue(row));
        std::vector<Value> values;
        for (const EventIndex neighbour : neighbours) {
            if (const Value value = getValue(neighbour); value.hasValue())
                values.push_back(value);
        }
        return PauseComparison::Values<Value>{
            getValue(row),
            values.empty() ? Value() : selectByRank(values, (values.size() - 1) / 2, &Value::getCount)};
    };
    PauseComparison comparison{
        .neighbourCount = neighbours.size(),
        .duration = compareValues([&](EventIndex other) { return events.getDuration(other); }),
        .survived = compareValues([&](EventIndex other) { return computeSurvivedBytes(log, other); }),
        .userTime = compareValues([&](EventIndex other) { return events.getCpuTimes(other).user; }),
        .sysTime = compareValues([&](EventIndex other) { return events.getCpuTimes(other).sys; }),
        .phaseDuration = {0s, 0s}};
    for (const Phase& phase : events.getPhases(row)) {
        const auto durations
            = compareValues([&](EventIndex other) { return sumPhaseDurations(events, other, phase.name); });
        if (durations.own - durations.median
            > comparison.phaseDuration.own - comparison.phaseDuration.median) {
            comparison.phaseName = phase.name;
            comparison.phaseDuration = durations;
        }
    }
    return comparison;
}

std::string formatPauseComparison(const GcLog& log, const PauseComparison& comparison)
{
    if (!comparison.isOutlier())
        return {};
    std::string text = fmt::format("The {} nearest pauses of its kind took a median of {}.",
                                   comparison.neighbourCount, formatDuration(comparison.duration.median));
    if (comparison.survived.own.hasValue() && comparison.survived.median.hasValue())
        text += fmt::format(" {} survived it, against {}, which {} the difference.",
                            formatBytes(comparison.survived.own), formatBytes(comparison.survived.median),
                            comparison.isExplainedBySurvivors() ? "accounts for" : "does not account for");
    if (comparison.phaseName != StringId::None) {
        text += comparison.hasDominantPhase()
            ? fmt::format(" Most of the extra time is in \"{}\": {}, against {}.",
                          log.stringPool.getString(comparison.phaseName),
                          formatDuration(comparison.phaseDuration.own),
                          formatDuration(comparison.phaseDuration.median))
            : " No logged phase contains most of the extra time.";
    }
    return text + formatCpuComparison(comparison);
}

} // namespace gclens
