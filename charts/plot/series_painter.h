#pragma once

#include "charts/data/columns.h"
#include "charts/plot/plot_transform.h"
#include "charts/theme.h"

#include <QPainter>

namespace gclens {

/// Returns 2 for a high-DPI or vector device, on which columns of one logical pixel would look coarse,
/// else 1.
int getColumnsPerPixel(const QPainter& painter);

/// Draws one series in time proportional to the plot width, not the point count. Points in the same pixel
/// column are aggregated into a tinted min/max band with solid edges; other points are drawn individually.
class SeriesPainter {
public:
    /// `maxResolution` is the result of getColumnsPerPixel() for the painter.
    SeriesPainter(const Series& series, const PlotTransform& transform, const Theme& theme,
                  int maxResolution);

    DrawMode getDrawMode() const { return m_series.style.drawMode; }

    /// Call for all series before any drawLine(), so that no band covers the line of another series.
    void drawBand(QPainter& painter) const;
    void drawLine(QPainter& painter) const;

private:
    bool isBand(const PointColumn& column) const;
    QRect computeColumnRect(int columnIndex, double top, double bottom) const;
    void drawEdges(QPainter& painter) const;
    void drawSegments(QPainter& painter) const;
    void drawScatterPoints(QPainter& painter) const;
    void drawMarkerLane(QPainter& painter) const;
    std::optional<QLineF> computeConnectingLine(std::size_t index) const;

    const Series& m_series;
    int m_resolution; ///< Columns per logical pixel. `m_transform` maps to those units.
    PlotTransform m_transform;
    const Theme& m_theme;
    int m_columnWidth;
    std::vector<PointColumn> m_columns;
    bool m_isDense = false;
};

} // namespace gclens
