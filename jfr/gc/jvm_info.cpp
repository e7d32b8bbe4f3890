#include "jfr/gc/jvm_info.h"

#include "logparse/formats/common/jvm_flags.h"

#include <fmt/core.h>

#include <map>

namespace gclens::jfr {
namespace {

/// HotSpot writes "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on ...".
/// async-profiler writes only the version of the VM, which up to JDK 8 is not that of the JDK.
std::string parseJdkVersion(std::string_view text)
{
    text = text.substr(0, text.find("), built"));
    const std::size_t offset = text.rfind('(');
    if (offset != std::string_view::npos)
        return std::string(text.substr(offset + 1));
    return text.contains("-b") && !text.contains('+') ? "" : std::string(text);
}

Collector findCollector(const Recording& recording)
{
    static constexpr std::pair<std::string_view, Collector> prefixes[] = {
        {"G1", Collector::G1},
        {"Z", Collector::Zgc},
        {"Shenandoah", Collector::Shenandoah},
        {"Parallel", Collector::Parallel},
        {"Concurrent", Collector::Cms},
        {"DefNew", Collector::Serial},
    };
    // The order matters: CMS can use DefNew, and SerialOld serves four collectors.
    for (const auto& [prefix, collector] : prefixes) {
        const auto hasPrefix = [&](const RecordedEvent& event) {
            return std::ranges::any_of(
                std::array{"youngCollector", "oldCollector", "name"},
                [&](std::string_view field) { return recording.getText(event, field).starts_with(prefix); });
        };
        const auto configurations = recording.findEvents(EventType::GcConfiguration);
        if (std::ranges::any_of(configurations.empty() ? recording.findEvents(EventType::GarbageCollection)
                                                       : configurations,
                                hasPrefix))
            return collector;
    }
    return Collector::Unknown;
}

/// Returns the flags that were set, in the form of JDK 8's "CommandLine flags" line.
std::string formatFlags(const Recording& recording, Bytes& regionSize)
{
    std::map<std::string_view, std::string> flags;
    for (const EventType type : {EventType::Flag, EventType::BooleanFlag}) {
        for (const RecordedEvent& event : recording.findEvents(type)) {
            const std::string_view name = recording.getText(event, "name");
            const std::string_view origin = recording.getText(event, "origin");
            const double value = event.getNumber("value");
            if (name == "G1HeapRegionSize")
                regionSize = event.getSize("value");
            const bool isAlwaysListed = name == "MaxHeapSize" || name == "InitialHeapSize"
                || (name.starts_with("Use") && name.ends_with("GC"));
            if ((origin == "Ergonomic" && !isAlwaysListed) || origin == "Internal")
                continue;
            flags[name] = type == EventType::BooleanFlag
                ? fmt::format(" -XX:{}{}", value > 0 ? '+' : '-', name)
                : fmt::format(" -XX:{}={:.16g}", name, value);
        }
    }
    std::string text;
    for (const auto& [name, flag] : flags)
        text += flag;
    return text;
}

} // namespace

JvmInfo buildJvmInfo(const Recording& recording)
{
    const auto readLastSize = [&](EventType type, std::string_view field) {
        const auto events = recording.findEvents(type);
        return !events.empty() && events.back().getSize(field) > Bytes(0) ? events.back().getSize(field)
                                                                          : Bytes();
    };
    JvmInfo jvm;
    if (const auto events = recording.findEvents(EventType::JvmInformation); !events.empty())
        jvm.version = parseJdkVersion(recording.getText(events.front(), "jvmVersion"));
    common::applyFlags(formatFlags(recording, jvm.regionSize), jvm);
    if (const Collector collector = findCollector(recording); collector != Collector::Unknown)
        jvm.collector = collector;
    else if (jvm.findFlag("UseEpsilonGC") == "+")
        jvm.collector = Collector::Epsilon;
    jvm.maxHeap = readLastSize(EventType::HeapConfiguration, "maxSize").valueOr(jvm.maxHeap);
    jvm.initialHeap = readLastSize(EventType::HeapConfiguration, "initialSize").valueOr(jvm.initialHeap);
    const Bytes hostMemory = readLastSize(EventType::PhysicalMemory, "totalSize");
    const Bytes memoryLimit = readLastSize(EventType::ContainerConfiguration, "memoryLimit");
    jvm.physicalMemory = memoryLimit > hostMemory ? hostMemory : memoryLimit.valueOr(hostMemory);
    jvm.cpuCount = Count::fromDouble(readLastSize(EventType::ContainerConfiguration, "effectiveCpuCount")
                                         .valueOr(readLastSize(EventType::CpuInformation, "hwThreads"))
                                         .toDouble());
    return jvm;
}

} // namespace gclens::jfr
