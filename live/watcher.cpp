#include "live/watcher.h"

#include <fmt/core.h>

#include <ctime>

namespace gclens::live {
namespace {

WallTime getLocalWallTime()
{
    const auto now = std::chrono::system_clock::now();
    const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
    std::tm localTime{};
    ::localtime_r(&seconds, &localTime);
    return {now.time_since_epoch(), static_cast<int>(localTime.tm_gmtoff / 60)};
}

} // namespace

Watcher::Watcher(const JvmPtr& jvm, std::string sourceName)
    : Watcher(jvm, std::move(sourceName), jvm->readPerfData().value_or(PerfData()))
{
}

Watcher::Watcher(JvmPtr jvm, std::string sourceName, const PerfData& data)
    : m_jvm(std::move(jvm))
    , m_startInstant(std::chrono::steady_clock::now())
    , m_initialUptime(m_jvm->readUptime(data).valueOr(0s))
    , m_log(std::move(sourceName), data, getLocalWallTime() - m_initialUptime)
{
    takeSample();
}

bool Watcher::takeSample()
{
    const Duration uptime = m_initialUptime + Duration(std::chrono::steady_clock::now() - m_startInstant);
    const std::optional<ProcessUsage> usage = m_jvm->getProcess().readUsage();
    const std::expected<PerfData, std::string> data = m_jvm->readPerfData();
    CounterSample sample = readCounterSample(data.value_or(PerfData()), uptime);
    if (usage) {
        sample[Counter::UserCpuSeconds] = usage->userTime.toSeconds();
        sample[Counter::SystemCpuSeconds] = usage->systemTime.toSeconds();
        sample[Counter::ResidentBytes] = usage->residentSize.toDouble();
    }

    const std::scoped_lock lock(m_mutex);
    m_log.addSample(sample);
    if (!data)
        m_log.addWarning(data.error());
    if (!usage)
        m_log.addWarning(fmt::format("JVM {} has exited.", m_jvm->getPid()));
    else if (isStoppedState(usage->state))
        m_log.addWarning(fmt::format("JVM {} was stopped by a signal or a debugger while it was watched. Its "
                                     "counters do not advance then, and that time counts as throughput.",
                                     m_jvm->getPid()));
    return usage.has_value();
}

void Watcher::run(Duration interval, Duration duration, const std::stop_token& stop,
                  const std::function<void()>& onSample)
{
    for (bool continues = true; continues;) {
        // Samples are due at multiples of `interval`, so that delays do not accumulate.
        const Duration elapsedTime = std::chrono::steady_clock::now() - m_startInstant;
        const Duration dueTime = interval * (std::floor(elapsedTime / interval) + 1);
        const bool isLast = dueTime >= duration;
        continues = sleepFor((isLast ? duration : dueTime) - elapsedTime, stop) && !isLast;
        continues &= takeSample();
        onSample();
    }
}

GcLog Watcher::createSnapshot() const
{
    const std::scoped_lock lock(m_mutex);
    return m_log.createSnapshot();
}

} // namespace gclens::live
