#pragma once

#include "app/window/gc/breakdown_table.h"
#include "app/window/gc/detail_task.h"

namespace gclens {

class NoteLabel;

/// The phase tree of a range. It computes nothing while it is hidden.
class PhasesPanel : public QWidget {
    Q_OBJECT

public:
    explicit PhasesPanel(QWidget* parent = nullptr);

    void setView(ViewPtr view);

signals:
    void eventRequested(gclens::EventIndex row);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void computePhases();
    void showPhases(const Breakdown& phases);

    NoteLabel* m_note; ///< Replaces the table if that is empty.
    BreakdownTable* m_table;
    ViewPtr m_pendingView;
    DetailTask<Breakdown> m_task{this, [this](const Breakdown& phases) { showPhases(phases); }};
};

} // namespace gclens
