#include "app/window/log/event_model.h"

#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"

#include <QTimer>
#include <fmt/format.h>

namespace gclens {
namespace {

std::string formatStartTime(const GcLog& log, EventIndex row)
{
    if (const WallTime date = log.getDate(row); date.hasValue())
        return formatDate(date) + formatIsoDateTime(date).substr(19, 4);
    const Duration uptime = log.getUptime(row);
    return uptime.hasValue() ? fmt::format("{:.3f} s", uptime.toSeconds()) : "";
}

std::string formatCell(const GcLog& log, EventIndex row, EventField field)
{
    const EventTable& events = log.events;
    const auto formatSize = [](Bytes bytes) { return bytes.hasValue() ? formatBytes(bytes) : ""; };
    switch (field) {
    case EventField::Start: return formatStartTime(log, row);
    case EventField::Kind: return std::string(getEventTitle(log, row));
    case EventField::Duration:
        return events.getDuration(row).hasValue() ? formatDuration(events.getDuration(row)) : "";
    case EventField::Cause: return std::string(log.getCauseText(row));
    case EventField::HeapBefore: return formatSize(events.getOccupancy(row, MemoryPool::Heap).usedBefore);
    case EventField::HeapAfter: return formatSize(events.getOccupancy(row, MemoryPool::Heap).usedAfter);
    case EventField::Markers: return fmt::format("{}", fmt::join(events.getMarkers(row).getNames(), " "));
    case EventField::GcId:
        return events.getGcId(row).hasValue() ? std::to_string(events.getGcId(row).getCount()) : "";
    case EventField::Line:
        return events.getLocation(row).lineNumber > 0 ? std::to_string(events.getLocation(row).lineNumber)
                                                      : "";
    }
    return {};
}

} // namespace

void EventModel::setRows(ViewPtr view, EventList rows)
{
    const bool isAppendOnly = m_insertedRowCount > 0 && rows.hasPrefix(m_rows);
    if (!isAppendOnly)
        beginResetModel();
    m_view = std::move(view);
    m_rows = std::move(rows);
    if (isAppendOnly) {
        // The previously last event may have been updated with more fields.
        emit dataChanged(index(0, 0), index(m_insertedRowCount - 1, columnCount({}) - 1));
    } else {
        m_insertedRowCount = std::min(m_peakRowCount, static_cast<int>(m_rows.size()));
        endResetModel();
    }
    insertNextBatch();
}

void EventModel::insertNextBatch()
{
    // QHeaderView allocates a record per row. Allocating millions at once would block the GUI thread.
    constexpr int batchSize = 400'000;
    const auto totalRowCount = static_cast<int>(m_rows.size());
    if (const int nextRowCount = std::min(totalRowCount, m_peakRowCount + batchSize);
        nextRowCount > m_insertedRowCount) {
        beginInsertRows({}, m_insertedRowCount, nextRowCount - 1);
        m_insertedRowCount = nextRowCount;
        m_peakRowCount = std::max(m_peakRowCount, nextRowCount);
        endInsertRows();
    }
    if (m_insertedRowCount < totalRowCount)
        QTimer::singleShot(1ms, this, &EventModel::insertNextBatch);
    else
        emit allRowsInserted();
}

int EventModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_insertedRowCount;
}

int EventModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(EventField::GcId) + 1;
}

QVariant EventModel::data(const QModelIndex& index, int role) const
{
    using enum EventField;
    const auto field = static_cast<EventField>(index.column());
    if (role == Qt::TextAlignmentRole && field != Kind && field != Cause && field != Markers)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    return toQString(formatCell(m_view->getLog(), m_rows[static_cast<std::size_t>(index.row())], field));
}

QVariant EventModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Start time"),    tr("Kind"),    tr("Duration"), tr("Cause"), tr("Heap before GC"),
                       tr("Heap after GC"), tr("Markers"), tr("Line"),     tr("GC id")}
        .value(section);
}

} // namespace gclens
