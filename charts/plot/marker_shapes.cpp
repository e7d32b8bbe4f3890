#include "charts/plot/marker_shapes.h"

#include <QPaintEngine>

#include <cmath>

namespace gclens {

void drawMarkerShape(QPainter& painter, MarkerShape shape, QPointF center, double radius, const QColor& color)
{
    const auto toPoint = [&](double x, double y) { return center + QPointF(x, y) * radius; };
    const auto drawPolygon = [&](std::initializer_list<QPointF> vertices) {
        painter.drawConvexPolygon(vertices.begin(), static_cast<int>(vertices.size()));
    };
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    switch (shape) {
    case MarkerShape::Circle: painter.drawEllipse(center, radius, radius); break;
    case MarkerShape::Square: painter.drawRect(QRectF(toPoint(-0.9, -0.9), toPoint(0.9, 0.9))); break;
    case MarkerShape::Diamond:
        drawPolygon({toPoint(0, -1.3), toPoint(1.3, 0), toPoint(0, 1.3), toPoint(-1.3, 0)});
        break;
    case MarkerShape::TriangleUp: drawPolygon({toPoint(0, -1.2), toPoint(1.3, 1), toPoint(-1.3, 1)}); break;
    case MarkerShape::TriangleDown:
        drawPolygon({toPoint(0, 1.2), toPoint(1.3, -1), toPoint(-1.3, -1)});
        break;
    case MarkerShape::Cross:
        painter.setPen(QPen(color, radius / 2));
        painter.drawLine(toPoint(-1, -1), toPoint(1, 1));
        painter.drawLine(toPoint(-1, 1), toPoint(1, -1));
        break;
    }
}

void drawMarkerShapes(QPainter& painter, MarkerShape shape, const QList<QPointF>& centers, double radius,
                      const QColor& color)
{
    constexpr qsizetype minSpriteUseCount = 16;
    if (centers.size() < minSpriteUseCount || painter.paintEngine()->type() != QPaintEngine::Raster) {
        painter.setRenderHint(QPainter::Antialiasing);
        for (const QPointF center : centers)
            drawMarkerShape(painter, shape, center, radius, color);
        return;
    }
    // Copying an image is much faster than rasterising an antialiased shape.
    const double scale = painter.deviceTransform().m11();
    const int halfSize = static_cast<int>(std::ceil(radius * 1.4 * scale));
    QImage sprite(2 * halfSize, 2 * halfSize, QImage::Format_ARGB32_Premultiplied);
    sprite.fill(Qt::transparent);
    {
        QPainter spritePainter(&sprite);
        spritePainter.setRenderHint(QPainter::Antialiasing);
        drawMarkerShape(spritePainter, shape, QPointF(halfSize, halfSize), radius * scale, color);
    }
    sprite.setDevicePixelRatio(scale);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const QPointF center : centers)
        painter.drawImage(QPointF((center * scale).toPoint() - QPoint(halfSize, halfSize)) / scale, sprite);
}

} // namespace gclens
