#include "live/capture.h"

#include "core/errors.h"
#include "core/formatting.h"
#include "live/discovery.h"
#include "live/jvm_settings.h"
#include "live/perf_counters.h"
#include "live/staging_directory.h"
#include "live/thread_cpu.h"

#include <fmt/core.h>

#include <filesystem>
#include <list>
#include <random>

namespace gclens::live {
namespace {

Bytes readResidentSize(const JvmProcess& jvm)
{
    return jvm.getProcess().readUsage().value_or(ProcessUsage()).residentSize;
}

/// Returns an upper bound.
Bytes estimateDumpSize(const JvmProcess& jvm)
{
    const OccupancyChange heap
        = readCounterSample(jvm.readPerfData().value_or(PerfData())).occupancy[MemoryPool::Heap];
    const Bytes residentSize = readResidentSize(jvm).valueOr(Bytes(0));
    // A dump has references of 8 bytes. Some collectors update the used size only at a GC.
    return (heap.usedAfter.valueOr(residentSize) * 2)
        .clampMin(std::min(heap.committed.valueOr(residentSize), residentSize));
}

Duration computeHeapWalkTimeout(const JvmProcess& jvm, const AttachOptions& options)
{
    constexpr Duration timeoutPerGigabyte = 1min;
    return options.timeout + timeoutPerGigabyte * (estimateDumpSize(jvm) / mebibytes(1024));
}

/// Fails unless the output contains `expectedText`.
std::string executeChecked(const JvmProcess& jvm, const std::string& command, std::string_view expectedText,
                           const AttachOptions& options)
{
    std::string output = executeCommand(jvm, command, options);
    if (!output.contains(expectedText))
        throwCommandError(jvm, command, output);
    return output;
}

void captureThreads(const JvmProcess& jvm, CaptureFile& file, const CaptureOptions& options)
{
    // Three dumps show a trend. A long series gets one every 10 s.
    const Duration duration = options.getDuration(CaptureKind::Threads);
    const int intervalCount = static_cast<int>(std::clamp(duration / Duration(10s), 2.0, 100.0));
    const AttachOptions attachOptions{options.attach.timeout};
    std::optional<ThreadCpuSnapshot> firstCpuTimes;
    for (int index = 0; index <= intervalCount; ++index) {
        if (index > 0 && !sleepFor(duration * (1.0 / intervalCount), options.attach.stop))
            break;
        const std::string dump = executeChecked(jvm, "Thread.print -l", "Full thread dump",
                                                index == 0 ? options.attach : attachOptions);
        file.append(dump + '\n');
        if (index == 0 && !dump.contains(" cpu=")) // JDK 8.
            firstCpuTimes.emplace(jvm.getProcess());
    }
    if (firstCpuTimes)
        file.append(ThreadCpuSnapshot(jvm.getProcess()).formatAsTop(*firstCpuTimes));
}

void captureNativeMemory(const JvmProcess& jvm, CaptureFile& file, const AttachOptions& options)
{
    const std::string output = executeCommand(jvm, "VM.native_memory summary", options);
    if (output.starts_with("Native memory tracking is not enabled"))
        throw InputError(
            fmt::format("Native memory tracking is not enabled in JVM {}. It requires a restart with "
                        "-XX:NativeMemoryTracking=summary.",
                        jvm.getPid()));
    if (!output.contains("Total: "))
        throwCommandError(jvm, "VM.native_memory", output);
    file.append(output);
}

void captureRecording(const JvmProcess& jvm, CaptureFile& file, const CaptureOptions& options)
{
    const StagingDirectory directory(jvm, {.freeSpace = mebibytes(64), .target = &file});
    const Duration duration = options.getDuration(CaptureKind::Jfr);
    const std::string name = fmt::format("gclens-{:08x}", std::random_device()());
    const std::string fileName(getDescriptor(CaptureKind::Jfr).fileName);
    // These commands are not cancelled, which would leave the recording running. The first one of a JVM loads
    // JFR, which takes seconds on a busy host.
    const AttachOptions attachOptions{options.attach.timeout * 3};
    // If gclens is killed, the JVM ends the recording itself.
    const Duration maxDuration = duration + attachOptions.timeout;
    executeChecked(jvm,
                   fmt::format("JFR.start name={} settings=profile duration={:.0f}s filename=\"{}\"", name,
                               std::ceil(maxDuration.toSeconds()), directory.getJvmPath(fileName)),
                   "Started recording", attachOptions);
    constexpr Duration pollInterval = 100ms;
    for (Duration remainingTime = duration; remainingTime > 0s && !jvm.hasExited();
         remainingTime += 0s - pollInterval) {
        if (!sleepFor(std::min(remainingTime, pollInterval), options.attach.stop))
            break;
    }
    // A JVM that exits normally writes its recordings first.
    const std::string output = jvm.hasExited() ? "the JVM has exited."
                                               : executeCommand(jvm, "JFR.stop name=" + name, attachOptions);
    if (!directory.moveFile(fileName, file))
        throwCommandError(jvm, "JFR.stop", output);
}

void captureHeapDump(const JvmProcess& jvm, CaptureFile& file, const CaptureOptions& options)
{
    const Bytes requiredSpace = estimateDumpSize(jvm) + mebibytes(32);
    const StagingDirectory directory(jvm,
                                     {.freeSpace = requiredSpace, .requiresDisk = true, .target = &file});
    const std::string fileName(getDescriptor(CaptureKind::HeapDump).fileName);
    const std::string command = fmt::format("GC.heap_dump \"{}\"", directory.getJvmPath(fileName));
    options.onStart(CaptureKind::HeapDump);
    const std::string output
        = executeChecked(jvm, command, "Heap dump file created",
                         {computeHeapWalkTimeout(jvm, options.attach), options.attach.stop});
    if (!directory.moveFile(fileName, file, options.attach.stop))
        throwCommandError(jvm, command, output);
}

/// A request that times out still runs later, so an expensive one is sent only to a JVM that answers.
void checkJvmAnswers(const JvmProcess& jvm, const AttachOptions& options)
{
    executeCommand(jvm, "VM.uptime", options);
}

/// A series of thread dumps keeps those from before an error.
std::string describeKeptContent(const CaptureFile& file)
{
    return file.hasContent() ? fmt::format(" {} has what was captured until then.", file.getPath()) : "";
}

void runCapture(const JvmProcess& jvm, CaptureKind kind, CaptureFile& file, const CaptureOptions& options)
try {
    checkJvmAnswers(jvm, options.attach);
    if (kind != CaptureKind::HeapDump) // That one starts after its check of the free space.
        options.onStart(kind);
    switch (kind) {
    case CaptureKind::Flags: file.append(formatJvmSettings(readJvmSettings(jvm, options.attach))); break;
    case CaptureKind::NativeMemory: captureNativeMemory(jvm, file, options.attach); break;
    case CaptureKind::Threads: captureThreads(jvm, file, options); break;
    case CaptureKind::Jfr: captureRecording(jvm, file, options); break;
    case CaptureKind::Histogram:
        file.append(executeChecked(jvm, "GC.class_histogram", "#instances",
                                   {computeHeapWalkTimeout(jvm, options.attach), options.attach.stop}));
        break;
    case CaptureKind::HeapDump: captureHeapDump(jvm, file, options); break;
    }
} catch (const InputError& error) {
    throw InputError(error.what() + describeKeptContent(file));
} catch (const CaptureFileError& error) {
    throw CaptureFileError(error.what() + describeKeptContent(file));
}

} // namespace

std::vector<CaptureKind> listAllCaptureKinds(bool includesHeapDump)
{
    std::vector<CaptureKind> kinds;
    for (const CaptureDescriptor& descriptor : captureDescriptors) {
        if (includesHeapDump || descriptor.kind != CaptureKind::HeapDump)
            kinds.push_back(descriptor.kind);
    }
    return kinds;
}

std::string describeCapture(CaptureKind kind, const CaptureOptions& options)
{
    const Duration duration = options.getDuration(kind);
    return fmt::format("Capturing the {}{}.", getDescriptor(kind).description,
                       duration.hasValue() ? " for " + formatDuration(duration) : "");
}

std::optional<std::string> describeStopTheWorld(const JvmProcess& jvm, CaptureKind kind)
{
    if (kind != CaptureKind::Histogram && kind != CaptureKind::HeapDump)
        return std::nullopt;
    const JvmSummary summary = summarizeJvm(jvm);
    return fmt::format(
        "A {} stops the world: JVM {} pauses for a Full GC and a walk of its heap ({}).",
        getDescriptor(kind).description, jvm.getPid(),
        summary.usedHeap.hasValue()
            ? fmt::format("{} used, {} max", formatBytes(summary.usedHeap), formatBytes(summary.maxHeap))
            : fmt::format("size unknown; the process has {} resident", formatBytes(readResidentSize(jvm))));
}

void captureToFile(const JvmProcess& jvm, CaptureKind kind, const std::string& path,
                   const CaptureOptions& options)
{
    CaptureFile file(path);
    runCapture(jvm, kind, file, options);
}

CaptureResults captureToDirectory(const JvmProcess& jvm, std::span<const CaptureKind> kinds,
                                  const std::string& directory, const CaptureOptions& options)
{
    checkJvmAnswers(jvm, options.attach);
    const bool isNewDirectory = createPrivateDirectory(directory);
    std::list<CaptureFile> files;
    for (const CaptureKind kind : kinds)
        files.emplace_back(std::filesystem::path(directory) / getDescriptor(kind).fileName);

    CaptureResults results;
    for (const CaptureKind kind : kinds) {
        try {
            runCapture(jvm, kind, files.front(), options);
        } catch (const std::runtime_error& error) {
            results.errors.push_back(fmt::format("{} {}: {}",
                                                 files.front().hasContent() ? "Incomplete" : "No",
                                                 getDescriptor(kind).description, error.what()));
            results.hasWriteError = dynamic_cast<const CaptureFileError*>(&error) != nullptr;
        } catch (const Cancelled&) {
            results.errors.push_back(
                fmt::format("No {}: the capture was cancelled.", getDescriptor(kind).description));
        }
        if (files.front().hasContent())
            results.paths.push_back(files.front().getPath());
        files.pop_front();
        // The next capture would stop the world for a result that cannot be stored either.
        if (results.hasWriteError)
            break;
    }
    files.clear();
    if (std::error_code ignoredError; isNewDirectory && results.paths.empty())
        std::filesystem::remove(directory, ignoredError);
    return results;
}

} // namespace gclens::live
