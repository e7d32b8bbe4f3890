#pragma once

#include "logparse/model/gc_log.h"

// A fatal error log (hs_err_pid*.log), or its header in a console log.
namespace gclens::hs_err {

/// Both headings contain it.
constexpr std::string_view headingMarker = " the Java Runtime Environment";

// docs/crash-reports.md lists these limits.
constexpr std::size_t maxReportCount = 5; ///< Of one source, the last ones are kept.
constexpr std::size_t maxFrameCount = 1000;
constexpr std::size_t maxPrintoutCount = 1000;
constexpr std::size_t maxTextLength = 500; ///< Of a name or a message.

enum class CrashKind : std::uint8_t { Unknown, Signal, OutOfMemory, InternalError };

/// Returns the JSON value, or an empty string for Unknown.
std::string_view toString(CrashKind kind);

struct Frame {
    char type = 'C'; ///< V: the JVM, v: its stubs, C: native, j: interpreted, J or A: compiled.
    std::string library = {}; ///< Empty for Java code.
    std::string function = {}; ///< For Java code, "package.Class.method". Empty if the JVM found no symbol.

    bool isJava() const { return type == 'j' || type == 'J' || type == 'A'; }
    std::string_view describeType() const;
    /// Returns "inflate (libz.so.1)", "libz.so.1" or "java.lang.Thread.run".
    std::string formatName() const;
};

/// The heap before or after one collection, or at the crash.
struct HeapPrintout {
    std::uint32_t lineNumber = 0;
    Duration uptime = {};
    bool isAfterGc = false;
    Count fullGcCount = {};
    std::string text = {};
};

/// It has no environment variable, and no value of a property or an argument.
struct CrashReport {
    std::string sourceName;
    std::uint32_t lineNumber = 0; ///< Of the line that states the cause.
    std::string identity = {}; ///< The line with the pid and the tid, which the console log repeats.
    CrashKind kind = CrashKind::Unknown;
    std::string signal = {}; ///< "SIGSEGV" or "EXCEPTION_ACCESS_VIOLATION".
    std::string signalCode = {}; ///< "SEGV_MAPERR"
    std::string faultAddress = {};
    std::string message = {}; ///< "Java heap space", or a failed assertion.
    bool isNativeAllocationFailure = false;
    Count pid = {};
    std::string threadName = {};
    std::string compiledMethod = {}; ///< What the thread was compiling.
    Bytes freeStackSize = {};
    std::optional<Frame> problematicFrame = {};
    std::vector<Frame> nativeFrames = {}; ///< Innermost first, as are `javaFrames`.
    std::vector<Frame> javaFrames = {};
    Count javaThreadCount = {};
    Duration uptime = {};
    std::string time = {}; ///< As printed.
    WallTime date = {}; ///< `time`, without a UTC offset.
    JvmInfo jvm = {};
    Bytes containerLimit = {};
    Bytes freePhysicalMemory = {};
    Bytes residentSize = {};
    std::optional<HeapSnapshot> heap = {};
    std::vector<HeapPrintout> heapHistory = {};
    bool hasSections = false; ///< False for the header in a console log.
    bool isComplete = false;
    std::vector<std::string> warnings = {};
};

/// Parses "j  java.lang.Thread.run()V+19 java.base" or "C  [libz.so.1+0x91a]  inflate+0x2a".
std::optional<Frame> parseFrame(std::string_view text);

} // namespace gclens::hs_err
