#pragma once

#include "core/diagnosis/report.h"

#include <QTableView>

class QStandardItemModel;

namespace gclens {

/// A compact table with row selection and a message for the empty state. Ctrl+C copies the selected rows.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(const QString& name, QWidget* parent = nullptr);

    void setModel(QAbstractItemModel* model) override;
    void setEmptyMessage(const QString& text);
    /// Replaces the model with a sortable model that contains `table`.
    void showTable(const TextTable& table);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Hides the empty columns, and sizes and aligns the others by their content.
    void fitColumns(const TextTable& table);

    QString m_emptyMessage;
    QStandardItemModel* m_items = nullptr;
};

} // namespace gclens
