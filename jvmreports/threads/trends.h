#pragma once

#include "jvmreports/threads/activity.h"
#include "jvmreports/threads/series.h"

// What only several dumps, or a dump together with top, can show.
namespace gclens::threads {

struct HotThread {
    std::size_t historyIndex = 0;
    double cpuPercent = 0; ///< 100 is one core.
    /// The dump that shows best what the thread runs: the last with its most frequent running method.
    ThreadHistory::Sample sample = {};

    /// Returns the application frame of `sample`, or null if no dump shows the thread running Java code.
    const Frame* findRunningFrame() const;
};

struct CpuUsage {
    std::vector<HotThread> threads; ///< Highest first. Omits those that are almost idle.
    bool isFromTop = false;
    Duration interval = {}; ///< Unknown for top.
};

/// Returns nullopt if the input has no CPU times.
std::optional<CpuUsage> computeCpuUsage(const DumpSeries& series, std::span<const ThreadHistory> histories);

/// Threads whose names differ only in their numbers, and whose count keeps rising.
struct GrowingGroup {
    std::string pattern;
    std::vector<Count> counts; ///< For each dump. Unknown for one that is not comparable.
    std::int64_t growth = 0;
    /// If false, it never shrank, and grew in each quarter of a long series.
    bool grewInEveryDump = true;
};

/// Returns "12, 40, 71", with an ellipsis in a long series.
std::string formatCounts(const GrowingGroup& group);

constexpr std::size_t minTrendDumpCount = 3;

/// Returns the indexes of the complete dumps of the most frequent format. Formats list different threads.
std::vector<std::size_t> listComparableDumps(std::span<const ThreadDumpPtr> dumps);

/// By descending growth.
std::vector<GrowingGroup> findGrowingGroups(std::span<const ThreadDumpPtr> dumps);

/// Threads that have had one stack, and no reason to be idle, in the last dumps.
struct StuckGroup {
    std::vector<ThreadIndex> threads; ///< In the last comparable dump.
    Activity activity = Activity::Running;
    std::size_t dumpCount = 0; ///< The minimum among the threads, as is `duration`.
    Duration duration = {};
    bool hasCpuTimes = false; ///< Without them, the threads may have repeated the same call.
};

/// A shorter wait is normal for a slow query.
constexpr Duration minStuckDuration = 10s;

/// By descending size.
std::vector<StuckGroup> findStuckGroups(std::span<const ThreadDumpPtr> dumps,
                                        std::span<const ThreadHistory> histories);

} // namespace gclens::threads
