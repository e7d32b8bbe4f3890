#include "tests/support/detail_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

constexpr int g1PauseCount = 40;

int computeObjectCopyMs(int objectCopyMs, int gcId)
{
    return objectCopyMs + gcId + (gcId == g1PauseCount / 2 ? 300 : 0);
}

} // namespace

std::string makeG1DebugLog(int objectCopyMs)
{
    std::string text = "[0.005s][info][gc] Using G1\n[0.006s][info][gc,init] Heap Region Size: 2M\n";
    for (int gcId = 0; gcId < g1PauseCount; ++gcId) {
        const int copyMs = computeObjectCopyMs(objectCopyMs, gcId);
        text += fmt::format(
            "[{0}.000s][info][gc,start] GC({1}) Pause Young (Normal) (G1 Evacuation Pause)\n"
            "[{0}.{3:03}s][debug][gc,ihop] GC({1}) Basic information (value update), threshold: 94371840B "
            "(45.00), recent marking phase length: 1.50ms\n"
            "[{0}.{3:03}s][info][gc,phases] GC({1})   Pre Evacuate Collection Set: 0.0ms\n"
            "[{0}.{3:03}s][info][gc,phases] GC({1})   Evacuate Collection Set: {4}.0ms\n"
            "[{0}.{3:03}s][debug][gc,phases] GC({1})     Ext Root Scanning (ms):  Min:  1.0, Avg:  1.0, Max: "
            " 1.0, Diff:  0.0, Sum:  4.0, Workers: 4\n"
            "[{0}.{3:03}s][debug][gc,phases] GC({1})     Object Copy (ms):  Min:  1.0, Avg: {2}.0, Max: "
            "{5}.0, Diff:  0.0, Sum:  0.0, Workers: 4\n"
            "[{0}.{3:03}s][debug][gc,phases] GC({1})       Copied Bytes  Min: 10, Avg: 51876.0, Max: 103752, "
            "Diff: 0, Sum: 0, Workers: 4\n"
            "[{0}.{3:03}s][debug][gc,phases] GC({1})     GC Worker Total (ms):  Min:  2.0, Avg: {4}.0, Max: "
            "{4}.0, Diff:  0.0, Sum:  0.0, Workers: 4\n"
            "[{0}.{3:03}s][debug][gc,phases,ref] GC({1})       WeakReference:\n"
            "[{0}.{3:03}s][debug][gc,phases,ref] GC({1})         Discovered: 7\n"
            "[{0}.{3:03}s][info][gc,phases] GC({1})   Other: 1.0ms\n"
            "[{0}.{3:03}s][info][gc,heap] GC({1}) Eden regions: 20->0(20)\n"
            "[{0}.{3:03}s][info][gc,heap] GC({1}) Survivor regions: 2->2(3)\n"
            "[{0}.{3:03}s][info][gc,heap] GC({1}) Old regions: 10->10\n"
            "[{0}.{3:03}s][info][gc,heap] GC({1}) Humongous regions: 4->3\n"
            "[{0}.{3:03}s][info][gc] GC({1}) Pause Young (Normal) (G1 Evacuation Pause) 72M->30M(200M) "
            "{3}.000ms\n"
            "[{0}.{3:03}s][info][safepoint] Safepoint \"G1CollectForAllocation\", Time since last: 1 ns, "
            "Reaching safepoint: 1000 ns, At safepoint: 1 ns, Total: {3}100000 ns\n",
            gcId + 1, gcId, copyMs, copyMs + 2, copyMs + 1, 2 * copyMs);
    }
    return text;
}

std::string makeLegacyG1Log(int objectCopyMs)
{
    std::string text
        = "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on Jan 1 2026\n"
          "CommandLine flags: -XX:InitiatingHeapOccupancyPercent=30 -XX:+UseG1GC\n";
    for (int gcId = 0; gcId < g1PauseCount; ++gcId) {
        const int copyMs = computeObjectCopyMs(objectCopyMs, gcId);
        text += fmt::format(
            "{0}.000: [GC pause (G1 Evacuation Pause) (young){0}.001: [WeakReference, 7 refs, 0.0001000 "
            "secs], 0.{2:03}0000 secs]\n"
            "   [Parallel Time: {3}.0 ms, GC Workers: 4]\n"
            "      [GC Worker Start (ms): Min: 580.4, Avg: 580.4, Max: 580.4, Diff: 0.0]\n"
            "      [Ext Root Scanning (ms): Min: 1.0, Avg: 1.0, Max: 1.0, Diff: 0.0, Sum: 4.0]\n"
            "      [Object Copy (ms): Min: 1.0, Avg: {1}.0, Max: {4}.0, Diff: 0.0, Sum: 0.0]\n"
            "         [Termination Attempts: Min: 1, Avg: 1.0, Max: 1, Diff: 0, Sum: 2]\n"
            "   [Other: 1.0 ms]\n"
            "      [Ref Proc: 0.5 ms]\n"
            "   [Eden: 40.0M(40.0M)->0.0B(40.0M) Survivors: 4096.0K->4096.0K Heap: "
            "72.0M(200.0M)->30.0M(200.0M)]\n"
            " [Times: user=0.{2:03} sys=0.00, real=0.{2:03} secs]\n",
            gcId + 1, copyMs, copyMs + 2, copyMs + 1, 2 * copyMs);
    }
    return text;
}

std::string makeZgcStallLog()
{
    return R"([0.010s][info][gc] Using The Z Garbage Collector
[1.000s][info][gc] GC(0) Major Collection (Warmup)
[1.001s][info][gc,phases] GC(0) Y: Pause Mark Start (Major) 0.010ms
[1.100s][info][gc,phases] GC(0) Y: Concurrent Mark 99.000ms
[1.101s][info][gc,reloc] GC(0) Y: Using tenuring threshold: 2 (Computed)
[1.102s][info][gc,reloc] GC(0) Y: Eden              20M (8%)           23M (9%)          22 / 3     0 / 0     0 / 0
[1.102s][info][gc,reloc] GC(0) Y: Survivor 1         2M (1%)            5M (2%)           4 / 3     0 / 0     0 / 0
[1.102s][info][gc,heap] GC(0) Y: Young Generation Statistics:
[1.102s][info][gc,heap] GC(0) Y:      Live:         -        22M (9%)      22M (9%)      22M (9%)
[1.102s][info][gc,heap] GC(0) Y:   Garbage:         -        28M (11%)     14M (6%)       1M (1%)
[1.102s][info][gc,heap] GC(0) Y: Reclaimed:         -           -          14M (5%)      27M (11%)
[1.102s][info][gc,heap] GC(0) Y:  Promoted:         -           -           0M (0%)       1M (0%)
[1.200s][info][gc] GC(1) Minor Collection (Allocation Stall)
[1.201s][info][gc,phases] GC(1) y: Pause Mark Start 0.020ms
[1.240s][info][gc] Allocation Stall (http-1) 30.000ms
[1.241s][info][gc] Allocation Stall (batch (2)) 5.000ms
[1.290s][info][gc] Allocation Stall (http-1) 20.000ms
[1.300s][info][gc] GC(1) Minor Collection (Allocation Stall) 256M(100%)->60M(23%) 0.100s
[1.600s][info][gc,phases] GC(0) O: Concurrent Mark 490.000ms
[1.601s][info][gc,ref] GC(0) O: Weak References:        533          40           3
[1.601s][info][gc,heap] GC(0) O: Old Generation Statistics:
[1.601s][info][gc,heap] GC(0) O:      Live:         -        30M (12%)     30M (12%)     30M (12%)
[1.601s][info][gc,heap] GC(0) O:   Garbage:         -         4M (2%)       4M (2%)       1M (0%)
[1.601s][info][gc,heap] GC(0) O: Reclaimed:         -           -           0M (0%)       3M (1%)
[2.000s][info][gc] GC(0) Major Collection (Warmup) 84M(33%)->60M(23%) 1.000s
)";
}

std::string makeGenerationalShenandoahLog()
{
    std::string text = "[0.010s][info][gc] Using Shenandoah\n";
    for (int id = 0; id < 3; ++id)
        text += fmt::format("[{0}.000s][info][gc] GC({1}) Concurrent reset ({2}) 0.049ms\n"
                            "[{0}.001s][info][gc] GC({1}) Pause Init Mark ({2}) 0.045ms\n"
                            "[{0}.050s][info][gc] GC({1}) Concurrent marking ({2}) 48.000ms\n"
                            "[{0}.051s][info][gc,start] GC({1}) Pause Final Mark ({2})\n"
                            "[{0}.051s][debug][gc,age] GC({1})  - age   1: prev    4194304 bytes, curr    "
                            "2097152 bytes, mortality 0.50 \n"
                            "[{0}.051s][debug][gc,age] GC({1}) ----------------------------------------\n"
                            "[{0}.051s][debug][gc,age] GC({1})  - age   2: prev    2097152 bytes, curr    "
                            "1048576 bytes, mortality 0.50 \n"
                            "[{0}.051s][info][gc,age] GC({1}) New tenuring threshold {4} (min 1, max 15)\n"
                            "[{0}.051s][info][gc,ergo] GC({1}) Collectable Garbage: 45M (100%), Immediate: "
                            "30M (66%), 120 regions, CSet: 15M (33%), 60 regions\n"
                            "[{0}.051s][info][gc] GC({1}) Pause Final Mark ({2}) 0.135ms\n"
                            "[{0}.052s][info][gc] GC({1}) Concurrent cleanup ({2}) 60M->30M(256M) 0.022ms\n"
                            "[{0}.090s][info][gc] GC({1}) Concurrent evacuation 30.000ms\n"
                            "[{0}.100s][info][gc] GC({1}) Concurrent cleanup ({2}) 34M->{3}M(256M) 0.012ms\n",
                            id + 1, id, id == 2 ? "Global" : "Young", 20 + id, id + 1);
    return text;
}

} // namespace gclens
