#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// Consecutive events of one view segment: everything that a step of foldEvents() can read. It omits what
/// changes as a log grows, such as list sizes, end times and the JVM's limits. IncrementalLoader discards all
/// checkpoints if a member that is exposed here changes for an earlier event.
class EventBatch {
public:
    /// `batchRows` is a subrange of the rows of `segment`. `foldRows` covers all segments of the fold.
    EventBatch(const LogView& view, const LogView::ViewSegment& segment, EventRange batchRows,
               EventRange foldRows)
        : events(view.getEvents())
        , strings(view.getLog().stringPool)
        , rows(batchRows)
        , isContinuation(batchRows.from > segment.rows.from)
        , runIndex(static_cast<std::size_t>(segment.run - view.getLog().runs.data()))
        , runFirstRow(segment.run->getFirstRow())
        , contiguousFirstRow(segment.contiguousFirstRow)
        , collector(segment.run->jvm.collector)
        , hasJvmStart(segment.run->hasJvmStart)
        , isFromRecording(segment.run->format->name == Format::jfr->name)
        , counters(segment.run->counters ? &*segment.run->counters : nullptr)
        , capacityHint(foldRows.getLength())
        , m_view(view)
        , m_slice(segment.slice)
        , m_foldFirstRow(foldRows.from)
    {
    }

    /// False for a row that is outside the view's time range.
    bool containsEvent(EventIndex row) const { return m_slice.containsStartOf(events, row); }

    /// The selected events of this batch.
    EventIndexSpan selectEvents(EventSelector selector) const
    {
        return LogView::getSubrange(m_view.selectEvents(selector), rows.from, rows.to);
    }
    /// The selected events of this batch and of all earlier batches of the fold.
    EventIndexSpan selectEventsSoFar(EventSelector selector) const
    {
        return LogView::getSubrange(m_view.selectEvents(selector), m_foldFirstRow, rows.to);
    }

    const EventTable& events;
    const StringPool& strings;
    const EventRange rows;
    const bool isContinuation; ///< An earlier batch contained the start of this segment.
    const std::size_t runIndex;
    const EventIndex runFirstRow;
    const EventIndex contiguousFirstRow;
    const Collector collector;
    const bool hasJvmStart;
    const bool isFromRecording;
    const CounterSeries* const counters; ///< Null unless the run consists of samples.
    const std::size_t capacityHint; ///< Only for reserving memory: the current row count of the fold.

private:
    const LogView& m_view;
    Slice m_slice;
    EventIndex m_foldFirstRow;
};

} // namespace gclens
