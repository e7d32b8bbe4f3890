#pragma once

#include "jvmreports/threads/thread_dump.h"

namespace gclens::threads {

/// Finds the iterations of `top -H` among other lines.
class TopParser {
public:
    static constexpr std::size_t maxRowCount = 1'000'000; ///< Of one iteration. Further rows are dropped.
    static constexpr std::size_t maxSampleCount = 64; ///< The last iterations are kept.

    /// Returns true if `line` is a row of the open table.
    bool consumeRow(std::string_view line) { return m_isInTable && parseRow(line); }
    /// Opens a table if `line` has its column names.
    void consumeOtherLine(std::string_view line, std::uint32_t lineNumber);

    std::vector<TopSample> takeSamples(const std::string& sourceName);

private:
    bool parseRow(std::string_view line);

    std::vector<TopSample> m_samples;
    Duration m_timeOfDay;
    // Indexes of words, which include those of a line prefix.
    std::size_t m_idColumn = 0;
    std::size_t m_cpuColumn = 0;
    std::size_t m_commandColumn = 0;
    bool m_isInTable = false;
};

} // namespace gclens::threads
