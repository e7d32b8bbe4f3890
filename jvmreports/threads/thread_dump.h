#pragma once

#include "core/units.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

// The model of a thread dump. Its string views and pointers are valid during the lifetime of the ThreadDump.
namespace gclens::threads {

/// The values of java.lang.Thread.State. The JVM's internal threads have none.
enum class ThreadState : std::uint8_t { Unknown, New, Runnable, Blocked, Waiting, TimedWaiting, Terminated };

/// Returns "TIMED_WAITING", for example, or an empty string for Unknown.
std::string_view toString(ThreadState state);
ThreadState parseThreadState(std::string_view name);
/// The same as toString(), but "No state" for Unknown.
std::string_view getStateLabel(ThreadState state);

/// All states, in the order of tables and legends.
constexpr ThreadState displayedStates[]
    = {ThreadState::Runnable, ThreadState::Blocked,    ThreadState::Waiting, ThreadState::TimedWaiting,
       ThreadState::New,      ThreadState::Terminated, ThreadState::Unknown};

struct Frame {
    std::string_view method; ///< "java.lang.Thread.run", without the module.
    std::string_view location; ///< "Thread.java:840" or "Native Method".
    std::uint64_t hash = 0;

    /// Returns "840", or an empty view.
    std::string_view getLineNumber() const
    {
        return location.contains(':') ? location.substr(location.rfind(':') + 1) : "";
    }
};

/// Returns "java.lang.Thread.run(Thread.java:840)".
std::string formatFrame(const Frame& frame);

/// Within one dump, threads with equal frames share a Stack. Between dumps, compare `hash`.
struct Stack {
    std::vector<const Frame*> frames; ///< Innermost first.
    std::uint64_t hash = 0;
};

enum class LockRelation : std::uint8_t {
    HoldsMonitor,
    HoldsSynchronizer,
    EntersMonitor,
    WaitsOnMonitor, ///< In Object.wait(), which has released the monitor.
    Parks,
    AwaitsClassInitialization,
};

struct LockUse {
    LockRelation relation = LockRelation::HoldsMonitor;
    std::uint32_t frameIndex = 0;
    std::uint64_t address = 0; ///< Or the identity hash code. Valid only within one dump; 0 if unknown.
    std::string_view className = {}; ///< For a static monitor, "java.lang.Class for com.example.Cache".
};

using ThreadIndex = std::uint32_t;

struct Thread {
    std::string_view name;
    Count id = {}; ///< Thread.threadId().
    Count nativeId = {};
    std::uint64_t vmAddress = 0; ///< Of the JVM's own thread structure; 0 if unknown.
    Duration cpuTime = {};
    Duration elapsedTime = {};
    const Stack* stack = nullptr; ///< Never null in a ThreadDump.
    std::vector<LockUse> locks = {};
    /// The owner of the lock that this thread waits for, if the JVM named it.
    std::optional<ThreadIndex> reportedOwner = std::nullopt;
    std::uint32_t lineNumber = 0; ///< 0 in a JSON dump.
    ThreadState state = ThreadState::Unknown;
    bool isVirtual = false;
    bool isDaemon = false;
};

/// Returns the name, or "#31" for a thread without one, which is the default for a virtual thread.
std::string getDisplayName(const Thread& thread);
/// Returns "19459 (0x4c03)", as top and older dumps print it, or an empty string.
std::string formatNativeId(const Thread& thread);
/// Returns `name` with each run of digits replaced by "N".
std::string buildNamePattern(std::string_view name);

enum class DumpFormat : std::uint8_t {
    HotSpot, ///< jstack, Thread.print and SIGQUIT.
    DumpToFile, ///< Thread.dump_to_file, which includes virtual threads and is not one snapshot.
    Javacore,
};

struct ThreadDump {
    DumpFormat format = DumpFormat::HotSpot;
    std::string sourceName = {};
    std::uint32_t lineNumber = 0;
    std::string streamName = {}; ///< The pod, container or process in the line prefix.
    std::string prefixLabel = {}; ///< The words of a prefix of unknown syntax, which may name the process.
    WallTime time = {};
    Duration uptime = {};
    Count processId = {};
    std::uint64_t jvmKey = 0; ///< Equal in the dumps of one process that have this format; 0 if unknown.
    bool isTruncated = false;
    bool hasLockData = true; ///< False for Thread.dump_to_file before JDK 25.
    std::vector<Thread> threads = {};
    std::shared_ptr<const void> storage = {};
};

using ThreadDumpPtr = std::shared_ptr<const ThreadDump>;

/// One iteration of `top -H`.
struct TopSample {
    struct Row {
        std::int64_t nativeId = 0;
        double cpuPercent = 0; ///< 100 is one core.
        std::string command;
    };

    std::string sourceName;
    std::uint32_t lineNumber = 0;
    Duration timeOfDay = {};
    std::vector<Row> rows = {};
};

/// The content of one or more sources, in their order. It can be of several JVMs.
struct ParsedDumps {
    std::vector<ThreadDumpPtr> dumps;
    std::vector<TopSample> topSamples;
    std::vector<std::string> warnings;

    void append(const ParsedDumps& other);
};

} // namespace gclens::threads
