#include "charts/plot/bar_list.h"

namespace gclens {

int getMinBarRowHeight(const QFontMetrics& metrics)
{
    return metrics.height() + 12;
}

void drawBarList(QPainter& painter, const QRect& area, const std::vector<Bar>& bars, const Theme& theme)
{
    Bytes maxSize(1);
    for (const Bar& bar : bars)
        maxSize = maxSize.clampMin(bar.filledSize).clampMin(bar.tintedSize).clampMin(bar.outlinedSize);
    const QFontMetrics metrics(painter.font());
    const int rowHeight = std::clamp(area.height() / static_cast<int>(bars.size()),
                                     getMinBarRowHeight(metrics), metrics.height() * 4);
    painter.setRenderHint(QPainter::Antialiasing, false);
    int top = area.top();
    for (const Bar& bar : bars | std::views::take(area.height() / rowHeight)) {
        const auto computeBarRect = [&](Bytes size) {
            return QRect(area.left(), top + metrics.height() + 2,
                         std::max(qRound(size.toDouble() / maxSize.toDouble() * area.width()), 1),
                         (rowHeight - metrics.height()) * 3 / 5);
        };
        if (bar.tintedSize > Bytes(0))
            painter.fillRect(computeBarRect(bar.tintedSize), theme.getTint(bar.paletteColor));
        if (bar.filledSize > Bytes(0))
            painter.fillRect(computeBarRect(bar.filledSize), theme.getColor(bar.paletteColor));
        painter.setPen(theme.getColor(bar.paletteColor));
        painter.setBrush(Qt::NoBrush);
        if (bar.outlinedSize > Bytes(0))
            painter.drawRect(computeBarRect(bar.outlinedSize).adjusted(0, 0, -1, -1));
        painter.setPen(theme.getTextColor());
        painter.drawText(QPoint(area.left(), top + metrics.ascent()),
                         metrics.elidedText(QString::fromStdString(bar.name + ":  " + bar.caption),
                                            Qt::ElideLeft, area.width()));
        top += rowHeight;
    }
}

} // namespace gclens
