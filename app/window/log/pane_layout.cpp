#include "app/window/log/pane_layout.h"

#include "app/window/shell/settings.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>

namespace gclens {

PaneLayout::PaneLayout(QWidget* header, QWidget* pages, QWidget* sidePane, QWidget* bottomPane)
    : m_panes{{{sidePane, QStringLiteral("side")}, {bottomPane, QStringLiteral("bottom")}}}
{
    auto* mainColumn = new QWidget;
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, mainColumn);
    columnLayout->addWidget(header);
    columnLayout->addWidget(new StoredSplitter("main", Qt::Vertical, pages, bottomPane, {600, 220}), 1);

    // The stored sizes begin with that of the side pane, so it is the first widget of a mirrored splitter.
    auto* splitter = new StoredSplitter("page", Qt::Horizontal, sidePane, mainColumn, {360, 1020});
    mainColumn->setLayoutDirection(layoutDirection());
    sidePane->setLayoutDirection(layoutDirection());
    splitter->setLayoutDirection(isLeftToRight() ? Qt::RightToLeft : Qt::LeftToRight);
    splitter->setStretchFactor(1, 1);
    makeBoxLayout(Qt::Vertical, this)->addWidget(splitter);

    for (PaneState& pane : m_panes)
        pane.isOpen = {false, settings::isPaneOpen(pane.settingsKey)};
}

void PaneLayout::setPageFollowsSelection(bool followsSelection)
{
    m_followsSelection = followsSelection;
    updateVisibility();
}

bool PaneLayout::isPaneOpen(Pane pane) const
{
    const bool hasSpace = pane == Pane::Side ? window()->width() >= 1400 : window()->height() >= 800;
    return m_panes[std::to_underlying(pane)].isOpen[m_followsSelection].value_or(hasSpace);
}

void PaneLayout::revealPane(Pane pane)
{
    m_panes[std::to_underlying(pane)].isOpen[m_followsSelection] = true;
    updateVisibility();
}

void PaneLayout::togglePane(Pane pane)
{
    PaneState& state = m_panes[std::to_underlying(pane)];
    state.isOpen[m_followsSelection] = !isPaneOpen(pane);
    if (m_followsSelection)
        settings::setPaneOpen(state.settingsKey, isPaneOpen(pane));
    updateVisibility();
}

void PaneLayout::resizeEvent(QResizeEvent* /*event*/)
{
    updateVisibility();
}

void PaneLayout::updateVisibility()
{
    for (const Pane pane : {Pane::Side, Pane::Bottom})
        m_panes[std::to_underlying(pane)].widget->setVisible(isPaneOpen(pane));
    emit panesChanged();
}

} // namespace gclens
