#include "jfr/gc/gc_log_builder.h"

#include "jfr/gc/gc_events.h"
#include "jfr/gc/jvm_info.h"
#include "jfr/recorded_run.h"
#include "logparse/pipeline/log_builder.h"

#include <fmt/core.h>

namespace gclens::jfr {
namespace {

/// For a recording whose settings exclude the GC events, so that their absence tells nothing.
constexpr FormatTraits traitsWithoutGcEvents{.name = "jfr"};

Timestamp makeTimestamp(const Recording& recording, Duration time)
{
    return {.elapsed = (time - recording.jvmStartTime).clampMin(0s),
            .date = WallTime(time + 500us, recording.utcOffsetMinutes)};
}

void addGcEvent(LogBuilder& builder, const Recording& recording, const GcEvent& source)
{
    // Its gcId is left unset, because a gap in the ids of a recording does not mean that lines are missing.
    PendingEvent pending{
        .event = source.event, .isEndTimestamp = !isPause(source.event.kind), .ageTable = source.ageTable};
    pending.timestamp
        = makeTimestamp(recording, pending.isEndTimestamp ? source.getEndTime() : source.event.start);
    pending.event.name = builder.internString(source.name);
    pending.event.cause = builder.internString(source.cause);
    pending.event.location = builder.getLocation();
    for (const auto& [name, duration] : source.phases)
        pending.add(Phase{builder.internString(name), duration});
    builder.add(pending);
}

void addRun(LogBuilder& builder, const Recording& recording, JvmInfo jvm, std::span<const GcEvent> events)
{
    const auto collections = recording.findEvents(EventType::GarbageCollection);
    const bool hasGcEvents
        = !collections.empty() || !recording.findEvents(EventType::GcConfiguration).empty();
    builder.startRun();
    Run& run = builder.getCurrentRun();
    run.format = hasGcEvents ? Format::jfr : Format(traitsWithoutGcEvents);
    run.jvm = std::move(jvm);
    run.jvm.flagsLocation = builder.getLocation();
    run.hasJvmStart = !collections.empty() && collections.front().getNumber("gcId") == 0
        && recording.getTimeRange().from - recording.jvmStartTime < 1min;
    if (run.hasJvmStart)
        builder.extendTimeRange(makeTimestamp(recording, recording.jvmStartTime));
    auto event = events.begin();
    for (const TimeRange& range : recording.coveredRanges) {
        builder.startSegment();
        builder.extendTimeRange(makeTimestamp(recording, range.from));
        for (; event != events.end() && event->getEndTime() <= range.to; ++event)
            addGcEvent(builder, recording, *event);
        builder.extendTimeRange(makeTimestamp(recording, range.to));
    }
    if (recording.findEvents(EventType::Pause).empty()
        && std::ranges::any_of(events,
                               [](const GcEvent& other) { return other.event.kind == EventKind::Cycle; }))
        builder.addWarning(
            fmt::format("{} has no jdk.GCPhasePause events, so the pauses of concurrent cycles are missing.",
                        recording.sourceNames.front()),
            true);
}

/// Returns the time since the epoch of time zero of `run`, if it is the process of `recording`.
Duration findRunOrigin(const Run& run, const Recording& recording)
{
    const Duration loggedOrigin
        = run.timeBaseOrigin.getOffsetMinutes() ? run.timeBaseOrigin.getTimeSinceEpoch() : Duration();
    if (run.timeBase == TimeBase::Uptime)
        return recording.jvmStartTime.valueOr(loggedOrigin);
    return run.timeBase == TimeBase::Date ? loggedOrigin : Duration();
}

bool hasPauseAt(const EventTable& events, const Run& run, TimeRange time)
{
    // A GC log rounds to milliseconds. Its events are sorted by their end, except for a few neighbours.
    constexpr Duration tolerance = 2ms;
    constexpr EventIndex maxDistance = 16;
    EventRange rows{run.getFirstRow(), run.getEndRow()};
    while (rows.from < rows.to) {
        const EventIndex middle = rows.from + rows.getLength() / 2;
        rows = events.getEndTime(middle) < time.to ? EventRange{middle + 1, rows.to}
                                                   : EventRange{rows.from, middle};
    }
    for (EventIndex row = rows.from - std::min(rows.from - run.getFirstRow(), maxDistance);
         row < std::min(run.getEndRow(), rows.from + maxDistance); ++row) {
        // One end suffices, as a log can have one pause for a Young GC and a Full GC.
        const Duration startError = time.from - events.getStartTime(row);
        const Duration endError = events.getEndTime(row) - time.to;
        if (const Duration minError = std::min(startError, endError);
            isPause(events.getKind(row)) && minError <= tolerance && 0s - minError <= tolerance)
            return true;
    }
    return false;
}

/// Replicas start at the same time, so the pauses decide, unless the two inputs have no common time.
bool isSameProcess(const GcLog& log, const Run& run, const Recording& recording)
{
    constexpr std::size_t maxComparedCount = 32;
    const Duration origin = findRunOrigin(run, recording);
    const bool hasDate = run.timeBaseOrigin.getOffsetMinutes().has_value() && run.timeBaseOrigin.hasValue();
    const double originErrorSeconds = std::abs((run.timeBaseOrigin.getTimeSinceEpoch() - origin).toSeconds());
    // Uptime drifts from the wall clock.
    const double maxErrorSeconds
        = 0.1 + 0.001 * std::abs((recording.getTimeRange().from - origin).toSeconds());
    if (!origin.hasValue() || (hasDate && originErrorSeconds > 5 + maxErrorSeconds))
        return false;
    const auto pauses
        = recording.findEvents(EventType::Pause, {origin + run.getStartTime(), origin + run.getEndTime()});
    if (pauses.empty() || !run.hasPauses) {
        return run.timeBase == TimeBase::Uptime ? hasDate && originErrorSeconds < maxErrorSeconds
                                                : origin + run.getStartTime() < recording.getTimeRange().to
                && origin + run.getEndTime() > recording.getTimeRange().from;
    }
    const std::size_t comparedCount = std::min(pauses.size(), maxComparedCount);
    std::size_t matchCount = 0;
    for (std::size_t index = 0; index < comparedCount; ++index) {
        const RecordedEvent& pause = pauses[index * pauses.size() / comparedCount];
        matchCount += hasPauseAt(log.events, run, {pause.time - origin, pause.getEndTime() - origin}) ? 1 : 0;
    }
    return 10 * matchCount >= 9 * comparedCount;
}

} // namespace

GcLog buildGcLog(std::span<const RecordingPtr> recordings)
{
    LogBuilder builder;
    std::vector<std::string_view> sourceNames;
    std::vector<RecordingPtr> runRecordings;
    std::vector<ParseWarning> warnings;
    for (const RecordingPtr& recording : recordings) {
        for (const std::string& name : recording->sourceNames) {
            if (!std::ranges::contains(sourceNames, name)) {
                sourceNames.emplace_back(name);
                builder.beginSource(name, {.isSameJvm = true});
                builder.getSource().hasGcData = true;
            }
        }
        for (const ParseWarning& warning : recording->warnings) {
            if (!std::ranges::contains(warnings, warning.message, &ParseWarning::message))
                warnings.push_back(warning);
        }
        JvmInfo jvm = buildJvmInfo(*recording);
        const std::vector<GcEvent> events = buildGcEvents(*recording, jvm);
        // Only a sole run can be empty.
        if (events.empty() && (builder.getEventCount() > 0 || recording != recordings.back()))
            continue;
        const auto sourceIndex
            = std::ranges::find(sourceNames, recording->sourceNames.front()) - sourceNames.begin();
        builder.setLocation({static_cast<std::uint32_t>(sourceIndex), 0});
        addRun(builder, *recording, std::move(jvm), events);
        runRecordings.resize(builder.getRuns().size(), recording);
    }
    GcLog log = builder.finishLog();
    log.warnings.append_range(warnings);
    for (std::size_t index = 0; index < log.runs.size(); ++index) {
        Run& run = log.runs[index];
        run.profile
            = std::make_shared<RecordedRun>(runRecordings[index], findRunOrigin(run, *runRecordings[index]));
    }
    return log;
}

bool hasOtherPauses(const Run& run, const Recording& recording)
{
    constexpr std::size_t minPauseCount = 3;
    const Duration origin = run.timeBaseOrigin.getTimeSinceEpoch();
    return run.hasPauses && run.timeBaseOrigin.getOffsetMinutes() && origin.hasValue() && !run.profile
        && run.segments.size() == 1
        && recording.findEvents(EventType::Pause, {origin + run.getStartTime(), origin + run.getEndTime()})
               .size()
        >= minPauseCount;
}

bool attachRecordings(GcLog& log, std::span<const RecordingPtr> recordings)
{
    bool hasMatch = false;
    for (const RecordingPtr& recording : recordings) {
        const auto run = std::ranges::find_if(log.runs, [&](const Run& candidate) {
            return !candidate.profile && !candidate.isDuplicate && isSameProcess(log, candidate, *recording);
        });
        if (run == log.runs.end())
            continue;
        run->profile = std::make_shared<RecordedRun>(recording, findRunOrigin(*run, *recording));
        if (!run->timeBaseOrigin.hasValue() && run->timeBase == TimeBase::Uptime)
            run->timeBaseOrigin = WallTime(recording->jvmStartTime + 500us, recording->utcOffsetMinutes);
        hasMatch = true;
    }
    return hasMatch;
}

} // namespace gclens::jfr
