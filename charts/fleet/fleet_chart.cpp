#include "charts/fleet/fleet_chart.h"

#include "charts/gc/time_labels.h"
#include "core/formatting.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <fmt/core.h>

namespace gclens {
namespace {

std::string formatFleetAxisTitle(const FleetSeries& series)
{
    const FleetClock& clock = series.clock;
    std::string title = "Uptime";
    if (clock.usesDates) {
        const Duration offset = std::chrono::minutes(clock.utcOffsetMinutes.value_or(0));
        const std::string iso
            = formatIsoDateTime({Duration::fromSeconds(series.range.from) - offset, clock.utcOffsetMinutes});
        title = fmt::format("Time, from {}{}", iso.substr(0, 10),
                            clock.utcOffsetMinutes ? " (UTC" + iso.substr(23) + ')' : "");
    }
    if (clock.omittedJvmCount > 0)
        title += fmt::format("; {} without {} not shown", formatCount(clock.omittedJvmCount, "JVM"),
                             clock.usesDates ? "dates" : "timestamps");
    return title;
}

} // namespace

FleetChart::FleetChart(Appearance appearance, QWidget* parent)
    : QWidget(parent)
    , m_theme(appearance)
{
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(260, 150);
}

void FleetChart::setSeries(std::shared_ptr<const FleetSeries> series)
{
    m_series = std::move(series);
    invalidateCache();
}

void FleetChart::setAppearance(Appearance appearance)
{
    m_theme = Theme(appearance);
    invalidateCache();
}

void FleetChart::setHighlightedJvm(std::optional<std::size_t> jvmIndex)
{
    if (std::exchange(m_highlightedJvm, jvmIndex) != jvmIndex)
        update();
}

void FleetChart::invalidateCache()
{
    m_cache = {};
    update();
}

QRect FleetChart::getPlotRect() const
{
    return rect().marginsRemoved(computeMargins() + QMargins(12, 2, 16, 2 * fontMetrics().height() + 12));
}

Unit FleetChart::getUnit() const
{
    constexpr std::array<Unit, fleetMetricCount> units{Unit::Bytes, Unit::Percent, Unit::Seconds};
    return units.at(std::to_underlying(getMetric()));
}

QString FleetChart::getJvmName(std::size_t jvmIndex) const
{
    return QString::fromStdString(sanitizeText(m_series->fleet->jvms[jvmIndex].getName()));
}

double FleetChart::toPixelX(double coordinate) const
{
    const QRect plot = getPlotRect();
    return plot.left() + (coordinate - m_series->range.from) / m_series->range.getLength() * plot.width();
}

double FleetChart::toCoordinate(int pixelX) const
{
    const QRect plot = getPlotRect();
    const double ratio = static_cast<double>(pixelX - plot.left()) / std::max(plot.width(), 1);
    return m_series->range.from + std::clamp(ratio, 0.0, 1.0) * m_series->range.getLength();
}

std::string FleetChart::formatTime(double coordinate, double step) const
{
    return m_series->clock.usesDates ? formatWallClockLabel(coordinate, step)
                                     : formatUptimeLabel(coordinate, step, m_series->range.to);
}

QString FleetChart::formatHoverText(QPoint position) const
{
    const std::optional<std::size_t> jvmIndex = hasContent() ? findJvmAt(position) : std::nullopt;
    if (!jvmIndex)
        return {};
    const std::size_t bucket = findBucketAt(position);
    const auto formatMetric = [this](double value) {
        if (std::isnan(value))
            return std::string("no data");
        if (getUnit() == Unit::Percent)
            return formatPercent(value / 100);
        return value == 0 ? "none" : formatValue(getUnit(), value);
    };
    const double step = std::min(1.0, m_series->getBucketSeconds());
    const double median = getValues().distributions[bucket].median;
    return getJvmName(*jvmIndex)
        + QString::fromStdString(
               fmt::format(": {}\n{}{} to {}", formatMetric(getValues().valuesByJvm[*jvmIndex][bucket]),
                           std::isnan(median) ? "" : "Fleet median: " + formatMetric(median) + '\n',
                           formatTime(m_series->getBucketStart(bucket), step),
                           formatTime(m_series->getBucketStart(bucket + 1), step)));
}

void FleetChart::drawTimeAxis(QPainter& painter) const
{
    constexpr int minTickDistance = 96;
    const QRect plot = getPlotRect();
    const int lineHeight = fontMetrics().height();
    const double step
        = computeTimeStep(m_series->range.getLength() / std::max(2, plot.width() / minTickDistance) * 0.8);
    std::vector<Tick> ticks;
    addTicksAtMultiples(ticks, m_series->range, step, 0,
                        [&](double coordinate) { return formatTime(coordinate, step); });
    const int axisY = plot.bottom() + 1;
    painter.fillRect(plot.left(), axisY, plot.width(), 1, m_theme.getAxisColor());
    painter.setPen(m_theme.getMutedTextColor());
    for (const Tick& tick : ticks) {
        const int x = qRound(toPixelX(tick.position));
        painter.fillRect(x, axisY, 1, 4, m_theme.getAxisColor());
        const QString label = QString::fromStdString(tick.label);
        const int labelWidth = fontMetrics().horizontalAdvance(label);
        painter.drawText(std::min(x - labelWidth / 2, width() - labelWidth - 2),
                         axisY + 5 + fontMetrics().ascent(), label);
    }
    painter.drawText(QRect(0, axisY + 6 + lineHeight, plot.right(), lineHeight), Qt::AlignRight,
                     QString::fromStdString(formatFleetAxisTitle(*m_series)));
}

void FleetChart::updateCache()
{
    if (m_cache.size() == size() * devicePixelRatio())
        return;
    m_cache = QPixmap(size() * devicePixelRatio());
    m_cache.setDevicePixelRatio(devicePixelRatio());
    m_cache.fill(m_theme.getBackgroundColor());
    QPainter painter(&m_cache);
    painter.setFont(font());
    if (hasContent()) {
        drawTimeAxis(painter);
        drawContent(painter);
    } else if (m_series) {
        painter.setPen(m_theme.getMutedTextColor());
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         getMetric() == FleetMetric::HeapAfterGc
                             ? QStringLiteral("No heap sizes with timestamps in this range.")
                             : QStringLiteral("No pause events with timestamps in this range."));
    }
}

void FleetChart::paintEvent(QPaintEvent* /*event*/)
{
    updateCache();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_cache);
    if (!hasContent())
        return;
    if (m_highlightedJvm && *m_highlightedJvm < m_series->fleet->jvms.size())
        drawHighlight(painter, *m_highlightedJvm);
    if (m_pressX && m_dragX) {
        const QRect plot = getPlotRect();
        QColor color = m_theme.getColor(PaletteColor::Blue);
        color.setAlpha(60);
        painter.fillRect(QRect::span({*m_pressX, plot.top()}, {*m_dragX, plot.bottom()}) & plot, color);
    }
}

void FleetChart::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && hasContent())
        m_pressX = event->pos().x();
}

void FleetChart::mouseMoveEvent(QMouseEvent* event)
{
    constexpr int minDragPixels = 6;
    if (!hasContent())
        return;
    if (m_pressX && (m_dragX || std::abs(event->pos().x() - *m_pressX) >= minDragPixels)) {
        m_dragX = event->pos().x();
        QToolTip::hideText();
        update();
        return;
    }
    const std::optional<std::size_t> jvmIndex = findJvmAt(event->pos());
    setCursor(jvmIndex ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const QString markup = QStringLiteral("<p style='white-space:pre'>%1</p>")
                               .arg(formatHoverText(event->pos()).toHtmlEscaped());
    QToolTip::showText(event->globalPosition().toPoint(), jvmIndex ? markup : QString(), this);
    emit jvmHovered(jvmIndex);
}

void FleetChart::mouseReleaseEvent(QMouseEvent* event)
{
    constexpr double minRangeSeconds = 0.05;
    const std::optional<int> pressX = std::exchange(m_pressX, std::nullopt);
    const bool isDrag = std::exchange(m_dragX, std::nullopt).has_value();
    update();
    if (!pressX || !hasContent())
        return;
    if (isDrag) {
        const auto [from, to] = std::minmax({toCoordinate(*pressX), toCoordinate(event->pos().x())});
        if (to - from >= minRangeSeconds)
            emit rangeSelected({from, to});
    } else if (const std::optional<std::size_t> jvmIndex = findJvmAt(event->pos())) {
        QToolTip::hideText();
        emit jvmActivated(*jvmIndex);
    }
}

void FleetChart::leaveEvent(QEvent* /*event*/)
{
    emit jvmHovered(std::nullopt);
}

} // namespace gclens
