#pragma once

#include "charts/fleet/fleet_chart.h"

namespace gclens {

/// One metric of all JVMs over time: the median, the band between the quartiles, and a line for each JVM. In
/// a large fleet, the JVMs that are not outliers are drawn as the band between their extremes.
class FleetOverlay final : public FleetChart {
public:
    using FleetChart::FleetChart;

    void setMetric(FleetMetric metric);

private:
    using Distribution = FleetMetricSeries::Distribution;

    FleetMetric getMetric() const override { return m_metric; }
    QMargins computeMargins() const override;
    void drawContent(QPainter& painter) const override;
    void drawHighlight(QPainter& painter, std::size_t jvmIndex) const override;
    std::optional<std::size_t> findJvmAt(QPoint position) const override;

    bool isLogarithmic() const { return m_metric == FleetMetric::MaxPause; }
    Interval computeValueRange() const;
    /// Returns a function from a bucket and a value to a pixel. Its y is NaN for a value that is not drawn.
    std::function<QPointF(std::size_t, double)> makeMapping() const;
    void drawValueAxis(QPainter& painter) const;
    void drawLine(QPainter& painter, std::span<const double> values, const QPen& pen) const;
    void drawBand(QPainter& painter, double Distribution::* lower, double Distribution::* upper,
                  const QColor& color) const;
    void drawLegend(QPainter& painter, const std::vector<std::pair<QString, QPen>>& entries) const;

    FleetMetric m_metric = FleetMetric::HeapAfterGc;
};

} // namespace gclens
