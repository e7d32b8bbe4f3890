#include "live/perf_counters.h"

#include "live/jvm_arguments.h"
#include "logparse/analysis/advice/jvm_option.h"

#include <fmt/core.h>

namespace gclens::live {
namespace {

Bytes readSize(const PerfData& data, const std::string& name)
{
    const Bytes size = Bytes::fromDouble(data.getNumber("sun.gc." + name));
    return size < Bytes(maxSizeBytes) ? size : Bytes();
}

/// In JDK 8 to 17, G1 adds 8 bytes to each capacity, so that jstat never divides by zero.
Bytes readCapacity(const PerfData& data, const std::string& name)
{
    return kibibytes(1) * std::floor(readSize(data, name) / kibibytes(1));
}

Collector detectCollector(const PerfData& data)
{
    // The names of the collectors changed in JDK 17, and those of the policies did not.
    const std::string_view policy = data.getText("sun.gc.policy.name");
    const std::string_view oldGenerationName = data.getText("sun.gc.generation.1.name");
    if (data.getText("sun.gc.collector.1.name").starts_with("Shenandoah"))
        return Collector::Shenandoah;
    if (policy == "GarbageFirst")
        return Collector::G1;
    if (policy.starts_with("ParScav:"))
        return Collector::Parallel;
    if (policy.ends_with(":CMS"))
        return Collector::Cms;
    if (policy.ends_with(":MSC"))
        return Collector::Serial;
    if (policy.empty() && oldGenerationName == "old")
        return Collector::Zgc;
    return policy.empty() && oldGenerationName == "Heap" ? Collector::Epsilon : Collector::Unknown;
}

PerMemoryPool<OccupancyChange> readOccupancy(const PerfData& data)
{
    const auto readPool = [&](const std::string& name) {
        const Bytes used = readSize(data, name + ".used");
        return OccupancyChange{used, used, readCapacity(data, name + ".capacity")};
    };
    PerMemoryPool<OccupancyChange> occupancy;
    OccupancyChange& heap = occupancy[MemoryPool::Heap] = readPool("generation.1.space.0");
    if (OccupancyChange young = readPool("generation.0.space.0"); young.usedAfter.hasValue()) {
        // As in GC logs, the young generation's capacity is eden plus one survivor space.
        const OccupancyChange from = readPool("generation.0.space.1");
        const OccupancyChange to = readPool("generation.0.space.2");
        young.usedBefore = young.usedAfter += (from.usedAfter + to.usedAfter).valueOr(Bytes(0));
        young.committed += from.committed.clampMin(to.committed).valueOr(Bytes(0));
        occupancy[MemoryPool::Young] = young;
        heap.usedBefore = heap.usedAfter += young.usedAfter;
        heap.committed += young.committed;
    }
    // The JVM publishes a Metaspace size of 0 until the first GC.
    if (const OccupancyChange metaspace = readPool("metaspace"); metaspace.committed > Bytes(0))
        occupancy[MemoryPool::Metaspace] = metaspace;
    return occupancy;
}

void readGcCounters(const PerfData& data, double ticksPerSecond, CounterSample& sample)
{
    using enum Counter;
    constexpr std::pair<Counter, Counter> collectors[] = {{YoungGcCount, YoungGcSeconds},
                                                          {OldGcCount, OldGcSeconds},
                                                          {ConcurrentPauseCount, ConcurrentPauseSeconds}};
    // Shenandoah counts each phase of a cycle as a Full GC, and adds the concurrent ones to the time.
    if (detectCollector(data) == Collector::Shenandoah) {
        sample[OldGcCount] = data.getNumber("sun.gc.collector.1.invocations");
        return;
    }
    for (std::size_t index = 0; index < std::size(collectors); ++index) {
        const auto getField = [&](const char* name) {
            return data.getNumber(fmt::format("sun.gc.collector.{}.{}", index, name));
        };
        // The count rises when a pause starts, but the time and the sizes change when it ends.
        const bool isInProgress
            = getField("lastEntryTime") > getField("lastExitTime") && getField("invocations") > 0;
        sample[collectors[index].first] = getField("invocations") - (isInProgress ? 1 : 0);
        const double pendingSeconds = sample.uptime.toSeconds() - getField("lastEntryTime") / ticksPerSecond;
        const double seconds
            = getField("time") / ticksPerSecond + (isInProgress && pendingSeconds > 0 ? pendingSeconds : 0);
        sample[collectors[index].second] = seconds;
        if (!std::isnan(seconds))
            sample[PauseSeconds]
                = std::isnan(sample[PauseSeconds]) ? seconds : sample[PauseSeconds] + seconds;
    }
    if (detectCollector(data) == Collector::Zgc && !std::isnan(sample[PauseSeconds]))
        sample[OldGcCount] = 0; // ZGC has no Full GC, and no counter for one.
}

} // namespace

CounterSample readCounterSample(const PerfData& data, Duration uptime)
{
    using enum Counter;
    const double frequency = data.getNumber("sun.os.hrt.frequency");
    const double ticksPerSecond = frequency > 0 ? frequency : unknownValue;
    const auto addShared = [&](const char* name, const char* sharedName) {
        return data.getNumber(name) + data.getNumber(sharedName);
    };
    CounterSample sample;
    sample.uptime = uptime;
    readGcCounters(data, ticksPerSecond, sample);
    sample[EdenUsedBytes] = readSize(data, "generation.0.space.0.used").toDouble();
    sample[EdenCapacityBytes] = readSize(data, "generation.0.space.0.capacity").toDouble();
    sample[OldUsedBytes] = readSize(data, "generation.1.space.0.used").toDouble();
    sample[LoadedClassCount] = addShared("java.cls.loadedClasses", "java.cls.sharedLoadedClasses");
    sample[UnloadedClassCount] = addShared("java.cls.unloadedClasses", "java.cls.sharedUnloadedClasses");
    sample[LoadedClassBytes] = addShared("sun.cls.loadedBytes", "sun.cls.sharedLoadedBytes");
    sample[UnloadedClassBytes] = addShared("sun.cls.unloadedBytes", "sun.cls.sharedUnloadedBytes");
    sample[ClassLoadSeconds] = data.getNumber("sun.cls.time") / ticksPerSecond;
    sample[CompiledMethodCount] = data.getNumber("sun.ci.totalCompiles");
    sample[FailedCompilationCount] = data.getNumber("sun.ci.totalBailouts");
    sample[InvalidatedCompilationCount] = data.getNumber("sun.ci.totalInvalidates");
    sample[CompileSeconds] = data.getNumber("java.ci.totalTime") / ticksPerSecond;
    sample[LiveThreadCount] = data.getNumber("java.threads.live");
    sample[DaemonThreadCount] = data.getNumber("java.threads.daemon");
    sample[StartedThreadCount] = data.getNumber("java.threads.started");
    sample[SafepointCount] = data.getNumber("sun.rt.safepoints");
    sample[SafepointSeconds] = data.getNumber("sun.rt.safepointTime") / ticksPerSecond;
    sample.occupancy = readOccupancy(data);
    constexpr std::size_t maxCauseLength = 80; // The capacity of the JVM's counter.
    if (const std::string_view cause = data.getText("sun.gc.lastCause"); cause != "No GC")
        sample.lastGcCause = cause.substr(0, maxCauseLength);
    return sample;
}

JvmInfo readJvmInfo(const PerfData& data)
{
    JvmInfo jvm;
    jvm.collector = detectCollector(data);
    jvm.version = data.getText("java.property.java.version");
    // With the other collectors, each generation can grow to the size of the heap.
    jvm.maxHeap = readCapacity(data, "generation.1.maxCapacity")
        + (hasFixedOldGeneration(jvm.collector) ? readCapacity(data, "generation.0.maxCapacity") : Bytes(0));
    jvm.flags = redactJvmArguments(data.getText("java.rt.vmArgs"));
    // The rules expect the flags as the banner of a GC log lists them.
    for (std::size_t index = 0; index < jvm.flags.size(); ++index) {
        if (jvm.flags[index].starts_with("-Xmn")) {
            const std::string size = jvm.flags[index].substr(4);
            jvm.flags[index] = "-XX:NewSize=" + size;
            jvm.flags.push_back("-XX:MaxNewSize=" + size);
        }
    }
    if (jvm.maxHeap.hasValue() && !findLoggedOption(jvm, "MaxHeapSize"))
        jvm.flags.push_back(fmt::format("-XX:MaxHeapSize={}", jvm.maxHeap.getCount()));
    jvm.initialHeap = findSizeFlag(jvm, "InitialHeapSize");
    jvm.maxMetaspace = findSizeFlag(jvm, "MaxMetaspaceSize");
    jvm.regionSize = findSizeFlag(jvm, "G1HeapRegionSize");
    jvm.hasPreTouch = jvm.findFlag("AlwaysPreTouch") == "+";
    return jvm;
}

OldGcCounting findOldGcCounting(const PerfData& data)
{
    switch (detectCollector(data)) {

    case Collector::Shenandoah: return OldGcCounting::CyclePhases;
    case Collector::Cms:
        return data.getText("sun.gc.collector.2.name").empty() ? OldGcCounting::CyclePauses
                                                               : OldGcCounting::FullGcs;
    default: return OldGcCounting::FullGcs;
    }
}

std::string readMainClass(const PerfData& data)
{
    const std::string_view command = data.getText("sun.rt.javaCommand");
    // With -jar, the class path is the JAR file, whose path can contain spaces.
    const std::string_view classPath = data.getText("java.property.java.class.path");
    const bool isJar = classPath.ends_with(".jar") && command.starts_with(classPath);
    return std::string(isJar ? classPath : command.substr(0, command.find(' ')));
}

} // namespace gclens::live
