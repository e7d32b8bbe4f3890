#include "charts/plot/track_plot.h"

#include "charts/plot/peak_labels.h"

namespace gclens {
namespace {

bool isLimitSeries(const Series* series)
{
    return series->isLimit || series->style.drawMode == DrawMode::Dashed;
}

bool isBarSeries(const Series* series)
{
    return series->style.drawMode == DrawMode::DurationBar;
}

bool isStackedSeries(const Series* series)
{
    return series->style.drawMode == DrawMode::StackedArea;
}

} // namespace

void drawEmptyMessage(QPainter& painter, const QRect& area, const std::string& text, const Theme& theme)
{
    painter.setPen(theme.getMutedTextColor());
    painter.drawText(area.adjusted(8, 0, -8, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     QString::fromStdString(text));
}

std::vector<int> assignLanes(const Panel& panel)
{
    std::vector<int> lanes;
    int laneCount = 0;
    for (std::size_t index = 0; panel.unit == Unit::None && index < panel.series.size(); ++index) {
        const std::string& name = panel.series[index].lane;
        const auto firstIndex = static_cast<std::size_t>(std::ranges::find(panel.series, name, &Series::lane)
                                                         - panel.series.begin());
        lanes.push_back(name.empty() || firstIndex == index ? laneCount++ : lanes[firstIndex]);
    }
    return lanes;
}

std::string formatSeriesName(const Series& series, Unit unit)
{
    if (series.style.drawMode != DrawMode::Dashed)
        return series.name;
    const Extent extent = series.points.computeExtent(0, series.points.getPoints().size());
    return extent.minY == extent.maxY ? series.name + " (" + formatValue(unit, extent.maxY) + ')'
                                      : series.name;
}

TrackPlot::TrackPlot(const Panel& panel, std::vector<const Series*> visibleSeries,
                     const PlotTransform& transform, const QFont& font)
    : m_panel(panel)
    , m_series(std::move(visibleSeries))
    , m_transform(transform)
    , m_metrics(font)
    , m_lanes(assignLanes(panel))
    , m_stack(m_series | std::views::filter(isStackedSeries) | std::ranges::to<std::vector>(), transform.x,
              transform.area.width())
{
    m_transform.y = {0, 1};
    if (panel.unit != Unit::None)
        computeScale();
}

Extent TrackPlot::computeVisibleExtent(const Series& series) const
{
    const PointSet& pointSet = series.points;
    const std::size_t first = pointSet.findLowerBound(m_transform.x.from);
    Extent extent = pointSet.computeExtent(first, pointSet.findLowerBound(m_transform.x.to, first));
    if (isBarSeries(&series)) {
        for (const std::size_t index : findBlocksCovering(series, m_transform, m_transform.x.from))
            extent.include(pointSet.computeExtent(index, index + 1));
    } else if (series.style.drawMode != DrawMode::Scatter) {
        for (const double x : {m_transform.x.from, m_transform.x.to}) {
            if (const std::optional<double> y = pointSet.interpolateY(x))
                extent.include({static_cast<float>(*y), static_cast<float>(*y)});
        }
    }
    return extent;
}

void TrackPlot::computeScale()
{
    Extent extent;
    if (m_stack.getMaxTotal() > 0)
        extent.include({0, m_stack.getMaxTotal()});
    for (const Series* series : m_series) {
        if (!isLimitSeries(series) && !isStackedSeries(series))
            extent.include(computeVisibleExtent(*series));
    }
    // The data keeps at least 40 % of a linear axis. A higher limit is stated in a note instead.
    const float maxLimit = extent.maxY > 0 ? extent.maxY * (m_transform.logarithmic ? 20 : 2.5F)
                                           : std::numeric_limits<float>::infinity();
    for (const Series* series : m_series | std::views::filter(isLimitSeries)) {
        if (const Extent limitExtent = computeVisibleExtent(*series); limitExtent.maxY > maxLimit)
            m_offScaleLimits.push_back(series);
        else
            extent.include(limitExtent);
    }

    const bool hasText = !m_offScaleLimits.empty() || std::ranges::any_of(m_series, isBarSeries);
    const double headroomRatio
        = std::min((hasText ? m_metrics.height() + 8.0 : 5.0) / m_transform.area.height(), 0.4);
    if (m_transform.logarithmic) {
        constexpr double minValue = 1e-6;
        const double from = extent.maxY > 0 ? std::max<double>(extent.minY, minValue) / 1.8 : 0.001;
        const double to = extent.maxY > 0 ? std::max<double>(extent.maxY, minValue) * 1.2 : 1;
        m_transform.y = {from, from * std::pow(to / from, 1 / (1 - headroomRatio))};
    } else {
        // A small percentage, such as a GC overhead, would be flat on the full scale.
        const float minPercent = extent.maxY > 20 ? 100 : 1;
        const double maxValue
            = m_panel.unit == Unit::Percent ? std::max(extent.maxY, minPercent) : extent.maxY;
        m_maxPercentTick = std::max(maxValue, 100.0);
        m_transform.y = {0, maxValue > 0 ? maxValue / (1 - headroomRatio) : 1};
    }
}

PlotTransform TrackPlot::getTransform(const Series& series) const
{
    PlotTransform transform = m_transform;
    if (!m_lanes.empty()) {
        const int laneHeight = transform.area.height() / (std::ranges::max(m_lanes) + 1);
        transform.area.translate(
            0, laneHeight * m_lanes[static_cast<std::size_t>(&series - m_panel.series.data())]);
        transform.area.setHeight(laneHeight);
    }
    return transform;
}

void TrackPlot::drawAxis(QPainter& painter, int labelLeft, const Theme& theme) const
{
    const QRect& area = m_transform.area;
    const int labelRight = area.left() - 8;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(theme.getMutedTextColor());
    const auto drawLabel = [&](int y, const std::string& label) {
        const QString text
            = m_metrics.elidedText(QString::fromStdString(label), Qt::ElideRight, labelRight - labelLeft);
        painter.drawText(labelRight - m_metrics.horizontalAdvance(text), y + m_metrics.capHeight() / 2, text);
    };
    if (m_panel.unit == Unit::None) {
        int nextLane = 0;
        for (const auto& [series, lane] : std::views::zip(m_panel.series, m_lanes)) {
            if (lane != nextLane)
                continue;
            ++nextLane;
            if (!series.lane.empty())
                drawLabel(getTransform(series).area.center().y() + 1, series.lane);
        }
        return;
    }
    const int maxTickCount = std::clamp(area.height() / (m_metrics.height() + 9), 3, 8);
    int previousY = std::numeric_limits<int>::max();
    for (const Tick& tick : (m_transform.logarithmic ? computeLogarithmicTicks : computeLinearTicks)(
             m_panel.unit, m_transform.y, maxTickCount)) {
        const auto y = static_cast<int>(std::lround(m_transform.toPixelY(tick.position)));
        if (previousY - y < m_metrics.ascent()
            || (m_panel.unit == Unit::Percent && tick.position > m_maxPercentTick))
            continue;
        previousY = y;
        painter.fillRect(area.left(), y, area.width(), 1, theme.getGridColor());
        painter.fillRect(area.left() - 5, y, 4, 1, theme.getAxisColor());
        drawLabel(y, tick.label);
    }
}

/// Returns the rectangle of the note.
QRect TrackPlot::drawOffScaleNote(QPainter& painter, const Theme& theme) const
{
    if (m_offScaleLimits.empty())
        return {};
    QStringList parts;
    for (const Series* series : m_offScaleLimits) {
        const Extent extent = computeVisibleExtent(*series);
        parts.append(QString::fromStdString("↑ " + series->name
                                            + (extent.minY < extent.maxY ? " up to " : " ")
                                            + formatValue(m_panel.unit, extent.maxY)));
    }
    const QRect& area = m_transform.area;
    const QString text = m_metrics.elidedText(parts.join(u"   "), Qt::ElideLeft, area.width() - 8);
    QRect rect(0, 0, m_metrics.horizontalAdvance(text) + 8, m_metrics.height());
    // Leave the top of the highest bar to its label.
    QPoint peak = area.bottomLeft();
    for (const BlockPainter& series : m_blocks) {
        for (const BlockPainter::Block& block : series.getBlocks())
            peak = block.rect.top() < peak.y() ? QPoint(block.rect.center().x(), block.rect.top()) : peak;
    }
    rect.moveTopRight(area.topRight());
    if (peak.x() > std::max(area.center().x(), rect.left() - 10 * m_metrics.height()))
        rect.moveLeft(area.left() + 1);
    painter.fillRect(rect, theme.getBackgroundColor());
    painter.setPen(theme.getMutedTextColor());
    painter.drawText(rect.left() + 4, rect.top() + m_metrics.ascent(), text);
    return rect;
}

void TrackPlot::binSeries(const Theme& theme, int columnsPerPixel)
{
    for (const Series* series : m_series) {
        if (isBarSeries(series) || series->style.drawMode == DrawMode::IntervalLane)
            m_blocks.emplace_back(*series, getTransform(*series), theme);
        else if (!isStackedSeries(series)
                 && !(std::ranges::contains(m_offScaleLimits, series)
                      && computeVisibleExtent(*series).minY > m_transform.y.to))
            m_lines.emplace_back(*series, getTransform(*series), theme, columnsPerPixel);
    }
}

void TrackPlot::drawSeries(QPainter& painter, const Theme& theme) const
{
    m_stack.draw(painter, m_transform, theme);
    for (const SeriesPainter& series : m_lines)
        series.drawBand(painter);
    // Draw the limits below the blocks, whose text they would cross.
    const auto isDashed
        = [](const SeriesPainter& series) { return series.getDrawMode() == DrawMode::Dashed; };
    for (const SeriesPainter& series : m_lines) {
        if (!m_blocks.empty() && isDashed(series))
            series.drawLine(painter);
    }
    const auto limit
        = std::ranges::find_if(m_panel.series, [](const Series& series) { return isLimitSeries(&series); });
    const double limitSeconds
        = limit == m_panel.series.end() ? unknownValue : limit->points.getPoints()[0].yAfter;
    for (const BlockPainter& series : m_blocks)
        series.draw(painter, limitSeconds);
    // Draw lines in reverse order: the first series is the total and must be on top where lines coincide.
    const auto firstNonLine = std::ranges::find_if(
        m_lines, [](const SeriesPainter& series) { return series.getDrawMode() != DrawMode::Line; });
    const auto drawLine = [&](const SeriesPainter& series) {
        if (m_blocks.empty() || !isDashed(series))
            series.drawLine(painter);
    };
    std::for_each(std::reverse_iterator(firstNonLine), m_lines.rend(), drawLine);
    std::for_each(firstNonLine, m_lines.end(), drawLine);

    const QRect noteRect = drawOffScaleNote(painter, theme);
    drawPeakLabels(painter, m_blocks, m_transform.area, limitSeconds, {noteRect}, theme);
}

} // namespace gclens
