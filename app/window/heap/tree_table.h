#pragma once

#include "app/window/heap/tree_model.h"

#include <QTreeView>

#include <unordered_map>

namespace gclens {

/// The view of every table and tree on the Heap page. It sorts, copies and exports its rows, and preserves
/// the expanded rows and the current row when they are loaded again.
class TreeTable : public QTreeView {
    Q_OBJECT

public:
    /// The first column takes the width that the others leave, if it is of Kind::Text.
    TreeTable(const char* objectName, const QString& accessibleName, std::vector<TreeColumn> columns);

    /// Also resets the order, and which rows are expanded.
    void setColumns(std::vector<TreeColumn> columns);
    /// Like setColumns(), with the current columns.
    void removeRows() { setColumns(m_model->getColumns()); }
    void setSource(RowSource source);
    void setEmptyMessage(const QString& text);
    /// Expands the rows with the TreeRow::key values `keys`, from the top level, and selects the last.
    void revealRow(const std::vector<std::uint64_t>& keys);

    /// Emits rootPathsRequested() for the objects of the selected rows.
    void requestRootPaths();
    /// Asks for a path, and writes the listed rows to it as CSV.
    void exportRows();

signals:
    void objectSelected(std::uint32_t object);
    /// A double click or Enter.
    void objectActivated(std::uint32_t object);
    void rootPathsRequested(const gclens::ObjectSelection& selection, const QString& description);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void fitColumns();
    void restoreRows(const QModelIndex& parent, int firstRow, int lastRow);
    void activateRow(const QModelIndex& index);
    /// Returns each listed row with its depth, from top to bottom.
    std::vector<std::pair<TreeRowPtr, int>> collectSelectedRows() const;
    void visitListedRows(const std::function<void(const QModelIndex&, int depth)>& visitor) const;
    void copyRows();

    TreeModel* m_model;
    QString m_emptyMessage;
    std::unordered_map<std::uint64_t, bool> m_expansionByPathKey;
    std::optional<std::uint64_t> m_currentPathKey;
    bool m_isRestoring = false;
};

} // namespace gclens
