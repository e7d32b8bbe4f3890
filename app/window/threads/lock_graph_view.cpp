#include "app/window/threads/lock_graph_view.h"

#include "app/window/threads/state_views.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "logparse/analysis/health.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace gclens {
namespace {

constexpr int graphMargin = 16;
constexpr int graphColumnGap = 14;
constexpr int graphRowGap = 26;
constexpr int cycleEdgeWidth = 20; // The edge that closes a cycle runs left of the nodes.

QString toNodeText(const std::string& text)
{
    return toQString(sanitizeText(text.substr(0, TreeCell::maxDisplayedLength))).simplified();
}

/// Draws the polyline with an arrowhead at its last point.
void drawGraphArrow(QPainter& painter, const QPolygonF& points, const QColor& color, double lineWidth)
{
    const QLineF direction = QLineF(points.back(), points[points.size() - 2]).unitVector();
    const QPointF back = direction.p2() - direction.p1();
    const QPointF side(back.y(), -back.x());
    QPolygonF line = points;
    line.back() += 6 * back;
    painter.setPen(QPen(color, lineWidth, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    painter.drawPolyline(line);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(
        QPolygonF{points.back(), points.back() + 7 * back + 4 * side, points.back() + 7 * back - 4 * side});
}

} // namespace

LockGraphView::LockGraphView()
{
    setObjectName(QStringLiteral("lock-graph"));
    setAccessibleName(tr("Lock graph"));
    setFrameShape(NoFrame);
    verticalScrollBar()->setSingleStep(graphRowGap);
    horizontalScrollBar()->setSingleStep(graphRowGap);
}

void LockGraphView::showQuery(const ThreadQuery& query)
{
    const auto buildDiagram = [query] {
        threads::ThreadFilter filter(query.searchText);
        return buildLockDiagram(query.getDump(), query.getLockGraph(), filter);
    };
    runFallibleTask(this, m_task.renewToken(), buildDiagram,
                    [this, query](std::expected<threads::LockDiagram, QString> diagram) {
                        m_query = query;
                        m_diagram = std::move(diagram).value_or(threads::LockDiagram());
                        QStringList titles;
                        for (const threads::DiagramTree& tree : m_diagram.trees) {
                            for (const threads::DiagramNode& node : tree.nodes)
                                titles.append(toNodeText(node.title));
                        }
                        setAccessibleDescription(titles.join(QStringLiteral(", ")));
                        layOutTrees();
                    });
}

void LockGraphView::markThread(threads::ThreadIndex thread)
{
    m_markedThread = thread;
    viewport()->update();
}

/// The trees flow from left to right, and wrap.
void LockGraphView::layOutTrees()
{
    const int digitWidth = fontMetrics().horizontalAdvance(u'0');
    int maxColumnCount = 1;
    for (const threads::DiagramTree& tree : m_diagram.trees)
        maxColumnCount = std::max(maxColumnCount, tree.columnCount);
    const int freeWidth
        = maximumViewportSize().width() - 2 * graphMargin - 2 * (cycleEdgeWidth + graphColumnGap);
    m_nodeSize = {std::clamp(freeWidth / maxColumnCount - graphColumnGap, 22 * digitWidth, 30 * digitWidth),
                  2 * fontMetrics().height() + spacing::medium};
    m_treeOrigins.clear();
    QPoint next(graphMargin, graphMargin);
    QSize contentSize(0, 0);
    for (const threads::DiagramTree& tree : m_diagram.trees) {
        const int width = cycleEdgeWidth + tree.columnCount * (m_nodeSize.width() + graphColumnGap);
        if (next.x() > graphMargin && next.x() + width > viewport()->width())
            next = {graphMargin, contentSize.height() + graphMargin};
        m_treeOrigins.emplace_back(next.x() + cycleEdgeWidth, next.y());
        contentSize = contentSize.expandedTo(
            {next.x() + width,
             next.y() + tree.rowCount * (m_nodeSize.height() + graphRowGap) - graphColumnGap});
        next.rx() += width + graphColumnGap;
    }
    m_contentHeight = contentSize.height();
    horizontalScrollBar()->setRange(0, contentSize.width() - viewport()->width());
    horizontalScrollBar()->setPageStep(viewport()->width());
    verticalScrollBar()->setRange(
        0, m_contentHeight + (m_diagram.omittedLockCount > 0 ? graphRowGap : 0) - viewport()->height());
    verticalScrollBar()->setPageStep(viewport()->height());
    viewport()->update();
}

QRect LockGraphView::getNodeRect(std::size_t treeIndex, const threads::DiagramNode& node) const
{
    return {m_treeOrigins[treeIndex]
                + QPoint(node.column * (m_nodeSize.width() + graphColumnGap) - horizontalScrollBar()->value(),
                         node.row * (m_nodeSize.height() + graphRowGap) - verticalScrollBar()->value()),
            m_nodeSize};
}

const threads::DiagramNode* LockGraphView::findNode(QPoint position) const
{
    for (std::size_t treeIndex = 0; treeIndex < m_diagram.trees.size(); ++treeIndex) {
        for (const threads::DiagramNode& node : m_diagram.trees[treeIndex].nodes) {
            if (getNodeRect(treeIndex, node).contains(position))
                return &node;
        }
    }
    return nullptr;
}

void LockGraphView::drawEdge(QPainter& painter, std::size_t treeIndex, const threads::DiagramNode& node) const
{
    constexpr int edgeIndent = 28;
    const threads::DiagramNode& target = m_diagram.trees[treeIndex].nodes[*node.target];
    const QRectF from = getNodeRect(treeIndex, node);
    const QRectF to = getNodeRect(treeIndex, target);
    if (!from.united(to).adjusted(-cycleEdgeWidth, 0, 0, 0).intersects(viewport()->rect()))
        return;
    const QColor color
        = node.isInCycle ? getHealthColor(Health::Critical, palette()) : palette().placeholderText().color();
    const double lineWidth = node.isInCycle ? 2 : 1;
    const double pixelOffset = node.isInCycle ? 0 : 0.5;
    if (target.row > node.row) {
        const double x = from.left() - cycleEdgeWidth;
        drawGraphArrow(painter,
                       {{from.left(), from.center().y()},
                        {x, from.center().y()},
                        {x, to.center().y()},
                        {to.left(), to.center().y()}},
                       color, lineWidth);
        return;
    }
    const QPointF start(from.left() + edgeIndent + pixelOffset, from.top());
    if (node.column == target.column) {
        drawGraphArrow(painter, {start, {start.x(), to.bottom()}}, color, lineWidth);
    } else {
        const double y = std::floor(to.center().y()) + pixelOffset;
        drawGraphArrow(painter, {start, {start.x(), y}, {to.right(), y}}, color, lineWidth);
    }
    painter.setPen(color);
    painter.drawText(QRectF(start.x() + spacing::medium, to.bottom(), from.width(), graphRowGap),
                     Qt::AlignVCenter, node.isLock ? tr("held by") : tr("waits for"));
}

void LockGraphView::drawNode(QPainter& painter, const QRect& rect, const threads::DiagramNode& node) const
{
    const QColor background = palette().base().color();
    const QColor criticalColor = getHealthColor(Health::Critical, palette());
    const bool isMarked = !node.isLock && node.thread == m_markedThread;
    const QColor tint = node.isInCycle ? criticalColor : palette().placeholderText().color();
    painter.setPen(isMarked ? QPen(palette().link(), 2) : QPen(blendColors(background, tint, 0.55F), 1));
    painter.setBrush(node.isLock ? blendColors(background, tint, 0.13F) : background);
    const double radius = node.isLock ? rect.height() / 2.0 : 4;
    painter.drawRoundedRect(isMarked ? QRectF(rect) : QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius,
                            radius);
    if (!node.isLock)
        painter.fillRect(rect.left() + 6, rect.top() + 6, 4, rect.height() - 12,
                         getThreadStateColor(m_query.getDump().threads[node.thread].state, palette()));
    const QRect textRect = rect.adjusted(17, spacing::small, node.isLock ? -12 : -6, -spacing::small);
    const auto drawLine = [&](const std::string& text, Qt::Alignment alignment, const QBrush& brush) {
        painter.setPen(brush.color());
        painter.drawText(
            textRect, static_cast<int>(alignment),
            painter.fontMetrics().elidedText(toNodeText(text), Qt::ElideMiddle, textRect.width()));
    };
    painter.setFont(font());
    drawLine(node.title, Qt::AlignTop, palette().text());
    painter.setFont(scaleFont(font(), fontScale::caption));
    drawLine(node.subtitle, Qt::AlignBottom, palette().placeholderText());
}

void LockGraphView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.setPen(palette().placeholderText().color());
    if (m_diagram.trees.empty() && m_query.analysis) {
        const QString message = !m_query.getDump().hasLockData
            ? tr("Thread.dump_to_file names no locks before JDK 25. Use jstack -l.")
            : m_query.getLockGraph().locks.empty()
            ? tr("No thread waits to acquire a lock in this dump.")
            : tr("No thread that holds or awaits a contended lock matches.");
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, message);
    }
    if (m_diagram.omittedLockCount > 0)
        painter.drawText(graphMargin, m_contentHeight + graphRowGap / 2 - verticalScrollBar()->value(),
                         tr("%1 more locks are only in the table.")
                             .arg(toQString(formatCount(m_diagram.omittedLockCount))));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(scaleFont(font(), fontScale::caption));
    for (std::size_t treeIndex = 0; treeIndex < m_diagram.trees.size(); ++treeIndex) {
        for (const threads::DiagramNode& node : m_diagram.trees[treeIndex].nodes) {
            if (node.target)
                drawEdge(painter, treeIndex, node);
            if (const QRect rect = getNodeRect(treeIndex, node); rect.intersects(viewport()->rect()))
                drawNode(painter, rect, node);
        }
    }
}

void LockGraphView::resizeEvent(QResizeEvent* /*event*/)
{
    layOutTrees();
}

void LockGraphView::mousePressEvent(QMouseEvent* event)
{
    if (const threads::DiagramNode* node = findNode(event->pos()))
        emit threadClicked(node->thread);
}

bool LockGraphView::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* helpEvent = static_cast<QHelpEvent*>(event);
    const threads::DiagramNode* node = findNode(helpEvent->pos());
    QToolTip::showText(helpEvent->globalPos(),
                       node ? formatPlainToolTip(toNodeText(node->title) + u'\n' + toNodeText(node->subtitle))
                            : QString(),
                       this);
    return true;
}

} // namespace gclens
