#include "charts/details/tenuring_heat_map.h"

#include "core/formatting.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace gclens {
namespace {

constexpr int labelGap = 6;

/// The square root keeps the small, older ages visible beside the first one.
QColor getHeatColor(const Theme& theme, double ratio)
{
    return theme.getTint(PaletteColor::Blue, static_cast<float>(0.1 + 0.9 * std::sqrt(ratio)));
}

QString formatTimeLabel(const GcLog& log, EventIndex row)
{
    if (const WallTime date = log.getDate(row); date.hasValue())
        return QString::fromStdString(formatDate(date));
    const Duration uptime = log.getUptime(row);
    return uptime.hasValue() ? QString::fromStdString(formatDuration(uptime))
                             : QStringLiteral("line %1").arg(log.events.getLocation(row).lineNumber);
}

} // namespace

TenuringHeatMap::TenuringHeatMap(QWidget* parent)
    : QWidget(parent)
{
    setCursor(Qt::PointingHandCursor);
}

void TenuringHeatMap::showHistory(TenuringHistory history, const GcLog& log)
{
    m_history = std::move(history);
    m_timeLabels.clear();
    m_minAge = m_history.ages.empty() ? 1 : m_history.ages.front().age;
    m_maxAge = m_history.ages.empty() ? 1 : m_history.ages.back().age;
    m_maxBytes = 0;
    for (const TenuringHistory::Interval& interval : m_history.intervals) {
        m_timeLabels.append(formatTimeLabel(log, interval.firstEvent));
        if (!std::isnan(interval.threshold)) {
            m_minAge = std::min(m_minAge, static_cast<int>(interval.threshold));
            m_maxAge = std::max(m_maxAge, static_cast<int>(std::ceil(interval.threshold)));
        }
        for (const double bytes : interval.bytesByAge)
            m_maxBytes = std::max(m_maxBytes, bytes);
    }
    update();
}

QRectF TenuringHeatMap::getPlotRect() const
{
    const int lineHeight = fontMetrics().height() + labelGap;
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance(QStringLiteral("Age 15")) + 2 * labelGap,
                                   lineHeight, -1, -lineHeight);
}

QRectF TenuringHeatMap::getCellRect(std::size_t intervalIndex, double age) const
{
    const QRectF plot = getPlotRect();
    const QSizeF cell(plot.width() / static_cast<double>(m_history.intervals.size()),
                      plot.height() / (m_maxAge - m_minAge + 1));
    return {QPointF(plot.left() + cell.width() * static_cast<double>(intervalIndex),
                    plot.bottom() - cell.height() * (age - m_minAge + 1)),
            cell};
}

std::optional<std::size_t> TenuringHeatMap::findIntervalAt(QPointF position) const
{
    const QRectF plot = getPlotRect();
    if (m_history.intervals.empty() || !plot.contains(position))
        return std::nullopt;
    return std::min(static_cast<std::size_t>((position.x() - plot.left()) / getCellRect(0, 0).width()),
                    m_history.intervals.size() - 1);
}

QString TenuringHeatMap::formatToolTip(std::size_t intervalIndex, double y) const
{
    const TenuringHistory::Interval& interval = m_history.intervals[intervalIndex];
    const auto age
        = static_cast<std::size_t>(m_minAge + (getPlotRect().bottom() - y) / getCellRect(0, 0).height());
    QString text = m_timeLabels[static_cast<qsizetype>(intervalIndex)];
    if (age < interval.bytesByAge.size())
        text += QStringLiteral("\nAge %1: %2")
                    .arg(age)
                    .arg(QString::fromStdString(formatBytes(Bytes::fromDouble(interval.bytesByAge[age]))));
    if (!std::isnan(interval.threshold))
        text += QStringLiteral("\nTenuring threshold: %1").arg(interval.threshold, 0, 'g', 3);
    return text;
}

bool TenuringHeatMap::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<std::size_t> index = findIntervalAt(help->pos());
    QToolTip::showText(help->globalPos(), index ? formatToolTip(*index, help->y()) : QString(), this);
    return true;
}

void TenuringHeatMap::mouseReleaseEvent(QMouseEvent* event)
{
    if (const std::optional<std::size_t> index = findIntervalAt(event->position());
        index && event->button() == Qt::LeftButton)
        emit eventRequested(m_history.intervals[*index].firstEvent);
}

void TenuringHeatMap::paintEvent(QPaintEvent* /*event*/)
{
    if (m_history.intervals.empty())
        return;
    const Theme theme(palette().base().color().lightness() < palette().text().color().lightness()
                          ? Appearance::Dark
                          : Appearance::Light);
    QPainter painter(this);
    QPainterPath thresholdLine;
    for (std::size_t index = 0; index < m_history.intervals.size(); ++index) {
        const TenuringHistory::Interval& interval = m_history.intervals[index];
        for (std::size_t age = 0; age < interval.bytesByAge.size(); ++age) {
            if (interval.bytesByAge[age] > 0)
                painter.fillRect(getCellRect(index, static_cast<double>(age)),
                                 getHeatColor(theme, interval.bytesByAge[age] / m_maxBytes));
        }
        if (std::isnan(interval.threshold))
            continue;
        const QRectF cell = getCellRect(index, interval.threshold);
        if (thresholdLine.elementCount() == 0)
            thresholdLine.moveTo(cell.left(), cell.center().y());
        thresholdLine.lineTo(cell.left(), cell.center().y());
        thresholdLine.lineTo(cell.right(), cell.center().y());
    }
    painter.strokePath(thresholdLine, QPen(theme.getColor(PaletteColor::Orange), 2));
    drawAxes(painter, theme);
    drawLegend(painter, theme);
}

void TenuringHeatMap::drawAxes(QPainter& painter, const Theme& theme) const
{
    const QRectF plot = getPlotRect();
    const int lineHeight = fontMetrics().height();
    painter.setPen(theme.getAxisColor());
    painter.drawLine(plot.bottomLeft(), plot.bottomRight());
    painter.setPen(theme.getMutedTextColor());
    const int ageStep = static_cast<int>(std::ceil(lineHeight / std::max(1.0, getCellRect(0, 0).height())));
    for (int age = m_minAge; age <= m_maxAge; age += ageStep)
        painter.drawText(QRectF(0, getCellRect(0, age).center().y() - lineHeight / 2.0,
                                plot.left() - labelGap, lineHeight),
                         Qt::AlignRight | Qt::AlignVCenter, QStringLiteral("Age %1").arg(age));
    double freeX = 0;
    for (std::size_t index = 0; index < m_history.intervals.size(); ++index) {
        const QString& label = m_timeLabels[static_cast<qsizetype>(index)];
        const double x = getCellRect(index, 0).left();
        const int labelWidth = fontMetrics().horizontalAdvance(label);
        if (x < freeX || x + labelWidth > plot.right())
            continue;
        painter.drawLine(QPointF(x, plot.bottom()), QPointF(x, plot.bottom() + labelGap / 2.0));
        painter.drawText(QPointF(x, plot.bottom() + labelGap / 2.0 + fontMetrics().ascent()), label);
        freeX = x + labelWidth + 8 * labelGap;
    }
}

void TenuringHeatMap::drawLegend(QPainter& painter, const Theme& theme) const
{
    constexpr int swatchWidth = 24;
    const int lineHeight = fontMetrics().height();
    double x = getPlotRect().left();
    const auto drawLabel = [&](const QString& text) {
        painter.drawText(QPointF(x, fontMetrics().ascent()), text);
        x += fontMetrics().horizontalAdvance(text) + labelGap;
    };
    painter.setPen(theme.getTextColor());
    if (m_maxBytes > 0) {
        drawLabel(QStringLiteral("0"));
        for (int step = 0; step < 2 * swatchWidth; ++step)
            painter.fillRect(QRectF(x++, lineHeight / 4.0, 1, lineHeight / 2.0),
                             getHeatColor(theme, step / (2.0 * swatchWidth)));
        x += labelGap;
        drawLabel(QString::fromStdString(formatBytes(Bytes::fromDouble(m_maxBytes))));
        x += 2 * labelGap;
    }
    painter.fillRect(QRectF(x, lineHeight / 2.0 - 1, swatchWidth, 2), theme.getColor(PaletteColor::Orange));
    x += swatchWidth + labelGap;
    drawLabel(QStringLiteral("Tenuring threshold"));
}

} // namespace gclens
