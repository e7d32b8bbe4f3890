#include "app/window/profile/flame_graph_view.h"

#include "app/report/flame_graph_style.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/styling.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace gclens {

FlameGraphView::FlameGraphView()
{
    setObjectName(QStringLiteral("flame-graph"));
    setAccessibleName(tr("Flame graph"));
    setFrameShape(NoFrame);
    setFont(scaleFont(font(), fontScale::caption));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // The depth depends on the width, so a scroll bar on demand could appear and disappear without end.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setMouseTracking(true);
}

void FlameGraphView::setTree(TreePtr tree, const QString& emptyMessage)
{
    const bool keepsZoom
        = m_tree && m_tree->getDirection() == tree->getDirection() && m_tree->getKind() == tree->getKind();
    m_focusNode = keepsZoom ? tree->findNode(m_tree->getPath(m_focusNode)) : jfr::CallTree::rootIndex;
    m_tree = std::move(tree);
    m_emptyMessage = emptyMessage;
    m_isNameMatched.clear();
    updateBoxes();
    if (!keepsZoom)
        verticalScrollBar()->setValue(0);
}

void FlameGraphView::setMatches(std::vector<bool> isNameMatched)
{
    m_isNameMatched = std::move(isNameMatched);
    viewport()->update();
}

void FlameGraphView::setSelectedMethod(std::string method)
{
    m_selectedMethod = std::move(method);
    viewport()->update();
}

void FlameGraphView::updateBoxes()
{
    constexpr double minWidthPixels = 1.5;
    setCurrentBox(nullptr);
    if (m_tree)
        m_boxes = m_tree->layOutBoxes(m_focusNode, minWidthPixels / std::max(1, viewport()->width()));
    const int height = m_boxes.empty() ? 0 : (m_boxes.back().depth + 1) * getRowHeight() + spacing::medium;
    verticalScrollBar()->setRange(0, std::max(0, height - viewport()->height()));
    verticalScrollBar()->setSingleStep(getRowHeight());
    verticalScrollBar()->setPageStep(viewport()->height());
    viewport()->update();
}

QRect FlameGraphView::computeRect(const Box& box) const
{
    const int width = viewport()->width() - 2 * spacing::medium;
    const int left = qRound(box.extent.from * width);
    const int boxWidth = qRound(box.extent.to * width) - left;
    return {spacing::medium + left, box.depth * getRowHeight() - verticalScrollBar()->value(),
            boxWidth > 3 ? boxWidth - 1 : boxWidth, getRowHeight() - 1};
}

QRect FlameGraphView::findFrameRect(std::string_view method) const
{
    const auto box = std::ranges::find(m_boxes, method,
                                       [this](const Box& other) { return m_tree->getName(other.node); });
    return box == m_boxes.end() ? QRect() : computeRect(*box);
}

std::span<const FlameGraphView::Box> FlameGraphView::findRows(int firstDepth, int lastDepth) const
{
    return {std::ranges::lower_bound(m_boxes, firstDepth, {}, &Box::depth),
            std::ranges::upper_bound(m_boxes, lastDepth, {}, &Box::depth)};
}

const FlameGraphView::Box* FlameGraphView::findBox(int depth, double x, bool allowsNeighbour) const
{
    const std::span<const Box> row = findRows(depth, depth);
    const auto box
        = std::ranges::partition_point(row, [x](const Box& other) { return other.extent.to <= x; });
    if (box == row.end())
        return allowsNeighbour && !row.empty() ? &row.back() : nullptr;
    return allowsNeighbour || box->extent.from <= x ? &*box : nullptr;
}

const FlameGraphView::Box* FlameGraphView::findBoxAt(QPoint position) const
{
    return findBox((position.y() + verticalScrollBar()->value()) / getRowHeight(),
                   (position.x() + 0.5 - spacing::medium) / (viewport()->width() - 2 * spacing::medium));
}

void FlameGraphView::setCurrentBox(const Box* box)
{
    if (std::exchange(m_currentBox, box) == box)
        return;
    const QString text = box ? QStringLiteral("%1: %2").arg(toQString(m_tree->getName(box->node)),
                                                            toQString(m_tree->describeWeight(box->node)))
                             : QString();
    setAccessibleDescription(text);
    emit frameDescribed();
    viewport()->update();
}

void FlameGraphView::zoomToNode(jfr::CallTree::NodeIndex node)
{
    constexpr int visibleAncestorCount = 3;
    m_focusNode = node;
    updateBoxes();
    const auto box = std::ranges::find(m_boxes, node, &Box::node);
    if (box == m_boxes.end())
        return;
    setCurrentBox(&*box);
    verticalScrollBar()->setValue((box->depth - visibleAncestorCount) * getRowHeight());
    emit methodSelected(node == jfr::CallTree::rootIndex ? std::string()
                                                         : std::string(m_tree->getName(node)));
}

void FlameGraphView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    const QColor background = palette().base().color();
    painter.fillRect(viewport()->rect(), background);
    if (m_boxes.empty()) {
        painter.setPen(palette().placeholderText().color());
        painter.drawText(viewport()->rect().marginsRemoved(QMargins() + spacing::large),
                         Qt::AlignCenter | Qt::TextWordWrap, m_tree ? m_emptyMessage : tr("Loading…"));
        return;
    }
    const QFontMetrics metrics = fontMetrics();
    const int minLabelWidth = 4 * metrics.averageCharWidth() + 2 * spacing::small;
    const int top = verticalScrollBar()->value();
    std::vector<QRect> outlines;
    for (const Box& box : findRows(top / getRowHeight(), (top + viewport()->height()) / getRowHeight())) {
        const QRect rect = computeRect(box);
        const std::string_view name = m_tree->getName(box.node);
        const bool isMatch
            = !m_isNameMatched.empty() && m_isNameMatched[m_tree->getNodes()[box.node].nameIndex];
        // An ancestor is wider than it is drawn.
        const bool isDimmed = m_isNameMatched.empty() ? box.node < m_focusNode : !isMatch;
        const QColor color = QColor::fromRgb(selectFlameColor(*m_tree, box.node));
        painter.fillRect(rect, isDimmed ? blendColors(background, color, 0.22F) : color);
        if (&box == m_currentBox || name == m_selectedMethod)
            outlines.push_back(rect);
        if (rect.width() < minLabelWidth)
            continue;
        const QRect textRect = rect.adjusted(spacing::small, 0, -2, 0);
        const auto fitsWidth = [&](std::string_view text) {
            // The first condition avoids measuring most of the texts that are too long.
            return std::ssize(text) * metrics.averageCharWidth() < 2L * textRect.width()
                && metrics.horizontalAdvance(toQString(text)) <= textRect.width();
        };
        const QString label = metrics.elidedText(toQString(selectFlameLabel(name, fitsWidth)), Qt::ElideRight,
                                                 textRect.width());
        painter.setPen(isDimmed ? palette().placeholderText().color() : QColor::fromRgb(flameTextColor));
        painter.drawText(textRect.left(),
                         rect.top() + (rect.height() - metrics.height() + 1) / 2 + metrics.ascent(), label);
    }
    painter.setPen(palette().text().color());
    for (const QRect& rect : outlines)
        painter.drawRect(rect.adjusted(0, 0, -1, -1));
}

void FlameGraphView::resizeEvent(QResizeEvent* /*event*/)
{
    updateBoxes();
}

bool FlameGraphView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Leave)
        setCurrentBox(nullptr);
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* helpEvent = static_cast<QHelpEvent*>(event);
    if (const Box* box = findBoxAt(helpEvent->pos()))
        QToolTip::showText(helpEvent->globalPos(),
                           formatPlainToolTip(toQString(m_tree->getName(box->node)) + u'\n'
                                              + toQString(m_tree->describeWeight(box->node))),
                           viewport(), computeRect(*box));
    return true;
}

void FlameGraphView::mouseMoveEvent(QMouseEvent* event)
{
    setCurrentBox(findBoxAt(event->pos()));
    viewport()->setCursor(m_currentBox ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void FlameGraphView::mousePressEvent(QMouseEvent* event)
{
    if (const Box* box = findBoxAt(event->pos()); box && event->button() == Qt::LeftButton)
        zoomToNode(box->node);
}

void FlameGraphView::keyPressEvent(QKeyEvent* event)
{
    if (m_boxes.empty()) {
        QAbstractScrollArea::keyPressEvent(event);
        return;
    }
    const Box* const current = m_currentBox ? m_currentBox : &m_boxes.front();
    const std::span<const Box> row = findRows(current->depth, current->depth);
    const double x = current->extent.from + 1e-9;
    const Box* next = nullptr;
    switch (event->key()) {
    case Qt::Key_Left: next = current == &row.front() ? current : current - 1; break;
    case Qt::Key_Right: next = current == &row.back() ? current : current + 1; break;
    case Qt::Key_Up: next = findBox(current->depth - 1, x, true); break;
    case Qt::Key_Down: next = findBox(current->depth + 1, x, true); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: zoomToNode(current->node); return;
    case Qt::Key_Backspace: zoomToNode(m_tree->getNodes()[m_focusNode].parent); return;
    case Qt::Key_Escape:
    case Qt::Key_Home: zoomToNode(jfr::CallTree::rootIndex); return;
    default:
        if (event->matches(QKeySequence::Copy))
            copyToClipboard(this, toQString(m_tree->getName(current->node)));
        else
            QAbstractScrollArea::keyPressEvent(event);
        return;
    }
    setCurrentBox(next ? next : current);
    const int top = m_currentBox->depth * getRowHeight();
    QScrollBar& scrollBar = *verticalScrollBar();
    scrollBar.setValue(
        std::max(std::min(scrollBar.value(), top), top + getRowHeight() - viewport()->height()));
}

void FlameGraphView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (m_currentBox) {
        menu->addAction(
            tr("&Copy method name"), this,
            [this, name = toQString(m_tree->getName(m_currentBox->node))] { copyToClipboard(this, name); });
    }
    menu->addAction(tr("&Reset zoom"), this, [this] { zoomToNode(jfr::CallTree::rootIndex); })
        ->setEnabled(m_focusNode != jfr::CallTree::rootIndex);
    menu->popup(event->globalPos());
}

} // namespace gclens
