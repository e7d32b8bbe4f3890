#include "charts/fleet/fleet_overlay.h"

#include <QPainter>

#include <ranges>

namespace gclens {
namespace {

constexpr std::array outlierColors{PaletteColor::Red, PaletteColor::Orange, PaletteColor::Wine};
/// More lines would be illegible, and would not fit in a frame.
constexpr std::size_t maxOverlayLineCount = 24;

} // namespace

void FleetOverlay::setMetric(FleetMetric metric)
{
    m_metric = metric;
    invalidateCache();
}

QMargins FleetOverlay::computeMargins() const
{
    return {7 * fontMetrics().horizontalAdvance(u'0'), fontMetrics().height() + 8, 0, 0};
}

Interval FleetOverlay::computeValueRange() const
{
    const FleetMetricSeries& values = getValues();
    if (!isLogarithmic())
        return {0, values.maxValue * 1.06};
    return {values.medianPositiveValue / 8, std::max(values.maxValue * 1.4, values.medianPositiveValue * 4)};
}

std::function<QPointF(std::size_t, double)> FleetOverlay::makeMapping() const
{
    return [plot = QRectF(getPlotRect()), range = computeValueRange(), isLog = isLogarithmic(),
            bucketCount = static_cast<double>(getSeries()->bucketCount)](std::size_t bucket, double value) {
        const double ratio = !isLog ? value / range.to
            : value > 0 ? std::max(0.0, std::log(value / range.from) / std::log(range.to / range.from))
                        : unknownValue;
        return QPointF(plot.left() + (static_cast<double>(bucket) + 0.5) / bucketCount * plot.width(),
                       plot.bottom() - ratio * plot.height());
    };
}

void FleetOverlay::drawValueAxis(QPainter& painter) const
{
    const QRect plot = getPlotRect();
    const auto toPixel = makeMapping();
    const auto computeTicks = isLogarithmic() ? computeLogarithmicTicks : computeLinearTicks;
    painter.setPen(getTheme().getMutedTextColor());
    for (const Tick& tick :
         computeTicks(getUnit(), computeValueRange(), plot.height() / (2 * fontMetrics().height()))) {
        const int y = qRound(toPixel(0, tick.position).y());
        if (y < plot.top())
            continue;
        if (y < plot.bottom())
            painter.fillRect(plot.left(), y, plot.width(), 1, getTheme().getGridColor());
        painter.drawText(QRect(0, y - 20, plot.left() - 6, 40), Qt::AlignRight | Qt::AlignVCenter,
                         QString::fromStdString(tick.label));
    }
}

void FleetOverlay::drawLine(QPainter& painter, std::span<const double> values, const QPen& pen) const
{
    const auto toPixel = makeMapping();
    painter.setPen(pen);
    // Separate segments are stroked much faster than one polyline.
    std::optional<QPointF> previous;
    for (std::size_t bucket = 0; bucket < values.size(); ++bucket) {
        const QPointF point = toPixel(bucket, values[bucket]);
        if (std::isnan(values[bucket])) {
            previous.reset();
        } else if (!std::isnan(point.y())) {
            painter.drawLine(previous.value_or(point - QPointF(1.5, 0)), point);
            previous = point;
        }
    }
}

void FleetOverlay::drawBand(QPainter& painter, double Distribution::* lower, double Distribution::* upper,
                            const QColor& color) const
{
    const auto toPixel = makeMapping();
    const std::vector<Distribution>& distributions = getValues().distributions;
    const double minValue = computeValueRange().from;
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    QPolygonF polygon;
    for (std::size_t bucket = 0; bucket <= distributions.size(); ++bucket) {
        if (bucket < distributions.size() && !std::isnan(distributions[bucket].*lower)) {
            polygon.prepend(toPixel(bucket, std::max(distributions[bucket].*lower, minValue)));
            polygon.append(toPixel(bucket, std::max(distributions[bucket].*upper, minValue)));
        } else {
            painter.drawPolygon(polygon);
            polygon.clear();
        }
    }
    painter.setBrush(Qt::NoBrush);
}

void FleetOverlay::drawLegend(QPainter& painter, const std::vector<std::pair<QString, QPen>>& entries) const
{
    constexpr int swatchWidth = 14;
    const QFontMetrics metrics = fontMetrics();
    const int baseline = 2 + metrics.ascent();
    int x = 12;
    for (auto [name, pen] : entries) {
        const QString text = metrics.elidedText(name, Qt::ElideMiddle, width() / 3);
        const int entryWidth = swatchWidth + 5 + metrics.horizontalAdvance(text);
        if (x + entryWidth > width())
            break;
        pen.setCapStyle(Qt::FlatCap);
        painter.setPen(pen);
        painter.drawLine(x, baseline - 4, x + swatchWidth, baseline - 4);
        painter.setPen(getTheme().getTextColor());
        painter.drawText(x + swatchWidth + 5, baseline, text);
        x += entryWidth + 12;
    }
}

void FleetOverlay::drawContent(QPainter& painter) const
{
    const Theme& theme = getTheme();
    const FleetMetricSeries& values = getValues();
    const Fleet& fleet = *getSeries()->fleet;
    drawValueAxis(painter);
    painter.setRenderHint(QPainter::Antialiasing);

    const std::vector<double> medians = values.distributions | std::views::transform(&Distribution::median)
        | std::ranges::to<std::vector>();
    const bool hasMedian = !std::ranges::all_of(medians, [](double median) { return std::isnan(median); });
    // Without a median to compare with, the first JVMs get the colours.
    const std::size_t coloredCount
        = std::min(hasMedian ? fleet.outlierCount : fleet.jvms.size(), outlierColors.size());
    const bool isLargeFleet = fleet.jvms.size() > maxOverlayLineCount;
    const QPen otherPen(theme.getAxisColor(), 1);
    const QPen medianPen(theme.getColor(PaletteColor::Blue), 2, Qt::SolidLine, Qt::RoundCap);
    if (isLargeFleet)
        drawBand(painter, &Distribution::typicalMin, &Distribution::typicalMax,
                 theme.getTint(PaletteColor::Grey));
    drawBand(painter, &Distribution::lowerQuartile, &Distribution::upperQuartile,
             theme.getTint(PaletteColor::Sky));
    const std::size_t lineCount
        = isLargeFleet ? std::min(fleet.outlierCount, maxOverlayLineCount) : fleet.jvms.size();
    for (std::size_t index = coloredCount; index < lineCount; ++index)
        drawLine(painter, values.valuesByJvm[index],
                 fleet.jvms[index].isOutlier() ? QPen(theme.getColor(PaletteColor::Pink), 1) : otherPen);

    std::vector<std::pair<QString, QPen>> legendEntries;
    for (std::size_t index = coloredCount; index-- > 0;) {
        const QPen pen(theme.getColor(outlierColors.at(index)), 1.5, Qt::SolidLine, Qt::RoundCap);
        drawLine(painter, values.valuesByJvm[index], pen);
        legendEntries.emplace(legendEntries.begin(), getJvmName(index), pen);
    }
    drawLine(painter, medians, medianPen);
    if (hasMedian)
        legendEntries.insert(legendEntries.begin(),
                             {{QStringLiteral("Median"), medianPen},
                              {QStringLiteral("p25 to p75"), QPen(theme.getTint(PaletteColor::Sky), 9)}});
    if (fleet.outlierCount > coloredCount)
        legendEntries.emplace_back(QStringLiteral("Other outliers"),
                                   QPen(theme.getColor(PaletteColor::Pink), 1));
    if (fleet.jvms.size() > coloredCount)
        legendEntries.emplace_back(QStringLiteral("Others"),
                                   isLargeFleet ? QPen(theme.getTint(PaletteColor::Grey), 9) : otherPen);
    drawLegend(painter, legendEntries);
}

void FleetOverlay::drawHighlight(QPainter& painter, std::size_t jvmIndex) const
{
    const bool hasOwnColor = jvmIndex < std::min(getSeries()->fleet->outlierCount, outlierColors.size());
    painter.setRenderHint(QPainter::Antialiasing);
    drawLine(painter, getValues().valuesByJvm[jvmIndex],
             QPen(getTheme().getColor(hasOwnColor ? outlierColors.at(jvmIndex) : PaletteColor::Foreground), 2,
                  Qt::SolidLine, Qt::RoundCap));
}

std::optional<std::size_t> FleetOverlay::findJvmAt(QPoint position) const
{
    if (!getPlotRect().contains(position))
        return std::nullopt;
    const auto toPixel = makeMapping();
    const std::size_t bucket = findBucketAt(position);
    std::optional<std::size_t> nearestIndex;
    double minDistance = 24; // In pixels.
    for (std::size_t index = 0; const std::vector<double>& values : getValues().valuesByJvm) {
        if (const double distance = std::abs(toPixel(bucket, values[bucket]).y() - position.y());
            distance < minDistance) {
            minDistance = distance;
            nearestIndex = index;
        }
        ++index;
    }
    return nearestIndex;
}

} // namespace gclens
