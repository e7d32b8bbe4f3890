#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// Each interval lists three or more events in which back-to-back Full GCs reclaimed almost nothing from an
/// almost full old generation.
using ThrashingIntervals = std::vector<std::vector<EventIndex>>;

// A healthy Parallel old generation can stay at 92 % occupancy.
constexpr double minOldGenOccupancyRatio = 0.95;

class ThrashingIntervalBuilder {
public:
    void add(EventIndex row, bool continuesInterval)
    {
        if (!continuesInterval)
            closeInterval();
        m_currentInterval.push_back(row);
    }
    void closeInterval()
    {
        if (m_currentInterval.size() >= minIntervalEventCount)
            m_intervals.push_back(m_currentInterval);
        m_currentInterval.clear();
    }
    ThrashingIntervals takeIntervals()
    {
        closeInterval();
        return std::move(m_intervals);
    }

private:
    // A single oversized allocation can cause two consecutive Full GCs.
    static constexpr std::size_t minIntervalEventCount = 3;

    std::vector<EventIndex> m_currentInterval;
    ThrashingIntervals m_intervals;
};

/// `view` must contain only `run`, a run with pause events.
ThrashingIntervals findFullGcThrashingIntervals(const LogView& view, const Run& run);

} // namespace gclens
