#include "live/attach_checks.h"

#include "core/errors.h"

#include <fmt/core.h>

#include <unistd.h>

namespace gclens::live {
namespace {

[[noreturn]] void throwAttachError(const JvmProcess& jvm, std::string_view cause)
{
    throw InputError(fmt::format("Cannot attach to JVM {}: {}.", jvm.getPid(), cause));
}

bool isAttachDisabled(const JvmProcess& jvm)
{
    if (const auto data = jvm.readPerfData())
        return data->getText("sun.rt.jvmCapabilities").starts_with('0');
    // JAVA_TOOL_OPTIONS is in the environment.
    return std::ranges::any_of(std::array{"cmdline", "environ"}, [&](const char* path) {
        return jvm.getProcess().readFile(path).value_or("").contains("-XX:+DisableAttachMechanism");
    });
}

/// An application that embeds a JVM with -Xrs can catch SIGQUIT itself, and exit.
bool hasSignalDispatcher(const JvmProcess& jvm)
{
    if (jvm.hasThread("Signal Dispatcher"))
        return true;
    // Early updates of JDK 8 do not name their threads.
    const PerfData data = jvm.readPerfData().value_or(PerfData());
    const std::string options
        = fmt::format(" {} {} ", data.getText("java.rt.vmArgs"), data.getText("java.rt.vmFlags"));
    return !jvm.hasThread("VM Thread") && data.hasJvmStarted() && !options.contains(" -Xrs ")
        && !options.contains("+ReduceSignalUsage");
}

} // namespace

void checkAttachAllowed(const JvmProcess& jvm, const ProcessStatus& status)
{
    if (::geteuid() != 0 && (::geteuid() != status.userId || ::getegid() != status.groupId))
        throw InputError(describeAccessDenial(jvm.getPid(), status.userId));
    if (jvm.isOpenJ9())
        throwAttachError(jvm, "it is OpenJ9, and gclens implements only HotSpot's attach protocol");
    // A request would wait in the socket, and run unattended when the JVM continues.
    if (status.isStopped())
        throwAttachError(jvm,
                         fmt::format("it is stopped by a signal or a debugger, so it gives no answer. "
                                     "\"kill -CONT {}\" continues it",
                                     jvm.getPid()));
    if (jvm.isStarting())
        throwAttachError(jvm, "it is still starting");
    if (isAttachDisabled(jvm))
        throwAttachError(jvm, "attach is disabled by -XX:+DisableAttachMechanism");
}

void checkSignalIsSafe(const JvmProcess& jvm)
{
    if (!jvm.readStatus().catchesSigquit || !hasSignalDispatcher(jvm))
        throwAttachError(
            jvm,
            "its attach socket is missing, and it does not handle SIGQUIT, as with -Xrs. No signal "
            "was sent, as that could kill it");
}

} // namespace gclens::live
