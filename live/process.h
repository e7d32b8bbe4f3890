#pragma once

#include "core/units.h"
#include "live/file_descriptor.h"

namespace gclens::live {

/// Returns true if a signal or a debugger has stopped the process.
constexpr bool isStoppedState(char state)
{
    return state == 'T' || state == 't';
}

/// From /proc/PID/status.
struct ProcessStatus {
    std::string name;
    int threadGroupId = 0;
    int namespacePid = 0; ///< The id in the innermost PID namespace, which is the one that the process sees.
    unsigned userId = 0; ///< Effective, like `groupId`.
    unsigned groupId = 0;
    char state = '?';
    bool catchesSigquit = false;

    bool isStopped() const { return isStoppedState(state); }
};

/// From /proc/PID/stat.
struct ProcessUsage {
    std::string name;
    char state = '?';
    Duration userTime;
    Duration systemTime;
    Duration age;
    Bytes residentSize;
    Count threadCount;
};

/// A handle on /proc/PID. It refers to one process, so all calls fail after that has exited, even if its PID
/// is reused.
class Process {
public:
    /// Throws InputError if no process has the id `pid`.
    explicit Process(int pid);

    int getPid() const { return m_pid; }
    /// `path` is relative to /proc/PID. On failure, the cause is in `errno`.
    std::optional<std::string> readFile(const std::string& path) const;
    FileDescriptor openFile(const std::string& path, int flags) const
    {
        return m_directory.openChild(path, flags);
    }
    /// Opens `path` as the process sees it. No symbolic link can lead out of its root directory.
    FileDescriptor openInRoot(const std::string& path, int flags) const;

    // These return nullopt after an exit. `taskDirectory` is empty or an element of listTaskDirectories().
    std::optional<ProcessStatus> readStatus(const std::string& taskDirectory = {}) const;
    std::optional<ProcessUsage> readUsage(const std::string& taskDirectory = {}) const;

    /// Returns "task/TID/" for each thread.
    std::vector<std::string> listTaskDirectories() const;
    std::vector<std::string> readArguments() const;

    /// The default action of SIGQUIT is to kill the process, so only the attach client may call this.
    bool sendSigquit() const;

private:
    int m_pid;
    FileDescriptor m_directory;
};

/// Returns the number if the user has no name on this host.
std::string findUserName(unsigned userId);

} // namespace gclens::live
