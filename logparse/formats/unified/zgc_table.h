#pragma once

#include "logparse/formats/unified/unified_tokens.h"

namespace gclens::unified {

/// The heap tables of one ZGC cycle. A major collection prints them for each generation, young first.
class ZgcTable {
public:
    void add(const ZgcTableRow& row)
    {
        switch (row.kind) {
        case ZgcRowKind::HeapHeading: m_section = MemoryPool::Heap; break;
        case ZgcRowKind::YoungHeading: m_section = MemoryPool::Young; break;
        case ZgcRowKind::OldHeading: m_section = MemoryPool::Old; break;
        case ZgcRowKind::Capacity: m_committed = row.atRelocateEnd; break;
        case ZgcRowKind::Reclaimed: m_reclaimed = m_reclaimed.valueOr(Bytes(0)) + row.atRelocateEnd; break;
        case ZgcRowKind::Promoted: m_promoted = m_promoted.valueOr(Bytes(0)) + row.atRelocateEnd; break;
        // A major collection can collect the young generation twice. The first time promotes all that is
        // live.
        case ZgcRowKind::Live: m_live[m_section] = row.atMarkEnd; break;
        case ZgcRowKind::Used:
            if (m_section != MemoryPool::Heap)
                m_generation = {m_section, {row.atMarkStart, row.atRelocateEnd, {}}};
            break;
        }
    }

    void setMetaspace(const OccupancyChange& sizes) { m_metaspace = sizes; }

    void applyToEvent(Event& cycle) const
    {
        cycle.occupancy[MemoryPool::Heap].committed = m_committed;
        cycle.occupancy[MemoryPool::Metaspace] = m_metaspace;
        // Only the generation that finished last was measured when the cycle ended.
        if (m_generation)
            cycle.occupancy[m_generation->pool] = m_generation->occupancy;
        cycle.reclaimed = m_reclaimed;
        cycle.promoted = m_promoted;
        cycle.live = m_live[MemoryPool::Heap].valueOr(m_live[MemoryPool::Young] + m_live[MemoryPool::Old]);
    }

private:
    MemoryPool m_section = MemoryPool::Heap;
    std::optional<PoolOccupancy> m_generation;
    OccupancyChange m_metaspace;
    PerMemoryPool<Bytes> m_live;
    Bytes m_committed;
    Bytes m_reclaimed;
    Bytes m_promoted;
};

} // namespace gclens::unified
