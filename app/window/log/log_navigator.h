#pragma once

#include "app/window/shell/background.h"
#include "app/window/shell/document.h"
#include "logparse/analysis/navigation.h"

#include <QTimer>

namespace gclens {

class ChartView;

/// Moves the timeline's visible range and selection, and computes the statistics of that range.
class LogNavigator : public QObject {
    Q_OBJECT

public:
    struct VisibleRange {
        DocumentPtr document;
        std::optional<Interval> range; ///< std::nullopt is the entire log.
        ViewPtr view;
        Statistics statistics;
    };

    LogNavigator(DocumentPtr document, ChartView& timeline, QObject* parent);

    /// Also passes `document` to the timeline.
    void setDocument(DocumentPtr document);
    /// Returns the last result, which can be older than the timeline's range.
    const VisibleRange& getComputedRange() const { return m_computedRange; }
    std::optional<Interval> getRange() const;
    ViewPtr getVisibleView() const;
    /// Returns "Whole log", "Last 5 min" or "07:42:00 to 07:52:00".
    QString formatRange() const;

    /// Shows the time or range in `text` and selects its longest pause. Throws SelectionError.
    void goToTime(const QString& text);
    /// Shows the last `length` of the log, also as it grows, until the user changes the range.
    void showTrailingRange(Duration length);
    void showWholeLog();
    void restorePreviousZoom();
    void navigateTo(NavigationTarget target, bool backwards);

signals:
    void rangeComputed();
    void messageRequested(const QString& text);

private:
    void handleRangeChange();
    void applyTrailingRange();
    void computeStatistics();
    void publishRange(VisibleRange result);

    DocumentPtr m_document;
    ChartView& m_timeline;
    VisibleRange m_computedRange;
    std::optional<std::optional<Interval>> m_requestedRange; ///< The last request for `m_document`.
    bool m_shouldSelectLongestPause = false; ///< Applies to the next result.
    Duration m_trailingLength;
    bool m_isUpdatingTimeline = false; ///< Distinguishes a range change of follow mode from one by the user.
    std::vector<std::optional<Interval>> m_zoomHistory{std::nullopt}; ///< back() is the current range.
    std::optional<EventIndex> m_lastNavigatedPause;
    QTimer m_debounceTimer;
    LatestResultTask<VisibleRange> m_statisticsTask{
        this, [this](VisibleRange result) { publishRange(std::move(result)); }};
};

} // namespace gclens
