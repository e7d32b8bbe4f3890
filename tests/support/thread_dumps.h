#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

// Thread dumps for tests. The functions write the format of jstack 17.
namespace gclens::test {

struct WrittenThread {
    std::string name;
    std::string state = "RUNNABLE";
    /// Frames, and lock lines, which start with "- ". Thread.run() is appended.
    std::vector<std::string> lines = {};
    double cpuMilliseconds = 1;
};

inline WrittenThread makeIdleWorker(std::string name)
{
    return {
        std::move(name),
        "WAITING (parking)",
        {"jdk.internal.misc.Unsafe.park(java.base@17.0.15/Native Method)",
         std::string("- parking to wait for  <0x00000000e0000010> (a ")
             + "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject)",
         "java.util.concurrent.LinkedBlockingQueue.take(java.base@17.0.15/LinkedBlockingQueue.java:435)",
         "java.util.concurrent.ThreadPoolExecutor.getTask(java.base@17.0.15/ThreadPoolExecutor.java:1062)",
         std::string("java.util.concurrent.ThreadPoolExecutor.runWorker(")
             + "java.base@17.0.15/ThreadPoolExecutor.java:1122)"}};
}

/// The thread holds the monitor at `heldAddress`, unless that is 0.
inline WrittenThread makeBlockedThread(std::string name, int awaitedAddress, int heldAddress = 0)
{
    WrittenThread thread{std::move(name),
                         "BLOCKED (on object monitor)",
                         {"shop.Ledger.post(Ledger.java:40)",
                          fmt::format("- waiting to lock <{:#018x}> (a shop.Account)", awaitedAddress),
                          "shop.Checkout.pay(Checkout.java:12)"}};
    if (heldAddress != 0)
        thread.lines.push_back(fmt::format("- locked <{:#018x}> (a shop.Account)", heldAddress));
    return thread;
}

/// The thread at index i has the id 10 + i and the native id 1000 + i. `second` is the uptime, and the time
/// after 07:00:00. Dumps with different values of `jvmNumber` are of different processes.
inline std::string writeThreadDump(const std::vector<WrittenThread>& threads, int second = 1,
                                   int jvmNumber = 1)
{
    std::string text = fmt::format(
        "2027-01-03 07:{:02}:{:02}\nFull thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):\n\n"
        "\"Reference Handler\" #2 daemon prio=10 os_prio=0 cpu=0.10ms elapsed={}.00s tid=0x00007f0{}00000000 "
        "nid=0x9 waiting on condition  [0x00007f00]\n   java.lang.Thread.State: RUNNABLE\n"
        "\tat java.lang.ref.Reference.waitForReferencePendingList(java.base@17.0.15/Native Method)\n\n",
        second / 60, second % 60, second, jvmNumber);
    for (int index = 0; const WrittenThread& thread : threads) {
        text += fmt::format("\"{}\" #{} prio=5 os_prio=0 cpu={:.2f}ms elapsed={}.00s tid={:#018x} nid={:#x} "
                            "runnable  [0x00007f00]\n   java.lang.Thread.State: {}\n",
                            thread.name, 10 + index, thread.cpuMilliseconds, second, 4096 + index,
                            1000 + index, thread.state);
        ++index;
        for (const std::string& line : thread.lines)
            text += (line.starts_with("- ") ? "\t" : "\tat ") + line + '\n';
        text += "\tat java.lang.Thread.run(java.base@17.0.15/Thread.java:840)\n\n";
    }
    return text + "JNI global refs: 6, weak refs: 0\n\n";
}

/// "pay-1" and "pay-2" are deadlocked, "pay-3" waits for them, and two workers are idle.
inline std::string writeDeadlockDump(int second = 1, int jvmNumber = 1)
{
    return writeThreadDump({makeBlockedThread("pay-1", 0xa0, 0xb0), makeBlockedThread("pay-2", 0xb0, 0xa0),
                            makeBlockedThread("pay-3", 0xa0), makeIdleWorker("worker-1"),
                            makeIdleWorker("worker-2")},
                           second, jvmNumber);
}

/// Two threads are deadlocked, and a third waits for them.
constexpr std::string_view jsonDump
    = R"json({"threadDump": {"processId": "77", "time": "2027-01-03T07:47:10.123456789Z",
"runtimeVersion": "25.0.2+10", "threadContainers": [{"container": "<root>", "parent": null, "threads": [
{"tid": "31", "virtual": true, "name": "a\"b", "state": "BLOCKED", "blockedOn": "shop.Account@a0",
 "stack": ["app\/\/shop.Ledger.post(Ledger.java:40)", "java.base\/java.lang.VirtualThread.run(VirtualThread.java:456)"],
 "monitorsOwned": [{"depth": 0, "locks": ["shop.Account@b0", null]}]},
{"tid": 32, "name": "", "state": "WAITING",
 "parkBlocker": {"object": "java.util.concurrent.locks.ReentrantLock$NonfairSync@c0", "owner": 31},
 "stack": ["java.base\/java.lang.VirtualThread.run(VirtualThread.java:456)"]}], "threadCount": "2"},
{"container": "pool", "threads": [{"tid": "33", "name": "c", "state": "BLOCKED", "blockedOn": "shop.Account@b0",
 "stack": [], "monitorsOwned": [{"depth": 0, "locks": ["shop.Account@a0"]}]}], "threadCount": "1"}]}}
)json";

/// Two threads are deadlocked.
constexpr std::string_view javacoreDump = R"(0SECTION       TITLE subcomponent dump routine
1TISIGINFO     Dump Event "user" (00004000) received
1TIDATETIMEUTC Date: 2027/01/03 at 07:47:10:017 (UTC)
1TIDATETIME    Date: 2027/01/03 at 08:47:10:017
1CIPROCESSID   Process ID: 812 (0x32C)
2CIENVVAR      PASSWORD=secret
0SECTION       THREADS subcomponent dump routine
3XMTHREADINFO      "pay-1" J9VMThread:0x0000000000011200, omrthread_t:0x3, java/lang/Thread:0x4, state:B, prio=5
3XMJAVALTHREAD            (java/lang/Thread getId:0x13, isDaemon:true)
3XMTHREADINFO1            (native thread ID:0x6199, native priority:0x5, vmstate:B, vm thread flags:0x00000201)
3XMCPUTIME               CPU usage total: 0.250000000 secs, current category="Application"
3XMTHREADBLOCK     Blocked on: shop/Account@0x00000000000000A0 Owned by: "pay-2" (J9VMThread:0x0000000000012200, java/lang/Thread:0x5)
3XMTHREADINFO3           Java callstack:
4XESTACKTRACE                at shop/Ledger.post(Ledger.java:40(Compiled Code))
NULL
3XMTHREADINFO      Anonymous native thread
3XMTHREADINFO1            (native thread ID:0x99, native priority:0x0, native policy:UNKNOWN)
3XMTHREADINFO      "pay-2" J9VMThread:0x0000000000012200, omrthread_t:0x8, java/lang/Thread:0x5, state:P, prio=5
3XMTHREADBLOCK     Parked on: java/util/concurrent/locks/ReentrantLock$NonfairSync@0x00000000000000B0 Owned by: "pay-1" (J9VMThread:0x0000000000011200, java/lang/Thread:0x4)
4XESTACKTRACE                at jdk/internal/misc/Unsafe.park(Native Method)
4XESTACKTRACE                at shop/Checkout.pay(Checkout.java:12)
5XESTACKTRACE                   (entered lock: shop/Account@0x00000000000000A0, entry count: 1)
1XMTHDSUMMARY  Threads CPU Usage Summary
)";

} // namespace gclens::test
