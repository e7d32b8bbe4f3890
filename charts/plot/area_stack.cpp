#include "charts/plot/area_stack.h"

#include "charts/data/columns.h"
#include "charts/plot/rect_filling.h"

#include <QPaintEngine>

namespace gclens {

template <typename ValueGetter>
void AreaStack::addSample(double x, bool isConnectedToPrevious, ValueGetter getValue)
{
    m_samples.push_back({x, isConnectedToPrevious && !m_samples.empty()});
    float total = 0;
    for (const Series* series : m_series)
        m_tops.push_back(total += static_cast<float>(getValue(series->points)));
    m_maxTotal = std::max(m_maxTotal, total);
}

AreaStack::AreaStack(std::vector<const Series*> series, Interval range, int columnCount)
    : m_series(std::move(series))
{
    if (m_series.empty())
        return;
    const auto getPointCount = [](const Series* layer) { return layer->points.getPoints().size(); };
    const PointSet& reference = std::ranges::max(m_series, {}, getPointCount)->points;
    const auto isAligned
        = [&](const PointSet& points) { return points.getPoints().size() == reference.getPoints().size(); };
    const auto addPoint = [&](std::size_t index, float Point::* member, bool isConnected) {
        const double x = reference.getPoints()[index].x;
        addSample(x, isConnected, [&](const PointSet& points) {
            return isAligned(points) && points.getPoints()[index].x == x ? points.getPoints()[index].*member
                                                                         : points.interpolateY(x).value_or(0);
        });
    };
    const auto addEdge = [&](double x) {
        if (reference.interpolateY(x))
            addSample(x, true, [&](const PointSet& points) { return points.interpolateY(x).value_or(0); });
    };

    addEdge(range.from);
    for (const PointColumn& column : binPointsByColumn(reference, range, columnCount)) {
        const bool isConnected = reference.isConnectedToPrevious(column.first);
        if (column.getPointCount() == 1) {
            addPoint(column.first, &Point::yBefore, isConnected);
            addPoint(column.first, &Point::yAfter, true);
            continue;
        }
        // Sample the column where the series that varies the most has its maximum, to preserve a spike.
        const PointSet* dominant = &reference;
        Extent dominantExtent = column.extent;
        for (const Series* layer : m_series) {
            if (&layer->points == &reference || !isAligned(layer->points))
                continue;
            const Extent extent = layer->points.computeExtent(column.first, column.end);
            if (extent.maxY - extent.minY > dominantExtent.maxY - dominantExtent.minY) {
                dominant = &layer->points;
                dominantExtent = extent;
            }
        }
        const std::size_t index = dominant->findFirstAtLeast(dominantExtent.maxY, column.first);
        addPoint(index,
                 dominant->getPoints()[index].yBefore == dominantExtent.maxY ? &Point::yBefore
                                                                             : &Point::yAfter,
                 isConnected);
    }
    addEdge(range.to);
}

void AreaStack::drawPolygons(QPainter& painter, const PlotTransform& transform, std::size_t layer) const
{
    for (std::size_t first = 0, end = 0; first < m_samples.size(); first = end) {
        for (end = first + 1; end < m_samples.size() && m_samples[end].isConnectedToPrevious;)
            ++end;
        QPolygonF polygon;
        for (std::size_t index = first; index < end; ++index) {
            const double x = transform.toPixelX(m_samples[index].x);
            polygon.append({x, transform.toPixelY(getTop(index, layer + 1))});
            polygon.prepend({x, transform.toPixelY(getTop(index, layer))});
        }
        // A polygon without a width would be invisible.
        if (QRectF bounds = polygon.boundingRect(); bounds.width() < 1) {
            bounds.setWidth(2);
            polygon = bounds;
        }
        painter.drawPolygon(polygon);
    }
}

QList<QRect> AreaStack::computeColumns(const PlotTransform& transform, std::size_t layer) const
{
    QList<QRect> columns;
    const auto toColumn
        = [&](std::size_t index) { return static_cast<int>(transform.toPixelX(m_samples[index].x)); };
    const auto addColumn = [&](int x, double bottomValue, double topValue) {
        const auto top = static_cast<int>(std::lround(transform.toPixelY(topValue)));
        if (x <= transform.area.right())
            columns.append({x, top, 1, static_cast<int>(std::lround(transform.toPixelY(bottomValue))) - top});
    };
    for (std::size_t first = 0, end = 0; first < m_samples.size(); first = end) {
        const int x = toColumn(first);
        if (m_samples[first].isConnectedToPrevious) {
            const int previousX = toColumn(first - 1);
            for (int between = previousX + 1; between < x; ++between) {
                const float ratio
                    = static_cast<float>(between - previousX) / static_cast<float>(x - previousX);
                addColumn(between, std::lerp(getTop(first - 1, layer), getTop(first, layer), ratio),
                          std::lerp(getTop(first - 1, layer + 1), getTop(first, layer + 1), ratio));
            }
        }
        std::size_t highest = first;
        for (end = first + 1; end < m_samples.size() && toColumn(end) == x; ++end) {
            if (getTop(end, m_series.size()) > getTop(highest, m_series.size()))
                highest = end;
        }
        addColumn(x, getTop(highest, layer), getTop(highest, layer + 1));
    }
    return columns;
}

void AreaStack::draw(QPainter& painter, const PlotTransform& transform, const Theme& theme) const
{
    // Rasterising an antialiased polygon takes time proportional to the length of its outline.
    constexpr std::size_t maxPolygonSampleCount = 100;
    const bool usesPolygons
        = m_samples.size() <= maxPolygonSampleCount || painter.paintEngine()->type() != QPaintEngine::Raster;
    for (std::size_t layer = 0; layer < m_series.size(); ++layer) {
        const QColor color = theme.getTint(m_series[layer]->style.paletteColor, 0.8F);
        if (usesPolygons) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(color);
            drawPolygons(painter, transform, layer);
        } else {
            fillColumns(painter, computeColumns(transform, layer), color);
        }
    }
}

} // namespace gclens
