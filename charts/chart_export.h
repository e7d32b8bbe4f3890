#pragma once

#include "charts/gc/chart_data.h"

#include <QByteArray>
#include <QImage>

namespace gclens {

/// A chart with its content precomputed (slow on a large log). Constructible on any thread.
struct PreparedChart {
    PreparedChart(std::shared_ptr<const ChartData> chartData, ChartOptions chartOptions, QSize imageSize);

    /// Other charts are drawn by QCustomPlot, which is a widget.
    bool canDrawOnAnyThread() const { return std::holds_alternative<TimelinePanels>(content); }

    std::shared_ptr<const ChartData> data;
    ChartOptions options;
    QSize size;
    ChartContent content;
    std::string caption; ///< Initially the name of the log. If it is empty, the chart has no heading.
};

// These functions require a QApplication, but no display. They must run on its thread unless
// PreparedChart::canDrawOnAnyThread().

/// Draws `chart` as vectors, laid out for its `size` and scaled to fit `target`, at the top left of `target`.
void drawChart(QPainter& painter, const QRectF& target, const PreparedChart& chart);

/// Returns the content of an image file in `format`.
QByteArray renderChart(const PreparedChart& chart, ImageFormat format);
/// `scale` changes the resolution but not the layout. Previews use values below 1.
QImage renderChartImage(const PreparedChart& chart, double scale = 1);

/// Returns an SVG file of what `paint` draws.
QByteArray renderSvg(QSize size, const std::function<void(QPainter&)>& paint);

QByteArray toPng(const QImage& image);

} // namespace gclens
