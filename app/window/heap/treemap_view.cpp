#include "app/window/heap/treemap_view.h"

#include "app/window/heap/tree_delegate.h"
#include "app/window/widgets/styling.h"
#include "charts/theme.h"
#include "core/formatting.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace gclens {
namespace {

using heapdump::RetentionNode;

/// The squarified layout of Bruls, Huizing and van Wijk. The area that is left stands for the parent's own
/// size and its omitted children.
std::vector<QRectF> squarifyChildren(const RetentionNode& parent, QRectF rect)
{
    const double areaPerByte
        = rect.width() * rect.height() / static_cast<double>(std::max<std::int64_t>(parent.retainedBytes, 1));
    const auto getArea = [&](std::size_t index) {
        return areaPerByte * static_cast<double>(parent.children[index].retainedBytes);
    };
    std::vector<QRectF> rects;
    while (rects.size() < parent.children.size() && rect.width() >= 1 && rect.height() >= 1) {
        const bool isColumn = rect.width() >= rect.height();
        const double side = isColumn ? rect.height() : rect.width();
        const std::size_t begin = rects.size();
        const auto computeWorstAspect = [&](double stripArea, std::size_t last) {
            const double squaredThickness = stripArea * stripArea / (side * side);
            return std::max(getArea(begin) / squaredThickness, squaredThickness / getArea(last));
        };
        std::size_t end = begin + 1;
        double stripArea = getArea(begin);
        for (; end < parent.children.size()
             && computeWorstAspect(stripArea + getArea(end), end) <= computeWorstAspect(stripArea, end - 1);
             ++end)
            stripArea += getArea(end);
        const double thickness = stripArea / side;
        for (double offset = 0; rects.size() < end;) {
            const double length = getArea(rects.size()) / thickness;
            rects.push_back(isColumn ? QRectF(rect.left(), rect.top() + offset, thickness, length)
                                     : QRectF(rect.left() + offset, rect.top(), length, thickness));
            offset += length;
        }
        rect.adjust(isColumn ? thickness : 0, isColumn ? 0 : thickness, 0, 0);
    }
    return rects;
}

} // namespace

TreemapView::TreemapView(DumpPtr dump)
    : m_dump(std::move(dump))
    , m_message(tr("Loading…"))
{
    setObjectName(QStringLiteral("heap-treemap"));
    setAccessibleName(tr("Treemap of retained sizes"));
    setFocusPolicy(Qt::ClickFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumHeight(80);
    loadSummary();
}

void TreemapView::loadSummary()
{
    const auto summarize = [dump = m_dump, root = m_zoomStack.back(), stop = m_canceller.renewToken()] {
        return heapdump::summarizeRetention(*dump, root, {stop});
    };
    runFallibleTask(this, m_canceller.getToken(), summarize,
                    [this](const std::expected<RetentionNode, QString>& result) {
                        m_summary = result.value_or(RetentionNode());
                        m_message = result.error_or(tr("No object is strongly reachable."));
                        layOutTiles();
                    });
}

void TreemapView::zoomOut()
{
    if (m_zoomStack.size() > 1) {
        m_zoomStack.pop_back();
        loadSummary();
    }
}

QString TreemapView::getNodeTitle(const RetentionNode& node) const
{
    if (node.object == heapdump::noObject)
        return tr("Heap");
    const QString className = toQString(sanitizeText(m_dump->graph.getDisplayClassName(node.object)));
    const QString simpleName = className.mid(findSimpleNameOffset(className));
    const bool isClass = m_dump->graph.isClassObject(node.object);
    if (node.objectCount > 1)
        return tr("%1 × %2").arg(isClass ? tr("Class") : simpleName,
                                 toQString(formatCount(node.objectCount)));
    if (isClass)
        return tr("class %1").arg(simpleName);
    return node.label.empty() || node.label.starts_with('[')
        ? simpleName
        : toQString(sanitizeText(node.label)) + QStringLiteral(": ") + simpleName;
}

void TreemapView::layOutTiles()
{
    m_tiles.clear();
    if (m_summary.retainedBytes > 0)
        addTile(m_summary, rect().marginsRemoved(QMargins() + spacing::small));
    update();
}

void TreemapView::addTile(const RetentionNode& firstNode, const QRect& rect)
{
    constexpr double minMergedRatio = 0.97;
    const RetentionNode* node = &firstNode;
    QString title = getNodeTitle(*node);
    while (!node->children.empty() && node->children.front().objectCount == 1
           && Bytes(node->children.front().retainedBytes) / Bytes(firstNode.retainedBytes)
               >= minMergedRatio) {
        node = &node->children.front();
        title += QStringLiteral(" › ") + getNodeTitle(*node);
    }
    const QRect innerRect = rect.adjusted(3, fontMetrics().height() + 4, -2, -2);
    const bool hasChildren = !node->children.empty() && innerRect.width() >= 40
        && innerRect.height() >= fontMetrics().height() + 4;
    m_tiles.push_back({rect, node, title, hasChildren});
    if (!hasChildren)
        return;
    for (std::size_t index = 0; const QRectF& childRect : squarifyChildren(*node, innerRect)) {
        // Rounding both corners leaves a gap of exactly one pixel between neighbours.
        const QRect tileRect(childRect.topLeft().toPoint(), childRect.bottomRight().toPoint() - QPoint(2, 2));
        if (tileRect.isValid())
            addTile(node->children[index], tileRect);
        ++index;
    }
}

void TreemapView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const Theme theme(getAppearance(palette()));
    painter.setPen(theme.getMutedTextColor());
    if (m_tiles.empty())
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_message);
    for (const Tile& tile : m_tiles) {
        // A class has the same colour in every tile and in every dump.
        constexpr PaletteColor colors[] = {PaletteColor::Blue, PaletteColor::Green, PaletteColor::Orange,
                                           PaletteColor::Pink, PaletteColor::Sky,   PaletteColor::Olive};
        const PaletteColor color = &tile == &m_tiles.front()
            ? PaletteColor::Grey
            : colors[std::hash<std::string>()(m_dump->graph.getDisplayClassName(tile.node->object))
                     % std::size(colors)];
        painter.fillRect(tile.rect, theme.getTint(color, tile.hasChildren ? 0.2F : 0.42F));
        painter.setPen(theme.getTint(color, 0.55F));
        painter.drawRect(tile.rect.adjusted(0, 0, -1, -1));
        QRect textRect(tile.rect.left() + 5, tile.rect.top() + 2, tile.rect.width() - 10,
                       fontMetrics().height());
        if (textRect.width() < 44 || textRect.bottom() >= tile.rect.bottom())
            continue;
        const QString size = QStringLiteral("  ") + toQString(formatBytes(Bytes(tile.node->retainedBytes)));
        const int sizeWidth = fontMetrics().horizontalAdvance(size);
        const bool hasSize = textRect.width() > 3 * sizeWidth;
        drawTextPart(painter, textRect,
                     fontMetrics().elidedText(tile.title,
                                              tile.title.contains(u'›') ? Qt::ElideLeft : Qt::ElideRight,
                                              textRect.width() - (hasSize ? sizeWidth : 0)),
                     theme.getTextColor());
        if (hasSize)
            drawTextPart(painter, textRect, size,
                         blendColors(theme.getMutedTextColor(), theme.getTextColor(), 0.4F));
    }
    painter.setPen(QPen(palette().link(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    for (const Tile& tile : m_tiles) {
        if (tile.node->object == m_highlightedObject && m_highlightedObject != heapdump::noObject)
            painter.drawRect(tile.rect.adjusted(1, 1, -1, -1));
    }
}

void TreemapView::highlightObject(heapdump::ObjectIndex object)
{
    m_highlightedObject = object;
    update();
}

const TreemapView::Tile* TreemapView::findTile(QPoint position) const
{
    const auto tiles
        = std::ranges::find_last_if(m_tiles, [&](const Tile& tile) { return tile.rect.contains(position); });
    return tiles.empty() ? nullptr : &tiles.front();
}

QString TreemapView::getTileText(QPoint position) const
{
    const Tile* tile = findTile(position);
    if (!tile)
        return {};
    const Bytes size(tile->node->retainedBytes);
    return tr("%1\nRetains %2, %3 of the heap\nDouble-click to zoom in, right-click to zoom out")
        .arg(tile->title, toQString(formatBytes(size)),
             toQString(formatPercent(size / Bytes(m_dump->getStronglyReachableBytes()))));
}

bool TreemapView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto& help = static_cast<const QHelpEvent&>(*event);
    QToolTip::showText(help.globalPos(), formatPlainToolTip(getTileText(help.pos())), this);
    return true;
}

void TreemapView::resizeEvent(QResizeEvent* /*event*/)
{
    layOutTiles();
}

void TreemapView::mousePressEvent(QMouseEvent* event)
{
    const Tile* tile = findTile(event->position().toPoint());
    if (event->button() == Qt::RightButton) {
        zoomOut();
    } else if (tile && tile->node->object != heapdump::noObject) {
        highlightObject(tile->node->object);
        emit objectSelected(tile->node->object);
    }
}

void TreemapView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const Tile* tile = findTile(event->position().toPoint());
    if (event->button() == Qt::RightButton) {
        zoomOut();
    } else if (tile && tile != &m_tiles.front() && tile->node->object != m_zoomStack.back()) {
        m_zoomStack.push_back(tile->node->object);
        loadSummary();
    }
}

void TreemapView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Backspace)
        zoomOut();
    else
        QWidget::keyPressEvent(event);
}

} // namespace gclens
