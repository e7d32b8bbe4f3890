#include "logparse/analysis/incremental_fold.h"

namespace gclens {

void FoldScope::forEachBatch(EventRange rows, const std::function<void(const EventBatch&)>& visitor) const
{
    for (const LogView::ViewSegment& segment : m_segments) {
        const EventRange batchRows{std::max(segment.rows.from, rows.from),
                                   std::min(segment.rows.to, rows.to)};
        if (batchRows.from < batchRows.to)
            visitor({m_view,
                     segment,
                     batchRows,
                     {m_segments.front().slice.rows.from, m_segments.back().slice.rows.to}});
    }
}

Checkpoints::Slot* FoldScope::findSlot(std::type_index foldType) const
{
    // With thousands of short runs, checkpoints would use more memory than the events.
    constexpr EventIndex maxCheckpointCount = 256;
    const GcLog& log = m_view.getLog();
    if (!log.checkpoints || m_segments.empty())
        return nullptr;
    const LogView::ViewSegment& first = m_segments.front();
    if (m_segments.back().slice.rows.to - first.contiguousFirstRow <= log.events.size() / maxCheckpointCount)
        return nullptr;

    const bool isRangeSelected = first.slice.isBounded() || first.slice.rows.from != first.contiguousFirstRow;
    // All multi-segment ranges share one slot; otherwise each zoom range would retain its own lists.
    return &log.checkpoints->getSlot(
        {foldType, std::string(m_name),
         isRangeSelected && m_segments.size() > 1 ? ~EventIndex{0} : first.contiguousFirstRow,
         first.run != m_segments.back().run, isRangeSelected});
}

FoldScope::Bounds FoldScope::getBounds() const
{
    const Slice& first = m_segments.front().slice;
    const Slice& last = m_segments.back().slice;
    return {first.rows.from, first.time.from.getCount(), first.time.to.getCount(), last.time.from.getCount(),
            last.time.to.getCount()};
}

EventIndex FoldScope::getCommittedEndRow() const
{
    return std::min(m_view.getLog().committedEventCount, m_segments.back().rows.to);
}

} // namespace gclens
