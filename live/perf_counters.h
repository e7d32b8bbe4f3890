#pragma once

#include "live/perf_data.h"
#include "logparse/model/run.h"

// Interprets HotSpot's counters, whose meaning depends on the collector and on the JDK.
namespace gclens::live {

/// The state of a JVM at one time.
struct CounterSample {
    CounterSample() { values.fill(unknownValue); }

    double& operator[](Counter counter) { return values[std::to_underlying(counter)]; }
    double operator[](Counter counter) const { return values[std::to_underlying(counter)]; }

    Duration uptime;
    std::array<double, counterCount> values;
    PerMemoryPool<OccupancyChange> occupancy;
    std::string lastGcCause;
};

/// Leaves the counters of the operating system unknown. If `uptime` is known, the GC times include a pause
/// that is in progress.
CounterSample readCounterSample(const PerfData& data, Duration uptime = {});

/// The flags in the result have no value that could be a password.
JvmInfo readJvmInfo(const PerfData& data);

OldGcCounting findOldGcCounting(const PerfData& data);

/// Returns the main class or the JAR file, without the arguments that follow it.
std::string readMainClass(const PerfData& data);

} // namespace gclens::live
