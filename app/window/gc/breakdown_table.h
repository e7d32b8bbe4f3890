#pragma once

#include "app/window/gc/breakdown.h"

#include <QHash>
#include <QTreeWidget>

namespace gclens {

/// Shows the rows of a Breakdown. Its size hint fits them. Ctrl+C copies the selected rows.
class BreakdownTable : public QTreeWidget {
    Q_OBJECT

public:
    explicit BreakdownTable(QWidget* parent = nullptr);

    /// Preserves the current row and what the user has expanded or collapsed.
    void showBreakdown(const Breakdown& breakdown);
    /// Above this count, the table scrolls instead of growing.
    void setMaxVisibleRowCount(int count) { m_maxVisibleRowCount = count; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {}; }

signals:
    void eventRequested(gclens::EventIndex row);
    void sizeHintChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QTreeWidgetItem* addItem(const Breakdown::Row& row, const std::vector<std::size_t>& columns,
                             QTreeWidgetItem* parentItem);
    void fitColumns();

    std::vector<int> m_contentWidths;
    QHash<QString, bool> m_expansionByPath;
    int m_barColumn = -1;
    int m_maxVisibleRowCount = 16;
};

} // namespace gclens
