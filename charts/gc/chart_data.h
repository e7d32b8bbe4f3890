#pragma once

#include "charts/chart_options.h"
#include "charts/data/panel.h"
#include "charts/gc/time_axis.h"
#include "logparse/analysis/diagnosis.h"
#include "logparse/analysis/pause_statistics.h"

#include <atomic>
#include <mutex>
#include <stop_token>

namespace gclens {

/// The data of all charts of a LogView. Reads are thread-safe. The constructor builds the main tracks and
/// should run on a worker thread; the others are built on first use.
class ChartData {
public:
    /// `view` must outlive this object.
    ChartData(const LogView& view, const Statistics& statistics, const GcDiagnosis& diagnosis);
    /// Overlays `before` and `after`, aligned at their start, on the axis of the longer view. Its only chart
    /// is the overview, in which events are not selectable.
    ChartData(const LogView& before, const LogView& after);

    const LogView& getView() const { return *m_view; }
    const GcLog& getLog() const { return m_view->getLog(); }
    const TimeAxis& getAxis() const { return *m_axis; }
    const PauseHistogram& getHistogram() const { return m_histogram; }
    const std::vector<LeakTrend>& getLeaks() const { return m_leaks; }
    /// Returns null for an overlay, or if the view has no run.
    const sizing::HeapModel* getHeapModel() const { return m_heapModel.get(); }
    bool isOverlay() const { return m_isOverlay; }

    const Goals& getGoals() const { return m_goals; }
    /// Of the last run that reports one.
    Collector getCollector() const { return m_collector; }
    bool hasFinding(std::string_view id) const { return std::ranges::contains(m_findingIds, id); }

    /// Builds the track on first use. `id` must be in the track registry. Throws Cancelled.
    std::shared_ptr<const Panel> getTrack(std::string_view id, const std::stop_token& stop = {}) const;
    /// Never blocks. Returns null until getTrack() has built the track.
    std::shared_ptr<const Panel> findBuiltTrack(std::string_view id) const;
    /// Returns false if the track would show only its `emptyMessage`, or `id` is unknown.
    bool hasTrackContent(std::string_view id) const;
    /// Includes tracks without content, which appear if the log grows or the layout is used for another log.
    TrackLayout getDefaultTracks() const;
    /// Returns the ids of the tracks that a chart with `options` shows, from top to bottom.
    std::vector<std::string> selectTrackIds(const ChartOptions& options) const;

    /// Returns what a chart with `options` draws, and builds it if necessary.
    ChartContent getContent(const ChartOptions& options) const;
    ChartContent getContent(ChartKind kind) const { return getContent(ChartOptions{.kind = kind}); }
    /// Returns the panels of getContent(), or none if the chart is not a timeline.
    TimelinePanels getPanels(ChartKind kind) const;
    /// Returns false if the chart would show only its `emptyMessage`.
    bool hasContent(ChartKind kind) const;

private:
    struct CachedTrack {
        bool hasContent = false;
        mutable std::mutex mutex;
        mutable std::shared_ptr<const Panel> panel;
        mutable std::atomic<bool> isBuilt = false;
    };
    struct CachedChart {
        mutable std::mutex mutex;
        mutable std::optional<ChartContent> content;
    };

    const CachedTrack& getCachedTrack(std::string_view id) const;

    const LogView* m_view;
    std::unique_ptr<const TimeAxis> m_axis;
    bool m_isOverlay = false;
    PauseHistogram m_histogram;
    std::vector<LeakTrend> m_leaks;
    std::shared_ptr<const sizing::HeapModel> m_heapModel;
    Goals m_goals;
    Collector m_collector = Collector::Unknown;
    std::vector<std::string> m_findingIds;
    TimelinePanels m_overlayPanels;
    std::vector<CachedTrack> m_tracks; ///< In the order of the track registry.
    std::vector<CachedChart> m_charts; ///< Indexed by ChartKind.
};

} // namespace gclens
