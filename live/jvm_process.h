#pragma once

#include "live/perf_data.h"
#include "live/process.h"

#include <memory>
#include <stop_token>

namespace gclens::live {

/// A process that runs a JVM. Its methods only read, and are thread-safe.
class JvmProcess {
public:
    enum class Mismatch : std::uint8_t { Exited, Thread, AccessDenied, NotAJvm };

    /// Returns why `process` is not usable as a JVM, if it is not.
    static std::expected<JvmProcess, Mismatch> inspect(Process process);

    const Process& getProcess() const { return m_process; }
    int getPid() const { return m_process.getPid(); }
    /// Throws InputError if the JVM has exited.
    ProcessStatus readStatus() const;
    bool hasExited() const { return !m_process.readUsage(); }
    bool isOpenJ9() const { return m_isOpenJ9; }
    /// Returns true if a thread has the name `name`, which the kernel cuts to 15 characters.
    bool hasThread(std::string_view name) const;
    bool isStarting() const;

    /// The error is a sentence that names the cause. After an exit, it returns the final values.
    std::expected<PerfData, std::string> readPerfData() const;
    /// `data` may be empty.
    Duration readUptime(const PerfData& data) const;

private:
    explicit JvmProcess(Process process);
    void openPerfData(std::string_view mapping, int namespacePid);

    Process m_process;
    bool m_isOpenJ9 = false;
    bool m_mapsPerfData = false;
    FileDescriptor m_perfDataFile;
};

using JvmPtr = std::shared_ptr<const JvmProcess>;

/// Waits for a few seconds if the JVM is starting. Throws InputError, which names the cause, and Cancelled.
JvmPtr openJvm(int pid, const std::stop_token& stop = {});

/// Returns the sentence that explains why the process `pid` is out of reach for this user.
std::string describeAccessDenial(int pid, unsigned ownerId);

/// Returns false if `stop` was requested before `duration` elapsed.
bool sleepFor(Duration duration, const std::stop_token& stop);

} // namespace gclens::live
