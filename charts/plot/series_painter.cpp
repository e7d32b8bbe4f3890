#include "charts/plot/series_painter.h"

#include "charts/plot/marker_shapes.h"
#include "charts/plot/rect_filling.h"
#include "core/formatting.h"

#include <QPaintEngine>

namespace gclens {
namespace {

constexpr double lineWidth = 1.4;

int getColumnWidth(DrawMode drawMode)
{
    return drawMode == DrawMode::Scatter ? 2 : 1;
}

/// Only a line with few points per pixel has a shape that finer columns show. For others they only cost time.
int selectResolution(const Series& series, const PlotTransform& transform, int maxResolution)
{
    constexpr std::size_t maxPointCountPerPixel = 8;
    if (maxResolution == 1 || series.style.drawMode != DrawMode::Line)
        return 1;
    const std::size_t first = series.points.findLowerBound(transform.x.from);
    const std::size_t pointCount = series.points.findLowerBound(transform.x.to, first) - first;
    return std::cmp_less(pointCount / maxPointCountPerPixel, transform.area.width()) ? maxResolution : 1;
}

} // namespace

int getColumnsPerPixel(const QPainter& painter)
{
    return painter.paintEngine()->type() != QPaintEngine::Raster || painter.deviceTransform().m11() >= 2 ? 2
                                                                                                         : 1;
}

SeriesPainter::SeriesPainter(const Series& series, const PlotTransform& transform, const Theme& theme,
                             int maxResolution)
    : m_series(series)
    , m_resolution(selectResolution(series, transform, maxResolution))
    , m_transform(transform)
    , m_theme(theme)
    , m_columnWidth(getColumnWidth(series.style.drawMode))
{
    m_transform.area = {transform.area.topLeft() * m_resolution, transform.area.size() * m_resolution};
    const int columnCount = std::max(m_transform.area.width() / m_columnWidth, 1);
    m_columns = binPointsByColumn(
        series.points,
        {transform.x.from, m_transform.toAxisX(m_transform.area.left() + columnCount * m_columnWidth)},
        columnCount);
    // If more than half of the columns contain points, individual lines overlap and are slow to draw.
    m_isDense = std::ssize(m_columns) * 2 > columnCount;
}

bool SeriesPainter::isBand(const PointColumn& column) const
{
    constexpr std::size_t maxPointCountPerColumn = 4;
    switch (m_series.style.drawMode) {
    case DrawMode::Line: return m_isDense || column.getPointCount() > 1;
    case DrawMode::Step: return column.getPointCount() > 1;
    case DrawMode::Scatter: return column.getPointCount() > maxPointCountPerColumn;
    default: return false;
    }
}

QRect SeriesPainter::computeColumnRect(int columnIndex, double top, double bottom) const
{
    // Integer coordinates use the raster engine's fast path.
    const auto topPixel = static_cast<int>(std::lround(top));
    return {m_transform.area.left() + columnIndex * m_columnWidth, topPixel, m_columnWidth,
            std::max(static_cast<int>(std::lround(bottom)) - topPixel, 1)};
}

void SeriesPainter::drawBand(QPainter& painter) const
{
    const bool isLine = m_series.style.drawMode == DrawMode::Line;
    QList<QRect> bands;
    for (auto column = m_columns.begin(); column != m_columns.end(); ++column) {
        if (!isBand(*column))
            continue;
        const auto next = column + 1;
        const bool extendsToNextColumn = isLine && m_isDense && next != m_columns.end()
            && next->index - column->index <= 3 && m_series.points.isConnectedToPrevious(next->first);
        const auto top = static_cast<int>(std::lround(m_transform.toPixelY(column->extent.maxY)));
        const QRect band(m_transform.area.left() + column->index * m_columnWidth, top,
                         extendsToNextColumn ? next->index - column->index : m_columnWidth,
                         static_cast<int>(std::lround(m_transform.toPixelY(column->extent.minY))) - top);
        bands.append(band);
    }
    painter.save();
    painter.scale(1.0 / m_resolution, 1.0 / m_resolution);
    fillColumns(painter, bands, m_theme.getTint(m_series.style.paletteColor));
    painter.restore();
}

void SeriesPainter::drawLine(QPainter& painter) const
{
    switch (m_series.style.drawMode) {
    case DrawMode::MarkerLane: drawMarkerLane(painter); break;
    case DrawMode::Scatter: drawScatterPoints(painter); break;
    default:
        painter.save();
        painter.scale(1.0 / m_resolution, 1.0 / m_resolution);
        drawEdges(painter);
        drawSegments(painter);
        painter.restore();
    }
}

void SeriesPainter::drawEdges(QPainter& painter) const
{
    const double halfWidth = m_resolution == 1 ? lineWidth / 2 : 1;
    QList<QRect> rects;
    for (const auto edge : {&Extent::maxY, &Extent::minY}) {
        const PointColumn* previous = nullptr;
        for (const PointColumn& column : m_columns) {
            if (!isBand(column)) {
                previous = nullptr;
                continue;
            }
            const double y = m_transform.toPixelY(column.extent.*edge);
            const bool isConnected = previous && column.index - previous->index <= 3
                && m_series.points.isConnectedToPrevious(column.first);
            const double from = isConnected ? m_transform.toPixelY(previous->extent.*edge) : y;
            for (int index = isConnected ? previous->index + 1 : column.index; index < column.index; ++index)
                rects.append(computeColumnRect(index, from - halfWidth, from + halfWidth));
            rects.append(computeColumnRect(column.index, std::min(from, y) - halfWidth,
                                           std::max(from, y) + halfWidth));
            previous = &column;
        }
    }
    fillRects(painter, rects, m_theme.getColor(m_series.style.paletteColor));
}

/// Returns the line from point `index - 1` to point `index`, clipped to the x range, if they are connected.
std::optional<QLineF> SeriesPainter::computeConnectingLine(std::size_t index) const
{
    const Column<Point>& points = m_series.points.getPoints();
    if (index >= points.size() || !m_series.points.isConnectedToPrevious(index))
        return std::nullopt;
    const Point& from = points[index - 1];
    const Point& to = points[index];
    const auto interpolatePoint = [&](double x) {
        const double ratio = to.x > from.x ? (x - from.x) / (to.x - from.x) : 0;
        return QPointF(m_transform.toPixelX(x),
                       m_transform.toPixelY(std::lerp(double{from.yAfter}, double{to.yBefore}, ratio)));
    };
    return QLineF(interpolatePoint(std::max(from.x, m_transform.x.from)),
                  interpolatePoint(std::min(to.x, m_transform.x.to)));
}

void SeriesPainter::drawSegments(QPainter& painter) const
{
    const PointSet& pointSet = m_series.points;
    QList<QLineF> lines;
    QList<QPointF> markerPositions;
    // Up to this number of visible points, mark each one: the line alone does not show their positions.
    constexpr std::size_t maxMarkedPointCount = 30;
    const bool marksAllPoints = m_series.style.drawMode == DrawMode::Line && !m_columns.empty()
        && m_columns.back().end - m_columns.front().first <= maxMarkedPointCount;
    const auto addConnectingLine = [&](std::size_t index) {
        if (const std::optional<QLineF> line = computeConnectingLine(index))
            lines.append(*line);
    };
    const PointColumn* previous = nullptr;
    for (const PointColumn& column : m_columns) {
        if (!previous || !isBand(*previous) || !isBand(column) || column.index - previous->index > 3)
            addConnectingLine(column.first);
        previous = &column;
        const Point& point = pointSet.getPoints()[column.first];
        const double x = m_transform.toPixelX(point.x);
        // In a sparse series, draw the extent as a solid line: a one-pixel tinted band has low contrast.
        if ((!m_isDense || !isBand(column)) && column.extent.minY < column.extent.maxY)
            lines.append(
                {x, m_transform.toPixelY(column.extent.minY), x, m_transform.toPixelY(column.extent.maxY)});
        if (column.getPointCount() == 1
            && (marksAllPoints
                || (!pointSet.isConnectedToPrevious(column.first) && !computeConnectingLine(column.end))))
            markerPositions << QPointF(x, m_transform.toPixelY(point.yBefore))
                            << QPointF(x, m_transform.toPixelY(point.yAfter));
    }
    addConnectingLine(previous ? previous->end : pointSet.findLowerBound(m_transform.x.from));

    // Pens wider than one pixel use the raster engine's slow path, so limit the number of wide lines.
    constexpr qsizetype maxWideLineCount = 120;
    const QColor color = m_theme.getColor(m_series.style.paletteColor);
    const bool isDashed = m_series.style.drawMode == DrawMode::Dashed;
    const bool isThin = lines.size() > maxWideLineCount || m_series.style.drawMode == DrawMode::Step;
    // In a PDF, a cosmetic pen is a hairline.
    const bool isCosmetic
        = lines.size() > maxWideLineCount && painter.paintEngine()->type() == QPaintEngine::Raster;
    QPen pen(color, isCosmetic ? 1 : m_resolution * (isThin ? 1 : lineWidth),
             isDashed ? Qt::DashLine : Qt::SolidLine);
    pen.setCosmetic(isCosmetic);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(pen);
    painter.drawLines(lines);
    drawMarkerShapes(painter, MarkerShape::Circle, markerPositions, 2.5 * m_resolution, color);
}

void SeriesPainter::drawScatterPoints(QPainter& painter) const
{
    constexpr std::size_t maxMarkerCount = 300;
    const Column<Point>& points = m_series.points.getPoints();
    const QColor color = m_theme.getColor(m_series.style.paletteColor);
    const std::size_t visiblePointCount
        = m_columns.empty() ? 0 : m_columns.back().end - m_columns.front().first;
    const bool usesMarkerShapes = visiblePointCount <= maxMarkerCount;
    QList<QPointF> markerPositions;
    QList<QRect> rects;
    const auto drawPoint = [&](const PointColumn& column, double x, float value) {
        const double y = m_transform.toPixelY(value);
        if (usesMarkerShapes)
            markerPositions.append({m_transform.toPixelX(x), y});
        else
            rects.append(computeColumnRect(column.index, y - 1, y + 1));
    };
    for (const PointColumn& column : m_columns) {
        if (isBand(column) && !usesMarkerShapes) {
            drawPoint(column, points[column.first].x, column.extent.minY);
            drawPoint(column, points[column.first].x, column.extent.maxY);
            continue;
        }
        for (const Point& point : points.getValues(column.first, column.end))
            drawPoint(column, point.x, point.yAfter);
    }
    drawMarkerShapes(painter, m_series.style.markerShape, markerPositions,
                     visiblePointCount <= 20 ? 3.4 : 2.4, color);
    fillRects(painter, rects, color);
}

// Overlapping markers are clustered: only the first is drawn, labelled with the marker count.
void SeriesPainter::drawMarkerLane(QPainter& painter) const
{
    constexpr double radius = 4.2;
    const Column<Point>& points = m_series.points.getPoints();
    const double y = m_transform.area.top() + m_transform.area.height() / 2.0;
    const QFontMetricsF metrics(painter.font());
    painter.setRenderHint(QPainter::Antialiasing);
    for (auto column = m_columns.begin(); column != m_columns.end();) {
        const double x = m_transform.toPixelX(points[column->first].x);
        std::size_t drawnMarkerCount = 0;
        QString label;
        // The label widens the cluster, which may then include more markers.
        for (double clusterEndX = x + radius * 3;
             column != m_columns.end() && m_transform.toPixelX(points[column->first].x) < clusterEndX;
             ++column) {
            drawnMarkerCount += column->getPointCount();
            if (drawnMarkerCount > 1) {
                label = QString::fromStdString(formatCount(drawnMarkerCount));
                clusterEndX
                    = x + radius * 4 + metrics.averageCharWidth() * 1.2 * static_cast<double>(label.size());
            }
        }
        drawMarkerShape(painter, m_series.style.markerShape, {x, y}, radius,
                        m_theme.getColor(m_series.style.paletteColor));
        const bool exceedsArea
            = x + radius * 1.7 + metrics.horizontalAdvance(label) > m_transform.area.right() + 16;
        if (label.isEmpty())
            continue;
        painter.setPen(m_theme.getMutedTextColor());
        const double labelX
            = exceedsArea ? x - radius * 1.7 - metrics.horizontalAdvance(label) : x + radius * 1.7;
        painter.drawText(QPointF(labelX, y + metrics.capHeight() / 2), label);
    }
}

} // namespace gclens
