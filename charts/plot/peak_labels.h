#pragma once

#include "charts/plot/block_painter.h"

namespace gclens {

/// Emphasises and labels the highest DurationBar block, and the next highest ones that exceed `limitSeconds`
/// and have room. The labels are inside `area` and outside `occupiedRects`.
void drawPeakLabels(QPainter& painter, const std::vector<BlockPainter>& series, const QRect& area,
                    double limitSeconds, std::vector<QRect> occupiedRects, const Theme& theme);

} // namespace gclens
