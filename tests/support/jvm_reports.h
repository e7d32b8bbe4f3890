#pragma once

#include <fmt/core.h>

#include <string>

// The text of NMT summaries and crash reports.
namespace gclens {

/// A heap of 512 of 1024 MB, 40 MB of thread stacks, and `otherMegabytes` of direct buffers.
inline std::string formatNmtSummary(int otherMegabytes, int pid = 4711)
{
    return fmt::format(R"({2}:

Native Memory Tracking:

Total: reserved={3}KB, committed={1}KB
       malloc: 54987KB #6003

-                 Java Heap (reserved=1048576KB, committed=524288KB)
                            (mmap: reserved=1048576KB, committed=524288KB)

-                    Thread (reserved=409600KB, committed=40960KB)
                            (threads #400)

-                     Other (reserved={0}KB, committed={0}KB)
                            (malloc={0}KB #151)
)",
                       otherMegabytes * 1024, (552 + otherMegabytes) * 1024, pid,
                       (1424 + otherMegabytes) * 1024);
}

constexpr const char* segmentationFaultCause = R"(#  SIGSEGV (0xb) at pc=0x00007f2e8383632d, pid=7, tid=58
#
# JRE version: OpenJDK Runtime Environment (21.0.5) (build 21.0.5+11)
# Java VM: OpenJDK 64-Bit Server VM (21.0.5+11, mixed mode, tiered, parallel gc, linux-amd64)
# Problematic frame:
# C  [libc.so.6+0x1a0b1]  memcpy+0x21
)";

inline std::string formatCrashHeader(std::string_view cause = segmentationFaultCause)
{
    return fmt::format("#\n# A fatal error has been detected by the Java Runtime Environment:\n#\n{}#\n",
                       cause);
}

/// Parallel GC, whose history has a Young GC and then three Full GCs that leave the old generation full.
inline std::string formatCrashReport(std::string_view cause = segmentationFaultCause)
{
    const auto formatHeap = [](int youngKilobytes) {
        return fmt::format(" PSYoungGen      total 18944K, used {}K [0x00000000feb00000, 0x0000000100000000, "
                           "0x0000000100000000)\n"
                           " ParOldGen       total 44032K, used 44000K [0x00000000fc000000, "
                           "0x00000000feb00000, 0x00000000feb00000)\n",
                           youngKilobytes);
    };
    std::string history;
    for (int index = 0; index < 4; ++index)
        history += fmt::format(
            "Event: 9{0}.000 GC heap before\n{{Heap before GC invocations=1{0} (full {0}):\n{1}}}\n"
            "Event: 9{0}.750 GC heap after\n{{Heap after GC invocations=1{0} (full {0}):\n{2}}}\n",
            index, formatHeap(16384), formatHeap(16000));
    return formatCrashHeader(cause)
        + fmt::format(R"(
---------------  S U M M A R Y ------------

Command Line: -Xmx64m -Ddb.password=secret-1 -XX:OnError=secret-2 -XX:+CrashOnOutOfMemoryError shop.Main secret-3

Time: Sat Jan  9 00:35:52 2027 UTC elapsed time: 94.500000 seconds (0d 0h 1m 34s)

---------------  T H R E A D  ---------------

Current thread (0x00007f2e7c0a5540):  JavaThread "image "a" 1" daemon [_thread_in_native, id=58]

Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
C  [libc.so.6+0x1a0b1]  memcpy+0x21
C  [libimage.so+0x91a]  scale_row+0x2a

Java frames: (J=compiled Java code, j=interpreted, Vv=VM code)
J 812% c2 shop.Images.scale([BI)[B (85 bytes) @ 0x00007f2e6bec7123 [0x00007f2e6bec7000+0x123]
j  java.lang.Thread.run()V+19 java.base@21.0.5
v  ~StubRoutines::call_stub 0x00007f2e6b938fa6

---------------  P R O C E S S  ---------------

Heap:
{}
GC Heap History (8 events):
{}
Deoptimization events (0 events):
No events

Environment Variables:
TOKEN=secret-4

---------------  S Y S T E M  ---------------

memory_limit_in_bytes: 262144 k
Memory: 4k page, physical 24680144k(24086272k free), swap 0k(0k free)

END.
)",
                      formatHeap(16100), history);
}

} // namespace gclens
