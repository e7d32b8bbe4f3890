#include "logparse/pipeline/event_sequence.h"

#include "core/formatting.h"
#include "logparse/model/source_locations.h"
#include "logparse/pipeline/unkeyed_run_check.h"

#include <fmt/core.h>

namespace gclens {
namespace {

/// The error of a difference between two timestamps that are rounded to milliseconds.
constexpr Duration maxRoundingError = 2ms;

bool hasEqualValues(const EventTable& events, EventIndex row, const Event& event)
{
    return events.getKind(row) == event.kind && events.getNameId(row) == event.name
        && events.getDuration(row).getCount() == event.duration.getCount()
        && events.getTimeToSafepoint(row).getCount() == event.timeToSafepoint.getCount();
}

bool hasEqualStartTime(const EventTable& events, EventIndex row, const Event& event)
{
    return events.getStartTime(row) == event.start && !event.markers.contains(Marker::MissingTimestamp);
}

/// Whether the event at `row` is short, and directly follows another of its kind.
bool isInBurst(const GcLog& log, EventIndex row)
{
    const EventTable& events = log.events;
    for (EventIndex earlierRow = row; earlierRow > log.runs.back().getFirstRow() && row - earlierRow < 8;) {
        if (events.getKind(--earlierRow) == events.getKind(row))
            return events.getDuration(row) < 1ms
                && events.getStartTime(row) - events.getStartTime(earlierRow) <= maxBurstInterval;
    }
    return false;
}

/// Ends the last segment of `run` at the longest interval between `row` and `time`, the time of the next
/// event. The events in between have no GC id, so they can be on either side of the gap.
void splitLastSegment(Run& run, const EventTable& events, EventIndex row, Duration time)
{
    EventIndex splitRow = events.size();
    Duration maxInterval = time - events.getEndTime(splitRow - 1);
    for (++row; row < events.size(); ++row) {
        if (const Duration interval = events.getEndTime(row) - events.getEndTime(row - 1);
            interval > maxInterval) {
            maxInterval = interval;
            splitRow = row;
        }
    }
    ContiguousSegment& segment = run.segments.back();
    segment.rows.to = splitRow;
    segment.time.to = events.getEndTime(splitRow - 1).clampMin(segment.time.from);
    ContiguousSegment nextSegment{.rows = {splitRow, events.size()}};
    if (splitRow < events.size())
        nextSegment.time = {events.getStartTime(splitRow), events.getEndTime(events.size() - 1)};
    run.segments.push_back(nextSegment);
}

} // namespace

bool EventSequence::continuesGcIds(std::int64_t gcId, bool allowsEarlierId) const
{
    constexpr std::int64_t maxEarlierIdCount = 8;
    return gcId > 0 && m_run.highestGcId >= 0 && !skipsGcIds(gcId)
        && gcId > m_run.highestGcId - (allowsEarlierId ? maxEarlierIdCount : 0);
}

[[gnu::noinline]] void EventSequence::addMissingGcIds(GcLog& log, const PendingEvent& pending, Duration time)
{
    constexpr std::int64_t minGcCountBeforeGap = 4;
    Run& run = log.runs.back();
    const std::int64_t consecutiveGcCount = std::exchange(m_run.consecutiveGcCount, 0);
    // The missing ids are in a missing file, which is already a gap.
    if (m_run.lastRowWithGcId < run.segments.back().rows.from) {
        m_run.hasSkippedIdsInSegment = false;
        return;
    }
    // A segment can start with the end of a concurrent cycle, whose id is older than those around it.
    if (!std::exchange(m_run.hasSkippedIdsInSegment, true) && consecutiveGcCount == 1)
        return;

    // If most ids are missing, the lines were filtered. Gaps would then leave no time between the pauses.
    const bool isGap = consecutiveGcCount >= minGcCountBeforeGap;
    MissingGcIds& missing = isGap ? m_gaps : m_scatteredIds;
    if (missing.rangeCount++ == 0) {
        missing.firstId = m_run.highestGcId + 1;
        missing.lastId = pending.gcId - 1;
        missing.location = pending.event.location;
    }
    missing.idCount = std::min(missing.idCount + std::min(pending.gcId - m_run.highestGcId - 1, maxSizeBytes),
                               maxSizeBytes);
    if (isGap) {
        splitLastSegment(run, log.events, m_run.lastRowWithGcId, time);
        m_run.hasSkippedIdsInSegment = false;
    }
}

void EventSequence::addEvent(const GcLog& log, const PendingEvent& pending, Duration time)
{
    if (pending.format == Format::jstat)
        return; // Its parser has ordered the rows.
    const Event& event = pending.event;
    if (log.runs.back().isEmpty()) [[unlikely]]
        checkRunStart(log, pending);

    const bool isPauseEvent = isPause(event.kind);
    RecentEvents& recent = isPauseEvent ? m_recentPauses : m_recentOtherEvents;
    for (const PreviousEvent& previous : recent.events) {
        if (event.duration.getCount() == previous.duration.getCount() && pending.gcId == previous.gcId)
            [[unlikely]]
            checkRepetition(log, pending, time, previous);
    }
    recent.events[recent.addedCount++ % recent.events.size()]
        = PreviousEvent{event.duration, log.events.size(), pending.gcId};

    if (time < m_run.latestTime) [[unlikely]]
        checkLateEvent(log, event);
    m_run.latestTime = m_run.latestTime.clampMin(time);

    const bool hasNewGcId = pending.gcId > m_run.highestGcId;
    if (isPauseEvent) {
        const Duration start = pending.isEndTimestamp ? time - event.duration : time;
        if (m_run.lastPauseEnd - start > maxRoundingError) [[unlikely]]
            checkOverlap(pending, time);
        m_run.lastPauseTime = time;
        m_run.lastPauseEnd = start + event.duration;
    }
    // Plain ZGC logs and Epsilon logs have no pauses. ZGC's generations log from separate threads.
    constexpr Duration maxThreadDelay = 10ms;
    if ((event.kind == EventKind::Cycle || event.kind == EventKind::Sample)
        && std::exchange(m_run.lastCycleOrSampleTime, time) - time > maxThreadDelay && !hasNewGcId)
        reportDisorder(pending.event.location);
    if (pending.gcId >= 0) {
        m_run.lastRowWithGcId = log.events.size();
        addGcId(pending);
    }
}

/// `event` has an earlier time than its predecessor. Threads can log slightly out of order, so that is a
/// disorder only if it repeats an event.
[[gnu::noinline]] void EventSequence::checkLateEvent(const GcLog& log, const Event& event)
{
    constexpr EventIndex maxComparedEventCount = 256;
    const EventTable& events = log.events;
    const EventIndex firstRow = std::max(log.runs.back().getFirstRow(),
                                         events.size() - std::min(events.size(), maxComparedEventCount));
    for (EventIndex end = events.size();
         end > firstRow && events.getEndTime(end - 1) >= event.start - maxRoundingError; --end) {
        if (event.duration.hasValue() && hasEqualStartTime(events, end - 1, event)
            && hasEqualValues(events, end - 1, event))
            reportDisorder(event.location);
    }
}

/// `pending`, at `time`, starts before the previous pause has ended.
[[gnu::noinline]] void EventSequence::checkOverlap(const PendingEvent& pending, Duration time)
{
    // One JVM's pauses cannot overlap. A few do in the log, if other output separated a record from its time.
    constexpr std::uint64_t minOverlapCount = 3;
    constexpr std::uint64_t maxPausesPerOverlap = 100;
    const bool isBackwardStep
        = m_run.lastPauseTime - time > maxRoundingError && pending.gcId <= m_run.highestGcId;
    const bool hasExactTime = !pending.timestamp.isFromPrefix
        && (pending.format == Format::legacy || pending.format == Format::unified);
    m_overlappingPauseCount += hasExactTime ? 1 : 0;
    if (isBackwardStep
        || (hasExactTime && m_overlappingPauseCount >= minOverlapCount
            && m_overlappingPauseCount * maxPausesPerOverlap > m_recentPauses.addedCount))
        reportDisorder(pending.event.location);
}

void EventSequence::addGcId(const PendingEvent& pending)
{
    const EventKind kind = pending.event.kind;
    if (kind <= EventKind::Mixed && pending.gcId <= std::exchange(m_run.lastYoungGcId, pending.gcId))
        reportDisorder(pending.event.location);
    const std::int64_t step = pending.gcId - m_run.highestGcId;
    if (step < 0 && std::exchange(m_run.lastLateGcId, pending.gcId) != pending.gcId)
        --m_unseenGcIdCount; // A concurrent cycle that overlaps later GCs.
    if (step <= 0)
        return;
    // A Young GC and the Full GC inside it are one event with two ids.
    const bool isAfterFullGc = std::exchange(m_run.isAfterFullGc, kind == EventKind::Full);
    if (step <= maxGcIdStep && !isAfterFullGc && kind != EventKind::Full)
        m_unseenGcIdCount += step - 1;
    m_run.highestGcId = pending.gcId;
    ++m_run.consecutiveGcCount;
    ++m_gcCount;
}

[[gnu::noinline]] void EventSequence::checkRunStart(const GcLog& log, const PendingEvent& pending)
{
    const Run& run = log.runs.back();
    const bool hadRunStart = std::exchange(m_hasRunStart, run.hasJvmStart && pending.gcId <= 0);
    // The runs of different files are related by orderSources().
    if (log.runs.size() == 1
        || log.events.getLocation(log.events.size() - 1).sourceIndex != pending.event.location.sourceIndex)
        return;
    const Run& previousRun = log.runs[log.runs.size() - 2];
    const EventIndex firstRow = previousRun.getFirstRow();
    const bool isCopy = hasEqualValues(log.events, firstRow, pending.event)
        && hasEqualStartTime(log.events, firstRow, pending.event)
        && (run.timeBaseOrigin - previousRun.timeBaseOrigin).valueOr(0s) == Duration(0s);
    const bool startsAfterPreviousRun
        = run.timeBaseOrigin - (previousRun.timeBaseOrigin + previousRun.getEndTime()) > 0s;
    // A banner has several lines, so a moved block can start within it.
    const bool precedesFirstEvent
        = pending.gcId < 0 && pending.event.start < log.events.getStartTime(firstRow) * 0.5;
    m_hasUnexplainedRun
        |= !startsAfterPreviousRun && (isCopy || precedesFirstEvent || !hadRunStart || !m_hasRunStart);
}

[[gnu::noinline]] void EventSequence::checkRepetition(const GcLog& log, const PendingEvent& pending,
                                                      Duration time, const PreviousEvent& previous)
{
    const Event& event = pending.event;
    // Two threads can have equal stalls or errors at the same time.
    const bool isThreadEvent = event.kind == EventKind::Stall || event.kind == EventKind::OutOfMemory
        || event.kind == EventKind::StackOverflow;
    if (previous.row < log.runs.back().getFirstRow() || previous.row >= log.events.size() || isThreadEvent
        || !hasEqualValues(log.events, previous.row, event))
        return;
    // If only the first line of a record is repeated, one of the two events has no sizes. If a batch is cut
    // within a multi-line record, one has the sizes of another record.
    const bool hasEqualSizes = !pending.phases.empty()
        || (log.events.getOccupancy(previous.row, MemoryPool::Heap).usedBefore
            - event.occupancy[MemoryPool::Heap].usedBefore)
                .valueOr(Bytes(0))
            == Bytes(0);
    const bool isSameTime = pending.timestamp.isFromPrefix
        ? event.start == log.events.getEndTime(previous.row)
            && log.runs.back().getStartTime() < log.events.getStartTime(previous.row) - 1s
        : hasEqualStartTime(log.events, previous.row, event);
    // JDK 8 prints milliseconds, so two longer pauses cannot have one timestamp.
    const bool isOverlapping = pending.format == Format::legacy && isPause(event.kind) && event.duration > 1ms
        && !pending.timestamp.isFromPrefix && time == log.events.getStartTime(previous.row);
    // ZGC has several short pauses with one id and name, which can have equal durations.
    if (!isOverlapping && !(pending.gcId >= 0 && event.occupancy[MemoryPool::Heap].hasAnyValue())
        && !(isSameTime && hasEqualSizes && !isInBurst(log, previous.row)))
        return;
    // Short safepoints are often equal by chance, and short phases of one GC rarely.
    constexpr std::uint64_t maxEventsPerRepetition = 1000;
    if (isPause(event.kind) || !(event.duration < 1ms)
        || (pending.gcId >= 0 && ++m_repeatedPhaseCount * maxEventsPerRepetition > log.events.size()))
        reportDisorder(pending.event.location);
}

std::vector<ParseWarning> EventSequence::formatWarnings(const GcLog& log) const
{
    const auto formatMissingIds = [&](const MissingGcIds& missing) {
        return fmt::format("GC({}) to GC({}) are missing before {}{}.", missing.firstId, missing.lastId,
                           formatSourceLocations(log, {missing.location}),
                           missing.rangeCount > 1 ? fmt::format(", and {} in total in {} ranges",
                                                                formatCount(missing.idCount, "GC"),
                                                                formatCount(missing.rangeCount))
                                                  : "");
    };
    const std::string filteredLogNote
        = " The log may have been filtered, so counts, totals and rates are lower bounds.";
    std::vector<ParseWarning> warnings;
    for (const Run& run : log.runs) {
        if (const auto row = run.timeBase == TimeBase::None && m_gcCount == 0 ? findUnkeyedDisorder(log, run)
                                                                              : std::nullopt) {

            warnings.push_back(
                {fmt::format("The order of the log is ambiguous: it has neither timestamps nor GC ids, and "
                             "the pause at {} repeats or contradicts an earlier one. Lines may be "
                             "duplicated, out of order or from several JVMs.",
                             formatSourceLocations(log, {log.events.getLocation(*row)})),
                 false});
            break;
        }
    }
    if (m_gaps.rangeCount > 0)
        warnings.push_back({formatMissingIds(m_gaps), false});
    if (m_scatteredIds.rangeCount > 0)
        warnings.push_back({formatMissingIds(m_scatteredIds) + filteredLogNote, true});
    // A few ids are unseen in any log, as when a cycle is cancelled.
    if (m_scatteredIds.rangeCount == 0 && m_unseenGcIdCount >= 10 && 5 * m_unseenGcIdCount > m_gcCount)
        warnings.push_back({fmt::format("{} of {} GC ids are missing.{}", formatCount(m_unseenGcIdCount),
                                        formatCount(m_unseenGcIdCount + m_gcCount), filteredLogNote),
                            true});
    return warnings;
}

} // namespace gclens
