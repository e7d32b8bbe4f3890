#pragma once

#include "core/range.h"
#include "logparse/model/counter_series.h"
#include "logparse/model/format.h"
#include "logparse/model/snapshot.h"

#include <memory>
#include <string>
#include <vector>

namespace gclens {

enum class Collector : std::uint8_t { Unknown, Serial, Parallel, Cms, G1, Zgc, Shenandoah, Epsilon, OpenJ9 };

/// Returns an empty string for Unknown.
std::string_view toString(Collector collector);

/// True for Serial, Parallel and CMS, whose old generation is a separate space that can be exhausted.
constexpr bool hasFixedOldGeneration(Collector collector)
{
    return collector == Collector::Serial || collector == Collector::Parallel || collector == Collector::Cms;
}

/// The zero point of the event start times in a run.
enum class TimeBase : std::uint8_t {
    None, ///< Start times are unknown.
    Uptime, ///< The start of the JVM.
    Date, ///< The run's first date.
    Relative, ///< The first value of another clock, such as `timenanos`.
};

struct JvmInfo {
    Collector collector = Collector::Unknown;
    std::string version; ///< As printed: "1.8.0_472-b08", "17.0.15+6".
    std::vector<std::string> flags;
    SourceLocation flagsLocation;
    Bytes initialHeap;
    Bytes maxHeap;
    Bytes maxMetaspace;
    Bytes regionSize;
    Bytes physicalMemory; ///< Of the host, or the memory limit of a container that the JVM detected.
    Bytes nativeMemory; ///< The peak outside the heap and the GC's tables, from Native Memory Tracking.
    Count cpuCount; ///< The CPUs available to the JVM.
    bool hasPreTouch = false;
    bool hasPermGen = false;
    Bytes estimatedMaxHeap; ///< From the rounded percentages of ZGC, for logs that do not state `maxHeap`.

    const char* getMetaspaceName() const { return hasPermGen ? "PermGen" : "Metaspace"; }
    /// Returns 8 for "1.8.0_472" and 17 for "17.0.15+6".
    std::optional<int> getMajorVersion() const;
    /// Returns the value of the last -XX:name=value flag, or "+" or "-" for a boolean flag.
    std::optional<std::string_view> findFlag(std::string_view name) const;
};

/// A range of a run's events with no missing log file.
struct ContiguousSegment {
    EventRange rows;
    TimeRange time;
};

/// The time at which the JVM wrote another artifact.
struct CaptureMark {
    enum class Kind : std::uint8_t { ThreadDump, HeapDump, CrashReport };

    Kind kind = Kind::ThreadDump;
    Duration time; ///< In the time base of the run.
};

class RunProfile;

/// The lifetime of one JVM process, as far as the input covers it.
struct Run {
    std::string streamName = {}; ///< The pod, container or process that the line prefixes name. May be empty.
    Format format = Format::unknown;
    TimeBase timeBase = TimeBase::None;
    WallTime timeBaseOrigin; ///< The date that corresponds to time zero of `timeBase`.
    bool hasJvmStart = false; ///< True if the input includes the JVM's startup.
    bool hasPauses = false;
    JvmInfo jvm;
    std::vector<ContiguousSegment> segments{1}; ///< Never empty.
    std::optional<HeapSnapshot> snapshot; ///< The last heap snapshot of the run.
    std::optional<CounterSeries> counters; ///< Set if the run consists of samples, as from jstat.
    std::shared_ptr<const RunProfile> profile = {}; ///< Set if a flight recording covers this run.
    std::vector<CaptureMark> captures = {};
    bool isDuplicate = false; ///< Another run of the input covers the same collections.

    EventIndex getFirstRow() const { return segments.front().rows.from; }
    EventIndex getEndRow() const { return segments.back().rows.to; }
    bool isEmpty() const { return getFirstRow() == getEndRow(); }
    Duration getStartTime() const { return segments.front().time.from; }
    Duration getEndTime() const { return segments.back().time.to; }
};

} // namespace gclens
