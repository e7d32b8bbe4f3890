#pragma once

#include "charts/gc/chart_data.h"

namespace gclens {

/// Adds points to several series at once, for values that are not in the event table and so cannot be folded.
class DetailSeriesWriter {
public:
    DetailSeriesWriter(const ChartData& data, std::vector<Series> series)
        : m_data(data)
        , m_series(std::move(series))
    {
    }

    /// Calls `visitor` with each segment that is on the axis. The other methods may be called only by it.
    void forEachSegment(std::invocable<const LogView::ViewSegment&> auto visitor)
    {
        for (const LogView::ViewSegment& segment : m_data.getView().getSegments()) {
            const std::optional<RunMapping>& mapping
                = m_data.getAxis()
                      .getMapping()[static_cast<std::size_t>(segment.run - m_data.getLog().runs.data())];
            if (!mapping)
                continue;
            m_mapping = *mapping;
            for (Series& series : m_series)
                series.points.breakLine();
            visitor(segment);
        }
    }

    /// Adds a point at `time`, which belongs to the event at `row`. Skips NaN values.
    void addPoint(std::size_t seriesIndex, EventIndex row, Duration time, double yBefore, double yAfter)
    {
        if (const double x = m_mapping.computeX(row, time); !std::isnan(x + yBefore + yAfter))
            m_series[seriesIndex].points.add({x, static_cast<float>(yBefore), static_cast<float>(yAfter)},
                                             row);
    }
    /// Adds a point at the start of the event at `row`.
    void addPoint(std::size_t seriesIndex, EventIndex row, double y)
    {
        addPoint(seriesIndex, row, m_data.getLog().events.getStartTime(row), y, y);
    }

    void moveSeriesTo(Panel& panel)
    {
        for (Series& series : m_series)
            panel.add(std::move(series));
    }

private:
    const ChartData& m_data;
    std::vector<Series> m_series;
    RunMapping m_mapping;
};

} // namespace gclens
