#pragma once

#include "logparse/details/detail_entries.h"

namespace gclens::details {

/// One piece of a line that matters to the details. RecordAssembler assigns the items to events.
struct Item {
    enum class Role : std::uint8_t {
        JvmStart,
        // The lines at which events are located.
        LegacyRecord,
        PauseStart,
        PauseEnd,
        ZgcCycleStart,
        ZgcCycleEnd,
        ConcurrentPhaseEnd,
        Stall,
        // The lines that describe events.
        Value,
        IndentedPhase, ///< Logged before its children, which have a larger indent.
        TimerStart,
        TimerEnd, ///< Logged after its children.
        ReferenceHeading, ///< "SoftReference:". It gives the type of the next ReferenceCount.
        ReferenceCount,
    };

    Role role = Role::Value;
    DetailEntry entry = {};
    std::string_view name = {}; ///< Of a phase or a thread. It points into the block until it is interned.
    std::uint32_t indent = 0;
    bool isWholeGc = false; ///< The title of a pause or cycle that occurs once for each GC id.
    bool isZgc = false;

    // These describe the line.
    SourceLocation location = {};
    bool isFirstOfLine = false;
    bool isDuplicate = false;
    std::int32_t gcId = -1;
    Duration time = {};
    Duration jvmStartDate = {};
    std::uint64_t messageHash = 0;
    std::optional<std::uint64_t> streamKey = {}; ///< If absent, that of the previous line.
    std::uint64_t nameHash = 0;

    bool isTitle() const { return role <= Role::Stall; }
    bool isPhase() const { return role == Role::IndentedPhase || role == Role::TimerEnd; }
    bool hasName(std::string_view text) const { return nameHash == std::hash<std::string_view>()(text); }
};

} // namespace gclens::details
