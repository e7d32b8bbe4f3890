#pragma once

#include "logparse/lexer/tokens.h"

namespace gclens::legacy {

struct RecordOpened {
    static constexpr bool activatesFormat = true;

    EventKind kind;
    Collector collector;
    std::string_view cause;
};

/// An opening bracket inside a record: a generation, or a named phase if `pool` is empty.
struct SectionOpened {
    std::optional<MemoryPool> pool;
    Collector collector;
    bool isPermGen;
    std::string_view name;
};

/// The occupancy values of the innermost open bracket.
struct OccupancyToken {
    OccupancyChange occupancy;
    bool isSingleValue; ///< A single value instead of a before/after pair.
};

struct BracketClosed {
    Duration duration;
};

/// Overrides the kind of the open record.
struct EventKindOverride {
    EventKind kind;
    Collector collector;
    std::string_view name = {};
};

/// "#12: ". It applies to the next record on its line.
struct RecordId {
    std::int64_t id;
};

/// Shenandoah's ", start]". The timestamp of the corresponding record is then its end time.
struct RecordStartMarker { };

/// A concurrent phase or a Shenandoah pause. If `hasOccupancy` is set, a PoolOccupancy token follows.
/// If `duration` is unknown, a SplitRecordEnded token follows on a later line.
struct CompleteRecord {
    static constexpr bool activatesFormat = true;

    EventKind kind;
    Collector collector;
    Markers markers;
    bool isEndTimestamp;
    bool hasOccupancy;
    std::string_view name;
    Duration duration;
};

/// The end of a Shenandoah record that other output has split over several lines.
struct SplitRecordEnded {
    OccupancyChange heap;
    Duration duration;
};

} // namespace gclens::legacy
