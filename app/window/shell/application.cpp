#include "app/window/shell/application.h"

#include "app/window/live/live_controller.h"
#include "app/window/live/running_jvms.h"
#include "app/window/shell/main_window.h"

#include <QApplication>
#include <QThreadPool>

namespace gclens {
namespace {

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
        || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

} // namespace

ExitStatus runWindow(const WindowOptions& options, std::string programPath)
{
    if (!hasDisplay()) { // QApplication would abort.
        std::fputs("gclens: Cannot open a window: DISPLAY, WAYLAND_DISPLAY and QT_QPA_PLATFORM are unset. "
                   "Try \"gclens summary FILE\", or see \"gclens --help\".\n",
                   stderr);
        return ExitStatus::UsageError;
    }
    int argc = 1; // The arguments are already parsed, so Qt receives only argv[0].
    char* argv[] = {programPath.data(), nullptr};
    const QApplication application(argc, argv);
    QApplication::setOrganizationName(QStringLiteral("gclens"));
    QApplication::setApplicationName(QStringLiteral("gclens"));
    QApplication::setApplicationVersion(QStringLiteral(GCLENS_VERSION));
    QApplication::setDesktopFileName(QStringLiteral("gclens"));
    QApplication::setWindowIcon(QIcon(QStringLiteral(":/gclens.svg")));
    {
        MainWindow window(options.goals, options.appearance);
        const bool isStdin = options.inputs.size() == 1 && options.inputs.front().path == "-";
        if (!options.inputs.empty())
            window.openInputs(options.inputs, options.loadOptions,
                              options.follow || isStdin ? FollowMode::Enabled : FollowMode::Disabled);
        if (options.attachPid != 0)
            window.getLiveController().attachToJvm(options.attachPid);
        window.show(); // The log loads asynchronously.
        window.getLiveController().getRunningJvms().startPolling();
        QApplication::exec();
    }
    // A load that blocks on an idle pipe cannot be interrupted, and must not delay process exit.
    constexpr int shutdownTimeoutMs = 1000;
    if (!QThreadPool::globalInstance()->waitForDone(shutdownTimeoutMs))
        std::_Exit(0);
    return ExitStatus::Success;
}

} // namespace gclens
