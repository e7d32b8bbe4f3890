#include "live/discovery.h"

#include "core/errors.h"
#include "core/formatting.h"
#include "live/jvm_arguments.h"
#include "live/jvm_process.h"
#include "live/perf_counters.h"
#include "live/text_fields.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>

namespace gclens::live {
namespace {

JvmSummary summarizeProcess(const Process& process, const ProcessStatus& status)
{
    JvmSummary summary;
    summary.pid = process.getPid();
    summary.mainClass = findMainClass(process.readArguments());
    summary.userName = findUserName(status.userId);
    summary.uptime = process.readUsage().value_or(ProcessUsage()).age;
    if (status.namespacePid != process.getPid())
        summary.namespacePid = status.namespacePid;
    summary.isStopped = status.isStopped();
    return summary;
}

std::optional<JvmSummary> findJvmSummary(int pid)
try {
    const auto jvm = JvmProcess::inspect(Process(pid));
    if (jvm)
        return summarizeJvm(*jvm);
    if (jvm.error() != JvmProcess::Mismatch::AccessDenied)
        return std::nullopt;
    const Process process(pid);
    const std::optional<ProcessStatus> status = process.readStatus();
    if (!status || status->name != "java")
        return std::nullopt;
    JvmSummary summary = summarizeProcess(process, *status);
    summary.unavailableReason = describeAccessDenial(pid, status->userId);
    return summary;
} catch (const InputError&) {
    return std::nullopt; // The process has exited.
}

} // namespace

std::string JvmSummary::formatTitle() const
{
    std::string name = sanitizeText(mainClass.substr(mainClass.rfind('/') + 1));
    std::ranges::replace(name, '\n', ' ');
    if (!name.ends_with(".jar") && !name.ends_with(".war") && !name.ends_with(".java"))
        name.erase(0, name.rfind('.') + 1);
    return fmt::format("{} {}", pid, name.empty() ? "JVM" : name);
}

std::string JvmSummary::formatRemarks() const
{
    std::string text;
    for (const auto& [applies, remark] :
         {std::pair(namespacePid.has_value(), "container"), std::pair(isStopped, "stopped"),
          std::pair(!unavailableReason.empty(), "no counters")}) {
        if (applies)
            text.append(text.empty() ? "" : ", ").append(remark);
    }
    return text;
}

JvmSummary summarizeJvm(const JvmProcess& jvm)
{
    JvmSummary summary = summarizeProcess(jvm.getProcess(), jvm.readStatus());
    const std::expected<PerfData, std::string> data = jvm.readPerfData();
    if (!data) {
        summary.unavailableReason = data.error();
        return summary;
    }
    if (std::string mainClass = readMainClass(*data); !mainClass.empty())
        summary.mainClass = std::move(mainClass);
    const JvmInfo info = readJvmInfo(*data);
    summary.version = info.version;
    summary.collector = info.collector;
    summary.uptime = jvm.readUptime(*data);
    summary.usedHeap = readCounterSample(*data).occupancy[MemoryPool::Heap].usedAfter;
    summary.maxHeap = info.maxHeap;
    return summary;
}

std::vector<JvmSummary> listJvms()
{
    std::vector<JvmSummary> jvms;
    const FileDescriptor procDirectory(::open("/proc", O_PATH | O_DIRECTORY | O_CLOEXEC));
    for (const std::string& name : procDirectory.listEntries()) {
        // The link count of the task directory is the thread count plus 2. Reading the mappings of a process
        // costs far more, and a JVM has several threads.
        constexpr nlink_t minLinkCount = 4;
        const std::optional<int> pid = parseInteger<int>(name);
        struct stat taskStatus{};
        if (!pid || ::fstatat(procDirectory.get(), (name + "/task").c_str(), &taskStatus, 0) != 0
            || taskStatus.st_nlink < minLinkCount)
            continue;
        if (std::optional<JvmSummary> summary = findJvmSummary(*pid))
            jvms.push_back(*std::move(summary));
    }
    std::ranges::sort(jvms, {}, &JvmSummary::pid);
    return jvms;
}

} // namespace gclens::live
