#pragma once

#include "logparse/model/gc_log.h"

#include <expected>

// Decides whether two inputs can be of one JVM process, and converts between their clocks.
namespace gclens {

/// A point in the life of a process. Either value may be unknown.
struct ProcessTime {
    WallTime date = {};
    Duration uptime = {};
};

/// What an input tells about the process that wrote it. Any value may be unknown.
struct ProcessIdentity {
    Count pid = {};
    Count minThreadId = {}; ///< On Linux it is slightly above the pid.
    std::uint64_t threadKey = 0; ///< ThreadDump::jvmKey.
    WallTime startDate = {}; ///< Of uptime 0.
    std::vector<ProcessTime> times = {}; ///< When the input was written, ascending.
    std::optional<CaptureMark::Kind> captureKind = std::nullopt; ///< Set if each of `times` is a capture.
    bool isUtc = false; ///< The offset of the dates says nothing about the JVM's time zone.
    bool hasEnded = false; ///< The process ended at the last of `times`.
    Collector collector = Collector::Unknown;
    Bytes maxHeap = {};

    ProcessTime getFirstTime() const { return times.empty() ? ProcessTime() : times.front(); }
    ProcessTime getLastTime() const { return times.empty() ? ProcessTime() : times.back(); }
};

/// Returns why `artifact` cannot be of the same process and incident as `other`, or an empty string.
std::string findContradiction(const ProcessIdentity& artifact, const ProcessIdentity& other);

/// One run of a GC log, as a process to which artifacts can belong.
class RunIdentity {
public:
    /// An input with this score is of the run almost certainly.
    static constexpr int conclusiveScore = 4;

    RunIdentity(const GcLog& log, const Run& run);

    const Run& getRun() const { return *m_run; }
    const ProcessIdentity& getIdentity() const { return m_identity; }
    /// Returns the weight of the evidence that `artifact` is of this run, or the contradiction.
    std::expected<int, std::string> scoreArtifact(const ProcessIdentity& artifact) const;
    /// Adds what an artifact with a conclusive score tells.
    void addArtifact(const ProcessIdentity& artifact);
    /// Returns `time` in the time base of the run, which is unknown if they have no clock in common.
    Duration convertTime(ProcessTime time) const;

private:
    bool hasHeapDumpPause(Duration time) const;

    const GcLog* m_log;
    const Run* m_run;
    ProcessIdentity m_identity;
};

} // namespace gclens
