#pragma once

#include "live/attach_client.h"

#include <functional>
#include <span>

namespace gclens::live {

/// In the order of `all`: the Full GC of a histogram must not distort the other captures.
enum class CaptureKind : std::uint8_t { Flags, NativeMemory, Threads, Jfr, Histogram, HeapDump };

struct CaptureDescriptor {
    CaptureKind kind;
    std::string_view id; ///< The argument of `gclens capture`.
    std::string_view description;
    std::string_view fileName;
    Duration defaultDuration = {};
};

/// Indexed by CaptureKind.
inline constexpr CaptureDescriptor captureDescriptors[] = {
    {CaptureKind::Flags, "flags", "flags", "flags.txt"},
    {CaptureKind::NativeMemory, "native-memory", "native memory", "native-memory.txt"},
    {CaptureKind::Threads, "threads", "thread dumps", "threads.txt", 4s},
    {CaptureKind::Jfr, "jfr", "flight recording", "recording.jfr", 30s},
    {CaptureKind::Histogram, "histogram", "class histogram", "histogram.txt"},
    {CaptureKind::HeapDump, "heap", "heap dump", "heap.hprof"},
};

constexpr const CaptureDescriptor& getDescriptor(CaptureKind kind)
{
    return captureDescriptors[std::to_underlying(kind)];
}

/// Returns the kinds of `all`.
std::vector<CaptureKind> listAllCaptureKinds(bool includesHeapDump);

struct CaptureOptions {

    /// A stop request ends a series of thread dumps or a recording early, and keeps what it has.
    AttachOptions attach = {};
    Duration duration = {}; ///< Of a series of thread dumps and of a recording. Unknown selects the default.
    /// Called when the JVM has answered, before the capture of `kind` starts.
    std::function<void(CaptureKind kind)> onStart = [](CaptureKind) { };

    /// Unknown for a kind that has no duration.
    Duration getDuration(CaptureKind kind) const
    {
        const Duration defaultDuration = getDescriptor(kind).defaultDuration;
        return defaultDuration.hasValue() ? duration.valueOr(defaultDuration) : Duration();
    }
};

/// Returns "Capturing the thread dumps for 4 s."
std::string describeCapture(CaptureKind kind, const CaptureOptions& options);

/// Returns a sentence with the heap's size if `kind` stops the world for a time that grows with the heap.
std::optional<std::string> describeStopTheWorld(const JvmProcess& jvm, CaptureKind kind);

/// Writes one capture to the new file `path`. Throws InputError, CaptureFileError and Cancelled.
void captureToFile(const JvmProcess& jvm, CaptureKind kind, const std::string& path,
                   const CaptureOptions& options);

struct CaptureResults {
    std::vector<std::string> paths;
    std::vector<std::string> errors; ///< One sentence for each capture that failed.
    bool hasWriteError = false; ///< The remaining captures were then skipped.
};

/// Writes captures to their default file names in `directory`, which is created if necessary. Throws like
/// captureToFile() if one of the files exists or the JVM is unreachable, and otherwise continues after an
/// error.
CaptureResults captureToDirectory(const JvmProcess& jvm, std::span<const CaptureKind> kinds,
                                  const std::string& directory, const CaptureOptions& options);

} // namespace gclens::live
