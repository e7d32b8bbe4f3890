#include "charts/plot/rect_filling.h"

#include <QPaintEngine>

namespace gclens {

void fillRects(QPainter& painter, const QList<QRect>& rects, const QColor& color)
{
    QList<QRect> mergedRects;
    mergedRects.reserve(rects.size());
    QRect current;
    for (const QRect& rect : rects) {
        if (rect.left() == current.right() + 1 && rect.top() == current.top()
            && rect.bottom() == current.bottom())
            current.setRight(rect.right());
        else if (const QRect finished = std::exchange(current, rect); !finished.isEmpty())
            mergedRects.append(finished);
    }
    if (!current.isEmpty())
        mergedRects.append(current);
    if (mergedRects.isEmpty())
        return;
    // Use one drawRects() call, because QSvgGenerator repeats all style attributes for each fillRect().
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRects(mergedRects);
}

// The raster engine's cost is per pixel row of each rectangle. So the rows that a group of adjacent columns
// have in common are filled as one rectangle, and only the remainders as narrow ones.
void fillColumns(QPainter& painter, const QList<QRect>& columns, const QColor& color)
{
    // PDF and SVG viewers show seams between abutting rectangles.
    if (painter.paintEngine()->type() != QPaintEngine::Raster) {
        fillRects(painter, columns, color);
        return;
    }
    constexpr qsizetype maxGroupSize = 16;
    QList<QRect> rects;
    rects.reserve(columns.size() * 2);
    for (qsizetype first = 0, end = 0; first < columns.size(); first = end) {
        QRect common = columns[first];
        for (end = first + 1; end < std::min(columns.size(), first + maxGroupSize); ++end) {
            const QRect& next = columns[end];
            const QRect extended(QPoint(common.left(), std::max(common.top(), next.top())),
                                 QPoint(next.right(), std::min(common.bottom(), next.bottom())));
            if (next.left() != common.right() + 1 || extended.isEmpty())
                break;
            common = extended;
        }
        rects.append(common);
        for (qsizetype index = first; index < end; ++index)
            rects.append({columns[index].topLeft(), QPoint(columns[index].right(), common.top() - 1)});
        for (qsizetype index = first; index < end; ++index)
            rects.append({QPoint(columns[index].left(), common.bottom() + 1), columns[index].bottomRight()});
    }
    fillRects(painter, rects, color);
}

} // namespace gclens
