#pragma once

#include "logparse/lexer/tokens.h"

namespace gclens::unified {

/// The following tokens, up to the next GcId, belong to the GC with this `id`.
struct GcId {
    static constexpr bool activatesFormat = true;

    std::int64_t id;
    Timestamp timestamp;
};

struct Cause {
    std::string_view text;
};

/// A collector that a detail line of the current pause implies.
struct PauseCollector {
    Collector collector;
};

/// The current pause is from another VM that writes these lines, and not from HotSpot.
struct PauseFormat {
    Format format;
};

/// The start line of a pause or a cycle, or its end line if `isEndLine` is set.
struct Title {
    EventKind kind;
    Collector collector;
    Markers markers;
    bool isEndLine;
    std::string_view name;
    Duration duration;
};

/// The occupancy on the title line. It has a resolution of 1 MB, so it is used only as a fallback.
struct SummaryOccupancy {
    OccupancyChange occupancy;
    std::int64_t percentBefore = 0; ///< ZGC only: `usedBefore` as a percentage of the max heap size.
};

enum class RegionKind : std::uint8_t { Eden, Survivor, Old, Humongous };

struct RegionCounts {
    RegionKind kind;
    std::int64_t countBefore;
    std::int64_t countAfter;
    std::int64_t targetCount;
};

enum class ZgcRowKind : std::uint8_t {
    HeapHeading,
    YoungHeading,
    OldHeading,
    Capacity,
    Used,
    Live,
    Reclaimed,
    Promoted
};

/// A row of ZGC's heap table, without its Relocate Start, High and Low columns.
struct ZgcTableRow {
    ZgcRowKind kind;
    Bytes atMarkStart;
    Bytes atMarkEnd;
    Bytes atRelocateEnd;
};

} // namespace gclens::unified
