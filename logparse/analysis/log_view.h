#pragma once

#include "core/parallel.h"
#include "logparse/analysis/event_index_list.h"
#include "logparse/analysis/selection.h"

namespace gclens {

class EventBatch;

struct AllPauses {
    bool operator==(const AllPauses&) const = default;
};
/// Names one of the event lists of a LogView.
using EventSelector = std::variant<AllPauses, EventKind, Marker>;

/// The events in a selected range of a log, indexed by kind and marker for statistics and rules. All lists
/// are in log order.
class LogView {
public:
    /// The intersection of a Slice and a ContiguousSegment. No rate is computed across two segments.
    struct ViewSegment {
        const Run* run = nullptr;
        Slice slice; ///< Its row range is clamped to the ContiguousSegment.
        EventIndex contiguousFirstRow = 0;
        TimeRange time;
        EventRange rows; ///< Contains all of the segment's events.
    };

    explicit LogView(const GcLog& log);
    LogView(const GcLog& log, const std::vector<Slice>& slices);

    /// Returns this view restricted to `run`, which must be one of its runs.
    LogView selectRun(const Run& run) const;

    const GcLog& getLog() const { return *m_log; }
    const EventTable& getEvents() const { return m_log->events; }
    const std::vector<ViewSegment>& getSegments() const { return m_segments; }
    std::span<const ViewSegment> getRunSegments(const Run& run) const
    {
        return std::ranges::equal_range(m_segments, &run, {}, &ViewSegment::run);
    }
    /// Returns the runs included in totals. Excludes a jstat table that duplicates the data of another run.
    const std::vector<const Run*>& getRuns() const { return m_runs; }
    bool isIncludedInTotals(const Run& run) const { return std::ranges::binary_search(m_runs, &run); }

    bool hasEventsInRun(const Run& run) const
    {
        return std::ranges::any_of(getRunSegments(run), [](const ViewSegment& segment) {
            return segment.rows.from < segment.rows.to;
        });
    }

    /// True if `segment` extends to the end of its run.
    static bool reachesRunEnd(const ViewSegment& segment)
    {
        return segment.slice.rows.to == segment.run->getEndRow()
            && !(segment.slice.time.to <= segment.run->getEndTime());
    }
    bool endsWithJvmExit(const Run& run) const
    {
        return m_log->hasJvmExited(run) && std::ranges::any_of(getRunSegments(run), reachesRunEnd);
    }

    bool containsEvent(const ViewSegment& segment, EventIndex row) const
    {
        return segment.slice.containsStartOf(getEvents(), row);
    }

    bool shouldParallelize() const { return m_spannedRowCount >= minParallelEventCount; }
    EventIndexSpan getPauses() const { return m_lists.pauses.getIndices(); }
    EventIndexSpan getEventsOfKind(EventKind kind) const
    {
        return m_lists.byKind.at(static_cast<std::size_t>(kind)).getIndices();
    }
    EventIndexSpan getFullGcs() const { return getEventsOfKind(EventKind::Full); }
    EventIndexSpan getEventsWithMarker(Marker marker) const
    {
        return m_lists.byMarker.at(static_cast<std::size_t>(marker)).getIndices();
    }
    EventIndexSpan selectEvents(EventSelector selector) const;
    bool hasEventsOfKind(EventKind kind) const { return !getEventsOfKind(kind).empty(); }
    std::vector<EventIndex> collectEvents() const;

    /// Unknown if no run has timestamps.
    Duration computeLogDuration() const;

    static EventIndexSpan getSubrange(EventIndexSpan rows, EventIndex first, EventIndex end)
    {
        return {std::ranges::lower_bound(rows, first), std::ranges::lower_bound(rows, end)};
    }
    static EventIndexSpan getSubrange(EventIndexSpan rows, const Run& run)
    {
        return getSubrange(rows, run.getFirstRow(), run.getEndRow());
    }
    static EventIndexSpan getSubrange(EventIndexSpan rows, const ViewSegment& segment)
    {
        return getSubrange(rows, segment.rows.from, segment.rows.to);
    }

private:
    struct EventIndexLists {
        EventIndexList pauses;
        std::array<EventIndexList, eventKindCount> byKind;
        std::array<EventIndexList, markerCount> byMarker;
    };

    void addSegments(const Slice& slice);
    static void indexEvents(EventIndexLists& lists, const EventBatch& sourceBatch);
    void trimSegment(ViewSegment& segment) const;

    const GcLog* m_log;
    std::vector<ViewSegment> m_segments;
    std::vector<const Run*> m_runs;
    std::size_t m_spannedRowCount = 0;
    EventIndexLists m_lists;
};

} // namespace gclens
