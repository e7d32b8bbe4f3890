#pragma once

#include "app/window/threads/thread_rows.h"
#include "jvmreports/threads/stack_groups.h"

#include <QStyledItemDelegate>
#include <QWidget>

namespace gclens {

QColor getThreadStateColor(threads::ThreadState state, const QPalette& palette);

/// The number of threads in each state. It is also the legend of the state colours.
class ThreadStateLegend : public QWidget {
    Q_OBJECT

public:
    ThreadStateLegend();

    void showCounts(const threads::StateCounts& counts);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString formatEntry(threads::ThreadState state) const;

    threads::StateCounts m_counts{};
};

/// Paints one cell for each dump, in the colour of the thread's state. `query` must outlive it.
class ThreadStateDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    ThreadStateDelegate(const ThreadQuery& query, QObject* parent);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override;

signals:
    void dumpClicked(int dumpIndex);

private:
    double computeCellWidth(const QRect& rect) const;

    const ThreadQuery& m_query;
};

} // namespace gclens
