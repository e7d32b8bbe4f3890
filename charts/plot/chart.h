#pragma once

#include "charts/chart_options.h"
#include "charts/data/panel.h"

#include <QWidget>

#include <functional>

namespace gclens {

/// Draws a ChartContent that has no time axis, for both the window and the exports. It hides QCustomPlot: no
/// file outside this directory includes it. Timeline draws the other content.
class Chart {
public:
    /// `content` must not hold TimelinePanels. Without a `parent`, the chart has the font of an export.
    Chart(ChartContent content, Appearance appearance, QWidget* parent = nullptr);
    ~Chart();

    /// The chart owns the widget.
    QWidget& getWidget() const;
    /// `paintCallback` runs after the chart is painted on screen. Exports do not call it.
    void setOverlay(std::function<void(QPainter&)> paintCallback);
    /// Returns the bounds of the histogram bucket at `position`, or nullopt if there is none.
    std::optional<Interval> findBucketAt(QPointF position) const;

    /// Returns the rectangle of each plot area, from top to bottom. Their x axes are aligned.
    std::vector<QRect> getPlotRects() const;

    /// Lays the chart out for the size of `rect`, and paints it there.
    void draw(QPainter& painter, const QRect& rect);

private:
    class PlotWidget;

    ChartContent m_content;
    std::unique_ptr<PlotWidget> m_plot; // Destroyed first: its paint callbacks refer to the other members.
};

/// Its size is in pixels, because point sizes depend on the resolution of a PDF or SVG device.
QFont getExportFont();

} // namespace gclens
