#include "charts/plot/block_painter.h"

#include "charts/data/columns.h"
#include "charts/data/ticks.h"
#include "charts/plot/marker_shapes.h"
#include "charts/plot/rect_filling.h"

namespace gclens {
namespace {

constexpr int minWideBlockPixels = 5;
constexpr int minTextPixels = 30;

} // namespace

std::vector<std::size_t> findBlocksCovering(const Series& series, const PlotTransform& transform, double x)
{
    constexpr std::size_t maxBlockCount = 32;
    std::vector<std::size_t> indices;
    const Column<Point>& points = series.points.getPoints();
    // Search backwards in ranges that double in size, and skip those whose longest block is too short. A long
    // block can precede any number of short ones.
    std::size_t end = transform.isInSeconds ? series.points.findLowerBound(x) : 0;
    for (std::size_t count = 1; end > 0 && indices.size() < maxBlockCount;) {
        const std::size_t first = end - std::min(count, end);
        if (points[end - 1].x + series.points.computeExtent(first, end).maxY < x) {
            end = first;
            count *= 2;
        } else if (end - first == 1) {
            indices.insert(indices.begin(), first);
            end = first;
        } else {
            count /= 2;
        }
    }
    return indices;
}

BlockDetail getBlockDetail(const Series& series, std::size_t index)
{
    return series.describeBlock ? series.describeBlock(series.points.getPointId(index))
                                : BlockDetail{series.name};
}

BlockPainter::BlockPainter(const Series& series, const PlotTransform& transform, const Theme& theme)
    : m_series(series)
    , m_transform(transform)
    , m_theme(theme)
{
    const std::vector<PointColumn> columns
        = binPointsByColumn(series.points, transform.x, transform.area.width());
    m_isDense = std::ssize(columns) * 3 > transform.area.width();
    m_blocks.reserve(columns.size() + 1);
    for (const std::size_t index : findBlocksCovering(series, transform, transform.x.from)) {
        const Point& point = series.points.getPoints()[index];
        addBlock(transform.toPixelX(point.x), point.yAfter, index, 0);
    }
    for (const PointColumn& column : columns)
        addBlock(transform.area.left() + column.index, column.extent.maxY, column.first, m_isDense ? 1 : 2);
}

void BlockPainter::addBlock(double left, float seconds, std::size_t firstIndex, int minWidth)
{
    constexpr int minHeight = 2;
    const QRect& area = m_transform.area;
    const auto toColumn = [&](double x) {
        return static_cast<int>(std::lround(std::clamp<double>(x, area.left(), area.right() + 1)));
    };
    const int right = toColumn(left + std::max<double>(m_transform.toPixelWidth(seconds), minWidth));
    const bool isBar = m_series.style.drawMode == DrawMode::DurationBar;
    const int top = isBar ? std::min(static_cast<int>(std::lround(m_transform.toPixelY(seconds))),
                                     area.bottom() + 1 - minHeight)
                          : area.top() + 1;
    m_blocks.push_back(
        {QRect(QPoint(toColumn(left), top), QPoint(right - 1, area.bottom() - (isBar ? 0 : 1))), seconds,
         firstIndex});
}

std::size_t BlockPainter::findPointIndex(const Block& block) const
{
    return m_series.points.findFirstAtLeast(block.seconds, block.firstIndex);
}

void BlockPainter::draw(QPainter& painter, double limitSeconds) const
{
    constexpr std::size_t maxMarkerCount = 80;
    const PaletteColor paletteColor = m_series.style.paletteColor;
    const bool isBar = m_series.style.drawMode == DrawMode::DurationBar;
    QList<QRect> narrowRects;
    QList<QRect> aboveLimitRects;
    for (auto block = m_blocks.begin(); block != m_blocks.end(); ++block) {
        if (m_isDense && block->rect.width() < minWideBlockPixels && block->seconds > limitSeconds)
            aboveLimitRects.append(block->rect.adjusted(0, 0, block->rect.width() == 1 ? 1 : 0, 0));
        else if (block->rect.width() < minWideBlockPixels)
            narrowRects.append(block->rect);
        else
            drawWideBlock(painter, *block,
                          block + 1 == m_blocks.end() ? block->rect.right() : block[1].rect.left() - 1);
    }
    // A solid area of thousands of bars would outweigh the few long ones.
    const bool isTinted = isBar && m_isDense;
    fillColumns(painter, narrowRects,
                isTinted ? m_theme.getTint(paletteColor, 0.55F) : m_theme.getColor(paletteColor));
    fillColumns(painter, aboveLimitRects, m_theme.getColor(paletteColor));
    if (!isBar || m_blocks.size() > maxMarkerCount)
        return;
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QRect& rect : narrowRects) {
        const double heightRatio = static_cast<double>(rect.height()) / m_transform.area.height();
        drawMarkerShape(painter, m_series.style.markerShape,
                        QPointF(rect.left() + rect.width() / 2.0, rect.top()), 2 + 2.2 * heightRatio,
                        m_theme.getColor(paletteColor));
    }
}

/// The text ends at `textRight`, where a block that overlaps this one starts.
void BlockPainter::drawWideBlock(QPainter& painter, const Block& block, int textRight) const
{
    const PaletteColor paletteColor = m_series.style.paletteColor;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(block.rect, m_theme.getColor(paletteColor));
    if (block.rect.height() > 2)
        painter.fillRect(block.rect.adjusted(1, 1, -1, -1), m_theme.getTint(paletteColor));
    if (block.rect.width() < minTextPixels || block.rect.height() < 8)
        return;
    const std::size_t index = findPointIndex(block);
    const BlockDetail detail = getBlockDetail(m_series, index);
    if (!detail.parts.empty()) {
        drawParts(painter, block.rect.adjusted(1, 3, -1, -1), detail.parts,
                  m_transform.toPixelX(m_series.points.getPoints()[index].x), 0);
        return;
    }
    drawText(
        painter,
        QRect(block.rect.topLeft(), QPoint(std::min(textRight, block.rect.right()), block.rect.bottom())),
        detail.label, block.seconds);
}

/// `left` is the start of the first part, which can be outside `area`. A part that has room for its
/// sub-phases shows them below its name.
void BlockPainter::drawParts(QPainter& painter, const QRect& area,
                             const std::vector<BlockDetail::Part>& parts, double left, int depth) const
{
    const int lineHeight = QFontMetrics(painter.font()).height();
    const auto toColumn = [&](double x) {
        return static_cast<int>(std::lround(std::clamp<double>(x, area.left(), area.right() + 1)));
    };
    bool isDark = true;
    for (const BlockDetail::Part& part : parts) {
        const double start = std::exchange(left, left + m_transform.toPixelWidth(part.seconds));
        QRect rect(toColumn(start), area.top(), toColumn(left) - toColumn(start), area.height());
        if (rect.isEmpty())
            continue;
        rect.adjust(0, 0, rect.width() > 2 ? -1 : 0, 0);
        const float blendRatio
            = (depth % 2 == 0 ? 0.42F : 0.08F) + (std::exchange(isDark, !isDark) ? 0.16F : 0);
        painter.fillRect(rect, m_theme.getTint(m_series.style.paletteColor, blendRatio));
        if (!part.parts.empty() && rect.width() >= minTextPixels && rect.height() >= 2 * lineHeight + 3) {
            drawParts(painter, rect.adjusted(1, lineHeight + 1, -1, -2), part.parts, start, depth + 1);
            rect.setHeight(lineHeight + 1);
        }
        drawText(painter, rect, part.name, part.seconds);
    }
}

/// Draws as much of `name` and the duration as fits into `rect`.
void BlockPainter::drawText(QPainter& painter, const QRect& rect, const std::string& name,
                            double seconds) const
{
    const QFontMetrics metrics(painter.font());
    if (rect.width() < minTextPixels || rect.height() < metrics.height())
        return;
    const int width = rect.width() - 6;
    const QString duration = QString::fromStdString(formatValue(Unit::Seconds, seconds));
    QString text = QString::fromStdString(name);
    if (metrics.horizontalAdvance(text + QStringLiteral("  ") + duration) <= width)
        text += QStringLiteral("  ") + duration;
    else if (text = metrics.elidedText(text, Qt::ElideRight, width); text.size() < 5 && text.endsWith(u'…'))
        return;
    else if (rect.height() >= 2 * metrics.height() && metrics.horizontalAdvance(duration) <= width)
        text += u'\n' + duration;
    painter.setPen(m_theme.getTextColor());
    painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip, text);
}

} // namespace gclens
