#pragma once

#include "core/diagnosis/finding.h"
#include "logparse/analysis/statistics.h"

#include <map>
#include <memory>

namespace gclens {

namespace sizing {
class HeapModel;
}

/// The line fitted to the usage of a leaking memory pool.
struct LeakTrend {
    MemoryPool pool = MemoryPool::Heap;
    EventIndex firstRow = 0;
    EventIndex lastRow = 0;
    Bytes firstUsedBytes;
    Bytes lastUsedBytes;
    double bytesPerSecond = unknownValue;
    Duration predictedExhaustionTime = {}; ///< In the time base of the run.
};

/// User-defined performance goals.
struct Goals {
    Duration maxPause = 400ms;
    double maxGcOverheadRatio = 0.10; ///< Applies to the minute with the highest GC overhead.
};

/// Minimum log duration for evaluating throughput. An excerpt of a few pauses consists mostly of pause time.
constexpr Duration minEvaluatedDuration = 1s;

/// The length of the window to which the GC overhead goal applies.
constexpr Duration maxOverheadWindowLength = 1min;

/// One row of the recommended flags.
struct FlagChange {
    std::string current; ///< A flag, "not set" or "not in the log".
    std::string proposed = {}; ///< Empty if `current` is to be removed.
    std::string reason = {};
};

struct GcDiagnosis : Diagnosis {
    Goals goals; ///< Those that the rules applied.
    std::vector<LeakTrend> leaks; ///< One for each leak finding whose sizes are known.

    /// By rule id: why the absence of its finding is inconclusive, in at least one run. Unlike
    /// `skippedChecks`, it includes rules whose evidence the input cannot contain, such as an error in a
    /// plain GC log.
    std::map<std::string_view, std::string> inconclusiveReasons;

    // These three are for the run with the most severe finding or, without a warning, the most events.

    /// The one set of JVM options to change. It includes the flags of every finding.
    std::vector<FlagChange> flagChanges;
    std::string collectorRecommendation; ///< Empty unless another collector suits the goals better.
    std::shared_ptr<const sizing::HeapModel> heapModel; ///< Null if the view has no run.

    /// Returns the proposed flags of `flagChanges`.
    std::vector<std::string> getRecommendedFlags() const;
    /// Returns null if `pool` has no entry in `leaks`.
    const LeakTrend* findLeak(MemoryPool pool) const;
};

GcDiagnosis diagnose(const LogView& view, const Statistics& statistics, const Goals& goals = {});

std::vector<std::string> getFindingIds();

} // namespace gclens
