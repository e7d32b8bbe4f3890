#include "jfr/gc/gc_events.h"

#include "jfr/gc/collection.h"
#include "logparse/formats/common/pause_names.h"

namespace gclens::jfr {
namespace {

/// Removes a qualifier such as " (unload classes)", as the parser of GC logs does.
std::string_view removeQualifiers(std::string_view name)
{
    return name.substr(0, name.find(" ("));
}

/// Returns the kind of a collection that is one pause.
std::optional<EventKind> classifyCollection(std::string_view collectorName)
{
    if (std::ranges::contains(std::array{"DefNew", "ParNew", "ParallelScavenge", "G1New"}, collectorName))
        return EventKind::Young;
    if (std::ranges::contains(std::array{"SerialOld", "ParallelOld", "G1Full", "PSMarkSweep"}, collectorName))
        return EventKind::Full;
    return std::nullopt;
}

/// Returns the name that the pause has in a unified log.
std::string_view normalisePauseName(std::string_view name)
{
    static constexpr std::pair<std::string_view, std::string_view> aliases[] = {
        {"Initial Mark", "Pause Initial Mark"},
        {"Final Mark", "Pause Remark"}, // CMS.
        {"GC remark", "Pause Remark"},
        {"GC cleanup", "Pause Cleanup"}, // G1 in JDK 8.
    };
    const auto* alias
        = std::ranges::find(aliases, name, &std::pair<std::string_view, std::string_view>::first);
    return alias == std::end(aliases) ? name : alias->second;
}

GcEvent makeGcEvent(EventKind kind, const RecordedEvent& source, Count gcId = {})
{
    return {{.kind = kind, .gcId = gcId, .start = source.time, .duration = source.duration}};
}

class GcEventBuilder {
public:
    GcEventBuilder(const Recording& recording, const JvmInfo& jvm)
        : m_recording(recording)
        , m_jvm(jvm)
    {
    }

    std::vector<GcEvent> buildEvents()
    {
        const bool hasPauseEvents = !m_recording.findEvents(EventType::Pause).empty();
        for (const auto& [gcId, collection] : groupByGcId(m_recording)) {
            const bool isOnePause = classifyCollection(collection.getCollectorName()).has_value();
            for (const RecordedEvent* pause : collection.findEvents(
                     hasPauseEvents || !isOnePause ? EventType::Pause : EventType::GarbageCollection))
                addPause(collection, *pause);
            addConcurrentPhases(collection);
            if (!isOnePause)
                addCycle(collection);
        }
        sortEvents();
        if (m_jvm.collector == Collector::Cms)
            markConcurrentModeFailures();
        if ((m_jvm.collector == Collector::Serial || m_jvm.collector == Collector::Cms)
            && m_jvm.getMajorVersion().value_or(13) < 13)
            mergeNestedFullGcs();
        for (const RecordedEvent& stall : m_recording.findEvents(EventType::AllocationStall)) {
            GcEvent& event = m_events.emplace_back(makeGcEvent(EventKind::Stall, stall));
            event.event.markers = Marker::AllocationStall;
        }
        if (m_recording.findEvents(EventType::GarbageCollection).empty())
            addHeapSamples();
        m_events.append_range(buildSafepoints(m_recording));
        sortEvents();
        return std::move(m_events);
    }

private:
    void sortEvents()
    {
        std::ranges::stable_sort(m_events, {},
                                 [](const GcEvent& event) { return event.getEndTime().getCount(); });
    }

    void addPause(const Collection& collection, const RecordedEvent& source)
    {
        GcEvent pause = makeGcEvent(EventKind::OtherPause, source, collection.getGcId());
        Event& event = pause.event;
        const std::string_view cause = collection.findText(EventType::GarbageCollection, "cause");
        const std::string_view name = normalisePauseName(m_recording.getText(source, "name"));
        if (name.starts_with("Pause ")) {
            const common::PauseType type = common::classifyPause(name.substr(6));
            event.kind = type.kind;
            pause.name = event.kind <= EventKind::Full ? "" : removeQualifiers(name);
            if (common::isShenandoahOldGenMarked(type, name))
                event.markers.add(Marker::OldGenMarked);
            if (m_jvm.collector == Collector::Zgc || m_jvm.collector == Collector::Shenandoah)
                pause.cause = cause;
        } else {
            event.kind = classifyCollection(collection.getCollectorName()).value_or(EventKind::OtherPause);
            pause.cause = cause;
        }
        if (event.kind == EventKind::Young) {
            const std::string_view type = collection.findText(EventType::G1Collection, "type");
            event.kind = type == "Mixed" ? EventKind::Mixed : event.kind;
            pause.name = type == "Concurrent Start" ? g1_pause_names::concurrentStart
                : type == "Initial Mark"  ? (m_jvm.getMajorVersion() >= 11 ? g1_pause_names::concurrentStart
                                                                           : g1_pause_names::initialMark)
                : type == "Prepare Mixed" ? g1_pause_names::prepareMixed
                                          : "";
            collection.applyTenuring(pause);
            if (!collection.findEvents(EventType::PromotionFailure).empty())
                event.markers.add(Marker::PromotionFailure);
        }
        if (event.kind <= EventKind::Full || event.kind == EventKind::Degenerated)
            collection.applySizes(event);
        collection.applyPauseDetails(pause);
        m_events.push_back(std::move(pause));
    }

    void addConcurrentPhases(const Collection& collection)
    {
        Duration previousEndTime;
        for (const RecordedEvent* source : collection.findEvents(EventType::ConcurrentPhase)) {
            // Shenandoah records the task of a phase as another phase within it.
            if (source->getEndTime() <= previousEndTime)
                continue;
            previousEndTime = source->getEndTime();
            GcEvent& phase
                = m_events.emplace_back(makeGcEvent(EventKind::Concurrent, *source, collection.getGcId()));
            phase.name = removeQualifiers(m_recording.getText(*source, "name"));
            if (m_jvm.collector == Collector::Cms && phase.name == "Concurrent Reset")
                phase.event.markers = Marker::OldGenMarked;
        }
    }

    void addCycle(const Collection& collection)
    {
        const auto sources = collection.findEvents(EventType::GarbageCollection);
        const auto pauses = collection.findEvents(EventType::Pause);
        const auto phases = collection.findEvents(EventType::ConcurrentPhase);
        const auto hasName = [&](std::span<const RecordedEvent* const> events, std::string_view prefix) {
            return std::ranges::any_of(events, [&](const RecordedEvent* event) {
                return m_recording.getText(*event, "name").starts_with(prefix);
            });
        };
        if (sources.empty() || hasName(pauses, "Pause Degenerated") || hasName(pauses, "Pause Full")
            || (m_jvm.collector == Collector::Cms && !phases.empty()))
            return;
        GcEvent& cycle
            = m_events.emplace_back(makeGcEvent(EventKind::Cycle, *sources.front(), collection.getGcId()));
        const std::string_view collectorName = collection.getCollectorName();
        cycle.name = "Concurrent Cycle";
        if (m_jvm.collector == Collector::G1) {
            cycle.name = phases.empty() || hasName(phases, "Concurrent Scan Root") || !pauses.empty()
                ? "Concurrent Mark Cycle"
                : "Concurrent Undo Cycle";
        } else if (m_jvm.collector == Collector::Cms) {
            // JDK 8 records no concurrent phases.
            cycle.event.markers = hasName(pauses, "Final Mark") ? Markers(Marker::OldGenMarked) : Markers();
        } else {
            collection.applySizes(cycle.event);
        }
        if (m_jvm.collector == Collector::Zgc) {
            cycle.name = collectorName == "ZGC Minor" ? "Minor Collection"
                : collectorName == "ZGC Major"        ? "Major Collection"
                                                      : "Garbage Collection";
            cycle.cause = collection.findText(EventType::GarbageCollection, "cause");
            // A cycle that the JVM's exit aborts has reclaimed nothing.
            const bool isAborted = !pauses.empty() && !hasName(pauses, "Pause Relocate Start");
            cycle.event.markers = isAborted    ? Marker::Aborted
                : collectorName == "ZGC Minor" ? Markers()
                                               : Marker::OldGenMarked;
        }
    }

    /// The event has the id of the cycle, and is recorded during the Full GC that replaces the cycle, or just
    /// before.
    void markConcurrentModeFailures()
    {
        auto pause = m_events.begin();
        for (const RecordedEvent& failure : m_recording.findEvents(EventType::ConcurrentModeFailure)) {
            pause = std::find_if(pause, m_events.end(), [&](const GcEvent& event) {
                return event.event.kind == EventKind::Full && event.getEndTime() >= failure.time;
            });
            if (pause == m_events.end())
                return;
            const GcCause cause = parseGcCause(pause->cause);
            const bool isRequested = isExplicitGc(cause) || isCausedByTool(cause) || cause == GcCause::Jvmti;
            pause->event.markers.add(isRequested ? Marker::ConcurrentModeInterrupted
                                                 : Marker::ConcurrentModeFailure);
        }
    }

    /// Up to JDK 12, a GC log has one pause for a Young GC and a Full GC in the same safepoint.
    void mergeNestedFullGcs()
    {
        constexpr Duration maxGap = 2ms;
        const auto operations = m_recording.findEvents(EventType::VmOperation);
        std::vector<GcEvent> events;
        std::size_t youngIndex = m_events.size();
        for (GcEvent& full : m_events) {
            GcEvent* young = youngIndex < events.size() && full.event.kind == EventKind::Full
                ? &events[youngIndex]
                : nullptr;
            if (isPause(full.event.kind))
                youngIndex = full.event.kind == EventKind::Young ? events.size() : m_events.size();
            // The operation is missing if it was shorter than the threshold.
            const auto next = std::ranges::partition_point(operations, [&](const RecordedEvent& operation) {
                return operation.time <= full.event.start;
            });
            const bool hasOperation
                = next != operations.begin() && next[-1].getEndTime() >= full.getEndTime();
            if (!young
                || !(hasOperation
                         ? next[-1].time <= young->event.start
                         : full.event.start - young->getEndTime() < maxGap && full.cause == young->cause)) {
                events.push_back(std::move(full));
                continue;
            }
            full.event.duration = full.getEndTime() - young->event.start;
            full.event.start = young->event.start;
            full.event.gcId = young->event.gcId;
            full.event.markers.add(young->event.markers);
            full.event.occupancy[MemoryPool::Heap].usedBefore
                = young->event.occupancy[MemoryPool::Heap].usedBefore;
            *young = std::move(full);
        }
        m_events = std::move(events);
    }

    /// async-profiler records the heap around each GC, but not the GC.
    void addHeapSamples()
    {
        for (const RecordedEvent& summary : m_recording.findEvents(EventType::HeapSummary)) {
            Event& sample
                = m_events.emplace_back(Event{.kind = EventKind::Sample, .start = summary.time}).event;
            sample.occupancy[MemoryPool::Heap] = {summary.getSize("heapUsed"), summary.getSize("heapUsed"),
                                                  summary.getSize("heapSpace.committedSize")};
        }
    }

    const Recording& m_recording;
    const JvmInfo& m_jvm;
    std::vector<GcEvent> m_events;
};

} // namespace

std::vector<GcEvent> buildGcEvents(const Recording& recording, const JvmInfo& jvm)
{
    return GcEventBuilder(recording, jvm).buildEvents();
}

std::vector<GcEvent> buildSafepoints(const Recording& recording)
{
    std::vector<GcEvent> safepoints;
    DenseIndex<1> safepointIds;
    // The two events have separate thresholds, so either can be missing.
    for (const EventType type : {EventType::SafepointBegin, EventType::VmOperation}) {
        for (const RecordedEvent& source : recording.findEvents(type)) {
            if (source.getNumber("safepoint") == 0) // A handshake stops one thread at a time.
                continue;
            const auto [index, isNew]
                = safepointIds.insertKey({std::bit_cast<std::uint64_t>(source.getNumber("safepointId"))});
            if (isNew)
                safepoints.push_back(makeGcEvent(EventKind::Safepoint, source));
            GcEvent& safepoint = safepoints[index];
            safepoint.event.duration
                = safepoint.event.duration.clampMin(source.getEndTime() - safepoint.event.start);
            if (type == EventType::SafepointBegin)
                safepoint.event.timeToSafepoint = source.duration;
            else if (safepoint.cause.empty())
                safepoint.cause = recording.getText(source, "operation");
        }
    }
    return safepoints;
}

} // namespace gclens::jfr
