#pragma once

#include "charts/data/series.h"

#include <QPainter>

namespace gclens {

void drawMarkerShape(QPainter& painter, MarkerShape shape, QPointF center, double radius,
                     const QColor& color);

/// Faster than drawMarkerShape() for many markers.
void drawMarkerShapes(QPainter& painter, MarkerShape shape, const QList<QPointF>& centers, double radius,
                      const QColor& color);

} // namespace gclens
