#pragma once

#include "app/window/shell/document.h"
#include "logparse/analysis/comparison.h"

#include <QWidget>

namespace gclens {

/// Compares two logs, or two ranges of one log. Shows a verdict, metric deltas and an overlay chart.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    struct Side {
        QString name;
        ViewPtr view;
        Goals goals = {};
    };

    /// The data that is expensive to compute. It can be constructed on any thread.
    struct Content {
        Content(Side first, Side second);

        Side before;
        Side after;
        Comparison comparison;
        ChartData overlay;
    };

    ComparePage(const std::shared_ptr<const Content>& content, Appearance appearance,
                QWidget* parent = nullptr);

signals:
    void swapRequested(const gclens::ComparePage::Side& before, const gclens::ComparePage::Side& after);
};

} // namespace gclens
