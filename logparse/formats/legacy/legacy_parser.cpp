#include "logparse/formats/legacy/legacy_parser.h"

#include <fmt/core.h>

namespace gclens::legacy {

/// Returns `timestamp`, or the detached timestamp if interleaved thread output left the record without a JVM
/// timestamp. Clears the detached timestamp.
[[gnu::always_inline]] inline Timestamp LegacyParser::resolveTimestamp(const Timestamp& timestamp)
{
    if (!m_detachedTimestamp.hasValue())
        return timestamp;
    const Timestamp detached = std::exchange(m_detachedTimestamp, {});
    return timestamp.isFromJvm() ? timestamp : detached;
}

void LegacyParser::consumeToken(LogBuilder& /*builder*/, const DetachedTimestamp& detached)
{
    m_detachedTimestamp.elapsed = detached.timestamp.elapsed.valueOr(m_detachedTimestamp.elapsed);
    m_detachedTimestamp.date
        = detached.timestamp.date.hasValue() ? detached.timestamp.date : m_detachedTimestamp.date;
}

[[gnu::always_inline]] inline Count LegacyParser::takeRecordId(const LogBuilder& builder)
{
    return m_recordIdLocation == builder.getLocation() ? std::exchange(m_recordId, {}) : Count();
}

[[gnu::always_inline]] inline void LegacyParser::pushBracket(const Bracket& bracket)
{
    constexpr std::size_t maxNestingDepth = 16; // Real records nest up to 5 levels.
    if (m_openBrackets.size() < maxNestingDepth)
        m_openBrackets.push_back(bracket);
}

void LegacyParser::consumeToken(LogBuilder& builder, const RecordOpened& record, const Timestamp& timestamp)
{
    Event& event = m_pendingEvent.event;
    if (m_state == State::Open) {
        // CMSScavengeBeforeRemark nests a complete Young GC record in the remark. Before JDK 8 and without
        // PrintGCDetails, "[GC [GC" is the only indication.
        const bool isUndetailedNestedRecord = event.kind == EventKind::Young
            && record.kind == EventKind::Young && m_pendingEvent.collector == Collector::Unknown
            && event.cause == StringId::None && event.location == builder.getLocation();
        const bool isInsideRemark
            = event.kind == EventKind::Remark && m_pendingEvent.collector == Collector::Cms;
        // JDK 5 wraps that record in a phase, and titles it "Full GC".
        if (isInsideRemark && m_openBrackets.size() == 2
            && builder.getString(m_openBrackets.back().name) == "Scavenge-Before-Remark") {
            pushBracket({true, std::nullopt, StringId::None});
            return;
        }
        if (m_openBrackets.size() == 1 && !event.occupancy[MemoryPool::Heap].hasAnyValue()
            && (isInsideRemark || isUndetailedNestedRecord)) {
            event.kind = record.kind == EventKind::Full ? EventKind::Full : EventKind::Remark;
            m_pendingEvent.collector = Collector::Cms;
            pushBracket({true, std::nullopt, StringId::None});
            return;
        }
        builder.markLineUnrecognised(event.location, true);
    }
    flush(builder);
    m_pendingEvent.reset(Format::legacy);
    m_pendingEvent.timestamp = resolveTimestamp(timestamp);
    m_pendingEvent.collector = record.collector;
    event.kind = record.kind;
    event.gcId = takeRecordId(builder);
    event.cause = builder.internString(record.cause);
    event.location = builder.getLocation();
    m_openBrackets.clear();
    pushBracket({true, std::nullopt, StringId::None});
    m_state = State::Open;
    m_hasSeenRecord = true;
}

void LegacyParser::consumeToken(LogBuilder& builder, const RecordId& recordId)
{
    m_recordId = recordId.id;
    m_recordIdLocation = builder.getLocation();
}

void LegacyParser::consumeToken(LogBuilder& /*builder*/, const RecordStartMarker& /*marker*/)
{
    m_hasStartRecords = true;
}

void LegacyParser::consumeToken(LogBuilder& builder, const CompleteRecord& record, const Timestamp& timestamp)
{
    // With G1, this record may be printed between a pause and its detail lines, so do not flush the pause.
    if (record.collector != Collector::G1)
        flush(builder);
    discardSplitRecord(builder);
    m_singleTokenEvent.reset(Format::legacy);
    m_singleTokenEvent.timestamp = timestamp.isFromJvm() ? timestamp : resolveTimestamp(timestamp);
    m_singleTokenEvent.isEndTimestamp = record.isEndTimestamp || m_hasStartRecords;
    m_singleTokenEvent.collector = record.collector;
    Event& event = m_singleTokenEvent.event;
    event.kind = record.kind;
    event.gcId = takeRecordId(builder);
    event.markers = record.markers;
    event.name = builder.internString(record.name);
    event.duration = record.duration;
    event.location = builder.getLocation();
    m_expectsSizesToken = record.hasOccupancy;
    m_expectsRecordEnd = !record.duration.hasValue();
    if (!record.hasOccupancy && !m_expectsRecordEnd)
        builder.add(m_singleTokenEvent);
}

void LegacyParser::consumeToken(LogBuilder& builder, const SplitRecordEnded& ended)
{
    if (!std::exchange(m_expectsRecordEnd, false))
        return;
    builder.countLineAsParsed();
    m_singleTokenEvent.event.duration = ended.duration;
    m_singleTokenEvent.event.occupancy[MemoryPool::Heap] = ended.heap;
    builder.add(m_singleTokenEvent);
}

void LegacyParser::discardSplitRecord(LogBuilder& builder)
{
    if (std::exchange(m_expectsRecordEnd, false))
        builder.markLineUnrecognised(m_singleTokenEvent.event.location,
                                     isPause(m_singleTokenEvent.event.kind));
}

void LegacyParser::consumeToken(LogBuilder& builder, const SectionOpened& section)
{
    pushBracket({false, section.pool, builder.internString(section.name)});
    m_hasPermGen |= section.isPermGen;
    if (m_state != State::Open)
        return;
    if (section.collector != Collector::Unknown
        && (section.pool == MemoryPool::Old || m_pendingEvent.collector == Collector::Unknown))
        m_pendingEvent.collector = section.collector;
    // "[GC [ParNew ...][CMS ...]" is a Full GC, regardless of its title.
    if (section.pool == MemoryPool::Old)
        m_pendingEvent.event.kind = EventKind::Full;
}

void LegacyParser::consumeToken(LogBuilder& /*builder*/, const OccupancyToken& occupancy)
{
    // JDK 6's "[ 169M->162M(256M)]" after a G1 pause, separated from its "[" by another thread's output.
    if (m_state == State::Closed && m_openBrackets.empty() && m_pendingEvent.collector == Collector::G1
        && !occupancy.isSingleValue && !m_pendingEvent.event.occupancy[MemoryPool::Heap].hasAnyValue())
        m_pendingEvent.event.occupancy[MemoryPool::Heap] = occupancy.occupancy;
    if (m_openBrackets.empty() || m_state == State::Idle)
        return;
    const Bracket& innermost = m_openBrackets.back();
    Event& event = m_pendingEvent.event;
    if (!innermost.isRecord && !innermost.pool)
        return;
    // Keep the first sizes: a remark repeats the result of its nested Young GC as a single occupancy value.
    if (OccupancyChange& sizes = event.occupancy[innermost.pool.value_or(MemoryPool::Heap)];
        !sizes.hasAnyValue())
        sizes = occupancy.occupancy;
    if (occupancy.isSingleValue && innermost.isRecord && event.kind == EventKind::Young) {
        // "[GC 46468K(83008K), 0.0012 secs]" is a CMS initial mark or remark; the log does not say which.
        event.kind = EventKind::OtherPause;
        m_pendingEvent.collector = Collector::Cms;
    }
}

void LegacyParser::consumeToken(LogBuilder& builder, const BracketClosed& closingBracket)
{
    if (m_openBrackets.empty()) {
        // A log may start inside a record. After the first record, an unmatched closing bracket means that
        // the start of a pause record is missing.
        if (m_hasSeenRecord && closingBracket.duration.hasValue())
            builder.markLineUnrecognised(builder.getLocation(), true);
        return;
    }
    const Bracket bracket = m_openBrackets.back();
    m_openBrackets.pop_back();
    if (m_state != State::Open)
        return;
    if (!m_openBrackets.empty()) {
        if (m_openBrackets.size() == 1 && bracket.name != StringId::None)
            m_pendingEvent.add(Phase{bracket.name, closingBracket.duration});
    } else if (closingBracket.duration.hasValue()) {
        m_pendingEvent.event.duration = closingBracket.duration;
        m_state = State::Closed;
    } else {
        builder.markLineUnrecognised(m_pendingEvent.event.location, true);
        m_state = State::Idle;
    }
}

void LegacyParser::consumeToken(LogBuilder& builder, const EventKindOverride& kindOverride)
{
    // A CMS Full GC record can contain the text of a remark.
    if (m_state != State::Open || m_pendingEvent.event.kind == EventKind::Full)
        return;
    if (kindOverride.collector == Collector::Cms || m_pendingEvent.collector == Collector::G1) {
        m_pendingEvent.event.kind = kindOverride.kind;
        m_pendingEvent.event.name = builder.internString(kindOverride.name);
        m_pendingEvent.collector = kindOverride.collector;
    }
}

void LegacyParser::consumeToken(LogBuilder& builder, const PoolOccupancy& sizes)
{
    PerMemoryPool<OccupancyChange>& eventSizes = m_pendingEvent.event.occupancy;
    if (std::exchange(m_expectsSizesToken, false)) {
        m_singleTokenEvent.event.occupancy[sizes.pool] = sizes.occupancy;
        builder.add(m_singleTokenEvent);
    } else if (m_state != State::Idle
               && !(m_pendingEvent.collector == Collector::Cms
                    && eventSizes[MemoryPool::Young].hasAnyValue())) {
        eventSizes[sizes.pool] = sizes.occupancy;
        if (m_state == State::Closed)
            m_pendingEvent.collector = Collector::G1;
    }
}

void LegacyParser::consumeToken(LogBuilder& builder, const PhaseTime& phase)
{
    if (m_state != State::Idle && m_openBrackets.size() <= 1 && phase.duration > 0s)
        m_pendingEvent.add(Phase{builder.internString(phase.name), phase.duration});
}

void LegacyParser::consumeToken(LogBuilder& /*builder*/, Marker marker)
{
    if (m_state == State::Open)
        m_pendingEvent.event.markers.add(marker);
}

void LegacyParser::consumeToken(LogBuilder& builder, const CpuTimes& cpu)
{
    if (m_state != State::Closed)
        return;
    m_pendingEvent.event.cpu = cpu;
    flush(builder);
}

void LegacyParser::consumeToken(LogBuilder& /*builder*/, const Tenuring& tenuring)
{
    if (m_state == State::Open)
        m_pendingEvent.event.tenuring = tenuring;
}

void LegacyParser::consumeToken(LogBuilder& /*builder*/, const AgeTableEntry& entry)
{
    if (m_state == State::Open)
        m_pendingEvent.add(entry);
}

void LegacyParser::finalizeOccupancy()
{
    PerMemoryPool<OccupancyChange>& sizes = m_pendingEvent.event.occupancy;
    // In "[DefNew ...][Tenured ...]", the young generation sizes are from before the Full GC emptied it.
    if (m_pendingEvent.collector != Collector::Parallel && sizes[MemoryPool::Young].hasAnyValue()
        && sizes[MemoryPool::Old].hasAnyValue())
        sizes[MemoryPool::Young].usedAfter
            = EventTable::subtractOccupancy(sizes[MemoryPool::Heap], sizes[MemoryPool::Old]).usedAfter;
    // The value in parentheses is the reserved size for Metaspace, but the committed size for PermGen.
    if (!m_hasPermGen)
        sizes[MemoryPool::Metaspace].committed = {};
}

void LegacyParser::flush(LogBuilder& builder)
{
    if (m_state != State::Closed)
        return;
    m_state = State::Idle;
    finalizeOccupancy();
    builder.add(m_pendingEvent);
    builder.getCurrentRun().jvm.hasPermGen |= std::exchange(m_hasPermGen, false);
}

void LegacyParser::resetState(LogBuilder& builder)
{
    if (m_state == State::Open) {
        const SourceLocation position = m_pendingEvent.event.location;
        builder.addWarning(fmt::format("The log is truncated inside the {} pause that starts on line {}. The "
                                       "pause has no duration and is not counted.",
                                       toString(m_pendingEvent.event.kind), position.lineNumber),
                           false);
    }
    flush(builder);
    discardSplitRecord(builder);
    m_state = State::Idle;
    m_openBrackets.clear();
    m_detachedTimestamp = {};
    m_hasStartRecords = m_hasSeenRecord = false;
}

} // namespace gclens::legacy
