#pragma once

#include "charts/plot/plot_transform.h"
#include "charts/theme.h"

#include <QPainter>

namespace gclens {

/// The StackedArea series of a panel, reduced to about one sample for each pixel column. A sample has the
/// values of all series at one x, so its total is a state that occurred.
class AreaStack {
public:
    /// `series` is in order from bottom to top.
    AreaStack(std::vector<const Series*> series, Interval range, int columnCount);

    float getMaxTotal() const { return m_maxTotal; }
    void draw(QPainter& painter, const PlotTransform& transform, const Theme& theme) const;

private:
    struct Sample {
        double x = 0;
        bool isConnectedToPrevious = false;
    };

    template <typename ValueGetter>
    void addSample(double x, bool isConnectedToPrevious, ValueGetter getValue);
    /// Returns the sum of the first `layerCount` series.
    float getTop(std::size_t sampleIndex, std::size_t layerCount) const
    {
        return layerCount == 0 ? 0 : m_tops[sampleIndex * m_series.size() + layerCount - 1];
    }
    void drawPolygons(QPainter& painter, const PlotTransform& transform, std::size_t layer) const;
    QList<QRect> computeColumns(const PlotTransform& transform, std::size_t layer) const;

    std::vector<const Series*> m_series;
    std::vector<Sample> m_samples;
    std::vector<float> m_tops;
    float m_maxTotal = 0;
};

} // namespace gclens
