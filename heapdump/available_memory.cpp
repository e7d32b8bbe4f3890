#include "heapdump/available_memory.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace gclens::heapdump {
namespace {

/// Returns the number after `label` in the first line that starts with it. "max" and "unlimited" are unknown.
Bytes readLabelledNumber(const std::filesystem::path& path, std::string_view label = {})
{
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with(label))
            continue;
        std::int64_t number = 0;
        std::istringstream text(line.substr(label.size()));
        return text >> number ? Bytes(number) * (line.ends_with(" kB") ? 1024 : 1) : Bytes();
    }
    return {};
}

/// Returns the directory of the process's version 2 control group, relative to the mount point.
std::filesystem::path findControlGroup()
{
    std::ifstream file("/proc/self/cgroup");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("0::/"))
            return line.substr(4);
    }
    return {};
}

} // namespace

Bytes readAvailableMemory()
{
    Bytes available = readLabelledNumber("/proc/meminfo", "MemAvailable:");
    const auto applyLimit = [&](Bytes limit, Bytes used) {
        if (limit - used < available)
            available = (limit - used).clampMin(Bytes(0));
    };
    applyLimit(readLabelledNumber("/proc/self/limits", "Max address space"),
               readLabelledNumber("/proc/self/status", "VmSize:"));
    applyLimit(readLabelledNumber("/proc/self/limits", "Max data size"),
               readLabelledNumber("/proc/self/status", "VmData:"));
    // Only anonymous memory counts as used, because the kernel reclaims the page cache.
    const std::filesystem::path mountPoint = "/sys/fs/cgroup";
    applyLimit(readLabelledNumber(mountPoint / "memory/memory.limit_in_bytes"),
               readLabelledNumber(mountPoint / "memory/memory.stat", "total_rss "));
    for (std::filesystem::path group = findControlGroup();; group = group.parent_path()) {
        applyLimit(readLabelledNumber(mountPoint / group / "memory.max"),
                   readLabelledNumber(mountPoint / group / "memory.stat", "anon "));
        if (group.empty())
            return available;
    }
}

} // namespace gclens::heapdump
