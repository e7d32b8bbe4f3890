#include "app/window/shell/stored_splitter.h"

#include "app/window/shell/settings.h"

#include <QTimer>

namespace gclens {

StoredSplitter::StoredSplitter(const char* settingsKey, Qt::Orientation orientation, QWidget* first,
                               QWidget* second, const QList<int>& defaultSizes)
    : QSplitter(orientation)
{
    setObjectName(QLatin1String(settingsKey));
    addWidget(first);
    addWidget(second);
    setSizes(defaultSizes);
    restoreState(settings::getSplitterState(objectName()));
    // The stored state includes these properties.
    setChildrenCollapsible(false);
    setHandleWidth(1);

    auto* saveTimer = new QTimer(this); // Avoids a file write for each step of a drag.
    saveTimer->setSingleShot(true);
    saveTimer->setInterval(200);
    connect(this, &QSplitter::splitterMoved, saveTimer, qOverload<>(&QTimer::start));
    connect(saveTimer, &QTimer::timeout, this,
            [this] { settings::setSplitterState(objectName(), saveState()); });
}

} // namespace gclens
