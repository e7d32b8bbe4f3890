#pragma once

#include "app/window/log/event_model.h"
#include "app/window/shell/background.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace gclens {

class TableView;

/// Table of the events in the visible range, with filter controls.
class EventsPanel : public QWidget {
    Q_OBJECT

public:
    explicit EventsPanel(QWidget* parent = nullptr);

    /// Adds an entry to the kind filter for each event kind in `view` that it does not list yet.
    void populateKindFilter(const LogView& view);
    void setView(ViewPtr view);
    /// Replaces the current filters with one for pauses in [minDuration, maxDurationExclusive).
    void filterByDuration(Duration minDuration, Duration maxDurationExclusive);
    /// Highlights event `row` if it is in the table. Does not emit eventSelected().
    void highlightEvent(EventIndex row);
    /// Returns the filtered and sorted event indices. They remain valid when the log grows.
    const EventList& getRows() const { return m_model->getRows(); }

signals:
    void eventSelected(gclens::EventIndex row);
    void tableUpdated();

private:
    struct QueryResult {
        ViewPtr view;
        EventList rows;
        QString error;
    };

    void widenColumns();
    void runQuery();
    void showResult(QueryResult result);

    ViewPtr m_view;
    EventModel* m_model;
    TableView* m_table;
    QComboBox* m_kindFilter;
    QLineEdit* m_durationFilter;
    QLineEdit* m_patternFilter;
    QLabel* m_countLabel;
    std::vector<int> m_columnWidths; ///< 0 for a column that has had no value.
    std::pair<Duration, Duration> m_durationRange;
    std::optional<EventIndex> m_highlightedEvent;
    bool m_isHighlighting = false;
    LatestResultTask<QueryResult> m_queryTask{this,
                                              [this](QueryResult result) { showResult(std::move(result)); }};
};

} // namespace gclens
