#pragma once

#include "logparse/model/gc_log.h"
#include "logparse/pipeline/pending_event.h"

namespace gclens {

/// Events that are at most this far apart can have equal timestamps, so they can have equal text by chance.
constexpr Duration maxBurstInterval = 2ms;

/// Checks the order of events and the sequence of their GC ids while a log is built. An event that is in
/// order costs a few comparisons.
class EventSequence {
public:
    /// G1's concurrent cycles, nested Full GCs and cancelled GCs use an id between those of two events.
    static constexpr std::int64_t maxGcIdStep = 3;

    /// The first event that repeats or precedes an earlier event of its run.
    std::optional<SourceLocation> getFirstDisorder() const { return m_firstDisorder; }
    /// Whether a run may be a displaced part of another run, or a part of an interleaved JVM.
    bool hasUnexplainedRun() const { return m_hasUnexplainedRun; }

    void reportDisorder(SourceLocation location) { m_firstDisorder = m_firstDisorder.value_or(location); }

    bool skipsGcIds(std::int64_t gcId) const
    {
        return gcId - m_run.highestGcId > maxGcIdStep && m_run.highestGcId >= 0;
    }
    /// Whether `gcId` is the next id, or with `allowsEarlierId`, that of a GC that may still be running.
    bool continuesGcIds(std::int64_t gcId, bool allowsEarlierId) const;

    void startRun() { m_run = {}; }
    /// Records the ids that `pending` skips, and starts a segment of the last run of `log` if they are a gap.
    /// `time` is the time of `pending`.
    void addMissingGcIds(GcLog& log, const PendingEvent& pending, Duration time);
    /// Call this before `pending` is appended to `log`, after its start time is assigned.
    void addEvent(const GcLog& log, const PendingEvent& pending, Duration time);
    /// Returns the warnings about missing GC ids, and about disorder that no key can resolve.
    std::vector<ParseWarning> formatWarnings(const GcLog& log) const;

private:
    struct RunState {
        std::int64_t highestGcId = -1;
        std::int64_t lastYoungGcId = -1;
        std::int64_t lastLateGcId = -1;
        bool isAfterFullGc = false;
        std::int64_t consecutiveGcCount = 0; ///< Since the last missing id.
        bool hasSkippedIdsInSegment = false;
        EventIndex lastRowWithGcId = 0;
        Duration lastPauseTime;
        Duration lastPauseEnd;
        Duration lastCycleOrSampleTime;
        Duration latestTime = 0s; ///< Of any event.
    };

    struct PreviousEvent {
        Duration duration;
        EventIndex row = 0;
        std::int64_t gcId = -1;
    };

    /// A ring buffer. A resent batch that is longer also steps back in time.
    struct RecentEvents {
        std::array<PreviousEvent, 4> events;
        std::size_t addedCount = 0;
    };

    struct MissingGcIds {
        std::int64_t rangeCount = 0;
        std::int64_t idCount = 0;
        std::int64_t firstId = 0; ///< Of the first range.
        std::int64_t lastId = 0;
        SourceLocation location; ///< The event after the first range.
    };

    void checkRunStart(const GcLog& log, const PendingEvent& pending);
    void checkRepetition(const GcLog& log, const PendingEvent& pending, Duration time,
                         const PreviousEvent& previous);
    void checkLateEvent(const GcLog& log, const Event& event);
    void checkOverlap(const PendingEvent& pending, Duration time);
    void addGcId(const PendingEvent& pending);

    RunState m_run;
    RecentEvents m_recentPauses;
    RecentEvents m_recentOtherEvents;
    std::uint64_t m_repeatedPhaseCount = 0;
    std::uint64_t m_overlappingPauseCount = 0;
    bool m_hasRunStart = false; // The last run that has events has its banner and its first GC.
    std::optional<SourceLocation> m_firstDisorder;
    bool m_hasUnexplainedRun = false;
    std::int64_t m_gcCount = 0;
    std::int64_t m_unseenGcIdCount = 0; // In steps of up to maxGcIdStep.
    MissingGcIds m_gaps;
    MissingGcIds m_scatteredIds;
};

} // namespace gclens
