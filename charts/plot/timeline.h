#pragma once

#include "charts/data/horizontal_axis.h"
#include "charts/plot/legend.h"
#include "charts/plot/track_plot.h"

namespace gclens {

bool isSeriesVisible(const Series& series, const ChartOptions& options);

/// The layout and painting of tracks that share a time axis. It can paint on any device. The layout is fixed:
/// construct a new one if anything other than the range or the clock changes.
class Timeline {
public:
    enum class Mode : std::uint8_t {
        Export, ///< The tracks shrink to fit. Hidden series and collapsed tracks are omitted.
        View, ///< The tracks have a minimum height, and scroll.
        Editor, ///< Like View, with the buttons of each track.
    };

    enum class Button : std::uint8_t { Collapse, Menu, Remove };

    struct Track {
        std::shared_ptr<const Panel> panel;
        TrackState state;
        Legend legend;
        QRect rect = {};
        QRect headerRect = {};
        QPoint legendOrigin = {};
        QRect plotRect = {}; ///< Its height is 0 if the track is collapsed.

        QRect getButtonRect(Button button) const;
        /// Returns true if the track has series on the time axis, and is not collapsed.
        bool showsSeries() const { return !state.isCollapsed && !panel->series.empty(); }
    };

    static constexpr int minPlotHeight = 40;

    /// Stores references to `axis` and `options`. `scrollOffset` is clamped to getMaxScrollOffset().
    Timeline(const TimelinePanels& panels, const HorizontalAxis& axis, const ChartOptions& options,
             const QFont& font, const QRect& bounds, Mode mode, int scrollOffset = 0);

    const std::vector<Track>& getTracks() const { return m_tracks; }
    /// Returns the part of the bounds that is above the time axis.
    QRect getViewport() const { return m_viewport; }
    int getMaxScrollOffset() const { return m_maxScrollOffset; }
    bool hasTimeAxis() const { return m_hasTimeAxis; }

    /// Returns a transform for x coordinates. Its area spans all tracks.
    PlotTransform getTransform() const;
    TrackPlot makePlot(const Track& track) const;
    const Track* findTrack(std::string_view id) const;
    const Track* findTrackAt(QPoint position) const;
    const LegendEntry* findLegendEntryAt(QPoint position) const;

    /// `selection` is marked behind the series. No tick label is drawn in `reservedRect`.
    void draw(QPainter& painter, std::optional<Interval> selection = std::nullopt,
              const QRect& reservedRect = {}) const;

private:
    void addTrack(const std::shared_ptr<const Panel>& panel);
    std::vector<int> computePlotHeights() const;
    void drawHeader(QPainter& painter, const Track& track) const;
    void drawGrid(QPainter& painter, const QRect& area, const std::vector<Tick>& ticks) const;
    void drawSelection(QPainter& painter, const QRect& area, Interval selection) const;
    void drawDiscontinuities(QPainter& painter, const QRect& area, bool hasLabels) const;
    void drawTimeAxis(QPainter& painter, const std::vector<Tick>& ticks, const QRect& reservedRect) const;

    const HorizontalAxis& m_axis;
    const ChartOptions& m_options;
    Theme m_theme;
    QFont m_font;
    QRect m_bounds;
    Mode m_mode;
    bool m_hasTimeAxis;
    QRect m_viewport;
    int m_maxScrollOffset = 0;
    int m_plotLeft;
    int m_plotWidth;
    std::vector<Track> m_tracks;
};

} // namespace gclens
