#include "live/jvm_process.h"

#include "core/errors.h"
#include "live/text_fields.h"

#include <fmt/core.h>

#include <condition_variable>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace gclens::live {
namespace {

constexpr std::string_view deletedSuffix = " (deleted)";

InputError makeExitError(int pid)
{
    return InputError(fmt::format("Process {} has exited.", pid));
}

} // namespace

JvmProcess::JvmProcess(Process process)
    : m_process(std::move(process))
{
}

std::expected<JvmProcess, JvmProcess::Mismatch> JvmProcess::inspect(Process process)
{
    const std::optional<ProcessStatus> status = process.readStatus();
    if (!status)
        return std::unexpected(Mismatch::Exited);
    if (status->threadGroupId != process.getPid())
        return std::unexpected(Mismatch::Thread);
    const std::optional<std::string> mappings = process.readFile("maps");
    if (!mappings)
        return std::unexpected(errno == EACCES || errno == EPERM ? Mismatch::AccessDenied : Mismatch::Exited);

    JvmProcess jvm(std::move(process));
    bool hasJvmLibrary = false;
    for (std::string_view text = *mappings; !text.empty();) {
        std::string_view mapping = takeUntil(text, '\n');
        if (mapping.ends_with(deletedSuffix)) // An update of the JDK replaces its libraries.
            mapping.remove_suffix(deletedSuffix.size());
        hasJvmLibrary |= mapping.ends_with("/libjvm.so") && mapping.contains(" r-xp ");
        jvm.m_isOpenJ9 |= mapping.contains("/libj9vm");
        if (mapping.contains("/hsperfdata_"))
            jvm.openPerfData(mapping, status->namespacePid);
    }
    if (!hasJvmLibrary)
        return std::unexpected(Mismatch::NotAJvm);
    return jvm;
}

/// Opens the file only if it is the one that the process maps, as a killed JVM leaves its file behind.
void JvmProcess::openPerfData(std::string_view mapping, int namespacePid)
{
    // 7f26e6103000-7f26e610b000 rw-s 00000000 fe:00 10961341    /tmp/hsperfdata_alice/4711
    takeWord(mapping);
    // jps and jstat map the files of other JVMs, read-only.
    if (takeWord(mapping) != "rw-s" || !mapping.ends_with(fmt::format("/{}", namespacePid)))
        return;
    takeWord(mapping);
    takeWord(mapping);
    const std::optional<ino_t> inode = parseInteger<ino_t>(takeWord(mapping));
    m_mapsPerfData = true;
    // O_PATH has no effect on a FIFO or a device that has replaced the file.
    const FileDescriptor file
        = m_process.openInRoot(fmt::format("/tmp{}", mapping.substr(mapping.rfind("/hsperfdata_"))), O_PATH);
    struct stat fileStatus{};
    if (::fstat(file.get(), &fileStatus) == 0 && S_ISREG(fileStatus.st_mode) && fileStatus.st_ino == inode)
        m_perfDataFile = file.openChild(file.getProcPath(), O_RDONLY | O_NONBLOCK);
}

ProcessStatus JvmProcess::readStatus() const
{
    if (std::optional<ProcessStatus> status = m_process.readStatus())
        return *std::move(status);
    throw makeExitError(getPid());
}

bool JvmProcess::hasThread(std::string_view name) const
{
    const std::string expectedLine = fmt::format("{:.15}\n", name);
    return std::ranges::any_of(m_process.listTaskDirectories(), [&](const std::string& directory) {
        return m_process.readFile(directory + "comm") == expectedLine;
    });
}

bool JvmProcess::isStarting() const
{
    if (const auto data = readPerfData())
        return !data->hasJvmStarted();
    // Early updates of JDK 8 do not name their threads, so the age is the only other evidence.
    constexpr Duration maxStartupDuration = 5s;
    return !m_isOpenJ9 && !hasThread("Service Thread") && readUptime({}) < maxStartupDuration;
}

std::expected<PerfData, std::string> JvmProcess::readPerfData() const
{
    const auto fail = [this](std::string_view cause) {
        return std::unexpected(fmt::format("JVM {} publishes no counters: {}.", getPid(), cause));
    };
    if (m_isOpenJ9)
        return fail("OpenJ9 has no hsperfdata file");
    if (!m_mapsPerfData)
        return fail("it has no hsperfdata file, as with -XX:+PerfDisableSharedMem, -XX:-UsePerfData or a "
                    "read-only /tmp");
    // A mapping would raise SIGBUS if the owner truncated the file.
    const std::optional<std::string> bytes = m_perfDataFile.readAll(PerfData::maxFileBytes + 1);
    if (!bytes)
        return fail("its hsperfdata file was deleted or replaced, or is not readable");
    std::expected<PerfData, std::string> data = PerfData::parse(*bytes);
    if (!data)
        return fail("its hsperfdata file is invalid: " + data.error());
    return data;
}

Duration JvmProcess::readUptime(const PerfData& data) const
{
    // A script can run for a long time before it executes the JVM, and the wall clock can be set.
    const Duration processAge = m_process.readUsage().value_or(ProcessUsage()).age;
    const Duration uptime = Duration(std::chrono::system_clock::now().time_since_epoch())
        - Duration::fromSeconds(data.getNumber("sun.rt.createVmBeginTime") / 1000);
    return uptime >= 0s && uptime < processAge ? uptime : processAge.clampMin(0s);
}

JvmPtr openJvm(int pid, const std::stop_token& stop)
{
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    for (;;) {
        const ProcessStatus status = Process(pid).readStatus().value_or(ProcessStatus());
        auto jvm = JvmProcess::inspect(Process(pid));
        const bool isStarting
            = jvm ? jvm->isStarting() : jvm.error() == JvmProcess::Mismatch::NotAJvm && status.name == "java";
        if (isStarting && !status.isStopped() && std::chrono::steady_clock::now() < deadline) {
            if (!sleepFor(20ms, stop))
                throw Cancelled();
            continue;
        }
        if (jvm)
            return std::make_shared<const JvmProcess>(*std::move(jvm));
        switch (jvm.error()) {
        case JvmProcess::Mismatch::Exited: throw makeExitError(pid);
        case JvmProcess::Mismatch::Thread:
            throw InputError(
                fmt::format("{} is the id of a thread of process {}, not a PID.", pid, status.threadGroupId));
        case JvmProcess::Mismatch::AccessDenied: throw InputError(describeAccessDenial(pid, status.userId));
        case JvmProcess::Mismatch::NotAJvm:
            throw InputError(
                fmt::format("Process {} ({}) is not a JVM: it has not loaded libjvm.so.", pid, status.name));
        }
    }
}

std::string describeAccessDenial(int pid, unsigned ownerId)
{
    if (ownerId == ::geteuid())
        return fmt::format(
            "Process {} has another group or more capabilities than gclens. Run gclens as root.", pid);
    return fmt::format("Process {} belongs to another user, {}. Run gclens as that user{}.", pid,
                       findUserName(ownerId), ownerId == 0 || ::geteuid() == 0 ? "" : " or as root");
}

bool sleepFor(Duration duration, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::nanoseconds(duration.getCount()),
                                           [] { return false; });
    return !stop.stop_requested();
}

} // namespace gclens::live
