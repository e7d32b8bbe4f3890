#include "charts/plot/peak_labels.h"

#include "charts/data/ticks.h"
#include "charts/plot/marker_shapes.h"

namespace gclens {
namespace {

struct Peak {
    const BlockPainter* series;
    const BlockPainter::Block* block;
};

/// In descending order of duration.
std::vector<Peak> findPeaks(const std::vector<BlockPainter>& allSeries)
{
    constexpr std::ptrdiff_t maxPeakCount = 16;
    std::vector<Peak> peaks;
    for (const BlockPainter& series : allSeries) {
        if (series.getSeries().style.drawMode != DrawMode::DurationBar)
            continue;
        for (const BlockPainter::Block& block : series.getBlocks())
            peaks.push_back({&series, &block});
    }
    const auto end = peaks.begin() + std::min(std::ssize(peaks), maxPeakCount);
    std::ranges::partial_sort(peaks, end, std::greater(), [](const Peak& peak) {
        return std::pair(peak.block->seconds, -peak.block->rect.left());
    });
    peaks.erase(end, peaks.end());
    return peaks;
}

/// Tries the positions above, right of and left of the top of `bar`.
std::optional<QRect> findLabelRect(QSize size, const QRect& bar, const QRect& area,
                                   const std::vector<QRect>& occupiedRects)
{
    constexpr int gap = 7;
    const int centeredLeft = std::max(
        area.left() + 1, std::min(bar.center().x() - size.width() / 2, area.right() - size.width()));
    const int sideTop
        = std::max(area.top(), std::min(bar.top() - size.height() / 2, area.bottom() - size.height()));
    for (const QPoint topLeft :
         {QPoint(centeredLeft, bar.top() - size.height() - gap + 2), QPoint(bar.right() + gap, sideTop),
          QPoint(bar.left() - gap - size.width(), sideTop)}) {
        const QRect rect(topLeft, size);
        if (area.contains(rect) && std::ranges::none_of(occupiedRects, [&](const QRect& other) {
                return other.intersects(rect.adjusted(-2, 0, 2, 0));
            }))
            return rect;
    }
    return std::nullopt;
}

void highlightBar(QPainter& painter, const QRect& bar, SeriesStyle style, const Theme& theme)
{
    constexpr int width = 3;
    if (bar.width() > 2 * width)
        return;
    const QColor color = theme.getColor(style.paletteColor);
    const QRect rect(bar.left() - (bar.width() < width ? 1 : 0), bar.top(), std::max(bar.width(), width),
                     bar.height());
    painter.fillRect(rect, color);
    drawMarkerShape(painter, style.markerShape, QPointF(rect.left() + rect.width() / 2.0, rect.top()), 4.5,
                    color);
}

} // namespace

void drawPeakLabels(QPainter& painter, const std::vector<BlockPainter>& series, const QRect& area,
                    double limitSeconds, std::vector<QRect> occupiedRects, const Theme& theme)
{
    constexpr int maxLabelCount = 5;
    const QFont font = painter.font();
    QFont boldFont = font;
    boldFont.setBold(true);
    const std::vector<Peak> peaks = findPeaks(series);
    int labelCount = 0;
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Peak& peak : peaks) {
        const bool isWorst = &peak == peaks.data();
        const bool exceedsLimit = peak.block->seconds > limitSeconds;
        if (labelCount == maxLabelCount || (!isWorst && !exceedsLimit))
            break;
        const Series& peakSeries = peak.series->getSeries();
        const QString duration = QString::fromStdString(formatValue(Unit::Seconds, peak.block->seconds));
        const QString fullText
            = duration + u' '
            + QString::fromStdString(
                  getBlockDetail(peakSeries, peak.series->findPointIndex(*peak.block)).label);
        painter.setFont(isWorst ? boldFont : font);
        const QFontMetrics metrics(painter.font());
        for (const QString& text : {fullText, duration}) {
            const std::optional<QRect> rect
                = findLabelRect({metrics.horizontalAdvance(text) + 10, metrics.height() + 1},
                                peak.block->rect, area, occupiedRects);
            if (!rect)
                continue;
            const bool isAlert = isWorst && exceedsLimit;
            highlightBar(painter, peak.block->rect, peakSeries.style, theme);
            painter.setPen(theme.getColor(exceedsLimit ? PaletteColor::Red : peakSeries.style.paletteColor));
            painter.setBrush(isAlert ? theme.getColor(PaletteColor::Red) : theme.getBackgroundColor());
            painter.drawRoundedRect(QRectF(*rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
            painter.setPen(isAlert ? theme.getBackgroundColor() : theme.getTextColor());
            painter.drawText(*rect, Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip, text);
            occupiedRects.push_back(*rect);
            ++labelCount;
            break;
        }
        occupiedRects.push_back(peak.block->rect); // No label may hide a higher bar.
    }
    painter.setFont(font);
}

} // namespace gclens
