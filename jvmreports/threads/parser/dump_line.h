#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gclens::threads {

enum class LineKind : std::uint8_t {
    Other,
    ProcessId, ///< 4711:
    Time, ///< 2027-01-03 07:47:10
    DumpHeader, ///< Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):
    RuntimeVersion, ///< 21.0.10+7-LTS
    ThreadHeader, ///< "main" #1 prio=5 os_prio=0 tid=0x00007f3c nid=0x2333 runnable
    NumberedThreadHeader, ///< #31 "worker" virtual
    State, ///< java.lang.Thread.State: RUNNABLE
    Frame, ///< at java.lang.Thread.run(Thread.java:840)
    BareFrame, ///< java.base/java.lang.Thread.run(Thread.java:1583)
    Lock, ///< - locked <0x00000000fc0012a8> (a java.lang.Object)
    MountedThread, ///< Mounted virtual thread #31
    ThreadsEnd, ///< JNI global refs: 6, weak refs: 0
    DeadlockHeader, ///< Found one Java-level deadlock:
    DeadlockWaiter, ///< "worker-1":
    DeadlockLock, ///< waiting for ownable synchronizer 0x00000000fc0012a8, (a ...),
    DeadlockOwner, ///< which is held by "worker-2"
    Exception, ///< java.io.IOException: Broken pipe
    Javacore, ///< 3XMTHREADINFO ...
};

/// A line, split where the JVM's text starts.
struct DumpLine {
    LineKind kind = LineKind::Other;
    std::string_view prefix = {};
    std::string_view text = {}; ///< After the fixed words that identify the kind, if it starts with any.
};

/// Recognises a line by its content alone, so that any prefix can precede it. If `expectsJavacore` is false,
/// only the lines that can start a javacore are recognised as such.
DumpLine classifyLine(std::string_view line, bool expectsJavacore);

/// Returns true for a word of a line's prefix that differs between the lines of one process: a time or a
/// level.
bool isVariablePrefixWord(std::string_view word);

} // namespace gclens::threads
