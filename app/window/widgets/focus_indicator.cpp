#include "app/window/widgets/focus_indicator.h"

#include <QApplication>
#include <QKeyEvent>
#include <QTabBar>

namespace gclens {

FocusIndicator::FocusIndicator(QObject* parent)
    : QObject(parent)
{
    QApplication::instance()->installEventFilter(this);
}

bool FocusIndicator::eventFilter(QObject* watched, QEvent* event)
{
    switch (event->type()) {
    case QEvent::KeyPress: {
        // The focus reason is no substitute: hiding the focus widget also gives Qt::TabFocusReason.
        const int key = static_cast<QKeyEvent*>(event)->key();
        m_isKeyboardNavigation |= key == Qt::Key_Tab || key == Qt::Key_Backtab;
        break;
    }
    case QEvent::MouseButtonPress: m_isKeyboardNavigation = false; break;
    case QEvent::FocusIn:
    case QEvent::FocusOut:
    case QEvent::Move:
    case QEvent::Resize: break;
    default: return false;
    }
    // Deferred, as the event may come from a widget that is being laid out or destroyed.
    if (watched != m_ring && (m_isKeyboardNavigation || (m_ring && m_ring->isVisible())))
        QMetaObject::invokeMethod(this, &FocusIndicator::updateRing, Qt::QueuedConnection);
    return false;
}

void FocusIndicator::updateRing()
{
    constexpr int ringWidth = 2;
    const QWidget* target = m_isKeyboardNavigation ? QApplication::focusWidget() : nullptr;
    if (m_ring && (!target || m_ring->parentWidget() != target->window()))
        delete m_ring;
    if (!target)
        return;
    if (!m_ring) {
        m_ring = new QWidget(target->window());
        m_ring->setObjectName(QStringLiteral("focus-ring"));
        m_ring->setAttribute(Qt::WA_TransparentForMouseEvents);
        m_ring->setAutoFillBackground(true);
        m_ring->setBackgroundRole(QPalette::Link);
    }
    const auto* tabBar = qobject_cast<const QTabBar*>(target);
    QRect rect = tabBar ? tabBar->tabRect(tabBar->currentIndex()) : target->rect();
    for (const QWidget* widget = target; !widget->isWindow(); widget = widget->parentWidget())
        rect = rect.translated(widget->pos()) & widget->parentWidget()->rect();
    m_ring->setGeometry(rect);
    m_ring->setMask(QRegion(m_ring->rect())
                    - m_ring->rect().adjusted(ringWidth, ringWidth, -ringWidth, -ringWidth));
    m_ring->raise();
    m_ring->show();
}

} // namespace gclens
