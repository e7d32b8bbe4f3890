#pragma once

#include "app/window/gc/breakdown.h"
#include "app/window/gc/detail_task.h"
#include "logparse/details/detail_statistics.h"

#include <QScrollArea>

namespace gclens {

class CardGrid;
class TenuringHeatMap;

/// The pauses, phases, cycles and stalls of a range, in the terms of its collector.
class GcPage : public QScrollArea {
    Q_OBJECT

public:
    explicit GcPage(QWidget* parent = nullptr);

    void setView(const ViewPtr& view);

signals:
    /// The user has activated a row, whose longest event is `row`.
    void eventRequested(gclens::EventIndex row);

private:
    struct Content {
        ViewPtr view;
        std::vector<Breakdown> sections;
        TenuringHistory tenuring;
    };

    static Content buildContent(const ViewPtr& view, const LogDetails& details);
    void showContent(const Content& content);

    CardGrid* m_cards;
    TenuringHeatMap* m_heatMap;
    DetailTask<Content> m_task{this, [this](const Content& content) { showContent(content); }};
};

} // namespace gclens
