#include "jvmreports/hs_err/crash_rules.h"

#include "core/formatting.h"
#include "core/java_names.h"

#include <fmt/core.h>

namespace gclens::hs_err {
namespace {

constexpr std::string_view crashId = "jvm-crash";
constexpr std::string_view outOfMemoryId = "out-of-memory";

struct Explanation {
    std::string detail;
    std::string recommendation;
};

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// Returns the innermost method that is not part of the JDK, or else the innermost one.
std::string findCallingMethod(const CrashReport& report)
{
    const auto frame = std::ranges::find_if_not(report.javaFrames, isJdkName, &Frame::function);
    if (frame != report.javaFrames.end())
        return frame->function;
    return report.javaFrames.empty() ? "" : report.javaFrames.front().function;
}

/// The C library crashes on behalf of its caller, so returns the innermost frame outside it.
const Frame& findResponsibleFrame(const CrashReport& report, const Frame& problematicFrame)
{
    const auto isSystemLibrary = [](const Frame& frame) {
        return startsWithAny(frame.library,
                             {"libc.", "libc-", "libpthread", "libstdc++", "ld-musl", "libsystem_", "ntdll.",
                              "KERNELBASE.", "VCRUNTIME", "ucrtbase."});
    };
    const auto caller = std::ranges::find_if_not(report.nativeFrames, isSystemLibrary);
    return isSystemLibrary(problematicFrame) && caller != report.nativeFrames.end() && !caller->isJava()
        ? *caller
        : problematicFrame;
}

Explanation explainOutOfMemory(const CrashReport& report)
{
    if (report.isNativeAllocationFailure) {
        std::string detail = "The OS refused memory to the JVM. The Java heap was not exhausted, and a "
                             "larger -Xmx makes this more likely.";
        if (report.freePhysicalMemory.hasValue())
            detail += fmt::format(" The host had {} free.", formatBytes(report.freePhysicalMemory));
        if (report.javaThreadCount > 1000)
            detail += fmt::format(" The JVM had {}.", formatCount(report.javaThreadCount, "Java thread"));
        return {detail,
                "Lower -Xmx or provide more memory. If memory was free, check ulimit -v, vm.max_map_count "
                "and vm.overcommit_memory. -XX:NativeMemoryTracking=summary shows what the JVM uses outside "
                "the heap."};
    }
    std::string detail = "-XX:+CrashOnOutOfMemoryError ended the JVM at its first OutOfMemoryError.";
    if (report.message.contains("Metaspace") || report.message.contains("class space"))
        return {detail + " Class metadata reached its limit, so raising -Xmx does not help.",
                "Look for a class loader leak in a heap dump, which -XX:+HeapDumpOnOutOfMemoryError writes "
                "before the crash. If the application needs that many classes, raise the limit."};
    if (report.message.contains("array size"))
        return {detail + " The requested length exceeds the JVM's limit, regardless of heap size.",
                "Bound the size of the array or buffer that this method allocates."};
    if (report.heap && (*report.heap)[MemoryPool::Heap].used.hasValue())
        detail += fmt::format(" Heap: {}.", formatMemoryUsage((*report.heap)[MemoryPool::Heap]));
    return {detail + " The allocation that failed is not necessarily what filled the heap.",
            "Find what retains the heap in a heap dump, which -XX:+HeapDumpOnOutOfMemoryError writes before "
            "the crash. If nothing leaks, raise -Xmx."};
}

Explanation explainCrash(const CrashReport& report)
{
    const std::string updateAdvice
        = "Update to the latest patch release of this JDK, and report the crash to its vendor if it recurs.";
    if (report.signalCode == "SI_USER")
        return {"A process sent this signal with kill, so the frame is not the cause.",
                "Find out what sent the signal."};
    if (report.signal == "SIGBUS")
        return {"SIGBUS usually means that a memory-mapped file was truncated or replaced, or that its file "
                "system is full.",
                "Check whether a JAR or a library was overwritten while the JVM ran, and the free space in "
                "/tmp and /dev/shm."};
    if (report.signal == "EXCEPTION_STACK_OVERFLOW"
        || (report.kind == CrashKind::Signal && report.freeStackSize <= kibibytes(16)))
        return {"The thread's stack was exhausted outside Java code, where the JVM cannot throw a "
                "StackOverflowError.",
                "Look for repeating frames. If the depth is intended, raise -Xss."};
    if (!report.compiledMethod.empty())
        return {fmt::format("The JIT compiler crashed while it compiled {}. That is a bug in the JVM.",
                            report.compiledMethod),
                updateAdvice + " Until then, exclude that method with -XX:CompileCommand."};
    if (!report.problematicFrame)
        return {report.kind == CrashKind::InternalError ? "A consistency check in the JVM failed."
                                                        : "The report names no frame.",
                updateAdvice};
    const Frame& frame = findResponsibleFrame(report, *report.problematicFrame);
    if (frame.function.starts_with("Unsafe_")
        || (!report.javaFrames.empty() && report.javaFrames.front().function.contains(".misc.Unsafe.")))
        return {"Java code accessed an invalid address through Unsafe, as it does after freeing off-heap "
                "memory. That is not a bug in the JVM.",
                "Fix or update the code that calls Unsafe."};
    if (frame.type == 'C')
        return {
            fmt::format("The crash is in native code{}, outside the JVM.",
                        frame.library.empty() ? "" : " of " + frame.library),
            "Update that library, or report the crash to its maintainers. -Xcheck:jni finds misuse of JNI."};
    if (startsWithAny(report.threadName, {"GC", "G1 ", "ZWorker", "XWorker", "Shenandoah", "Gang worker"}))
        return {"A GC thread crashed, which usually means that the heap was corrupted earlier: by JNI code, "
                "Unsafe, faulty memory or a JVM bug.",
                "Run with -Xcheck:jni, and try another collector or host. " + updateAdvice};
    if (frame.isJava())
        return {"The crash is in Java code. The cause is an invalid address in an inlined call of Unsafe, "
                "heap corruption by native code, or a JIT compiler bug.",
                "Check the method's use of off-heap memory. " + updateAdvice};
    return {"The crash is in the JVM's own code. The cause is a JVM bug, or invalid input from JNI code or "
            "an agent.",
            "Run with -Xcheck:jni and without agents. " + updateAdvice};
}

std::string formatCrashTitle(const CrashReport& report)
{
    if (report.isNativeAllocationFailure)
        return "The JVM ran out of native memory" + (report.message.empty() ? "" : ": " + report.message);
    const std::string method = findCallingMethod(report);
    if (report.kind == CrashKind::OutOfMemory)
        return fmt::format("The JVM crashed on OutOfMemoryError: {}{}", report.message,
                           method.empty() ? "" : ", in " + method);
    std::string title = "The JVM crashed";
    if (report.kind != CrashKind::Unknown)
        title += report.kind == CrashKind::Signal ? " with " + report.signal : " with an internal error";
    if (report.problematicFrame)
        title += " in " + report.problematicFrame->formatName();
    if (!method.empty() && !title.ends_with(method))
        title += ", called from " + method;
    return title;
}

} // namespace

Diagnosis diagnoseCrash(const CrashReport& report)
{
    const bool isOutOfMemory = report.kind == CrashKind::OutOfMemory;
    auto [detail, recommendation] = isOutOfMemory ? explainOutOfMemory(report) : explainCrash(report);
    if (report.kind == CrashKind::InternalError)
        detail = fmt::format("The JVM's message is \"{}\". {}", report.message, detail);
    if (!report.threadName.empty())
        detail += fmt::format(" The thread was \"{}\".", report.threadName);
    if (!report.hasSections)
        recommendation = "Open the hs_err file, which has the thread and its stack. " + recommendation;
    Diagnosis diagnosis;
    diagnosis.findings.push_back({.id = isOutOfMemory ? outOfMemoryId : crashId,
                                  .severity = Severity::Critical,
                                  .title = formatCrashTitle(report),
                                  .detail = std::move(detail),
                                  .recommendation = std::move(recommendation),
                                  .evidence = {{report.sourceName, {0, report.lineNumber}}}});
    diagnosis.verdict = diagnosis.findings.front().title + '.';
    return diagnosis;
}

std::vector<std::string_view> getCrashFindingIds()
{
    return {crashId, outOfMemoryId};
}

} // namespace gclens::hs_err
