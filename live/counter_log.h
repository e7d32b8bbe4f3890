#pragma once

#include "live/perf_counters.h"
#include "logparse/model/gc_log.h"

namespace gclens::live {

inline constexpr FormatTraits perfDataFormatTraits{.name = "hsperfdata"};

/// Accumulates the samples of one JVM as a GcLog with one run, which the analysis treats like jstat output.
class CounterLog {
public:
    /// `data` identifies the JVM, and may be empty. `startTime` is the date of uptime 0.
    CounterLog(std::string sourceName, const PerfData& data, WallTime startTime);

    void addSample(const CounterSample& sample);
    /// A message that was added before is ignored.
    void addWarning(const std::string& message);
    /// The cost does not grow with the sample count.
    GcLog createSnapshot() const;

private:
    GcLog m_log;
    OldGcCounting m_oldGcCounting;
    std::array<CounterColumn, counterCount> m_columns;
    std::array<bool, counterCount> m_isPublished{};
};

} // namespace gclens::live
