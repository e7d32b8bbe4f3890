#pragma once

#include "live/process.h"

#include <map>

namespace gclens::live {

/// The CPU time of each thread of a process at one time.
class ThreadCpuSnapshot {
public:
    explicit ThreadCpuSnapshot(const Process& process);

    /// Returns the CPU usage since `earlier`, as one iteration of `top -H -b`. The thread ids are those of
    /// the process's own PID namespace, like the `nid` in its thread dumps.
    std::string formatAsTop(const ThreadCpuSnapshot& earlier) const;

private:
    std::map<int, ProcessUsage> m_threads;
    std::chrono::steady_clock::time_point m_time = std::chrono::steady_clock::now();
    std::string m_userName;
};

} // namespace gclens::live
