#include "app/window/shell/background.h"

#include <QCoreApplication>
#include <QStatusTipEvent>

namespace gclens {

void reportOutOfMemory(QObject* owner)
{
    // The event propagates through the parent widgets to the main window.
    QStatusTipEvent tip(QCoreApplication::translate("Background", "Operation failed: insufficient memory."));
    QCoreApplication::sendEvent(owner->isWidgetType() ? owner : owner->parent(), &tip);
}

void runOffGuiThread(const std::function<void()>& task)
{
    if (QCoreApplication::instance() && QThread::currentThread() == QCoreApplication::instance()->thread())
        QThreadPool::globalInstance()->start(task);
    else
        task();
}

} // namespace gclens
