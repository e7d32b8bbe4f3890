#include "workspace/fleet/run_groups.h"

#include "logparse/model/restart_chains.h"
#include "logparse/model/source_path.h"

#include <map>
#include <ranges>

namespace gclens {
namespace {

using RunIndexList = std::vector<std::size_t>;

/// Returns false for a run that can describe the same process as another run: a jstat table beside a GC log,
/// a heap printout, or an error.
bool isOwnProcess(const Run& run, bool hasGcLog)
{
    if (run.isEmpty() || run.isDuplicate || run.format == Format::unknown || run.format == Format::snapshot)
        return false;
    return !hasGcLog || (!run.counters && !run.format->omitsFullGcs);
}

/// The coordinates are dates if `usesDates`, and otherwise positions in the input.
Interval computeLifetime(const GcLog& log, const Run& run, bool usesDates)
{
    if (usesDates) {
        const Duration origin = run.timeBaseOrigin.getTimeSinceEpoch();
        // Dates are rounded to milliseconds, and a JVM takes longer than this to start.
        return {(origin + run.getStartTime()).toSeconds(), (origin + run.getEndTime() - 10ms).toSeconds()};
    }
    // An error of the application can be at any position.
    EventIndex lastRow = run.getEndRow() - 1;
    while (lastRow > run.getFirstRow() && !log.events.getDuration(lastRow).hasValue())
        --lastRow;
    const auto getPosition = [&](EventIndex row) {
        const SourceLocation location = log.events.getLocation(row);
        return std::ldexp(location.sourceIndex, 32) + location.lineNumber;
    };
    const auto [from, to] = std::minmax({getPosition(run.getFirstRow()), getPosition(lastRow)});
    return {from, to};
}

/// Appends the JVMs of `runIndexes`, whose stream names are equal except for a pid.
void appendJvms(const GcLog& log, const RunIndexList& runIndexes, std::vector<RunIndexList>& jvms)
{
    const bool usesDates = std::ranges::all_of(runIndexes, [&](std::size_t index) {
        return (log.runs[index].timeBaseOrigin + log.runs[index].getStartTime()).hasValue();
    });
    std::vector<Interval> lifetimes;
    for (const std::size_t index : runIndexes)
        lifetimes.push_back(computeLifetime(log, log.runs[index], usesDates));
    std::map<std::size_t, RunIndexList> chains;
    for (const auto [runIndex, firstIndex] : std::views::zip(runIndexes, findRestartChains(lifetimes)))
        chains[firstIndex].push_back(runIndex);
    jvms.append_range(chains | std::views::values);
}

} // namespace

std::vector<std::vector<std::size_t>> groupRunsByJvm(const GcLog& log)
{
    const bool hasGcLog
        = std::ranges::any_of(log.runs, [](const Run& run) { return isOwnProcess(run, true); });
    std::map<std::string, RunIndexList> runsByStream;
    RunIndexList otherRunIndexes;
    for (std::size_t index = 0; index < log.runs.size(); ++index) {
        const Run& run = log.runs[index];
        (isOwnProcess(run, hasGcLog) ? runsByStream[maskProcessIds(run.streamName)] : otherRunIndexes)
            .push_back(index);
    }
    std::vector<RunIndexList> jvms;
    for (const RunIndexList& runIndexes : runsByStream | std::views::values)
        appendJvms(log, runIndexes, jvms);
    if (jvms.size() <= 1)
        return {std::views::iota(0UZ, log.runs.size()) | std::ranges::to<std::vector>()};

    std::map<std::string_view, std::size_t> jvmIndexesByStream;
    for (std::size_t jvmIndex = 0; jvmIndex < jvms.size(); ++jvmIndex) {
        for (const std::size_t runIndex : jvms[jvmIndex])
            jvmIndexesByStream[log.runs[runIndex].streamName] = jvmIndex;
    }
    for (const std::size_t runIndex : otherRunIndexes) {
        const Run& run = log.runs[runIndex];
        if (run.isEmpty() && !run.snapshot && !jvmIndexesByStream.contains(run.streamName))
            continue;
        const std::size_t jvmIndex
            = jvmIndexesByStream.try_emplace(run.streamName, jvms.size()).first->second;
        jvms.resize(std::max(jvms.size(), jvmIndex + 1));
        jvms[jvmIndex].insert(std::ranges::upper_bound(jvms[jvmIndex], runIndex), runIndex);
    }
    std::ranges::sort(jvms);
    return jvms;
}

} // namespace gclens
