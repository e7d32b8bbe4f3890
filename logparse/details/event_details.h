#pragma once

#include "logparse/details/log_details.h"

// The details of one event, combined with what the EventTable has.

namespace gclens {

struct EventPhase {
    std::string_view name;
    int depth = 0;
    Duration duration; ///< For a parallel phase, the average of its workers.
    Duration workerMin = {};
    Duration workerMax = {};
};

/// Returns the phases of a pause in preorder.
std::vector<EventPhase> getEventPhases(const GcLog& log, const LogDetails& details, EventIndex row);

/// Returns the part of the pause at `row` that is in none of its `phases`.
Duration computeTimeOutsidePhases(const GcLog& log, EventIndex row, std::span<const EventPhase> phases);
/// Returns the indexes of the longest `count` phases that have no sub-phases, longest first.
std::vector<std::size_t> findLongestLeafPhases(std::span<const EventPhase> phases, std::size_t count);

struct G1SpaceUsage {
    Bytes usedBefore;
    Bytes usedAfter;
    Count regionCountBefore = {};
    Count regionCountAfter = {};
};

/// Indexed by G1Space. JDK 8 logs no region counts, and its old generation includes the humongous regions.
std::array<G1SpaceUsage, g1SpaceCount> getG1Spaces(const GcLog& log, const LogDetails& details,
                                                   EventIndex row);
std::string_view getG1SpaceTitle(G1Space space);

/// Returns the old generation size at which G1 starts a concurrent cycle: as logged or, for JDK 8, as the
/// flags determine it. Later JDKs adapt it.
Bytes getMarkingThreshold(const GcLog& log, const LogDetails& details, EventIndex row);

struct CycleSizes {
    Bytes live;
    Bytes garbage;
    Bytes reclaimed;
};

struct CycleSizesByGeneration {
    CycleSizes young; ///< The whole heap, if the collector has no generations.
    CycleSizes old;

    /// Sums the generations that were collected.
    CycleSizes computeTotal() const;
};

/// `row` is a ZGC cycle, or the Final Mark pause of Shenandoah, which logs only the garbage.
CycleSizesByGeneration getCycleSizes(const GcLog& log, const LogDetails& details, EventIndex row);

struct EventTenuring {
    std::vector<AgeTableEntry> ages; ///< ZGC has the live size of eden as age 0.
    Count threshold;
};

EventTenuring getEventTenuring(const GcLog& log, const LogDetails& details, EventIndex row);

struct ReferenceTotals {
    Count encounteredCount;
    Count discoveredCount;
    Count enqueuedCount;
    Duration duration;

    bool hasAnyValue() const { return discoveredCount.hasValue() || duration.hasValue(); }
};

/// Indexed by ReferenceType.
using ReferenceTotalsByType = std::array<ReferenceTotals, referenceTypeCount>;

void addEventReferences(const GcLog& log, const LogDetails& details, EventIndex row,
                        ReferenceTotalsByType& totals);
std::string_view getReferenceTypeTitle(ReferenceType type);

/// Returns an empty string if the thread is unknown.
std::string_view getStalledThread(const GcLog& log, const LogDetails& details, EventIndex row);

} // namespace gclens
