#include "live/gc_logging.h"

#include "core/errors.h"
#include "live/attach_client.h"
#include "live/text_fields.h"

#include <fmt/core.h>

#include <unistd.h>

namespace gclens::live {
namespace {

constexpr const char* gcLogFileName = "gc.log";
constexpr std::string_view turnOffArguments = "what=all=off";

} // namespace

GcLogging::GcLogging(JvmPtr jvm)
    : m_jvm(std::move(jvm))
    , m_directory(*m_jvm, {.freeSpace = mebibytes(64)})
{
    if (!executeCommand(*m_jvm, "help", {}).contains("VM.log"))
        throw InputError(
            fmt::format("JVM {} has no VM.log command, which requires JDK 9 or later. Restart it with "
                        "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps.",
                        m_jvm->getPid()));
    const std::string command = formatCommand(
        "what=gc*,safepoint decorators=time,uptime,level,tags output_options=filecount=4,filesize=10m");
    if (const std::string output = executeCommand(*m_jvm, command, {}); !trimWhitespace(output).empty())
        throwCommandError(*m_jvm, command, output);
    m_isOn = true;
}

GcLogging::~GcLogging()
{
    try {
        turnOff();
    } catch (const std::exception& error) {
        m_directory.keepFiles();
        std::fputs(error.what(), stderr);
        std::fputc('\n', stderr);
    }
}

std::string GcLogging::formatCommand(std::string_view arguments) const
{
    return fmt::format("VM.log output={} {}", m_directory.getJvmPath(gcLogFileName), arguments);
}

std::string GcLogging::getPath() const
{
    return m_directory.getLocalPath(gcLogFileName);
}

void GcLogging::turnOff()
{
    // "VM.log disable" would turn off the user's outputs too.
    const std::string command = formatCommand(turnOffArguments);
    try {
        if (m_isOn)
            executeCommand(*m_jvm, command, {});
    } catch (const InputError& error) {
        if (!m_jvm->hasExited())
            throw InputError(fmt::format("{} GC logging is still on. To turn it off, run \"jcmd {} {}\".",
                                         error.what(), m_jvm->getPid(), command));
    }
    m_isOn = false;
}

void GcLogging::saveFiles(const std::string& directory) const
{
    createPrivateDirectory(directory);
    for (const std::string& fileName : m_directory.listFiles()) {
        CaptureFile file(fmt::format("{}/{}", directory, fileName));
        m_directory.moveFile(fileName, file);
    }
    ::rmdir(directory.c_str()); // It is empty if the JVM has logged nothing.
}

} // namespace gclens::live
