#include "logparse/formats/unified/unified_parser.h"

namespace gclens::unified {

void UnifiedParser::consumeToken(LogBuilder& builder, const GcId& id)
{
    m_line.position = builder.getLocation();
    m_line.timestamp = id.timestamp;
    m_line.cause = StringId::None;
    m_line.heap = {};
    if (getCurrentCollection().id != id.id)
        selectGcId(builder, id.id);
    SourceInfo& source = builder.getSource();
    if (!(source.lowestGcId && id.id >= source.lowestGcId))
        source.lowestGcId = id.id;
    if (id.id > source.highestGcId)
        source.highestGcId = id.id;
}

void UnifiedParser::selectGcId(LogBuilder& builder, std::int64_t id)
{
    // Evict the least recently used entry. One with an open cycle is evicted only if all entries have one.
    const auto computeRetentionPriority = [](const Collection& collection) {
        return collection.lastAccessSequence | (collection.cycleStartInfo ? std::uint64_t{1} << 63U : 0);
    };
    std::size_t evictedIndex = 0;
    for (std::size_t index = 0; index < m_collections.size(); ++index) {
        Collection& collection = m_collections[index];
        if (collection.id == id) {
            m_currentIndex = index;
            collection.lastAccessSequence = ++m_accessSequence;
            return;
        }
        if (computeRetentionPriority(collection) < computeRetentionPriority(m_collections[evictedIndex]))
            evictedIndex = index;
    }
    m_currentIndex = evictedIndex;
    Collection& collection = getCurrentCollection();
    // A pause that is still open several GCs later has lost its end line, or the duration on that line.
    if (const std::optional<StartInfo>& startInfo = m_pauses[collection.pauseIndex].startInfo;
        collection.isPauseInitialized && collection.id >= 0 && startInfo) [[unlikely]]
        builder.markLineUnrecognised(startInfo->position, true);
    collection.id = id;
    collection.lastAccessSequence = ++m_accessSequence;
    collection.isPauseInitialized = false;
    collection.cycleStartInfo.reset();
    collection.cycleCause = StringId::None;
    collection.zgcTable.reset();
}

UnifiedParser::OpenPause& UnifiedParser::getOpenPause(Collection& collection)
{
    OpenPause& pause = m_pauses[collection.pauseIndex];
    if (!std::exchange(collection.isPauseInitialized, true)) {
        pause.pendingEvent.reset(Format::unified);
        pause.startInfo.reset();
        pause.regions = {};
    }
    return pause;
}

void UnifiedParser::consumeToken(LogBuilder& builder, const Cause& cause)
{
    m_line.cause = builder.internString(cause.text);
}

void UnifiedParser::consumeToken(LogBuilder& builder, const SummaryOccupancy& summary)
{
    m_line.heap = summary.occupancy;
    // The highest percentage has the smallest rounding error.
    if (summary.percentBefore > m_maxZgcPercent && summary.percentBefore <= 100) [[unlikely]] {
        m_maxZgcPercent = summary.percentBefore;
        builder.getCurrentRun().jvm.estimatedMaxHeap
            = summary.occupancy.usedBefore * (100 / static_cast<double>(m_maxZgcPercent));
    }
}

void UnifiedParser::consumeToken(LogBuilder& /*builder*/, const RegionCounts& regions)
{
    getCurrentPause().regions.add(regions);
}

void UnifiedParser::consumeToken(LogBuilder& /*builder*/, const ZgcTableRow& row)
{
    getZgcTable().add(row);
}

void UnifiedParser::consumeToken(LogBuilder& /*builder*/, const PauseCollector& pauseCollector)
{
    getCurrentPause().pendingEvent.collector = pauseCollector.collector;
}

void UnifiedParser::consumeToken(LogBuilder& /*builder*/, const PauseFormat& pauseFormat)
{
    getCurrentPause().pendingEvent.format = pauseFormat.format;
}

void UnifiedParser::consumeToken(LogBuilder& builder, const PoolOccupancy& sizes)
{
    if (!hasIdOnCurrentLine(builder))
        return;
    if (sizes.pool == MemoryPool::Metaspace && !sizes.occupancy.usedBefore.hasValue())
        getZgcTable().setMetaspace(sizes.occupancy);
    else
        getCurrentPause().pendingEvent.event.occupancy[sizes.pool] = sizes.occupancy;
}

void UnifiedParser::consumeToken(LogBuilder& builder, const PhaseTime& phase)
{
    if (hasIdOnCurrentLine(builder) && phase.duration > 0s)
        getCurrentPause().pendingEvent.add(Phase{builder.internString(phase.name), phase.duration});
}

void UnifiedParser::consumeToken(LogBuilder& builder, Marker marker)
{
    // JDK 11 prints "Promotion failed" without an id.
    getOpenPause(m_collections[hasIdOnCurrentLine(builder) ? m_currentIndex : m_lastOpenedIndex])
        .pendingEvent.event.markers.add(marker);
}

void UnifiedParser::consumeToken(LogBuilder& builder, const CpuTimes& cpu)
{
    if (hasIdOnCurrentLine(builder) && m_deferredPauseId == getCurrentCollection().id
        && !getDeferredPause().event.cpu.user.hasValue())
        getDeferredPause().event.cpu = cpu;
}

void UnifiedParser::consumeToken(LogBuilder& builder, const Tenuring& tenuring)
{
    if (hasIdOnCurrentLine(builder))
        getCurrentPause().pendingEvent.event.tenuring = tenuring;
}

void UnifiedParser::consumeToken(LogBuilder& builder, const AgeTableEntry& entry)
{
    if (hasIdOnCurrentLine(builder))
        getCurrentPause().pendingEvent.add(entry);
}

void UnifiedParser::consumeToken(LogBuilder& builder, const Title& title)
{
    if (title.kind == EventKind::Cycle && title.collector == Collector::Zgc)
        getCurrentCollection().cycleCause = m_line.cause;
    if (title.isEndLine && isPause(title.kind)) {
        closePause(builder, title);
    } else if (title.isEndLine) {
        closeConcurrent(builder, title);
    } else if (isPause(title.kind)) {
        getCurrentPause().startInfo = StartInfo{m_line.timestamp, m_line.position};
        m_lastOpenedIndex = m_currentIndex;
    } else {
        getCurrentCollection().cycleStartInfo = StartInfo{m_line.timestamp, m_line.position};
    }
}

void UnifiedParser::closePause(LogBuilder& builder, const Title& title)
{
    OpenPause& openPause = getCurrentPause();
    PendingEvent& pause = openPause.pendingEvent;
    Event& event = pause.event;
    const std::optional<StartInfo>& startInfo = openPause.startInfo;
    pause.isEndTimestamp = !startInfo || startInfo->timestamp.isFromPrefix;
    pause.timestamp = pause.isEndTimestamp ? m_line.timestamp : startInfo->timestamp;
    if (title.collector != Collector::Unknown)
        pause.collector = title.collector;
    pause.gcId = getCurrentCollection().id;
    event.gcId = pause.gcId;
    event.kind = title.kind;
    event.markers.add(title.markers);
    event.name = builder.internString(title.name);
    event.cause = m_line.cause != StringId::None ? m_line.cause : getCurrentCollection().cycleCause;
    event.duration = title.duration;
    event.location = startInfo ? startInfo->position : m_line.position;
    finalizeOccupancy(builder, openPause);
    trackCmsCycle(builder, event, pause.collector);

    if (enclosesDeferredPause(builder, event))
        mergeDeferredPause(pause);
    else
        flush(builder);
    Collection& collection = getCurrentCollection();
    std::swap(m_deferredPauseIndex, collection.pauseIndex);
    m_deferredPauseId = collection.id;
    collection.isPauseInitialized = false;
}

void UnifiedParser::finalizeOccupancy(LogBuilder& builder, OpenPause& openPause)
{
    PendingEvent& pause = openPause.pendingEvent;
    PerMemoryPool<OccupancyChange>& sizes = pause.event.occupancy;
    sizes[MemoryPool::Heap] = m_line.heap;
    if (const PauseRegions& regions = openPause.regions; regions.isComplete()) {
        pause.collector = Collector::G1;
        const Bytes loggedRegionSize = builder.getCurrentRun().jvm.regionSize;
        if (const Bytes size = loggedRegionSize.hasValue()
                ? loggedRegionSize
                : m_regionSizeEstimator.updateEstimate(regions, m_line.heap.usedBefore);
            size.hasValue())
            regions.applyToEvent(pause.event, size);
        return;
    }
    if (!sizes[MemoryPool::Young].usedAfter.hasValue())
        return;
    // Generation sizes are in kilobytes, so their sum is more precise than the heap size in megabytes. Use it
    // only if the two match, which shows that the generation sizes are from this pause.
    const OccupancyChange young = sizes[MemoryPool::Young];
    const OccupancyChange old = sizes[MemoryPool::Old];
    const OccupancyChange sum{young.usedBefore + old.usedBefore, young.usedAfter + old.usedAfter,
                              young.committed + old.committed};
    const auto isWithinRoundingError = [](Bytes exact, Bytes rounded) {
        return exact - rounded < mebibytes(2) && rounded - exact < mebibytes(2);
    };
    if (isWithinRoundingError(sum.usedAfter, m_line.heap.usedAfter)
        && isWithinRoundingError(sum.usedBefore, m_line.heap.usedBefore)) {
        sizes[MemoryPool::Heap] = sum;
        sizes[MemoryPool::Old] = {}; // EventTable derives it as heap minus young generation.
    }
}

// CMS reports a concurrent mode failure only at debug level. Infer it from a Full GC during a cycle.
void UnifiedParser::trackCmsCycle(LogBuilder& builder, Event& pause, Collector collector)
{
    if (pause.kind == EventKind::InitialMark && collector == Collector::Cms) {
        m_isCmsCycleActive = true;
    } else if (pause.kind == EventKind::Full && std::exchange(m_isCmsCycleActive, false)
               && !pause.markers.contains(Marker::ConcurrentModeInterrupted)
               && !pause.markers.contains(Marker::ConcurrentModeFailure)) {
        const GcCause cause = builder.getGcCause(pause.cause);
        const bool isRequested = isExplicitGc(cause) || isCausedByTool(cause) || cause == GcCause::Jvmti;
        pause.markers.add(isRequested ? Marker::ConcurrentModeInterrupted : Marker::ConcurrentModeFailure);
    }
}

// In JDK 9 to about 11, Serial and CMS nest a Full GC in a Young GC, and CMS nests a Young GC
// in its remark. The inner pause has the higher id and closes first.
bool UnifiedParser::enclosesDeferredPause(LogBuilder& builder, const Event& pause)
{
    if (!m_deferredPauseId || *m_deferredPauseId <= getCurrentCollection().id
        || getDeferredPause().event.duration > pause.duration)
        return false;
    if (pause.kind == EventKind::Young)
        return getDeferredPause().event.kind == EventKind::Full
            && *m_deferredPauseId == getCurrentCollection().id + 1;
    return pause.kind == EventKind::Remark
        && builder.getGcCause(getDeferredPause().event.cause) == GcCause::CmsFinalRemark;
}

void UnifiedParser::mergeDeferredPause(PendingEvent& outer)
{
    const Event& inner = getDeferredPause().event;
    Event& event = outer.event;
    if (inner.kind == EventKind::Full)
        event.kind = EventKind::Full;
    event.markers.add(inner.markers);
    event.cause = inner.cause;
    event.location = std::min(event.location, inner.location);
    if (!event.occupancy[MemoryPool::Young].hasAnyValue() && inner.occupancy[MemoryPool::Young].hasAnyValue())
        event.occupancy = inner.occupancy;
    if (outer.collector == Collector::Unknown)
        outer.collector = getDeferredPause().collector;
    for (const Phase& phase : getDeferredPause().phases)
        outer.add(phase);
}

void UnifiedParser::closeConcurrent(LogBuilder& builder, const Title& title)
{
    // The CMS thread can log between the end of a nested pause and the end of the enclosing pause.
    const bool isDeferredPausePossiblyNested = getDeferredPause().event.kind == EventKind::Full
        && m_deferredPauseId > getCurrentCollection().id && !m_line.heap.hasAnyValue();
    if (!isDeferredPausePossiblyNested)
        flush(builder);
    if (title.name == "Concurrent Sweep")
        m_isCmsCycleActive = false;

    m_concurrentEvent.reset(Format::unified);
    m_concurrentEvent.timestamp = m_line.timestamp;
    m_concurrentEvent.gcId = getCurrentCollection().id;
    m_concurrentEvent.isEndTimestamp = true;
    m_concurrentEvent.collector = title.collector;
    Event& event = m_concurrentEvent.event;
    event.gcId = m_concurrentEvent.gcId;
    event.kind = title.kind;
    event.markers = title.markers;
    event.name = builder.internString(title.name);
    event.cause = m_line.cause;
    event.duration = title.duration;
    event.location = m_line.position;
    event.occupancy[MemoryPool::Heap] = m_line.heap;
    if (title.collector == Collector::Zgc) {
        if (const auto startInfo = std::exchange(getCurrentCollection().cycleStartInfo, std::nullopt)) {
            event.location = startInfo->position;
            if (!m_line.timestamp.isFromPrefix) {
                event.duration
                    = event.duration.valueOr(m_line.timestamp.elapsed - startInfo->timestamp.elapsed)
                          .valueOr(m_line.timestamp.date - startInfo->timestamp.date)
                          .clampMin(0s);
            }
        }
        if (m_line.heap.hasAnyValue())
            getZgcTable().applyToEvent(event);
    }
    builder.add(m_concurrentEvent);
}

void UnifiedParser::flush(LogBuilder& builder)
{
    if (std::exchange(m_deferredPauseId, std::nullopt))
        builder.add(getDeferredPause());
}

void UnifiedParser::resetState(LogBuilder& builder)
{
    flush(builder);
    for (Collection& collection : m_collections) {
        collection.id = -1;
        collection.cycleStartInfo.reset();
    }
    m_regionSizeEstimator = {};
    m_maxZgcPercent = 0;
    m_isCmsCycleActive = false;
}

} // namespace gclens::unified
