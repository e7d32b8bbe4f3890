// The ChartView methods that paint a timeline and what is shown on top of it.
#include "charts/chart_view.h"
#include "logparse/analysis/event_explanation.h"

namespace gclens {
namespace {

/// Fills the pixel columns from `left` to `right` in each plot area, so that no legend is crossed.
void fillPlotColumns(QPainter& painter, const Timeline& timeline, int left, int right, const QColor& color)
{
    for (const Timeline::Track& track : timeline.getTracks()) {
        if (track.showsSeries())
            painter.fillRect(QRect(QPoint(left, track.rect.top()), QPoint(right, track.rect.bottom()))
                                 & track.plotRect & timeline.getViewport(),
                             color);
    }
}

} // namespace

void ChartView::paintEvent(QPaintEvent* /*event*/)
{
    const Theme theme(m_options.appearance);
    QPainter painter(this);
    painter.fillRect(rect(), theme.getBackgroundColor());
    if (!m_timeline)
        return;
    m_timeline->draw(painter, computeSelectedRange(), m_crosshair ? computeCrosshairLabelRect() : QRect());
    if (m_panels.empty())
        drawEmptyMessage(painter, rect(), "No tracks. Use \"Add track\", or press Insert.", theme);
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (m_drag && m_drag->isRangeSelection && m_drag->hasMoved) {
        QColor color = theme.getColor(PaletteColor::Blue);
        color.setAlpha(45);
        const auto [left, right] = std::minmax({m_drag->startPosition.x(), m_cursorPosition.x()});
        fillPlotColumns(painter, *m_timeline, left, right, color);
    }
    if (hasFocus() && m_isFocusVisible) {
        const QRect focusRect
            = getCurrentTrack() ? getCurrentTrack()->rect & m_timeline->getViewport() : rect();
        painter.setPen(
            QPen(theme.getColor(PaletteColor::Blue), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(focusRect.adjusted(1, 1, -1, -1));
    }
    if (m_crosshair)
        drawCrosshair(painter, theme);
}

std::optional<Interval> ChartView::computeSelectedRange() const
{
    const TimeAxis& axis = m_data->getAxis();
    const std::optional<double> x = m_selectedEvent ? axis.computeX(*m_selectedEvent) : std::nullopt;
    if (!x)
        return std::nullopt;
    const Duration duration = m_data->getLog().events.getDuration(*m_selectedEvent).valueOr(0s);
    return Interval{*x, *x + (axis.isInSeconds() ? duration.toSeconds() : 0)};
}

QString ChartView::formatCrosshairPosition() const
{
    return QString::fromStdString(m_data->getAxis().formatPosition(m_crosshair->x, m_options.wallClock));
}

QRect ChartView::computeCrosshairLabelRect() const
{
    QRect labelRect(0, m_timeline->getViewport().bottom() + 1,
                    fontMetrics().horizontalAdvance(formatCrosshairPosition()) + 12,
                    fontMetrics().height() + 2);
    labelRect.moveLeft(
        std::max(std::min(toPixelX(m_crosshair->x) - labelRect.width() / 2, width() - labelRect.width()), 0));
    return labelRect;
}

Readout ChartView::makeReadout() const
{
    Readout readout{.tracks = readValues(*m_timeline, m_options, *m_crosshair)};
    const std::optional<EventIndex> row = getCrosshairEvent();
    readout.headline = row ? QString::fromStdString(formatEventHeadline(m_data->getLog(), *row))
                           : formatCrosshairPosition();
    if (row && m_crosshair->isOnMarker)
        readout.paragraph
            = QString::fromStdString(formatEventExplanation(m_data->getLog(), *row)).section(u'\n', 1);
    return readout;
}

QString ChartView::getHoverText() const
{
    return m_crosshair ? makeReadout().toPlainText() : QString();
}

void ChartView::drawCrosshair(QPainter& painter, const Theme& theme) const
{
    const int x = toPixelX(m_crosshair->x);
    fillPlotColumns(painter, *m_timeline, x, x, theme.getMutedTextColor());

    const QRect labelRect = computeCrosshairLabelRect();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.getTextColor());
    painter.drawRoundedRect(labelRect, 3, 3);
    painter.setPen(theme.getBackgroundColor());
    painter.drawText(labelRect, Qt::AlignCenter, formatCrosshairPosition());

    const QRect bounds(0, 0, m_timeline->getTransform().area.right(),
                       std::max(labelRect.top(), height() * 3 / 4));
    drawReadoutBox(painter, makeReadout(), {x, m_cursorPosition.y()}, bounds, theme);
}

} // namespace gclens
