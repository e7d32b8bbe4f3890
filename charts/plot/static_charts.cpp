#include "charts/plot/static_charts.h"

#include "charts/plot/elements.h"
#include "charts/plot/marker_shapes.h"
#include "charts/plot/track_plot.h"

namespace gclens {
namespace {

constexpr double countAxisMinimum = 0.5; // Below 1, so that a count of 1 is visible on the logarithmic axis.

double findMaxBucketTotal(const HistogramPanel& histogram)
{
    std::vector<double> totals(histogram.edges.size() - 1);
    for (const HistogramPanel::Category& category : histogram.categories)
        std::ranges::transform(totals, category.counts, totals.begin(), std::plus());
    return std::ranges::max(totals);
}

void drawBuckets(QPainter& painter, const QCPAxisRect& area, const HistogramPanel& histogram,
                 const Theme& theme)
{
    const QCPAxis& x = *area.axis(QCPAxis::atBottom);
    const QCPAxis& y = *area.axis(QCPAxis::atLeft);
    for (std::size_t bucket = 0; bucket + 1 < histogram.edges.size(); ++bucket) {
        const double left = std::round(x.coordToPixel(histogram.edges[bucket]));
        const double right = std::max(std::round(x.coordToPixel(histogram.edges[bucket + 1])) - 1, left + 1);
        // Stack by ascending count: on a logarithmic axis, small counts are visible only at the base.
        std::vector<std::pair<std::uint32_t, PaletteColor>> parts;
        for (const HistogramPanel::Category& category : histogram.categories) {
            if (category.counts[bucket] > 0)
                parts.emplace_back(category.counts[bucket], category.paletteColor);
        }
        std::ranges::stable_sort(parts, {}, [](const auto& part) { return part.first; });
        double stackedCount = 0;
        for (const auto& [count, paletteColor] : parts) {
            painter.fillRect(QRectF(QPointF(left, y.coordToPixel(stackedCount + count)),
                                    QPointF(right, y.coordToPixel(std::max(stackedCount, countAxisMinimum)))),
                             theme.getColor(paletteColor));
            stackedCount += count;
        }
    }
}

/// `lines` must be in descending order of position.
void drawReferenceLines(QPainter& painter, const QCPAxisRect& area, const std::vector<Tick>& lines,
                        const Theme& theme)
{
    const QFontMetrics metrics = painter.fontMetrics();
    int top = area.top();
    for (const Tick& line : lines) {
        const auto x = static_cast<int>(area.axis(QCPAxis::atBottom)->coordToPixel(line.position));
        const QString label = QString::fromStdString(line.label);
        const int width = metrics.horizontalAdvance(label) + 8;
        // To avoid overlaps, each label is one row below the previous one and, if it fits, left of its line.
        const QRect labelRect(x - width >= area.left() ? x - width : x + 1, top, width, metrics.height());
        painter.setPen(QPen(theme.getMutedTextColor(), 1, Qt::DashLine));
        painter.drawLine(x, top, x, area.bottom());
        if (label.isEmpty())
            continue;
        painter.fillRect(labelRect, theme.getBackgroundColor());
        painter.setPen(theme.getTextColor());
        painter.drawText(labelRect, Qt::AlignCenter, label);
        top += metrics.height();
    }
}

void drawCurve(QPainter& painter, const QCPAxisRect& area, const CurvePanels::Curve& curve, double measuredX,
               const Theme& theme)
{
    const auto toPixel = [&](double x, double y) {
        return QPointF(area.axis(QCPAxis::atBottom)->coordToPixel(x),
                       area.axis(QCPAxis::atLeft)->coordToPixel(y));
    };
    QPolygonF line;
    QPolygonF band;
    for (const CurvePanels::Estimate& estimate : curve.estimates) {
        line.append(toPixel(estimate.x, estimate.y));
        band.append(toPixel(estimate.x, estimate.range.to));
        band.prepend(toPixel(estimate.x, estimate.range.from));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.getTint(curve.paletteColor));
    painter.drawPolygon(band);
    painter.setPen(QPen(theme.getColor(curve.paletteColor), 2));
    painter.drawPolyline(line);
    if (curve.measuredY > 0 && measuredX > 0)
        drawMarkerShape(painter, MarkerShape::Circle, toPixel(measuredX, curve.measuredY), 4.5,
                        theme.getTextColor());
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void addCurve(QCustomPlot& plot, const CurvePanels& panels, const CurvePanels::Curve& curve,
              const Theme& theme)
{

    new PanelHeader(plot, theme, curve.title,
                    {{.name = "Predicted, with its uncertainty band", .style = {curve.paletteColor}},
                     {.name = "Logged", .style = {PaletteColor::Foreground, DrawMode::Scatter}}});
    QCPAxisRect* area = addPlotArea(plot, theme);
    QCPAxis* x = area->axis(QCPAxis::atBottom);
    QCPAxis* y = area->axis(QCPAxis::atLeft);
    x->setScaleType(QCPAxis::stLogarithmic);
    y->setScaleType(QCPAxis::stLogarithmic);
    x->setRange(panels.sizeRange.from, panels.sizeRange.to);
    Interval valueRange = curve.estimates.front().range;
    for (const CurvePanels::Estimate& estimate : curve.estimates)
        valueRange
            = {std::min(valueRange.from, estimate.range.from), std::max(valueRange.to, estimate.range.to)};
    if (curve.measuredY > 0)
        valueRange = {std::min(valueRange.from, curve.measuredY), std::max(valueRange.to, curve.measuredY)};
    // Extend the first y range above the curve for the labels of the reference lines.
    const double labelMargin
        = &curve == &panels.curves.front() ? std::pow(valueRange.to / valueRange.from, 0.4) : 1;
    y->setRange(valueRange.from / 1.2, valueRange.to * 1.2 * labelMargin);
    if (&curve == &panels.curves.back())
        x->setLabel(QString::fromStdString(panels.sizeAxisTitle));
    setTickGenerator(x, [&plot](Interval range) {
        return computeLogarithmicTicks(Unit::Bytes, range, plot.viewport().width() / 70);
    });
    setTickGenerator(y, [&plot, unit = curve.unit](Interval range) {
        return computeLogarithmicTicks(unit, range, plot.viewport().height() / 70);
    });
    std::vector<Tick> lines = panels.referenceLines;
    if (&curve != &panels.curves.front()) {
        for (Tick& line : lines)
            line.label.clear();
    }
    new CallbackLayerable(&plot, QStringLiteral("main"),
                          [=, measuredX = panels.measuredX](QPainter& painter) {
                              drawCurve(painter, *area, curve, measuredX, theme);
                              drawReferenceLines(painter, *area, lines, theme);
                          });
}

void addEmptyArea(QCustomPlot& plot, const std::string& emptyMessage, const Theme& theme)
{
    QCPAxisRect* area = addPlotArea(plot, theme);
    area->setMinimumMargins({});
    for (QCPAxis* axis : area->axes())
        axis->setVisible(false);
    new CallbackLayerable(&plot, QStringLiteral("main"), [=](QPainter& painter) {
        drawEmptyMessage(painter, area->rect(), emptyMessage, theme);
    });
}

} // namespace

void addHistogram(QCustomPlot& plot, const HistogramPanel& histogram, const Theme& theme)
{
    std::vector<LegendEntry> entries;
    entries.reserve(histogram.categories.size());
    for (const HistogramPanel::Category& category : histogram.categories)
        entries.push_back({.name = category.name,
                           .style = {category.paletteColor, DrawMode::Scatter, MarkerShape::Square}});
    new PanelHeader(plot, theme, histogram.title, entries);
    if (histogram.categories.empty()) {
        addEmptyArea(plot, histogram.emptyMessage, theme);
        return;
    }
    QCPAxisRect* area = addPlotArea(plot, theme);
    area->setMinimumMargins({0, 4, 28, 4});
    QCPAxis* x = area->axis(QCPAxis::atBottom);
    QCPAxis* y = area->axis(QCPAxis::atLeft);
    x->setScaleType(QCPAxis::stLogarithmic);
    y->setScaleType(QCPAxis::stLogarithmic);
    x->setRange(histogram.edges.front() / 1.5, histogram.edges.back() * 1.5);
    // Extend the y range above the highest bar for the labels of the reference lines.
    const double maxBucketTotal = findMaxBucketTotal(histogram);
    y->setRange(countAxisMinimum,
                countAxisMinimum * std::pow(std::max(maxBucketTotal, 2.0) / countAxisMinimum, 1.4));
    x->setLabel(QString::fromStdString(histogram.valueAxisTitle));
    y->setLabel(QString::fromStdString(histogram.countAxisTitle));
    setTickGenerator(x, [&plot, unit = histogram.unit](Interval range) {
        return computeLogarithmicTicks(unit, range, plot.viewport().width() / 80);
    });
    setTickGenerator(y, [&plot](Interval range) {
        return computeLogarithmicTicks(Unit::Number, range, plot.viewport().height() / 50);
    });
    new CallbackLayerable(&plot, QStringLiteral("main"), [=](QPainter& painter) {
        drawBuckets(painter, *area, histogram, theme);
        drawReferenceLines(painter, *area, histogram.referenceLines, theme);
    });
}

void addCurves(QCustomPlot& plot, const CurvePanels& panels, const Theme& theme)
{
    if (panels.curves.empty())
        addEmptyArea(plot, panels.emptyMessage, theme);
    for (const CurvePanels::Curve& curve : panels.curves)
        addCurve(plot, panels, curve, theme);
}

} // namespace gclens
