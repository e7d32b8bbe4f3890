// The MainWindow method that connects it to running JVMs.
#include "app/window/live/capture_controller.h"
#include "app/window/live/live_controller.h"
#include "app/window/live/running_jvms.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/source_view.h"
#include "app/window/welcome/welcome_page.h"

#include <QMenuBar>
#include <QStatusBar>

namespace gclens {

void MainWindow::addLiveController()
{
    m_liveController = new LiveController(m_views, m_goals, this);
    menuBar()->addMenu(m_liveController->getMenu());
    statusBar()->addPermanentWidget(m_liveController->getCaptureController().getIndicator());
    connect(m_welcomePage, &WelcomePage::attachRequested, m_liveController, &LiveController::attachToJvm);
    connect(m_sidebar, &SourcesSidebar::attachRequested, m_liveController, &LiveController::attachToJvm);
    connect(m_liveController, &LiveController::messageRequested, this, &MainWindow::showMessage);
    connect(m_liveController, &LiveController::warningChanged, this, &MainWindow::showBanner);
    connect(m_liveController, &LiveController::sourceOpened, this, [this](const SourcePtr& source) {
        SourceView* view = createSourceView(source);
        connect(view, &SourceView::captureRequested, this, [this](live::CaptureKind kind) {
            m_liveController->getCaptureController().requestCapture({kind});
        });
        addView(view);
        showBanner(view->formatWarnings());
    });
    connect(&m_liveController->getRunningJvms(), &RunningJvms::listUpdated, this, [this] {
        m_welcomePage->showRunningJvms(m_liveController->getRunningJvms().getJvms());
        updateSidebar();
    });
}

} // namespace gclens
