#pragma once

#include "app/window/shell/document.h"
#include "logparse/analysis/event_query.h"

#include <QAbstractTableModel>

namespace gclens {

/// Table model of an event list. It stores only event indices, and formats cell text on demand.
class EventModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    const EventList& getRows() const { return m_rows; }
    /// If `rows` only appends to the current list, views keep their selection and scroll position. A long
    /// list is inserted in batches.
    void setRows(ViewPtr view, EventList rows);

    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// Emitted after the last batch of rows has been inserted.
    void allRowsInserted();

private:
    void insertNextBatch();

    ViewPtr m_view;
    EventList m_rows;
    int m_insertedRowCount = 0;
    int m_peakRowCount = 0;
};

} // namespace gclens
