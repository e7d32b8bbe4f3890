#include "app/window/widgets/tabbed_pane.h"

#include "app/window/widgets/code_line.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QPainter>
#include <QTabBar>
#include <QToolButton>

namespace gclens {

TabbedPane::TabbedPane(const char* objectName, const QString& accessibleName)
{
    setObjectName(QLatin1String(objectName));
    setDocumentMode(true);
    setBackground(this, QPalette::Base);
    tabBar()->setAccessibleName(accessibleName);
    tabBar()->setDrawBase(false);
    tabBar()->setExpanding(false);
}

void TabbedPane::addCloseButton()
{
    QToolButton* button = makeIconButton(makeIcon(IconShape::Close), tr("Close pane"));
    button->setFocusPolicy(Qt::NoFocus); // Each pane has a shortcut.
    connect(button, &QToolButton::clicked, this, &TabbedPane::closeRequested);
    setCornerWidget(button);
}

void TabbedPane::paintEvent(QPaintEvent* /*event*/)
{
    if (tabBar()->isVisible())
        QPainter(this).fillRect(0, tabBar()->geometry().bottom(), width(), 1, palette().mid());
}

} // namespace gclens
