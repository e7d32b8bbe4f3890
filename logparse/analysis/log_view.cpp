#include "logparse/analysis/log_view.h"

#include "logparse/analysis/incremental_fold.h"

namespace gclens {

LogView::LogView(const GcLog& log)
    : LogView(log, resolveSelection(log))
{
}

LogView::LogView(const GcLog& log, const std::vector<Slice>& slices)
    : m_log(&log)
{
    const bool isSingleRun = !slices.empty() && slices.front().runIndex == slices.back().runIndex;
    for (const Slice& slice : slices) {
        const Run& run = log.runs[slice.runIndex];
        const bool isSameRun = !m_runs.empty() && m_runs.back() == &run;
        if (!isSameRun && (isSingleRun || !run.isDuplicate))
            m_runs.push_back(&run);
        addSegments(slice);
    }
    m_lists = foldEvents<EventIndexLists>(
        FoldScope(*this), [](EventIndexLists& lists, const EventBatch& batch) { indexEvents(lists, batch); });
    for (ViewSegment& segment : m_segments) {
        trimSegment(segment);
        m_spannedRowCount += segment.rows.getLength();
    }
}

EventIndexSpan LogView::selectEvents(EventSelector selector) const
{
    if (const auto* kind = std::get_if<EventKind>(&selector))
        return getEventsOfKind(*kind);
    if (const auto* marker = std::get_if<Marker>(&selector))
        return getEventsWithMarker(*marker);
    return getPauses();
}

LogView LogView::selectRun(const Run& run) const
{
    const std::span<const ViewSegment> segments = getRunSegments(run);
    Slice slice = segments.front().slice;
    slice.rows.to = segments.back().slice.rows.to;
    return {*m_log, {slice}};
}

void LogView::addSegments(const Slice& slice)
{
    const Run& run = m_log->runs[slice.runIndex];
    for (const ContiguousSegment& contiguousSegment : run.segments) {
        ViewSegment segment{
            &run,
            slice,
            contiguousSegment.rows.from,
            {contiguousSegment.time.from.clampMin(slice.time.from), contiguousSegment.time.to}};
        segment.slice.rows.from = std::max(slice.rows.from, contiguousSegment.rows.from);
        segment.slice.rows.to
            = std::max(segment.slice.rows.from, std::min(slice.rows.to, contiguousSegment.rows.to));
        segment.rows = segment.slice.rows;
        if (slice.time.to < segment.time.to)
            segment.time.to = slice.time.to;
        segment.time.to = segment.time.to.clampMin(segment.time.from);
        m_segments.push_back(segment);
    }
}

void LogView::indexEvents(EventIndexLists& lists, const EventBatch& sourceBatch)
{
    const EventBatch batch = sourceBatch; // A local copy can be kept in registers.
    const EventTable& table = batch.events;
    const std::size_t expectedCount = batch.capacityHint;
    for (EventIndex first = batch.rows.from, end = 0; first < batch.rows.to; first = end) {
        // Consecutive events often have the same kind and markers, so append them as one range.
        const bool isInView = batch.containsEvent(first);
        const EventKind kind = table.getKind(first);
        const Markers markers = table.getMarkers(first);
        for (end = first + 1; end < batch.rows.to && batch.containsEvent(end) == isInView; ++end) {
            if (isInView && (table.getKind(end) != kind || table.getMarkers(end) != markers))
                break;
        }
        if (!isInView)
            continue;
        lists.byKind[static_cast<std::size_t>(kind)].append(first, end, expectedCount);
        if (isPause(kind))
            lists.pauses.append(first, end, expectedCount);
        markers.forEach([&](Marker marker) {
            lists.byMarker[static_cast<std::size_t>(marker)].append(first, end, expectedCount);
        });
    }
}

/// Shrinks the row range of `segment` to its first and last events in the view.
void LogView::trimSegment(ViewSegment& segment) const
{
    EventIndex first = segment.rows.to;
    EventIndex end = 0;
    for (const EventIndexList& list : m_lists.byKind) {
        if (const EventIndexSpan rows = getSubrange(list.getIndices(), segment); !rows.empty()) {
            first = std::min(first, rows.front());
            end = std::max(end, rows.back() + 1);
        }
    }
    segment.rows = {first, std::max(first, end)};
}

std::vector<EventIndex> LogView::collectEvents() const
{
    std::vector<EventIndex> rows;
    rows.reserve(m_spannedRowCount);
    for (const ViewSegment& segment : m_segments) {
        for (EventIndex row = segment.rows.from; row < segment.rows.to; ++row) {
            if (containsEvent(segment, row))
                rows.push_back(row);
        }
    }
    return rows;
}

Duration LogView::computeLogDuration() const
{
    Duration total;
    for (const ViewSegment& segment : m_segments) {
        if (const Duration length = segment.time.getLength();
            length.hasValue() && isIncludedInTotals(*segment.run))
            total = total.valueOr(0s) + length;
    }
    return total;
}

} // namespace gclens
