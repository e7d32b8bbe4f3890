#pragma once

#include "charts/fleet/fleet_chart.h"

namespace gclens {

/// The longest pause of each JVM in each time bucket, worst JVM first. If the rows are too many for their
/// labels, the outliers keep theirs, and the other JVMs share rows that show the maximum.
class PauseHeatMap final : public FleetChart {
public:
    using FleetChart::FleetChart;

private:
    struct Row {
        Range<std::size_t> jvmIndexes;
        int top = 0;
        int height = 0;
        bool hasLabel = false;
    };

    FleetMetric getMetric() const override { return FleetMetric::MaxPause; }
    QMargins computeMargins() const override;
    void drawContent(QPainter& painter) const override;
    void drawHighlight(QPainter& painter, std::size_t jvmIndex) const override;
    std::optional<std::size_t> findJvmAt(QPoint position) const override;

    std::vector<Row> layOutRows() const;
    /// Returns the JVM of `row` that has the longest pause in `bucket`.
    std::size_t findWorstJvm(const Row& row, std::size_t bucket) const;
    Interval computeScale() const;
    /// `ratio` is a position on the colour scale, from 0 to 1.
    QColor computeColor(double ratio) const;
    void drawLabels(QPainter& painter, const std::vector<Row>& rows) const;
    void drawColorScale(QPainter& painter) const;
};

} // namespace gclens
