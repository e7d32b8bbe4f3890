#pragma once

#include "tests/support/logs.h"

#include <fmt/core.h>

namespace gclens {

/// A G1 JVM that has one Young GC per second.
struct PodLog {
    int seed = 0; ///< Varies the pause durations by up to 10 %.
    int firstGcId = 0; ///< The banner precedes GC 0.
    int endGcId = 60;
    double pauseMs = 10;
    int frozenGcId = -1; ///< This GC takes 4.5 s, and delays those after it.
    std::optional<int> startSecond = std::nullopt; ///< From 09:00:00 UTC. If unset, the log has no dates.
    std::string linePrefix = {};
};

inline std::string formatPodLog(const PodLog& pod)
{
    std::string text;
    const auto appendLine = [&](int uptimeSeconds, const std::string& message) {
        const int second = pod.startSecond.value_or(0) + uptimeSeconds;
        text += pod.linePrefix;
        if (pod.startSecond)
            text += fmt::format("[2027-01-04T{:02}:{:02}:{:02}.010+0000]", 9 + second / 3600,
                                second / 60 % 60, second % 60);
        text += fmt::format("[{}.010s][info][gc] {}\n", uptimeSeconds, message);
    };
    if (pod.firstGcId == 0)
        appendLine(0, "Using G1");
    for (int id = pod.firstGcId; id < pod.endGcId; ++id) {
        const double noiseRatio = (id * 37 + pod.seed * 53 + id * pod.seed * 7) % 101 / 1000.0;
        appendLine(id + 1 + (pod.frozenGcId >= 0 && id >= pod.frozenGcId ? 5 : 0),
                   fmt::format("GC({}) Pause Young (Normal) (G1 Evacuation Pause) 120M->{}M(256M) {:.3f}ms",
                               id, 20 + (id + pod.seed) % 3,
                               id == pod.frozenGcId ? 4500 : pod.pauseMs * (1 + noiseRatio)));
    }
    return text;
}

/// Writes `relativePath`, and creates its directories.
inline std::string writeNestedFile(const TemporaryDirectory& directory, const std::string& relativePath,
                                   std::string_view content)
{
    std::filesystem::create_directories(std::filesystem::path(directory.getPath(relativePath)).parent_path());
    return directory.writeFile(relativePath, content);
}

/// Writes pods/checkout-01/gc.log to pods/checkout-12/gc.log, of which checkout-07 freezes at 09:00:31.
/// Returns the path of "pods".
inline std::string writeTwelvePods(const TemporaryDirectory& directory)
{
    for (int number = 1; number <= 12; ++number)
        writeNestedFile(
            directory, fmt::format("pods/checkout-{:02}/gc.log", number),
            formatPodLog({.seed = number, .frozenGcId = number == 7 ? 30 : -1, .startSecond = 0}));
    return directory.getPath("pods");
}

} // namespace gclens
