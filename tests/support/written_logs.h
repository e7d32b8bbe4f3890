#pragma once

#include <string>

// Generators of synthetic log lines. Times are in seconds and sizes are in MiB.
namespace gclens {

/// A JDK 8 Parallel GC pause. The young generation is 100 MB; the old generation defaults to 900 MB.
struct ParallelPause {
    double uptimeSeconds = 0;
    double durationSeconds = 0.01;
    double youngBeforeMb = 100;
    double youngAfterMb = 0;
    double oldBeforeMb = 100;
    double oldAfterMb = 100;
    double oldCommittedMb = 900;
    double metaspaceMb = 20;
    std::string cause = {}; ///< If empty, "Allocation Failure" (Young GC) or "Ergonomics" (Full GC).
    double userSeconds = -1; ///< If negative, twice `durationSeconds`.
    double sysSeconds = 0;
};

std::string formatYoungGcLine(const ParallelPause& pause);
std::string formatFullGcLine(const ParallelPause& pause);

/// Returns the JDK 8 version and flags lines, with a max heap size of 1 GB.
std::string formatJdk8Banner(const std::string& flags = "-XX:+UseParallelGC");

/// Returns a line such as "[12.000s][info][gc] message".
std::string formatUnifiedLine(double uptimeSeconds, const std::string& message);

/// Concatenates `generator(index)` for each index in [0, count).
template <typename Generator>
std::string generateText(int count, Generator generator)
{
    std::string text;
    for (int index = 0; index < count; ++index)
        text += generator(index);
    return text;
}

/// Returns one Young GC line per second of uptime in [firstSecond, endSecond).
std::string formatYoungGcLines(int firstSecond, int endSecond);
/// Returns 20 Young GC pauses of 10 ms at 10 s intervals, starting at uptime 10 s.
std::string makeHealthyLog();
/// Has the times of makeHealthyLog() but other durations, so it is a second run rather than a duplicate.
std::string makeRestartedHealthyLog();

} // namespace gclens
