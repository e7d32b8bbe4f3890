#include "charts/plot/legend.h"

#include "charts/plot/marker_shapes.h"

namespace gclens {
namespace {

constexpr int swatchWidth = 19;

} // namespace

void drawSwatch(QPainter& painter, QPointF center, SeriesStyle style, const Theme& theme)
{
    const QColor color = theme.getColor(style.paletteColor);
    painter.setRenderHint(QPainter::Antialiasing);
    switch (style.drawMode) {
    case DrawMode::Scatter:
    case DrawMode::MarkerLane:
    case DrawMode::DurationBar: drawMarkerShape(painter, style.markerShape, center, 4, color); break;
    case DrawMode::IntervalLane:
    case DrawMode::StackedArea:
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(QRectF(center - QPointF(6, 4), QSizeF(12, 8)), 2, 2);
        break;
    case DrawMode::Line:
    case DrawMode::Step:
    case DrawMode::Dashed:
        painter.setPen(QPen(color, style.drawMode == DrawMode::Line ? 3 : 1.4,
                            style.drawMode == DrawMode::Dashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(center - QPointF(7, 0), center + QPointF(7, 0));
        break;
    }
}

Legend::Legend(const std::string& title, std::vector<LegendEntry> entries, const QFont& font, int width)
    : m_font(font)
    , m_titleFont(font)
    , m_rowHeight(QFontMetrics(font).height() + 3)
    , m_entries(std::move(entries))
{
    constexpr int spacing = 12;
    m_titleFont.setBold(true);
    const QFontMetrics titleMetrics(m_titleFont);
    m_title = titleMetrics.elidedText(QString::fromStdString(title), Qt::ElideMiddle, width);
    const QFontMetrics metrics(font);
    QPoint nextPosition(titleMetrics.horizontalAdvance(m_title) + spacing + 4, 0);
    for (const LegendEntry& entry : m_entries) {
        m_entryTexts.push_back(
            metrics.elidedText(QString::fromStdString(entry.name), Qt::ElideRight, width - swatchWidth));
        const int entryWidth = swatchWidth + metrics.horizontalAdvance(m_entryTexts.back());
        if (nextPosition.x() + entryWidth > width)
            nextPosition = {0, nextPosition.y() + m_rowHeight};
        m_entryRects.emplace_back(nextPosition, QSize(entryWidth, m_rowHeight));
        nextPosition.rx() += entryWidth + spacing;
    }
}

int Legend::getHeight() const
{
    return (m_entryRects.empty() ? 0 : m_entryRects.back().top()) + m_rowHeight;
}

const LegendEntry* Legend::findEntryAt(QPoint position) const
{
    for (const auto& [entry, rect] : std::views::zip(m_entries, m_entryRects)) {
        if (rect.contains(position))
            return &entry;
    }
    return nullptr;
}

void Legend::draw(QPainter& painter, QPoint origin, const Theme& theme) const
{
    const QFontMetrics metrics(m_font);
    const int baseline = (m_rowHeight - metrics.height()) / 2 + metrics.ascent();
    painter.setFont(m_titleFont);
    painter.setPen(theme.getTextColor());
    painter.drawText(origin + QPoint(0, baseline), m_title);
    painter.setFont(m_font);
    for (const auto& [entry, rect, text] : std::views::zip(m_entries, m_entryRects, m_entryTexts)) {
        const QPoint topLeft = origin + rect.topLeft();
        const QPoint center = topLeft + QPoint(7, m_rowHeight / 2);
        if (entry.isVisible) {
            drawSwatch(painter, center, entry.style, theme);
        } else {
            // An empty check box marks a hidden series, so that its name need not be faint.
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(theme.getMutedTextColor());
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(QRectF(center.x() - 3.5, center.y() - 4.5, 8, 8), 1.5, 1.5);
        }
        painter.setPen(entry.isVisible ? theme.getTextColor() : theme.getMutedTextColor());
        painter.drawText(topLeft + QPoint(swatchWidth, baseline), text);
    }
}

} // namespace gclens
