#pragma once

#include <QPainter>

namespace gclens {

/// Fills `rects` without antialiasing. Consecutive rectangles that form one rectangle are merged, which
/// keeps vector files small.
void fillRects(QPainter& painter, const QList<QRect>& rects, const QColor& color);

/// Like fillRects(), but faster for narrow, high rectangles in order from left to right.
void fillColumns(QPainter& painter, const QList<QRect>& columns, const QColor& color);

} // namespace gclens
