#include "live/thread_cpu.h"

#include "core/formatting.h"

#include <fmt/core.h>

namespace gclens::live {

ThreadCpuSnapshot::ThreadCpuSnapshot(const Process& process)
    : m_userName(findUserName(process.readStatus().value_or(ProcessStatus()).userId))
{
    for (const std::string& directory : process.listTaskDirectories()) {
        const std::optional<ProcessStatus> status = process.readStatus(directory);
        if (std::optional<ProcessUsage> usage = process.readUsage(directory); usage && status)
            m_threads.emplace(status->namespacePid, *std::move(usage));
    }
}

std::string ThreadCpuSnapshot::formatAsTop(const ThreadCpuSnapshot& earlier) const
{
    const auto getCpuTime = [](const ProcessUsage& usage) { return usage.userTime + usage.systemTime; };
    std::string text
        = fmt::format("top - CPU usage of each thread over {}\nThreads: {} total\n\n"
                      "    PID USER      PR  NI    VIRT    RES    SHR S  %CPU  %MEM     TIME+ COMMAND\n",
                      formatDuration(m_time - earlier.m_time), m_threads.size());
    for (const auto& [threadId, usage] : m_threads) {
        const auto previous = earlier.m_threads.find(threadId);
        const Duration increase
            = getCpuTime(usage) - (previous == earlier.m_threads.end() ? 0s : getCpuTime(previous->second));
        const double seconds = getCpuTime(usage).toSeconds();
        std::string name = sanitizeText(usage.name);
        std::ranges::replace(name, '\n', ' ');
        text += fmt::format(
            "{:7} {:<8.8}   -   -       -      -      - {} {:5.1f}     - {:3.0f}:{:05.2f} {}\n", threadId,
            m_userName, usage.state, 100 * (increase.clampMin(0s) / Duration(m_time - earlier.m_time)),
            std::floor(seconds / 60), std::fmod(seconds, 60), name);
    }
    return text;
}

} // namespace gclens::live
