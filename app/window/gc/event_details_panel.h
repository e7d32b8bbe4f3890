#pragma once

#include "app/window/gc/breakdown.h"
#include "app/window/gc/detail_task.h"

#include <QScrollArea>

class QLabel;

namespace gclens {

class BreakdownTable;
class PhaseBar;

/// The selected event: one sentence on what is unusual, a bar of its phases, and a property grid.
class EventDetailsPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit EventDetailsPanel(QWidget* parent = nullptr);

    /// Shows what the event table has at once, and the other details when they have been parsed.
    void setEvent(const ViewPtr& view, EventIndex row);

private:
    struct Content {
        Breakdown phases;
        Breakdown properties;
    };

    static Content buildContent(const GcLog& log, const LogDetails& details, EventIndex row);
    void showContent(const Content& content);

    QLabel* m_title;
    QLabel* m_time;
    QLabel* m_sentence;
    PhaseBar* m_phaseBar;
    BreakdownTable* m_phases;
    BreakdownTable* m_properties;
    std::optional<EventIndex> m_row;
    DetailTask<Content> m_task{this, [this](const Content& content) { showContent(content); }};
};

} // namespace gclens
