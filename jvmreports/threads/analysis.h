#pragma once

#include "core/diagnosis/finding.h"
#include "jvmreports/threads/locks.h"
#include "jvmreports/threads/trends.h"

namespace gclens::threads {

/// All that is computed from the dumps of one JVM. Immutable.
struct ThreadAnalysis {
    DumpSeries series;
    std::vector<LockGraph> lockGraphs = {}; ///< For each dump.
    std::vector<ThreadHistory> histories = {};
    std::optional<CpuUsage> cpuUsage = std::nullopt;
    std::vector<GrowingGroup> growingGroups = {};
    std::vector<StuckGroup> stuckGroups = {};
    std::size_t trendDumpIndex = 0; ///< The last comparable dump, to which `stuckGroups` refer.
    Diagnosis diagnosis = {};

    const ThreadDump& getLastDump() const { return *series.dumps.back(); }
    /// Evidence::itemIndex numbers the threads of all dumps consecutively.
    ThreadHistory::Sample findCitedThread(const Evidence& evidence) const;
    std::span<const HotThread> getHotThreads() const
    {
        return cpuUsage ? cpuUsage->threads : std::span<const HotThread>();
    }
};

using ThreadAnalysisPtr = std::shared_ptr<const ThreadAnalysis>;

/// Returns one analysis for each JVM, in the order of groupDumpsByJvm().
std::vector<ThreadAnalysisPtr> analyseThreadDumps(const ParsedDumps& parsed);

std::vector<std::string_view> getThreadFindingIds();

/// Returns "3 thread dumps, 212 threads".
std::string describeSeries(const DumpSeries& series);

} // namespace gclens::threads
