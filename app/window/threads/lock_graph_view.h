#pragma once

#include "app/window/heap/fallible_task.h"
#include "app/window/threads/thread_rows.h"
#include "jvmreports/threads/lock_diagram.h"

#include <QAbstractScrollArea>

namespace gclens {

/// Draws the wait-for graph of a dump. Each arrow points up: from a thread to the lock that it waits for, and
/// from a lock to its owner.
class LockGraphView : public QAbstractScrollArea {
    Q_OBJECT

public:
    LockGraphView();

    void showQuery(const ThreadQuery& query);
    /// Outlines the node of `thread`.
    void markThread(threads::ThreadIndex thread);

signals:
    void threadClicked(std::uint32_t thread);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void layOutTrees();
    QRect getNodeRect(std::size_t treeIndex, const threads::DiagramNode& node) const;
    const threads::DiagramNode* findNode(QPoint position) const;
    void drawEdge(QPainter& painter, std::size_t treeIndex, const threads::DiagramNode& node) const;
    void drawNode(QPainter& painter, const QRect& rect, const threads::DiagramNode& node) const;

    ThreadQuery m_query;
    threads::LockDiagram m_diagram;
    std::vector<QPoint> m_treeOrigins;
    QSize m_nodeSize;
    int m_contentHeight = 0;
    std::optional<threads::ThreadIndex> m_markedThread;
    TaskCanceller m_task;
};

} // namespace gclens
