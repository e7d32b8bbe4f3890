#include "app/window/gc/phases_panel.h"

#include "app/window/gc/breakdowns.h"
#include "app/window/widgets/note_label.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>

namespace gclens {

PhasesPanel::PhasesPanel(QWidget* parent)
    : QWidget(parent)
    , m_note(new NoteLabel(QStringLiteral("range-phases-note")))
    , m_table(new BreakdownTable)
{
    m_note->setContentsMargins(QMargins() + spacing::large);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addWidget(m_note, 0, Qt::AlignTop);
    columnLayout->addWidget(m_table, 1);
    connect(m_table, &BreakdownTable::eventRequested, this, &PhasesPanel::eventRequested);
    showPhases({"range-phases", "Phases", "Parsing the collector's details…"});
}

void PhasesPanel::setView(ViewPtr view)
{
    m_pendingView = std::move(view);
    if (isVisible())
        computePhases();
}

void PhasesPanel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    if (m_pendingView)
        computePhases();
}

void PhasesPanel::showPhases(const Breakdown& phases)
{
    m_note->setText(toQString(phases.note));
    m_note->setVisible(phases.rows.empty());
    m_table->showBreakdown(phases);
    m_table->setHidden(phases.rows.empty());
}

void PhasesPanel::computePhases()
{
    m_task.computeResult(std::exchange(m_pendingView, nullptr),
                         [](const LogView& view, const LogDetails& details) {
                             Breakdown phases = buildPhaseBreakdown(view, details);
                             phases.id = "range-phases";
                             return phases;
                         });
}

} // namespace gclens
