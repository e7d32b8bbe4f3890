#include "logparse/pipeline/time_base_resolver.h"

#include "logparse/lexer/yearless_time.h"

namespace gclens {
namespace {

TimeBase detectTimeBase(const Timestamp& timestamp)
{
    if (timestamp.elapsed.hasValue() && !timestamp.isRelative)
        return TimeBase::Uptime;
    if (timestamp.date.hasValue())
        return TimeBase::Date;
    return timestamp.elapsed.hasValue() ? TimeBase::Relative : TimeBase::None;
}

/// A file that was truncated at a byte offset starts in the middle of a line, possibly within a timestamp.
bool mayBeTruncated(SourceLocation location)
{
    return location.lineNumber == 1;
}

/// Detects a first uptime that lost its leading digits, such as "345.678: " from "12345.678: ": the gap to
/// the next event far exceeds the following intervals, and the missing digits account for it. An event with
/// an empty old generation is the first GC of the JVM, so it is exempt.
void detectTruncatedUptime(Run& run, EventTable& events)
{
    constexpr EventIndex comparedIntervalCount = 10;
    const EventIndex firstRow = run.getFirstRow();
    if (run.format != Format::legacy || run.timeBase != TimeBase::Uptime || run.timeBaseOrigin.hasValue()
        || !mayBeTruncated(events.getLocation(firstRow)) || run.segments.front().rows.to < firstRow + 3
        || events.getOccupancy(firstRow, MemoryPool::Old).usedBefore == Bytes(0))
        return;
    Duration maxInterval = 0s;
    for (EventIndex row = firstRow + 2;
         row < std::min(run.segments.front().rows.to, firstRow + 2 + comparedIntervalCount); ++row)
        maxInterval = maxInterval.clampMin(events.getStartTime(row) - events.getStartTime(row - 1));
    const double printedSeconds = events.getStartTime(firstRow).toSeconds();
    const double gapSeconds = events.getStartTime(firstRow + 1).toSeconds() - printedSeconds;
    const double modulusSeconds = std::pow(10, std::floor(std::log10(std::max(printedSeconds, 1.0))) + 1);
    if (gapSeconds > modulusSeconds && gapSeconds > 20 * maxInterval.toSeconds()
        && std::fmod(gapSeconds, modulusSeconds) <= 2 * maxInterval.toSeconds()) {
        run.segments.front().time.from
            = events.getStartTime(firstRow + 1) - events.getDuration(firstRow).valueOr(0s);
        events.markTimestampsMissing(firstRow, firstRow + 1, run.getStartTime());
    }
}

} // namespace

bool isSameOrigin(WallTime a, WallTime b, Duration interval)
{
    // Uptime drifts from the wall clock by parts per million, and NTP can step the wall clock by seconds.
    constexpr Duration maxClockStep = 5s;
    const Duration originDifference = a - b;
    if (!(originDifference > maxClockStep) && !(0s - originDifference > maxClockStep))
        return true;
    return std::abs(originDifference.toSeconds())
        < maxClockStep.toSeconds() + 0.001 * std::abs(interval.toSeconds());
}

Duration TimeBaseResolver::resolveTime(Run& run, EventTable& events, PendingEvent& pending,
                                       std::uint32_t sourceIndex)
{
    if (mayBeTruncated(pending.event.location) || run.getEndRow() - run.getFirstRow() == 1)
        repairTruncatedTimestamp(run, events, pending, sourceIndex);
    return toRunTime(run, pending.timestamp);
}

/// A partial timestamp must neither start a run nor set its time base.
[[gnu::noinline]] void TimeBaseResolver::repairTruncatedTimestamp(Run& run, EventTable& events,
                                                                  PendingEvent& pending,
                                                                  std::uint32_t sourceIndex)
{
    if (run.isEmpty())
        return;
    const Timestamp& timestamp = pending.timestamp;
    if (mayBeTruncated(pending.event.location)) {
        if (hasJvmTimeBase(run)
            && (!timestamp.isFromJvm() || (run.timeBaseOrigin.hasValue() && !timestamp.date.hasValue())))
            pending.timestamp = {};
        return;
    }
    const SourceLocation firstLocation = events.getLocation(run.getFirstRow());
    if (!mayBeTruncated(firstLocation) || firstLocation.sourceIndex != sourceIndex)
        return;
    if (timestamp.isFromJvm()
        && (!hasJvmTimeBase(run) || (timestamp.date.hasValue() && !run.timeBaseOrigin.hasValue()))) {
        const Duration timeSinceStart = pending.isEndTimestamp ? pending.event.duration.valueOr(0s) : 0s;
        setTimeBase(run, events, timestamp,
                    timeSinceStart + events.getDuration(run.getFirstRow()).valueOr(0s));
    }
}

bool TimeBaseResolver::isClockRestart(const Run& run, const PendingEvent& pending, Duration time) const
{
    const Timestamp& timestamp = pending.timestamp;
    const bool isPauseEvent = isPause(pending.event.kind);
    if (!timestamp.isFromJvm() || !hasJvmTimeBase(run) || !time.hasValue())
        return isPauseEvent && m_hasPause
            && (timestamp.isFromJvm() || (hasJvmTimeBase(run) && !mayBeTruncated(pending.event.location)));

    if (isBackwardJump(pending, time))
        return true;
    return run.timeBase == TimeBase::Uptime && timestamp.date.hasValue()
        && !isSameOrigin(m_origin, timestamp.date - timestamp.elapsed, time - m_lastTime);
}

bool TimeBaseResolver::isBackwardJump(const PendingEvent& pending, Duration time) const
{
    // Pauses never overlap. Timestamps from other threads can be logged out of order, but only slightly.
    const Duration end = pending.isEndTimestamp ? time : time + pending.event.duration.valueOr(0s);
    const Duration backwardJump = (m_lastPauseStart - time).valueOr(m_lastTime - end);
    return backwardJump > 100ms
        && ((isPause(pending.event.kind) && m_hasPause) || backwardJump > 5s || backwardJump > time);
}

[[gnu::noinline]] bool TimeBaseResolver::acceptClockStep(const Run& run, const EventTable& events,
                                                         const PendingEvent& pending, bool continuesGcIds,
                                                         Duration& time)
{
    if (!pending.timestamp.isFromJvm() || !hasJvmTimeBase(run) || !time.hasValue())
        return false;
    if (run.timeBase == TimeBase::Date && continuesGcIds) {
        const Duration correction
            = run.getEndTime().valueOr(m_lastTime) + pending.event.duration.valueOr(0s) - time;
        m_dateCorrection += correction;
        time += correction;
        return true;
    }
    if (run.timeBase != TimeBase::Uptime || isBackwardJump(pending, time))
        return false;
    if (pending.gcId >= 0)
        return continuesGcIds;

    // Another JVM would not start logging at the uptime at which the next event of this run is due.
    constexpr EventIndex comparedIntervalCount = 32;
    Duration maxInterval = 0s;
    const EventIndex firstRow
        = run.getEndRow() - std::min(run.getEndRow() - run.getFirstRow(), comparedIntervalCount);
    for (EventIndex row = firstRow + 1; row < run.getEndRow(); ++row)
        maxInterval = maxInterval.clampMin(events.getEndTime(row) - events.getEndTime(row - 1));
    const Duration interval = time - m_lastTime;
    return interval <= maxInterval * 3 && interval < m_lastTime * 0.5;
}

/// Returns the time of `pending` if its timestamp became the time base, otherwise no value.
Duration TimeBaseResolver::tryAdoptTimeBase(Run& run, EventTable& events, const PendingEvent& pending)
{
    const Timestamp& timestamp = pending.timestamp;
    const bool isPauseEvent = isPause(pending.event.kind);
    const bool hasBetterTimeBase
        = timestamp.hasValue() && (run.timeBase == TimeBase::None || !timestamp.isFromPrefix);
    if (!isPauseEvent && !hasBetterTimeBase)
        return {};
    const bool hasEndTimestamp = pending.isEndTimestamp || timestamp.isFromPrefix;
    setTimeBase(run, events, timestamp, isPauseEvent && hasEndTimestamp ? pending.event.duration : 0s);
    return toRunTime(run, timestamp);
}

/// `timeSinceStart` is the time from the start of the run's first pause to `timestamp`.
[[gnu::noinline]] void TimeBaseResolver::setTimeBase(Run& run, EventTable& events, const Timestamp& timestamp,
                                                     Duration timeSinceStart)
{
    run.timeBase = detectTimeBase(timestamp);
    run.timeBaseOrigin = run.timeBase == TimeBase::Date ? timestamp.date - timeSinceStart : WallTime();
    *this = {};
    m_usesPrefixTimestamps = timestamp.isFromPrefix;
    m_relativeOrigin = timestamp.elapsed - timeSinceStart;
    if (run.timeBase == TimeBase::Uptime)
        run.timeBaseOrigin = m_origin = timestamp.date - timestamp.elapsed;
    m_firstTime = toRunTime(run, timestamp);

    const Duration start = (m_firstTime - timeSinceStart).clampMin(0s);
    for (ContiguousSegment& segment : run.segments)
        segment.time.from = segment.time.to = start;
    events.markTimestampsMissing(run.getFirstRow(), run.getEndRow(), start);
}

/// Returns no value if `timestamp` cannot be converted to the run's time base.
Duration TimeBaseResolver::toRunTime(const Run& run, const Timestamp& timestamp) const
{
    if (timestamp.isFromPrefix != m_usesPrefixTimestamps)
        return {};
    switch (run.timeBase) {
    case TimeBase::None: break;
    case TimeBase::Uptime:
        return detectTimeBase(timestamp) == TimeBase::Uptime ? timestamp.elapsed : timestamp.date - m_origin;
    case TimeBase::Date: return timestamp.date - run.timeBaseOrigin + m_dateCorrection;
    case TimeBase::Relative: {
        const Duration time = timestamp.isRelative ? timestamp.elapsed - m_relativeOrigin : Duration();
        return timestamp.isFromPrefix ? unwrapYearlessTime(time, m_lastTime) : time;
    }
    }
    return {};
}

void TimeBaseResolver::assignStartTime(Run& run, EventTable& events, PendingEvent& pending, Duration time)
{
    ContiguousSegment& segment = run.segments.back();
    Event& event = pending.event;
    const Timestamp& timestamp = pending.timestamp;
    const bool isPauseEvent = isPause(event.kind);
    if (!m_hasPause && !time.hasValue())
        time = tryAdoptTimeBase(run, events, pending);
    m_hasPause |= isPauseEvent;
    if (run.timeBase == TimeBase::None)
        return;
    if (!time.hasValue()) {
        event.start = segment.time.to.valueOr(m_lastTime).valueOr(0s);
        event.markers.add(Marker::MissingTimestamp);
        return;
    }

    const Duration duration = event.duration.valueOr(0s);
    const Duration timeSinceStart = pending.isEndTimestamp || timestamp.isFromPrefix ? duration : 0s;
    event.start = time - timeSinceStart;
    if (run.timeBase == TimeBase::Uptime) {
        event.start = event.start.clampMin(0s);
        if (timestamp.date.hasValue() && timestamp.elapsed.hasValue()) {
            m_origin = timestamp.date - timestamp.elapsed;
            run.timeBaseOrigin = run.timeBaseOrigin.hasValue() ? run.timeBaseOrigin : m_origin;
        }
    }
    if (!timestamp.isFromPrefix)
        event.date = timestamp.date - timeSinceStart;
    m_hasTimeAdvanced |= time > m_firstTime;
    m_lastTime = time;

    if (isPauseEvent) {
        // Timestamps are rounded (to seconds in a line prefix). Clamp the start to keep pauses in order.
        event.start = event.start.clampMin(timestamp.isFromPrefix ? m_lastPauseEnd : m_lastPauseStart);
        m_lastPauseStart = event.start;
        m_lastPauseEnd = event.start + duration;
    }
    // A concurrent phase may start before the log does, so use its timestamp instead of its start time.
    if (const Duration earliestTime = isPauseEvent ? event.start : time; !(segment.time.from <= earliestTime))
        segment.time.from = earliestTime;
    segment.time.to = (event.start + duration).clampMin(segment.time.to);
}

void TimeBaseResolver::extendTimeRange(Run& run, EventTable& events, const Timestamp& timestamp)
{
    if (!timestamp.isFromJvm())
        return;
    if (run.isEmpty() && !(toRunTime(run, timestamp) >= run.getStartTime()))
        setTimeBase(run, events, timestamp, 0s);
    // Ignore a timestamp that is inconsistent with this run. The next event determines if a new run starts.
    ContiguousSegment& segment = run.segments.back();
    const Duration time = toRunTime(run, timestamp);
    if (!isSameOrigin(m_origin, timestamp.date - timestamp.elapsed, time - m_lastTime)
        && run.timeBase == TimeBase::Uptime)
        return;
    segment.time.from = segment.time.from.valueOr(time);
    segment.time.to = segment.time.to.valueOr(time).clampMin(time);
}

bool TimeBaseResolver::isAfterLastEvent(const Run& run, const Timestamp& timestamp) const
{
    return toRunTime(run, timestamp) > m_lastTime;
}

void TimeBaseResolver::finishRun(Run& run, EventTable& events)
{
    if (!run.isEmpty())
        detectTruncatedUptime(run, events);
    // If all prefix timestamps are equal (a file piped through a logger), set the time base to None.
    if (m_usesPrefixTimestamps && !m_hasTimeAdvanced)
        setTimeBase(run, events, {}, 0s);
}

} // namespace gclens
