#pragma once

#include "jvmreports/threads/thread_dump.h"

#include <span>

namespace gclens::threads {

/// The dumps of one JVM process.
struct DumpSeries {
    std::string name;
    std::vector<ThreadDumpPtr> dumps; ///< Oldest first; never empty.
    std::optional<TopSample> topSample = std::nullopt; ///< The last iteration that lists this JVM's threads.
    std::vector<std::string> warnings = {};
};

/// Separates the dumps of different processes, sorts them, and drops the copies of a dump in further sources.
/// The names are unique, and the JVM with the newest dump is last. Each has all of `parsed.warnings`.
std::vector<DumpSeries> groupDumpsByJvm(const ParsedDumps& parsed);

/// Returns the time between two dumps of one JVM, which may be unknown.
Duration computeInterval(const ThreadDump& earlier, const ThreadDump& later);

/// One thread in each dump that has it.
struct ThreadHistory {
    struct Sample {
        std::uint32_t dumpIndex = 0;
        const Thread* thread = nullptr;
    };

    std::vector<Sample> samples; ///< Oldest first; never empty.

    /// Returns null if that dump does not have the thread.
    const Thread* findThread(std::size_t dumpIndex) const;
    const Thread& getLatestThread() const { return *samples.back().thread; }
};

/// The threads are in the order of their first appearance.
std::vector<ThreadHistory> buildThreadHistories(std::span<const ThreadDumpPtr> dumps);

} // namespace gclens::threads
