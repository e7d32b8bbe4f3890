#pragma once

#include "charts/data/panel.h"
#include "charts/plot/area_stack.h"
#include "charts/plot/block_painter.h"
#include "charts/plot/series_painter.h"

namespace gclens {

/// Draws `text` centred in `area`, for a plot without data.
void drawEmptyMessage(QPainter& painter, const QRect& area, const std::string& text, const Theme& theme);

/// Returns the lane index of each series of `panel`, or nothing if the panel has a y axis.
std::vector<int> assignLanes(const Panel& panel);

/// Returns the name of `series`, followed by its value if it is a horizontal reference line.
std::string formatSeriesName(const Series& series, Unit unit);

/// The plot area of one track for one x range: its y scale, its y axis and its visible series.
class TrackPlot {
public:
    /// The y range of `transform` is computed here.
    TrackPlot(const Panel& panel, std::vector<const Series*> visibleSeries, const PlotTransform& transform,
              const QFont& font);

    /// For a series in a lane, the area is that of its lane.
    PlotTransform getTransform(const Series& series) const;
    const std::vector<const Series*>& getVisibleSeries() const { return m_series; }

    /// Draws the horizontal grid lines, and the y axis or the lane names left of the plot area.
    void drawAxis(QPainter& painter, int labelLeft, const Theme& theme) const;
    /// Aggregates the points by pixel column. It can run on any thread, and must precede drawSeries().
    void binSeries(const Theme& theme, int columnsPerPixel);
    void drawSeries(QPainter& painter, const Theme& theme) const;

private:
    Extent computeVisibleExtent(const Series& series) const;
    void computeScale();
    QRect drawOffScaleNote(QPainter& painter, const Theme& theme) const;

    const Panel& m_panel;
    std::vector<const Series*> m_series;
    PlotTransform m_transform;
    double m_maxPercentTick = 100; ///< The CPU usage of several cores exceeds 100 %.
    QFontMetrics m_metrics;
    std::vector<int> m_lanes;
    AreaStack m_stack;
    std::vector<const Series*> m_offScaleLimits;
    std::vector<SeriesPainter> m_lines;
    std::vector<BlockPainter> m_blocks;
};

} // namespace gclens
