#include "charts/plot/timeline.h"

#include "charts/plot/bar_list.h"
#include "core/parallel.h"

namespace gclens {
namespace {

void drawTrackButtons(QPainter& painter, const Timeline::Track& track, const Theme& theme)
{
    const auto getCenter
        = [&](Timeline::Button button) { return QRectF(track.getButtonRect(button)).center(); };
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.getMutedTextColor(), 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    const QPolygonF chevron = track.state.isCollapsed ? QPolygonF({{-2, -4}, {2, 0}, {-2, 4}})
                                                      : QPolygonF({{-4, -2}, {0, 2}, {4, -2}});
    painter.drawPolyline(chevron.translated(getCenter(Timeline::Button::Collapse)));
    const QPointF cross = getCenter(Timeline::Button::Remove);
    painter.drawLine(cross + QPointF(-3.5, -3.5), cross + QPointF(3.5, 3.5));
    painter.drawLine(cross + QPointF(-3.5, 3.5), cross + QPointF(3.5, -3.5));
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.getMutedTextColor());
    for (const double offset : {-4.5, 0.0, 4.5})
        painter.drawEllipse(getCenter(Timeline::Button::Menu) + QPointF(offset, 0), 1.3, 1.3);
}

} // namespace

void Timeline::draw(QPainter& painter, std::optional<Interval> selection, const QRect& reservedRect) const
{
    std::vector<TrackPlot> plots;
    std::size_t pointCount = 0;
    for (const Track& track : m_tracks) {
        if (!track.showsSeries() || !track.rect.intersects(m_viewport))
            continue;
        plots.push_back(makePlot(track));
        for (const Series* series : plots.back().getVisibleSeries())
            pointCount += series->points.getPoints().size();
    }
    const int columnsPerPixel = getColumnsPerPixel(painter);
    parallelFor(plots.size(), pointCount >= minParallelEventCount,
                [&](std::size_t index) { plots[index].binSeries(m_theme, columnsPerPixel); });

    painter.save();
    painter.setFont(m_font);
    const std::vector<Tick> ticks = m_hasTimeAxis
        ? m_axis.computeTicks(getTransform().x, m_bounds.width() / (QFontMetrics(m_font).height() * 8),
                              m_options.wallClock)
        : std::vector<Tick>();
    if (m_maxScrollOffset > 0)
        painter.setClipRect(m_viewport, Qt::IntersectClip);
    bool hasRunLabels = false;
    auto plot = plots.begin();
    for (const Track& track : m_tracks) {
        if (!track.rect.intersects(m_viewport))
            continue;
        drawHeader(painter, track);
        if (track.showsSeries()) {
            plot->drawAxis(painter, m_bounds.left() + 2, m_theme);
            drawGrid(painter, track.plotRect, ticks);
            if (selection)
                drawSelection(painter, track.plotRect, *selection);
            (plot++)->drawSeries(painter, m_theme);
            const bool hasRoom = track.panel->unit != Unit::None;
            drawDiscontinuities(painter, track.plotRect, hasRoom && !hasRunLabels);
            hasRunLabels |= hasRoom;
        } else if (!track.state.isCollapsed && track.panel->isEmpty()) {
            drawEmptyMessage(painter, track.plotRect, track.panel->emptyMessage, m_theme);
        } else if (!track.state.isCollapsed) {
            drawBarList(painter, track.plotRect, track.panel->bars, m_theme);
        }
    }
    painter.restore();
    if (m_hasTimeAxis)
        drawTimeAxis(painter, ticks, reservedRect);
}

void Timeline::drawHeader(QPainter& painter, const Track& track) const
{
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(track.headerRect, m_theme.getHeaderColor());
    painter.fillRect(QRect(track.rect.topLeft(), QSize(track.rect.width(), 1)), m_theme.getGridColor());
    track.legend.draw(painter, track.legendOrigin, m_theme);
    if (m_mode == Mode::Editor)
        drawTrackButtons(painter, track, m_theme);
}

void Timeline::drawGrid(QPainter& painter, const QRect& area, const std::vector<Tick>& ticks) const
{
    const PlotTransform transform = getTransform();
    for (const Tick& tick : ticks) {
        const auto x = static_cast<int>(transform.toPixelX(tick.position));
        painter.fillRect(x, area.top(), 1, area.height(), m_theme.getGridColor());
        painter.fillRect(x, area.bottom() + 2, 1, 4, m_theme.getAxisColor());
    }
    painter.fillRect(area.left() - 1, area.top(), 1, area.height(), m_theme.getAxisColor());
    painter.fillRect(area.left() - 1, area.bottom() + 1, area.width() + 1, 1, m_theme.getAxisColor());
}

// The mark extends beyond the plot area, so that it remains visible behind dense series.
void Timeline::drawSelection(QPainter& painter, const QRect& area, Interval selection) const
{
    const PlotTransform transform = getTransform();
    if (selection.to < transform.x.from || selection.from > transform.x.to)
        return;
    const auto left = static_cast<int>(transform.toPixelX(std::max(selection.from, transform.x.from)));
    const auto right = static_cast<int>(transform.toPixelX(std::min(selection.to, transform.x.to)));
    const bool isNarrow = right - left < 6;
    const QRect rect(QPoint(left, area.top() - 5), QPoint(isNarrow ? left : right, area.bottom() + 7));
    if (isNarrow) {
        painter.fillRect(rect, m_theme.getTextColor());
        return;
    }
    QColor color = m_theme.getTextColor();
    color.setAlpha(22);
    painter.fillRect(rect, color);
}

void Timeline::drawDiscontinuities(QPainter& painter, const QRect& area, bool hasLabels) const
{
    const PlotTransform transform = getTransform();
    const QFontMetrics metrics(m_font);
    int labelEnd = area.left();
    int lineEnd = area.left();
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const Tick& discontinuity : m_axis.findDiscontinuities(transform.x)) {
        // Without a minimum spacing, the lines for thousands of discontinuities would cover the plot.
        constexpr int minSpacingPixels = 12;
        const auto x = static_cast<int>(transform.toPixelX(discontinuity.position));
        if (x < lineEnd)
            continue;
        lineEnd = x + minSpacingPixels;
        painter.setPen(QPen(m_theme.getMutedTextColor(), 1, Qt::DotLine));
        painter.drawLine(x, area.top(), x, area.bottom());
        // The labels are at the bottom, as the top of a plot holds its notes.
        const QString label = QString::fromStdString(discontinuity.label);
        const QRect labelRect(x + 2, area.bottom() - metrics.height(), metrics.horizontalAdvance(label) + 4,
                              metrics.height());
        if (hasLabels && x > labelEnd && area.contains(labelRect)) {
            painter.fillRect(labelRect, m_theme.getBackgroundColor());
            painter.drawText(labelRect, Qt::AlignCenter, label);
            labelEnd = labelRect.right() + 2;
        }
    }
}

void Timeline::drawTimeAxis(QPainter& painter, const std::vector<Tick>& ticks,
                            const QRect& reservedRect) const
{
    const PlotTransform transform = getTransform();
    const QFontMetrics metrics(m_font);
    const int top = m_viewport.bottom() + 1;
    if (m_maxScrollOffset > 0)
        painter.fillRect(m_bounds.left(), top, m_bounds.width(), 1, m_theme.getAxisColor());
    painter.setFont(m_font);
    painter.setPen(m_theme.getMutedTextColor());
    int previousRight = m_bounds.left() - 8;
    for (const Tick& tick : ticks) {
        const QString label = QString::fromStdString(tick.label);
        const int width = metrics.horizontalAdvance(label);
        const int left = static_cast<int>(transform.toPixelX(tick.position)) - width / 2;
        if (left < previousRight + 8 || left + width > m_bounds.right()
            || reservedRect.intersects({left - 4, top, width + 8, metrics.height()}))
            continue;
        previousRight = left + width;
        painter.drawText(left, top + 1 + metrics.ascent(), label);
    }
    const QString title
        = metrics.elidedText(QString::fromStdString(m_axis.formatTitle(transform.x, m_options.wallClock)),
                             Qt::ElideRight, m_plotWidth);
    painter.drawText(m_plotLeft + (m_plotWidth - metrics.horizontalAdvance(title)) / 2,
                     top + 2 + metrics.height() + metrics.ascent(), title);
}

} // namespace gclens
