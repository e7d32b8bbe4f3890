#pragma once

#include "charts/data/ticks.h"
#include "charts/plot/legend.h"

#include <qcustomplot.h>

#include <functional>

// Adapters between QCustomPlot's layout system and custom QPainter code.
namespace gclens {

/// A layerable that delegates drawing to `paintCallback`.
class CallbackLayerable final : public QCPLayerable {
public:
    CallbackLayerable(QCustomPlot* plot, const QString& layer, std::function<void(QPainter&)> paintCallback);

private:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override;
    void draw(QCPPainter* painter) override;

    std::function<void(QPainter&)> m_paintCallback;
};

/// Uses `tickGenerator` to compute the tick positions and labels of `axis`.
void setTickGenerator(QCPAxis* axis, std::function<std::vector<Tick>(Interval)> tickGenerator);

/// Appends a plot area with a left and a bottom axis to the layout of `plot`, styled by `theme`.
QCPAxisRect* addPlotArea(QCustomPlot& plot, const Theme& theme);

/// A panel's title and legend, wrapped to the viewport width.
class PanelHeader final : public QCPLayoutElement {
public:
    /// Adds itself as the layout's next row.
    PanelHeader(QCustomPlot& plot, const Theme& theme, std::string title, std::vector<LegendEntry> entries);

private:
    QSize minimumOuterSizeHint() const override;
    QSize maximumOuterSizeHint() const override;
    void draw(QCPPainter* painter) override;

    Legend makeLegend() const;

    Theme m_theme;
    std::string m_title;
    std::vector<LegendEntry> m_entries;
};

} // namespace gclens
