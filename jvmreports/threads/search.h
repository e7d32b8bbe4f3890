#pragma once

#include "jvmreports/threads/series.h"

#include <stop_token>
#include <unordered_map>

namespace gclens::threads {

/// Selects the threads that contain every word of a query, ignoring ASCII case: in their name or its pattern,
/// state, frames or locks, or as their native id in decimal or hexadecimal. It caches, so it is for one
/// thread only.
class ThreadFilter {
public:
    explicit ThreadFilter(std::string_view query);

    bool matchesThread(const Thread& thread);

private:
    /// Returns one bit for each word.
    std::uint64_t findWords(std::string_view text) const;

    std::vector<std::string> m_words;
    std::unordered_map<const void*, std::uint64_t> m_masks; // By Stack and by Frame.
};

// After a stop request, the next two return an incomplete result.
std::vector<ThreadIndex> selectThreads(const ThreadDump& dump, std::string_view query,
                                       const std::stop_token& stop = {});
/// Returns the indexes of the threads that match in any dump: first those that were blocked, and last the
/// JVM's internal ones.
std::vector<std::uint32_t> selectHistories(std::span<const ThreadHistory> histories, std::string_view query,
                                           const std::stop_token& stop = {});

} // namespace gclens::threads
