#pragma once

#include "core/compact_encoder.h"
#include "core/sparse_column.h"
#include "logparse/model/event.h"
#include "logparse/model/gc_id_column.h"

#include <span>

namespace gclens {

/// Columnar event storage, in order of completion in the log. Within a run, pauses are therefore sorted by
/// time, but an event that spans other events is stored after them.
class EventTable {
public:
    EventIndex size() const { return static_cast<EventIndex>(m_tags.size()); }
    void append(const Event& event, std::span<const Phase> phases = {},
                std::span<const AgeTableEntry> ageTable = {});

    EventKind getKind(EventIndex row) const { return m_tags[row].kind; }
    Markers getMarkers(EventIndex row) const { return m_tags[row].markers; }
    StringId getNameId(EventIndex row) const { return m_names.getValue(row); }
    Count getGcId(EventIndex row) const { return m_gcIds.getValue(row); }
    GcCause getGcCause(EventIndex row) const { return m_tags[row].gcCause; }
    StringId getCauseId(EventIndex row) const { return m_tags[row].cause; }
    SourceLocation getLocation(EventIndex row) const { return m_locations[row]; }
    Duration getStartTime(EventIndex row) const { return m_startTimes[row]; }
    Duration getDuration(EventIndex row) const { return m_durations[row]; }
    Duration getEndTime(EventIndex row) const { return getStartTime(row) + getDuration(row).valueOr(0s); }
    WallTime getDate(EventIndex row) const { return m_dates.getValue(row); }
    Bytes getPromotedBytes(EventIndex row) const { return m_promoted.getValue(row); }
    Bytes getReclaimedBytes(EventIndex row) const { return m_reclaimed.getValue(row); }
    Bytes getLiveBytes(EventIndex row) const { return m_live.getValue(row); }
    Duration getTimeToSafepoint(EventIndex row) const { return m_timesToSafepoint.getValue(row); }
    std::optional<Tenuring> getTenuring(EventIndex row) const;
    CpuTimes getCpuTimes(EventIndex row) const;
    OccupancyChange getHumongousOccupancy(EventIndex row) const;
    std::vector<Phase> getPhases(EventIndex row) const;
    std::vector<AgeTableEntry> getAgeTable(EventIndex row) const;

    /// If the log prints only the heap and one generation, the other generation is derived by subtraction.
    [[gnu::always_inline]] OccupancyChange getOccupancy(EventIndex row, MemoryPool pool) const
    {
        if (const auto* encoded = m_occupancy[pool].find(row))
            return decodeOccupancy(*encoded);
        return (pool == MemoryPool::Young || pool == MemoryPool::Old) && mayHaveOccupancy(pool)
            ? deriveOccupancy(row, pool)
            : OccupancyChange();
    }

    static OccupancyChange subtractOccupancy(const OccupancyChange& total, const OccupancyChange& part)
    {
        // The JVM truncates each size separately, so a difference can be slightly negative.
        return {.usedBefore = (total.usedBefore - part.usedBefore).clampMin(Bytes(0)),
                .usedAfter = (total.usedAfter - part.usedAfter).clampMin(Bytes(0)),
                .committed = (total.committed - part.committed).clampMin(Bytes(0))};
    }

    /// Constant-time checks that let callers skip a scan for values that no event has.
    bool hasCpuTimes() const { return !m_cpuTimes.empty(); }
    bool mayHaveOccupancy(MemoryPool pool) const
    {
        return pool == MemoryPool::Young || pool == MemoryPool::Old
            ? !m_occupancy[MemoryPool::Young].empty() || !m_occupancy[MemoryPool::Old].empty()
            : !m_occupancy[pool].empty();
    }

    /// Returns true if the first `count` rows are unchanged in `newerTable`, a later version of this table.
    bool hasEqualPrefix(const EventTable& newerTable, EventIndex count) const
    {
        return m_tags.hasEqualPrefix(newerTable.m_tags, count)
            && m_startTimes.hasEqualPrefix(newerTable.m_startTimes, count);
    }

    // Only the next two methods modify existing rows.

    /// Adds Marker::MissingTimestamp to the rows [first, end) and sets their start time to `start`, which is
    /// used only for ordering.
    void markTimestampsMissing(EventIndex first, EventIndex end, Duration start);

    template <typename Predicate>
    void addMarkerIf(EventIndex first, EventIndex end, Marker marker, Predicate predicate)
    {
        m_tags.modifyRange(first, end, [&](std::size_t row, Tags& tags) {
            if (predicate(static_cast<EventIndex>(row)))
                tags.markers.add(marker);
        });
    }

private:
    using SizeEncoder = CompactEncoder<Bytes, 1024>;
    using TimeEncoder = CompactEncoder<Duration, 1'000'000>;
    using PhaseEncoder = CompactEncoder<Duration, 100>;
    using AgeEncoder = CompactEncoder<Bytes, 8>;
    using EncodedOccupancy = std::array<SizeEncoder::Encoded, 3>;

    struct Tags {
        EventKind kind;
        GcCause gcCause;
        Markers markers;
        StringId cause;
    };

    struct EncodedPhase {
        PhaseEncoder::Encoded duration{};
        StringId name{};
    };

    struct EncodedAgeEntry {
        AgeEncoder::Encoded size{};
        std::uint8_t age = 0;
    };

    OccupancyChange deriveOccupancy(EventIndex row, MemoryPool generation) const;

    [[gnu::always_inline]] EncodedOccupancy encodeOccupancy(const OccupancyChange& occupancy)
    {
        return {m_sizeEncoder.encodeValue(occupancy.usedBefore),
                m_sizeEncoder.encodeValue(occupancy.usedAfter),
                m_sizeEncoder.encodeValue(occupancy.committed)};
    }

    [[gnu::always_inline]] OccupancyChange decodeOccupancy(const EncodedOccupancy& encoded) const
    {
        return {m_sizeEncoder.decodeValue(encoded[0]), m_sizeEncoder.decodeValue(encoded[1]),
                m_sizeEncoder.decodeValue(encoded[2])};
    }

    Column<Tags> m_tags;
    Column<SourceLocation> m_locations;
    Column<Duration> m_startTimes;
    Column<Duration> m_durations;
    GcIdColumn m_gcIds;
    SparseColumn<StringId> m_names;
    SparseColumn<WallTime> m_dates;
    PerMemoryPool<SparseColumn<EncodedOccupancy>> m_occupancy;
    SparseColumn<std::array<TimeEncoder::Encoded, 3>> m_cpuTimes;
    SparseColumn<Bytes> m_promoted;
    SparseColumn<Bytes> m_reclaimed;
    SparseColumn<Bytes> m_live;
    SparseColumn<Duration> m_timesToSafepoint;
    SparseColumn<Tenuring> m_tenuring;
    SparseColumn<EncodedOccupancy> m_humongous;
    ListColumn<EncodedPhase> m_phases;
    ListColumn<EncodedAgeEntry> m_ageTables;
    PhaseEncoder m_phaseEncoder;
    AgeEncoder m_ageEncoder;
    SizeEncoder m_sizeEncoder;
    TimeEncoder m_timeEncoder;
    ChunkPool m_chunkPool;
};

} // namespace gclens
