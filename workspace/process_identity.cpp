#include "workspace/process_identity.h"

#include "core/formatting.h"
#include "core/process_id.h"
#include "jfr/recorded_run.h"
#include "logparse/model/source_path.h"
#include "workspace/incident/dump_pauses.h"

#include <fmt/core.h>

#include <ranges>

namespace gclens {
namespace {

constexpr Duration maxZoneOffset = 14h;
constexpr Duration maxRoundingError = 3s; // Thread dumps and crash reports have whole seconds.

Duration getMagnitude(Duration duration)
{
    return duration.clampMin(0s - duration);
}

/// A thread dump's date has no time zone, and a GC log may use UTC.
Duration computeStartDifference(const ProcessIdentity& a, const ProcessIdentity& b)
{
    const Duration difference = a.startDate.computeDurationSince(b.startDate);
    if ((a.startDate.getOffsetMinutes() && b.startDate.getOffsetMinutes())
        || !(getMagnitude(difference) <= maxZoneOffset))
        return getMagnitude(difference);
    return getMagnitude(Duration::fromSeconds(std::remainder(difference.toSeconds(), 15 * 60)));
}

std::string findTimeContradiction(const ProcessIdentity& artifact, const ProcessIdentity& other)
{
    constexpr Duration maxClockError = 1min; // -XX:+AlwaysPreTouch delays the threads that give the uptime.
    constexpr Duration maxIncidentGap = 12h;
    const ProcessTime first = artifact.getFirstTime();
    const ProcessTime last = artifact.getLastTime();
    const Duration startDifference = computeStartDifference(artifact, other);
    // Uptime drifts from the wall clock.
    if (startDifference > maxClockError + last.uptime.valueOr(0s) * 0.001)
        return fmt::format("its JVM started at {}, not at {}", formatDate(artifact.startDate),
                           formatDate(other.startDate));
    const auto hasUnknownZone = [](const ProcessIdentity& utc, const ProcessIdentity& local) {
        return utc.isUtc && !local.getLastTime().date.getOffsetMinutes();
    };
    // Start dates that agree only in another time zone show that the other dates are not comparable either.
    const bool areZonesDifferent
        = getMagnitude(artifact.startDate.computeDurationSince(other.startDate)) > startDifference + 1min;
    const Duration zoneError
        = areZonesDifferent || hasUnknownZone(artifact, other) || hasUnknownZone(other, artifact)
        ? maxZoneOffset
        : 0s;
    const auto computeDelay = [&](ProcessTime later, ProcessTime earlier) {
        const Duration byDate = later.date.computeDurationSince(earlier.date) - zoneError;
        // Without the start dates, the uptimes can be of two processes, which the dates then show.
        return startDifference.hasValue() || !byDate.hasValue()
            ? (later.uptime - earlier.uptime).valueOr(byDate)
            : byDate;
    };
    if (computeDelay({other.startDate}, last) > maxRoundingError)
        return "it was written before that JVM started";
    if (computeDelay({artifact.startDate}, other.getLastTime()) > maxRoundingError)
        return "its JVM started later";
    const Duration timeAfter = computeDelay(first, other.getLastTime());
    const Duration timeBefore = computeDelay(other.getFirstTime(), last);
    if (other.hasEnded && timeAfter > maxClockError)
        return fmt::format("it was written {} after that JVM ended", formatDuration(timeAfter));
    if (artifact.hasEnded && timeBefore > maxClockError)
        return fmt::format("its JVM ended {} earlier", formatDuration(timeBefore));
    if (timeAfter > maxIncidentGap)
        return fmt::format("it was written {} later", formatDuration(timeAfter));
    if (timeBefore > maxIncidentGap)
        return fmt::format("it was written {} earlier", formatDuration(timeBefore));
    return {};
}

bool haveDifferentHeapSizes(const ProcessIdentity& a, const ProcessIdentity& b)
{
    // Serial and Parallel can report the size without a survivor space.
    constexpr double maxRatio = 1.3;
    const double ratio = std::max(a.maxHeap / b.maxHeap, b.maxHeap / a.maxHeap);
    // NMT has only the reserved size, which under ZGC is many times the max heap size.
    const Collector collector = a.collector == Collector::Unknown ? b.collector : a.collector;
    return ratio > maxRatio
        && (ratio < 3 || (collector != Collector::Zgc && collector != Collector::Unknown));
}

} // namespace

std::string findContradiction(const ProcessIdentity& artifact, const ProcessIdentity& other)
{
    if ((artifact.pid < other.pid || artifact.pid > other.pid)
        && isContainerPid(artifact.pid) == isContainerPid(other.pid))
        return fmt::format("its pid is {}, not {}", artifact.pid.getCount(), other.pid.getCount());
    if (std::string reason = findTimeContradiction(artifact, other); !reason.empty())
        return reason;
    if (artifact.threadKey != other.threadKey && artifact.threadKey != 0 && other.threadKey != 0)
        return "its threads are those of another process";
    if (artifact.collector != other.collector && artifact.collector != Collector::Unknown
        && other.collector != Collector::Unknown)
        return fmt::format("its collector is {}, not {}", toString(artifact.collector),
                           toString(other.collector));
    if (haveDifferentHeapSizes(artifact, other))
        return fmt::format("their heap sizes are {} and {}", formatBytes(artifact.maxHeap),
                           formatBytes(other.maxHeap));
    return {};
}

RunIdentity::RunIdentity(const GcLog& log, const Run& run)
    : m_log(&log)
    , m_run(&run)
{
    const bool hasUptime = run.timeBase == TimeBase::Uptime;
    const auto makeTime = [&](Duration time) {
        return ProcessTime{run.timeBaseOrigin + time, hasUptime ? time : Duration()};
    };
    m_identity = {.pid = findProcessId(run.streamName),
                  .startDate = hasUptime ? run.timeBaseOrigin : WallTime(),
                  .times = {makeTime(run.getStartTime()), makeTime(run.getEndTime())},
                  .hasEnded = log.hasJvmExited(run),
                  .collector = run.jvm.collector,
                  .maxHeap = run.jvm.maxHeap};
    if (!run.isEmpty())
        m_identity.pid = m_identity.pid.valueOr(findProcessId(
            getSourceFileName(log.sources[log.events.getLocation(run.getFirstRow()).sourceIndex].name)));
    if (const jfr::RecordedRun* recordedRun = jfr::findRecordedRun(run))
        m_identity.pid = recordedRun->getRecording()->pid.valueOr(m_identity.pid);
}

std::expected<int, std::string> RunIdentity::scoreArtifact(const ProcessIdentity& artifact) const
{
    constexpr int maxThreadIdDistance = 20;
    if (std::string reason = findContradiction(artifact, m_identity); !reason.empty())
        return std::unexpected(std::move(reason));
    const Duration time = convertTime(artifact.getLastTime());
    const Count threadIdDistance = artifact.minThreadId - m_identity.pid;
    int score = 0;
    if (artifact.pid == m_identity.pid)
        score += isContainerPid(artifact.pid) ? 1 : conclusiveScore;
    else if (threadIdDistance > 0 && threadIdDistance <= maxThreadIdDistance)
        score += threadIdDistance == 1 ? 2 : 1;
    score += computeStartDifference(artifact, m_identity) < maxRoundingError ? 2 : 0;
    score += time >= m_run->getStartTime() && time <= m_run->getEndTime() + maxRoundingError ? 1 : 0;
    score += artifact.hasEnded && getMagnitude(time - m_run->getEndTime()) < maxRoundingError ? 1 : 0;
    score += artifact.captureKind == CaptureMark::Kind::HeapDump && hasHeapDumpPause(time) ? 3 : 0;
    return score;
}

void RunIdentity::addArtifact(const ProcessIdentity& artifact)
{
    m_identity.pid = m_identity.pid.valueOr(artifact.pid);
    if (const Duration time = convertTime(artifact.getLastTime()); artifact.hasEnded && time.hasValue()) {
        m_identity.hasEnded = true;
        m_identity.times.back() = {m_run->timeBaseOrigin + time, artifact.getLastTime().uptime};
    }
}

Duration RunIdentity::convertTime(ProcessTime time) const
{
    return m_run->timeBase == TimeBase::Uptime && time.uptime.hasValue()
        ? time.uptime
        : time.date.computeDurationSince(m_run->timeBaseOrigin);
}

/// The JVM takes the timestamp of a dump in a safepoint, or directly before it. A GC usually precedes it.
bool RunIdentity::hasHeapDumpPause(Duration time) const
{
    constexpr Duration tolerance = 100ms;
    constexpr EventIndex maxDistance = 32; // Events are only nearly sorted.
    const EventTable& events = m_log->events;
    const auto rows = std::views::iota(m_run->getFirstRow(), m_run->getEndRow());
    const auto nearest
        = std::ranges::partition_point(rows, [&](EventIndex row) { return events.getEndTime(row) < time; });
    return std::any_of(std::ranges::prev(nearest, maxDistance, rows.begin()),
                       std::ranges::next(nearest, maxDistance, rows.end()), [&](EventIndex row) {
                           return isHeapDumpEvent(*m_log, row) && time > events.getStartTime(row) - tolerance
                               && time < events.getEndTime(row) + tolerance;
                       });
}

} // namespace gclens
