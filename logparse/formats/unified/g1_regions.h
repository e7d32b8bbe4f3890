#pragma once

#include "logparse/formats/unified/unified_tokens.h"

namespace gclens::unified {

/// The "Eden regions: 7->0(7)" lines of one G1 pause.
class PauseRegions {
public:
    void add(const RegionCounts& regions);
    bool isComplete() const { return m_hasEden && m_hasHumongous; }
    std::int64_t countUsedRegionsBefore() const;

    /// Sets the generation sizes of `pause`. Its heap sizes must already be set.
    void applyToEvent(Event& pause, Bytes regionSize) const;

private:
    struct Count {
        std::int64_t before = 0;
        std::int64_t after = 0;
    };

    const Count& getCount(RegionKind kind) const { return m_counts[static_cast<std::size_t>(kind)]; }

    std::array<Count, 4> m_counts;
    std::int64_t m_edenTarget = 0;
    bool m_hasEden = false;
    bool m_hasHumongous = false;
};

/// Estimates the G1 region size: rotated files lack the header line for it, and -Xmx does not determine it.
class RegionSizeEstimator {
public:
    /// Estimates the size from one pause's `counts` and `heapBefore`. Returns the most frequent estimate.
    Bytes updateEstimate(const PauseRegions& counts, Bytes heapBefore);

private:
    std::array<int, 10> m_voteCounts{}; // For 1 MB, 2 MB, and so on to 512 MB.
};

} // namespace gclens::unified
