#pragma once

#include "charts/gc/chart_data.h"
#include "charts/plot/readout_box.h"

#include <QWidget>

class QScrollBar;

namespace gclens {

class Chart;

struct SeriesVisibility {
    std::string id;
    std::string name;
    bool isVisible = true;
};

/// Interactive chart widget. On timelines the wheel zooms, dragging pans, Shift-dragging or right-dragging
/// selects a range, a double click resets the zoom, and a click selects an event or toggles a legend entry.
class ChartView : public QWidget {
    Q_OBJECT

public:
    /// If `options.tracks` is set, the view builds no track: see hasPendingTracks().
    ChartView(std::shared_ptr<const ChartData> chartData, ChartOptions options, QWidget* parent = nullptr);
    ~ChartView() override;
    Q_DISABLE_COPY_MOVE(ChartView)

    const ChartData& getChartData() const { return *m_data; }
    std::shared_ptr<const ChartData> shareChartData() const { return m_data; }
    /// Replaces the data after the log has grown. Preserves the visible range and the selected event.
    void setChartData(std::shared_ptr<const ChartData> chartData);
    const ChartOptions& getOptions() const { return m_options; }
    void setAppearance(Appearance appearance);

    /// Returns one entry for each series in the legends.
    std::vector<SeriesVisibility> getSeriesVisibility() const;
    void setSeriesVisible(const std::string& seriesId, bool isVisible);
    void setWallClock(bool wallClock);
    /// Sets the data of the histogram chart. `histogram` covers the visible range.
    void setHistogram(const PauseHistogram& histogram);

    void setTracks(TrackLayout tracks);
    /// Returns true if a track is not built, and shows a placeholder or the previous data. Build it with
    /// ChartData::getContent(), then call showBuiltTracks().
    bool hasPendingTracks() const { return m_hasPendingTracks; }
    void showBuiltTracks();
    /// Returns null unless the chart is a timeline. Any change to the view invalidates the result.
    const Timeline* getTimeline() const { return m_timeline ? &*m_timeline : nullptr; }
    /// Returns the track that the keys act on, or null if there is no track.
    const Timeline::Track* getCurrentTrack() const;
    /// Also scrolls to the track.
    void setCurrentTrack(const std::string& id);

    /// Outlines the current track while the view has the focus, until the next click.
    void showFocusIndicator();
    void hideCrosshair() { setCrosshair(std::nullopt); }

    Interval getRange() const;
    /// Clamps `range` to the full range of the axis.
    void setRange(Interval range);
    /// Shows the last `length` of the log. Does nothing if the axis is not in seconds.
    void showTrailingRange(Duration length);
    void zoomBy(double factor);
    void resetZoom();
    /// Zooms to the events in `rows` and their neighbouring events, and selects the first of `rows`.
    void zoomToEvents(const std::vector<EventIndex>& rows);
    /// Zooms in until the selected event fills most of the width, which shows its phases.
    void zoomToSelectedEvent();
    /// Pans to event `row` if it is outside the visible range.
    void selectEvent(std::optional<EventIndex> row);
    std::optional<EventIndex> getSelectedEvent() const { return m_selectedEvent; }

    /// Returns the text next to the crosshair, or an empty string if there is no crosshair.
    QString getHoverText() const;
    /// Converts the time axis coordinate `x` to a pixel coordinate.
    int toPixelX(double x) const;

signals:
    void dataChanged();
    void rangeChanged();
    void eventSelected(gclens::EventIndex row);
    /// A histogram bucket was clicked. The lower bound is inclusive and the upper bound exclusive.
    void barClicked(double lowerBoundSeconds, double upperBoundSeconds);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct DragState {
        QPoint startPosition;
        Interval startRange;
        bool isRangeSelection = false;
        bool hasMoved = false;
    };

    ChartContent collectContent();
    void rebuildChart();
    void updateLayout();
    void zoomAroundX(double x, double factor);
    void panBy(double rangeRatio);
    void panToX(double x);
    void setCrosshair(std::optional<Crosshair> crosshair);
    std::optional<EventIndex> getCrosshairEvent() const;
    void stepCrosshair(bool backwards);
    void stepCurrentTrack(int offset);
    Readout makeReadout() const;
    /// Returns the coordinates of the start and the end of the selected event.
    std::optional<Interval> computeSelectedRange() const;
    QString formatCrosshairPosition() const;
    QRect computeCrosshairLabelRect() const;
    void drawCrosshair(QPainter& painter, const Theme& theme) const;

    std::shared_ptr<const ChartData> m_data;
    ChartOptions m_options;
    PauseHistogram m_histogram;
    // Either `m_chart` or `m_timeline` is set.
    std::unique_ptr<Chart> m_chart;
    std::optional<Timeline> m_timeline;
    TimelinePanels m_panels; ///< Tracks that were built for an earlier `m_data` own that data.
    bool m_hasPendingTracks = false;
    QScrollBar* m_scrollBar;
    std::size_t m_currentTrackIndex = 0;
    bool m_isFocusVisible = false;
    std::optional<DragState> m_drag;
    QPoint m_cursorPosition;
    std::optional<Crosshair> m_crosshair;
    std::optional<EventIndex> m_selectedEvent;
};

} // namespace gclens
