#include "logparse/pipeline/log_builder.h"

#include "core/errors.h"
#include "core/io/limits.h"
#include "logparse/model/source_locations.h"
#include "logparse/pipeline/old_gen_full.h"

#include <fmt/core.h>

namespace gclens {

const Event defaultEvent;

bool areCollectorsCompatible(Collector a, Collector b)
{
    const auto getCollectorFamily
        = [](Collector collector) { return collector == Collector::Cms ? Collector::Serial : collector; };
    return a == Collector::Unknown || b == Collector::Unknown
        || getCollectorFamily(a) == getCollectorFamily(b);
}

LogBuilder::LogBuilder()
{
    m_log.runs.emplace_back();
}

void LogBuilder::beginSource(std::string name, const SourceContinuity& continuity)
{
    m_location = {static_cast<std::uint32_t>(m_log.sources.size()), 0};
    m_log.sources.emplace_back().name = std::move(name);
    m_remainingDuplicateCount = continuity.duplicateEventCount;
    m_isSkippingDuplicates = continuity.duplicateEventCount > 0;
    m_duplicatesIncludeCycles = continuity.includesCycles;
    m_expectsRotationBanner = false;
    if (!continuity.isSameJvm)
        startRun();
    else if (continuity.followsGap)
        startSegment();
}

void LogBuilder::startSegment()
{
    const EventIndex nextEventIndex = m_log.events.size();
    if (getCurrentRun().segments.back().rows.from < nextEventIndex)
        getCurrentRun().segments.push_back({.rows = {nextEventIndex, nextEventIndex}});
}

void LogBuilder::startStream(std::string_view streamName)
{
    m_streamName = streamName;
    m_expectsRotationBanner = false;
    startRun();
    // A JVM without events leaves an empty run, whose banner does not describe the next stream.
    if (Run& run = getCurrentRun(); run.streamName != streamName && !run.snapshot) {
        run = {.streamName = m_streamName, .segments = {{.rows = run.segments.front().rows}}};
        m_timeBaseResolver = {};
    }
}

[[gnu::noinline]] void LogBuilder::startRun()
{
    if (getCurrentRun().isEmpty())
        return;
    closeRun();
    checkRunCount(m_log.runs.size() + 1);
    ContiguousSegment& firstSegment = m_log.runs.emplace_back().segments.front();
    firstSegment.rows.from = firstSegment.rows.to = m_log.events.size();
    getCurrentRun().streamName = m_streamName;
    m_eventSequence.startRun();
    m_timeBaseResolver = {};
    m_trigger = StringId::None;
}

void LogBuilder::checkRunCount(std::size_t runCount) const
{
    if (runCount > maxRunCount)
        throw InputError(
            fmt::format("{}: JVM run count exceeds the limit of {}. Each backward jump in the timestamps "
                        "starts a new run, for example when the logs of several JVMs are interleaved.",
                        m_log.sources[m_location.sourceIndex].name, maxRunCount));
}

void LogBuilder::handleJvmBanner()
{
    if (m_expectsRotationBanner)
        return;
    if (m_log.events.size() == 0
        || m_log.events.getLocation(m_log.events.size() - 1).sourceIndex != m_location.sourceIndex)
        getSource().hasJvmStart = true;
    if (m_isSkippingDuplicates)
        return;
    startRun();
    getCurrentRun().hasJvmStart = true;
}

void LogBuilder::setCollector(Collector collector, bool isDefinite)
{
    Collector& runCollector = getCurrentRun().jvm.collector;
    if (collector != Collector::Unknown
        && (runCollector == Collector::Unknown
            || (isDefinite
                && (getCurrentRun().isEmpty() || areCollectorsCompatible(runCollector, collector)))))
        runCollector = collector;
}

void LogBuilder::extendTimeRange(const Timestamp& timestamp)
{
    if (!m_isSkippingDuplicates)
        m_timeBaseResolver.extendTimeRange(getCurrentRun(), m_log.events, timestamp);
}

[[gnu::flatten]] void LogBuilder::add(PendingEvent& pending)
{
    Event& event = pending.event;
    if (m_isSkippingDuplicates && isDuplicate(pending))
        return;
    Duration time
        = m_timeBaseResolver.resolveTime(getCurrentRun(), m_log.events, pending, m_location.sourceIndex);
    if (!getCurrentRun().isEmpty()
        && (isFromOtherJvm(pending)
            || (m_timeBaseResolver.isClockRestart(getCurrentRun(), pending, time)
                && !acceptClockStep(pending, time)))) {
        startRun();
        time = {};
    } else if (m_eventSequence.skipsGcIds(pending.gcId)) [[unlikely]] {
        m_eventSequence.addMissingGcIds(m_log, pending, time);
    }
    Run& currentRun = getCurrentRun();
    m_timeBaseResolver.assignStartTime(currentRun, m_log.events, pending, time);

    const bool isPauseEvent = isPause(event.kind);
    if (pending.format != Format::unknown)
        currentRun.format = pending.format;
    setCollector(pending.collector, event.kind != EventKind::Young);
    if (isPauseEvent && event.cause == StringId::None && currentRun.jvm.collector == Collector::Shenandoah)
        event.cause = m_trigger;
    event.gcCause = getGcCause(event.cause);
    if (isExplicitGc(event.gcCause))
        event.markers.add(Marker::Explicit);

    m_eventSequence.addEvent(m_log, pending, time);
    m_log.events.append(event, pending.phases, pending.ageTable);
    currentRun.segments.back().rows.to = m_log.events.size();
    if (event.kind == EventKind::Full) {
        m_firstUnclassifiedFullGc = m_firstUnclassifiedFullGc.value_or(m_log.events.size() - 1);
        classifyFullGcs();
    }
    currentRun.hasPauses |= isPauseEvent;
    m_hasAnyPause |= isPauseEvent;
    m_hasAnyOutOfMemory |= event.kind == EventKind::OutOfMemory;
    m_expectsRotationBanner = false;
}

bool LogBuilder::tryCopyEventsFrom(const LogBuilder& earlier)
{
    if (!m_log.warnings.empty())
        return false;
    LogBuilder current = std::exchange(*this, LogBuilder(earlier));
    m_location = current.m_location;
    m_log.sources = std::move(current.m_log.sources);
    m_log.lineCounts = std::move(current.m_log.lineCounts);
    m_log.stringPool = std::move(current.m_log.stringPool);
    return true;
}

/// Classification is deferred until the collector is known, which may be after the first Full GCs of a run.
void LogBuilder::classifyFullGcs()
{
    if (m_firstUnclassifiedFullGc && hasFixedOldGeneration(getCurrentRun().jvm.collector)) {
        markOldGenFullGcs(m_log, *m_firstUnclassifiedFullGc);
        m_firstUnclassifiedFullGc.reset();
    }
}

[[gnu::noinline]] bool LogBuilder::isDuplicate(const PendingEvent& pending)
{
    const EventKind kind = pending.event.kind;
    if (isFingerprintKind(kind) && (kind != EventKind::Cycle || m_duplicatesIncludeCycles)) {
        m_isSkippingDuplicates = m_remainingDuplicateCount > 0;
        m_remainingDuplicateCount -= m_isSkippingDuplicates ? 1 : 0;
        return m_isSkippingDuplicates;
    }
    // The console copy of a log contains the OutOfMemoryError that the log file lacks.
    if (kind == EventKind::OutOfMemory)
        return m_hasAnyOutOfMemory
            && m_log.events.getLocation(m_log.events.size() - 1).sourceIndex != m_location.sourceIndex;
    return m_remainingDuplicateCount > 0
        || !m_timeBaseResolver.isAfterLastEvent(getCurrentRun(), pending.timestamp);
}

bool LogBuilder::isFromOtherJvm(const PendingEvent& pending) const
{
    const Run& currentRun = m_log.runs.back();

    if ((pending.format != currentRun.format && pending.format != Format::unknown
         && currentRun.format != Format::unknown)
        || !areCollectorsCompatible(pending.collector, currentRun.jvm.collector))
        return true;
    return pending.event.occupancy[MemoryPool::Heap].committed > currentRun.jvm.maxHeap
        && exceedsHeapLimit(pending);
}

/// Whether `pending` follows a discontinuity, and has a larger heap than the JVM of the current run can have.
[[gnu::noinline]] bool LogBuilder::exceedsHeapLimit(const PendingEvent& pending) const
{
    // The JVM rounds MaxHeapSize up to the alignment of its generations.
    const Bytes maxHeap = m_log.runs.back().jvm.maxHeap * 1.1 + mebibytes(32);
    const SourceLocation previousLocation = m_log.events.getLocation(m_log.events.size() - 1);
    return pending.event.occupancy[MemoryPool::Heap].committed > maxHeap
        && (m_eventSequence.skipsGcIds(pending.gcId)
            || previousLocation.sourceIndex != pending.event.location.sourceIndex);
}

[[gnu::noinline]] bool LogBuilder::acceptClockStep(const PendingEvent& pending, Duration& time)
{
    const bool hasUptime = getCurrentRun().timeBase == TimeBase::Uptime;
    if (!m_timeBaseResolver.acceptClockStep(getCurrentRun(), m_log.events, pending,
                                            m_eventSequence.continuesGcIds(pending.gcId, hasUptime), time))
        return false;
    if (!hasUptime)
        startSegment(); // The time since the previous event is unknown.
    if (!std::exchange(m_hasClockStep, true)) {

        addWarning(fmt::format("The date jumps at {} while the JVM continues: the clock was set, or the "
                               "host was suspended.",
                               formatSourceLocations(m_log, {pending.event.location})),
                   false);
    }
    return true;
}

void LogBuilder::closeRun()
{
    Run& currentRun = getCurrentRun();
    if (currentRun.segments.size() > 1 && currentRun.segments.back().rows.from == currentRun.getEndRow())
        currentRun.segments.pop_back();
    classifyFullGcs();
    m_firstUnclassifiedFullGc.reset();
    m_timeBaseResolver.finishRun(currentRun, m_log.events);
}

void LogBuilder::markLineUnrecognised(SourceLocation location, bool mayContainPause)
{
    LineCounts& lineCounts = m_log.lineCounts;
    if (lineCounts.unrecognisedLines.size() < LineCounts::maxListedLineCount) {
        if (const auto existingEntry = std::ranges::find(lineCounts.unrecognisedLines, location,
                                                         &LineCounts::UnrecognisedLine::location);
            existingEntry != lineCounts.unrecognisedLines.end()) {
            existingEntry->mayContainPause |= mayContainPause;
            return;
        }
        lineCounts.unrecognisedLines.push_back({location, mayContainPause});
    }
    lineCounts.parsedLineCount -= std::min<std::uint64_t>(lineCounts.parsedLineCount, 1);
    ++lineCounts.unrecognisedLineCount;
}

void LogBuilder::addWarning(std::string text, bool isDataLost)
{
    constexpr std::size_t maxWarningCount = 100;
    if (m_log.warnings.size() < maxWarningCount
        || (isDataLost && std::ranges::none_of(m_log.warnings, &ParseWarning::hasDataLoss)))
        m_log.warnings.push_back({std::move(text), isDataLost});
}

GcLog LogBuilder::finishLog()
{
    closeRun();
    if (m_log.runs.size() > 1 && getCurrentRun().isEmpty() && !getCurrentRun().snapshot)
        m_log.runs.pop_back();
    std::ranges::sort(m_log.lineCounts.unrecognisedLines, {}, &LineCounts::UnrecognisedLine::location);
    m_log.warnings.append_range(m_eventSequence.formatWarnings(m_log));
    return std::move(m_log);
}

} // namespace gclens
