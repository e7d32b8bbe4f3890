// The TrackEditor methods that handle the mouse and the keyboard.
#include "app/window/timeline/track_editor.h"

#include <QMouseEvent>
#include <QToolTip>

namespace gclens {

bool TrackEditor::eventFilter(QObject* /*watched*/, QEvent* event)
{
    switch (event->type()) {
    case QEvent::KeyPress: return handleKeyPress(*static_cast<QKeyEvent*>(event));
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick: return handleMousePress(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseMove: return handleMouseMove(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseButtonRelease: return handleMouseRelease(*static_cast<QMouseEvent*>(event));
    case QEvent::ToolTip: {
        const auto* helpEvent = static_cast<QHelpEvent*>(event);
        QToolTip::showText(helpEvent->globalPos(), findToolTip(helpEvent->pos()), &m_view);
        return true;
    }
    case QEvent::ContextMenu:
        if (const Timeline::Track* track = m_view.getCurrentTrack();
            track && static_cast<QContextMenuEvent*>(event)->reason() == QContextMenuEvent::Keyboard)
            showTrackMenu(*track, track->plotRect.topLeft());
        return true;
    default: return false;
    }
}

bool TrackEditor::handleKeyPress(const QKeyEvent& event)
{
    const Qt::KeyboardModifiers modifiers = event.modifiers() & ~Qt::KeypadModifier;
    if (event.key() == Qt::Key_Insert || (event.key() == Qt::Key_A && !modifiers)) {
        emit trackListRequested();
        return true;
    }
    const Timeline::Track* track = m_view.getCurrentTrack();
    if (!track)
        return false;
    const std::string id = track->state.id;
    const bool isVerticalArrow = event.key() == Qt::Key_Up || event.key() == Qt::Key_Down;
    const int direction = event.key() == Qt::Key_Up ? -1 : 1;
    if (isVerticalArrow && modifiers == Qt::ControlModifier)
        moveTrackBy(id, direction);
    else if (isVerticalArrow && modifiers == Qt::ShiftModifier)
        resizeTrackBy(id, direction * heightStepPixels);
    else if (event.key() == Qt::Key_Space)
        toggleCollapsed(id);
    else if (event.key() == Qt::Key_Delete)
        removeTrack(id);
    else if ((event.key() == Qt::Key_F10 && modifiers == Qt::ShiftModifier)
             || (event.key() == Qt::Key_T && !modifiers))
        showTrackMenu(*track, track->plotRect.topLeft());
    else
        return false;
    m_view.showFocusIndicator();
    return true;
}

/// Returns null on a legend entry, which the view handles.
const Timeline::Track* TrackEditor::findHeaderAt(QPoint position) const
{
    const Timeline& timeline = *m_view.getTimeline();
    const Timeline::Track* track = timeline.findTrackAt(position);
    return track && track->headerRect.contains(position) && !timeline.findLegendEntryAt(position) ? track
                                                                                                  : nullptr;
}

const Timeline::Track* TrackEditor::findBottomEdgeAt(QPoint position) const
{
    constexpr int reachPixels = 5;
    const Timeline::Track* track = m_view.getTimeline()->findTrackAt(position);
    return track && !track->state.isCollapsed && position.y() > track->rect.bottom() - reachPixels ? track
                                                                                                   : nullptr;
}

/// Returns the number of tracks whose middle is above `y`.
std::ptrdiff_t TrackEditor::findInsertionIndex(int y) const
{
    return std::ranges::count_if(m_view.getTimeline()->getTracks(),
                                 [y](const Timeline::Track& track) { return track.rect.center().y() < y; });
}

QString TrackEditor::findToolTip(QPoint position) const
{
    if (m_view.getTimeline()->findLegendEntryAt(position))
        return tr("Click to show or hide this series");
    if (findBottomEdgeAt(position))
        return tr("Drag to resize (Shift+Up, Shift+Down). Double-click for the automatic height.");
    const Timeline::Track* track = findHeaderAt(position);
    if (!track)
        return {};
    if (track->getButtonRect(Timeline::Button::Collapse).contains(position))
        return track->state.isCollapsed ? tr("Expand (Space)") : tr("Collapse (Space)");
    if (track->getButtonRect(Timeline::Button::Menu).contains(position))
        return tr("Track menu (T)");
    if (track->getButtonRect(Timeline::Button::Remove).contains(position))
        return tr("Remove (Delete)");
    return tr("Drag to reorder (Ctrl+Up, Ctrl+Down)");
}

bool TrackEditor::handleMousePress(const QMouseEvent& event)
{
    const QPoint position = event.pos();
    const bool isDoubleClick = event.type() == QEvent::MouseButtonDblClick;
    const Timeline::Track* edgeTrack
        = event.button() == Qt::LeftButton ? findBottomEdgeAt(position) : nullptr;
    const Timeline::Track* track = edgeTrack ? edgeTrack : findHeaderAt(position);
    if (!track)
        return false;
    const std::string id = track->state.id;
    const auto isOnButton
        = [&](Timeline::Button button) { return track->getButtonRect(button).contains(position); };
    if (edgeTrack && isDoubleClick) {
        modifyTrack(id, [](TrackState& state) { state.height = 0; });
    } else if (event.button() == Qt::RightButton || isOnButton(Timeline::Button::Menu)) {
        showTrackMenu(*track, position);
    } else if (isOnButton(Timeline::Button::Remove)) {
        // The second click of a double click would remove the track that has moved up.
        if (!isDoubleClick)
            removeTrack(id);
    } else if (isOnButton(Timeline::Button::Collapse) || isDoubleClick) {
        toggleCollapsed(id);
    } else {
        m_drag = DragState{id, edgeTrack != nullptr, position.y(), track->plotRect.height()};
    }
    return true;
}

bool TrackEditor::handleMouseMove(const QMouseEvent& event)
{
    const QPoint position = event.pos();
    if (!m_drag) {
        const Timeline::Track* header = findHeaderAt(position);
        if (event.buttons() != Qt::NoButton || (!header && !findBottomEdgeAt(position)))
            return false;
        using enum Timeline::Button;
        const bool isOnButton
            = header && std::ranges::any_of(std::array{Collapse, Menu, Remove}, [&](Timeline::Button button) {
                  return header->getButtonRect(button).contains(position);
              });
        m_view.hideCrosshair();
        m_view.setCursor(!header          ? Qt::SizeVerCursor
                             : isOnButton ? Qt::PointingHandCursor
                                          : Qt::OpenHandCursor);
        return true;
    }
    m_drag->hasMoved |= std::abs(position.y() - m_drag->startY) > 2;
    const std::vector<Timeline::Track>& tracks = m_view.getTimeline()->getTracks();
    if (!m_drag->hasMoved || tracks.empty())
        return true;
    if (m_drag->isResize) {
        resizeTrack(m_drag->trackId, m_drag->startHeight + position.y() - m_drag->startY);
    } else {
        const auto index = static_cast<std::size_t>(findInsertionIndex(position.y()));
        const int y = index < tracks.size() ? tracks[index].rect.top() : tracks.back().rect.bottom();
        m_insertionLine->setGeometry(0, std::clamp(y - 1, 0, m_view.getTimeline()->getViewport().bottom()),
                                     m_view.width(), 3);
        m_insertionLine->show();
        m_view.setCursor(Qt::ClosedHandCursor);
    }
    return true;
}

bool TrackEditor::handleMouseRelease(const QMouseEvent& event)
{
    const std::optional<DragState> drag = std::exchange(m_drag, std::nullopt);
    if (!drag)
        return false;
    m_insertionLine->hide();
    m_view.unsetCursor();
    const Timeline::Track* track = m_view.getTimeline()->findTrack(drag->trackId);
    if (!drag->hasMoved || !track) {
        m_view.setCurrentTrack(drag->trackId);
    } else if (drag->isResize) {
        emit layoutEdited();
    } else {
        const std::ptrdiff_t index = findInsertionIndex(event.pos().y());
        moveTrack(drag->trackId,
                  index > track - m_view.getTimeline()->getTracks().data() ? index - 1 : index);
    }
    return true;
}

} // namespace gclens
