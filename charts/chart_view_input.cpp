// The ChartView methods that handle the mouse and the keyboard.
#include "charts/chart_view.h"
#include "charts/plot/chart.h"

#include <QMouseEvent>
#include <QScrollBar>

namespace gclens {

bool ChartView::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::Resize:
    case QEvent::FontChange: updateLayout(); break;
    case QEvent::Leave:
    case QEvent::FocusOut: setCrosshair(std::nullopt); break;
    case QEvent::FocusIn:
        if (const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
            reason != Qt::ActiveWindowFocusReason && reason != Qt::PopupFocusReason)
            // Hiding the focus widget gives Qt::TabFocusReason too, but only a key sets the attribute.
            m_isFocusVisible = (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason)
                && window()->testAttribute(Qt::WA_KeyboardFocusChange);
        break;
    default: break;
    }
    return QWidget::event(event);
}

bool ChartView::eventFilter(QObject* watched, QEvent* event)
{
    if (m_chart && event->type() == QEvent::MouseButtonRelease) {
        if (const std::optional<Interval> bucket
            = m_chart->findBucketAt(static_cast<QMouseEvent*>(event)->position())) {
            emit barClicked(bucket->from, bucket->to);
            return true;
        }
    }
    return QWidget::eventFilter(watched, event);
}

void ChartView::keyPressEvent(QKeyEvent* event)
{
    const bool isShifted = event->modifiers().testFlag(Qt::ShiftModifier);
    switch (event->key()) {
    case Qt::Key_Left: isShifted ? stepCrosshair(true) : panBy(-0.125); break;
    case Qt::Key_Right: isShifted ? stepCrosshair(false) : panBy(0.125); break;
    case Qt::Key_Up: stepCurrentTrack(-1); break;
    case Qt::Key_Down: stepCurrentTrack(1); break;
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoomBy(2); break;
    case Qt::Key_Minus: zoomBy(0.5); break;
    case Qt::Key_Home: resetZoom(); break;
    case Qt::Key_Z: zoomToSelectedEvent(); break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        if (getCrosshairEvent())
            selectEvent(getCrosshairEvent());
        break;
    case Qt::Key_Escape: setCrosshair(std::nullopt); [[fallthrough]];
    default: QWidget::keyPressEvent(event); return;
    }
    // The other keys act on all tracks.
    if (m_crosshair || event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        showFocusIndicator();
}

void ChartView::showFocusIndicator()
{
    m_isFocusVisible = true;
    update();
}

void ChartView::stepCrosshair(bool backwards)
{
    const Timeline::Track* track = getCurrentTrack();
    if (!track)
        return;
    const Interval range = getRange();
    double x = backwards ? range.to : range.from;
    if (m_crosshair) {
        x = m_crosshair->x;
    } else if (const auto selectedX
               = m_selectedEvent ? m_data->getAxis().computeX(*m_selectedEvent) : std::nullopt;
               selectedX >= range.from && selectedX <= range.to) {
        x = std::nextafter(*selectedX,
                           backwards ? range.to + 1 : range.from - 1); // Start at the selected event.
    }
    if (const std::optional<Crosshair> next = findAdjacentPoint(*m_timeline, *track, x, backwards)) {
        m_cursorPosition.setY(track->plotRect.top());
        panToX(next->x);
        setCrosshair(next);
    }
}

void ChartView::setCrosshair(std::optional<Crosshair> crosshair)
{
    if (std::exchange(m_crosshair, crosshair) || crosshair)
        update();
}

std::optional<EventIndex> ChartView::getCrosshairEvent() const
{
    // The point ids of an overlay refer to two logs, and those of a pending track to an earlier one.
    return m_crosshair && !m_data->isOverlay() && m_crosshair->pointId < m_data->getLog().events.size()
        ? m_crosshair->pointId
        : std::nullopt;
}

void ChartView::mousePressEvent(QMouseEvent* event)
{
    if (!m_timeline)
        return;
    m_isFocusVisible = false;
    if (const Timeline::Track* track = m_timeline->findTrackAt(event->pos()))
        m_currentTrackIndex = static_cast<std::size_t>(track - m_timeline->getTracks().data());
    if (const LegendEntry* entry = m_timeline->findLegendEntryAt(event->pos()))
        setSeriesVisible(std::string(entry->seriesId), !entry->isVisible);
    else if (m_timeline->hasTimeAxis())
        m_drag
            = DragState{event->pos(), getRange(),
                        event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier)};
    update();
}

void ChartView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_timeline)
        return;
    m_cursorPosition = event->pos();
    if (!m_drag) {
        setCrosshair(findCrosshairAt(*m_timeline, m_cursorPosition));
        setCursor(m_timeline->findLegendEntryAt(m_cursorPosition) ? Qt::PointingHandCursor : Qt::ArrowCursor);
        return;
    }
    const int deltaPixels = m_cursorPosition.x() - m_drag->startPosition.x();
    m_drag->hasMoved |= std::abs(deltaPixels) > 3;
    if (!m_drag->hasMoved)
        return;
    m_crosshair.reset();
    update();
    if (!m_drag->isRangeSelection) {
        const double shift
            = -deltaPixels * m_drag->startRange.getLength() / m_timeline->getTransform().area.width();
        setRange({m_drag->startRange.from + shift, m_drag->startRange.to + shift});
    }
}

void ChartView::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<DragState> drag = std::exchange(m_drag, std::nullopt);
    if (!drag || !m_timeline)
        return;
    if (!drag->hasMoved) {
        m_cursorPosition = event->pos();
        setCrosshair(findCrosshairAt(*m_timeline, m_cursorPosition));
        if (m_crosshair)
            selectEvent(getCrosshairEvent());
    } else if (drag->isRangeSelection) {
        const PlotTransform transform = m_timeline->getTransform();
        const auto [from, to]
            = std::minmax({transform.toAxisX(drag->startPosition.x()), transform.toAxisX(event->pos().x())});
        setRange({from, to});
    }
    update();
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (m_timeline && m_timeline->findLegendEntryAt(event->pos()))
        mousePressEvent(event);
    else
        resetZoom();
}

void ChartView::wheelEvent(QWheelEvent* event)
{
    if (!m_timeline) {
        event->ignore();
        return;
    }
    constexpr double angleDeltaPerStep = 120;
    const QPointF steps = QPointF(event->angleDelta()) / angleDeltaPerStep;
    const Timeline::Track* track = m_timeline->findTrackAt(event->position().toPoint());
    const bool isOutsidePlot
        = track && (track->panel->series.empty() || event->position().x() < track->plotRect.left());
    m_crosshair.reset();
    if (std::abs(steps.x()) > std::abs(steps.y())) {
        panBy(-steps.x() / 10);
    } else if (m_scrollBar->maximum() > 0
               && (event->modifiers().testFlag(Qt::ShiftModifier) || isOutsidePlot)) {
        m_scrollBar->setValue(m_scrollBar->value() - qRound(steps.y() * 3 * m_scrollBar->singleStep()));
    } else if (m_timeline->hasTimeAxis()) {
        zoomAroundX(m_timeline->getTransform().toAxisX(event->position().x()), std::pow(1.3, steps.y()));
    } else {
        event->ignore();
    }
}

} // namespace gclens
