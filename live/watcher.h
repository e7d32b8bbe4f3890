#pragma once

#include "live/counter_log.h"
#include "live/jvm_process.h"

#include <functional>
#include <mutex>

namespace gclens::live {

/// Samples the counters of a JVM, and its CPU time and resident size. It only reads. Thread-safe.
class Watcher {
public:
    static constexpr Duration defaultInterval = 1s;

    /// Takes the first sample. Without hsperfdata, the samples have only the values from /proc.
    Watcher(const JvmPtr& jvm, std::string sourceName);

    /// Takes a sample each `interval` until `duration` has elapsed, the JVM exits or `stop` is requested, and
    /// a last one then. An unknown `duration` never elapses. `onSample` is called after each.
    void run(Duration interval, Duration duration, const std::stop_token& stop,
             const std::function<void()>& onSample);

    GcLog createSnapshot() const;

private:
    Watcher(JvmPtr jvm, std::string sourceName, const PerfData& data);
    /// Returns false if the JVM has exited.
    bool takeSample();

    JvmPtr m_jvm;
    std::chrono::steady_clock::time_point m_startInstant;
    Duration m_initialUptime;
    mutable std::mutex m_mutex;
    CounterLog m_log;
};

} // namespace gclens::live
