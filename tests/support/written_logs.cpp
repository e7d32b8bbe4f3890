#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

std::string formatOccupancy(double usedBeforeMb, double usedAfterMb, double committedMb)
{
    return fmt::format("{:.0f}K->{:.0f}K({:.0f}K)", usedBeforeMb * 1024, usedAfterMb * 1024,
                       committedMb * 1024);
}

std::string formatPauseLine(const ParallelPause& pause, bool isFullGc)
{
    const std::string defaultCause = isFullGc ? "Ergonomics" : "Allocation Failure";
    return fmt::format(
        "{:.3f}: [{} ({}) [PSYoungGen: {}] {}{}{}, {:.7f} secs] [Times: user={:.2f} sys={:.2f}, real={:.2f} "
        "secs]\n",
        pause.uptimeSeconds, isFullGc ? "Full GC" : "GC", pause.cause.empty() ? defaultCause : pause.cause,
        formatOccupancy(pause.youngBeforeMb, pause.youngAfterMb, 100),
        isFullGc ? "[ParOldGen: " + formatOccupancy(pause.oldBeforeMb, pause.oldAfterMb, pause.oldCommittedMb)
                + "] "
                 : "",
        formatOccupancy(pause.youngBeforeMb + pause.oldBeforeMb, pause.youngAfterMb + pause.oldAfterMb,
                        100 + pause.oldCommittedMb),
        isFullGc ? ", [Metaspace: " + formatOccupancy(pause.metaspaceMb, pause.metaspaceMb, 1100) + ']' : "",
        pause.durationSeconds, pause.userSeconds < 0 ? 2 * pause.durationSeconds : pause.userSeconds,
        pause.sysSeconds, pause.durationSeconds);
}

} // namespace

std::string formatYoungGcLine(const ParallelPause& pause)
{
    return formatPauseLine(pause, false);
}

std::string formatFullGcLine(const ParallelPause& pause)
{
    return formatPauseLine(pause, true);
}

std::string formatJdk8Banner(const std::string& flags)
{
    return "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on Oct 21 2025 "
           "10:00:00 by \"build\" with gcc 11.2.0\n"
           "CommandLine flags: -XX:MaxHeapSize=1073741824 -XX:+PrintGCDetails "
        + flags + '\n';
}

std::string formatUnifiedLine(double uptimeSeconds, const std::string& message)
{
    return fmt::format("[{:.3f}s][info][gc] {}\n", uptimeSeconds, message);
}

std::string formatYoungGcLines(int firstSecond, int endSecond)
{
    return generateText(endSecond - firstSecond, [&](int index) {
        return formatYoungGcLine({.uptimeSeconds = 1.0 * (firstSecond + index)});
    });
}

std::string makeHealthyLog()
{
    return generateText(20,
                        [](int index) { return formatYoungGcLine({.uptimeSeconds = 10.0 + 10 * index}); });
}

std::string makeRestartedHealthyLog()
{
    return generateText(20, [](int index) {
        return formatYoungGcLine({.uptimeSeconds = 10.0 + 10 * index, .durationSeconds = 0.011});
    });
}

} // namespace gclens
