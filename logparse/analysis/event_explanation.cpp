#include "logparse/analysis/event_explanation.h"

#include "core/formatting.h"
#include "logparse/analysis/pause_comparison.h"

#include <fmt/format.h>

namespace gclens {
namespace {

std::string_view describeEventKind(EventKind kind)
{
    switch (kind) {
    case EventKind::Young: return "It collected the young generation, where new objects are allocated.";
    case EventKind::Mixed:
        return "It collected the young generation and the old generation regions with the least live data.";
    case EventKind::Full: return "It collected the entire heap, which is the slowest kind of GC.";
    case EventKind::InitialMark:
        return "It started the marking of live objects, which continues concurrently.";
    case EventKind::Remark: return "It completed the concurrent marking of live objects.";
    case EventKind::Cleanup:
        return "It updated the collector's liveness data at the end of a concurrent cycle.";
    case EventKind::Relocate: return "It synchronised all threads for the concurrent relocation of objects.";
    case EventKind::Degenerated:
        return "An allocation failed during a concurrent cycle, so the cycle completed in a stop-the-world "
               "pause.";
    case EventKind::OtherPause:
        return "It was a collector phase that requires all application threads to be stopped.";
    case EventKind::Concurrent: return "This phase ran concurrently and did not pause the application.";
    case EventKind::Cycle: return "This collection ran concurrently, except for its short pauses.";
    case EventKind::Stall:
        return "One thread was blocked waiting for the collector, while the others continued to run.";
    case EventKind::Safepoint:
        return "The JVM stopped all application threads, for a time that includes any GC pause logged "
               "directly before.";
    case EventKind::OutOfMemory:
        return "The JVM could not allocate the memory that the application requested.";
    case EventKind::StackOverflow:
        return "A thread exceeded its maximum stack size, which is not a heap problem.";
    case EventKind::Sample: return "This is a sample of the JVM's counters, not a collection.";
    }
    return {};
}

std::string describeMarkers(const GcLog& log, EventIndex row)
{
    static constexpr std::pair<Marker, std::string_view> descriptions[] = {
        {Marker::PromotionFailure,
         "The JVM reported a promotion failure: there was insufficient space to copy the surviving objects."},
        {Marker::ConcurrentModeFailure,
         "Concurrent mode failure: the old generation became full before the CMS cycle completed."},
        {Marker::ConcurrentModeInterrupted,
         "An explicit GC request interrupted a CMS cycle, which is not a heap sizing problem."},
        {Marker::Pinned, "Regions pinned by JNI critical sections could not be evacuated."},
        {Marker::Aborted, "It was aborted because the JVM was shutting down."},
    };
    const Markers markers = log.events.getMarkers(row);
    for (const auto& [marker, description] : descriptions) {
        if (markers.contains(marker))
            return std::string(description);
    }
    if (!markers.contains(Marker::OldGenFull))
        return {};
    const Bytes freeBytes = log.computeOldGenFreeBefore(row);
    return fmt::format(
        "Its inferred cause is insufficient old generation space for the expected promotion{}.",
        freeBytes.hasValue()
            ? fmt::format(": {} ({}) was free", formatKilobytes(freeBytes), formatBytes(freeBytes))
            : "");
}

std::string describeCpuAnomaly(const EventTable& events, EventIndex row)
{
    const CpuTimes cpu = events.getCpuTimes(row);
    const Duration duration = events.getDuration(row);
    if (!(duration >= CpuTimes::minMeasurableDuration))
        return {};
    if (cpu.user + cpu.sys < duration * 0.5)
        return fmt::format("used only {} of CPU time, so the GC threads were not running",
                           formatDuration(cpu.user + cpu.sys));
    return cpu.sys > cpu.user
        ? fmt::format("used {} of sys CPU time, more than its user time", formatDuration(cpu.sys))
        : "";
}

std::string describeOutlier(const GcLog& log, EventIndex row, const PauseComparison& comparison)
{
    std::string reason = describeCpuAnomaly(log.events, row);
    if (reason.empty() && comparison.hasDominantPhase())
        reason
            = fmt::format("most of the extra time is in {}", log.stringPool.getString(comparison.phaseName));
    else if (reason.empty() && comparison.survived.own.hasValue() && comparison.survived.median.hasValue())
        reason = fmt::format("{} surviving against {} {} that", formatBytes(comparison.survived.own),
                             formatBytes(comparison.survived.median),
                             comparison.isExplainedBySurvivors() ? "accounts for" : "does not account for");
    return fmt::format("It took {:.0f} times as long as the nearest pauses of its kind ({}){}{}.",
                       comparison.duration.own / comparison.duration.median.clampMin(1us),
                       formatDuration(comparison.duration.median), reason.empty() ? "" : ", and ", reason);
}

std::string describePause(const GcLog& log, EventIndex row)
{
    const EventKind kind = log.events.getKind(row);
    const GcCause cause = log.events.getGcCause(row);
    const PauseComparison comparison = compareWithNeighbours(log, row);
    if (comparison.isOutlier())
        return describeOutlier(log, row, comparison);
    if (const std::string anomaly = describeCpuAnomaly(log.events, row); !anomaly.empty())
        return fmt::format("It {}.", anomaly);
    if (isExplicitGc(cause) || isCausedByTool(cause) || isCausedByMetaspace(cause)
        || cause == GcCause::G1HumongousAllocation
        || (kind == EventKind::Full && cause != GcCause::None && cause != GcCause::G1EvacuationPause))
        return describeCause(log, row);
    if (kind == EventKind::Full || kind == EventKind::Degenerated
        || comparison.neighbourCount < PauseComparison::minNeighbourCount)
        return std::string(describeEventKind(kind));
    return fmt::format("It is no outlier: the nearest pauses of its kind took a median of {}.",
                       formatDuration(comparison.duration.median));
}

} // namespace

std::string describeCause(const GcLog& log, EventIndex row)
{
    const EventKind kind = log.events.getKind(row);
    const GcCause gcCause = log.events.getGcCause(row);
    const std::string_view cause = log.getCauseText(row);
    static constexpr std::pair<GcCause, std::string_view> descriptions[] = {
        {GcCause::G1EvacuationPause, "Eden reached the target size set by G1, which is the normal cause."},
        {GcCause::Ergonomics,
         "The JVM predicted insufficient old generation space for the promotion of the next Young GC."},
        {GcCause::SystemGc,
         "System.gc() was called by the application, a library, or the JDK to free direct buffers."},
        {GcCause::DiagnosticCommand, "It was requested with jcmd GC.run."},
        {GcCause::MetaspaceThreshold,
         "Class loading increased Metaspace usage beyond its current GC threshold."},
        {GcCause::G1HumongousAllocation, "An object of half a region or more was being allocated."},
        {GcCause::G1CompactionPause, "G1 had no free region left for an allocation."},
        {GcCause::GcLocker, "It was delayed by the GCLocker while a thread was in a JNI critical section."},
        {GcCause::HeapInspection, "A tool requested a class histogram."},
        {GcCause::HeapDump, "A tool requested a heap dump."},
        {GcCause::AllocationRate,
         "At the current allocation rate, a later start would have exhausted the heap."},
        {GcCause::Proactive,
         "The collector started a cycle proactively, because its throughput cost was low."},
        {GcCause::Warmup, "The collector was in warm-up, measuring the duration of its cycles."},
    };
    if (kind == EventKind::OutOfMemory)
        return fmt::format("Error message: \"{}\".", cause);
    if (kind == EventKind::Safepoint)
        return fmt::format("The VM operation was {}.", cause);
    if (kind == EventKind::Sample)
        return fmt::format("The cause of the last collection was \"{}\".", cause);
    if (gcCause == GcCause::AllocationFailure) {
        return kind == EventKind::Young
            ? "A new object did not fit in eden. Despite the name \"Allocation "
              "Failure\", that is the normal cause."
            : "There was insufficient free space for an allocation (\"Allocation Failure\").";
    }
    for (const auto& [describedCause, description] : descriptions) {
        if (describedCause == gcCause)
            return std::string(description);
    }
    return fmt::format("The JVM reported the cause as \"{}\".", cause);
}

std::string_view getEventKindTitle(EventKind kind, Collector collector)
{
    static constexpr std::tuple<Collector, EventKind, std::string_view> collectorTitles[] = {
        {Collector::Zgc, EventKind::InitialMark, "Pause Mark Start"},
        {Collector::Zgc, EventKind::Remark, "Pause Mark End"},
        {Collector::Zgc, EventKind::Relocate, "Pause Relocate Start"},
        {Collector::Shenandoah, EventKind::InitialMark, "Pause Init Mark"},
        {Collector::Shenandoah, EventKind::Remark, "Pause Final Mark"},
        {Collector::Shenandoah, EventKind::Relocate, "Pause Update Refs"},
        {Collector::Shenandoah, EventKind::Cleanup, "Pause Final Roots"},
    };
    for (const auto& [titleCollector, titleKind, title] : collectorTitles) {
        if (titleCollector == collector && titleKind == kind)
            return title;
    }

    switch (kind) {
    case EventKind::Young: return "Young GC";
    case EventKind::Mixed: return "Mixed GC";
    case EventKind::Full: return "Full GC";
    case EventKind::InitialMark: return "Initial mark";
    case EventKind::Remark: return "Remark";
    case EventKind::Cleanup: return "Cleanup";
    case EventKind::Relocate: return "Relocation pause";
    case EventKind::Degenerated: return "Degenerated GC";
    case EventKind::OtherPause: return "Other pause";
    case EventKind::Concurrent: return "Concurrent phase";
    case EventKind::Cycle: return "Concurrent cycle";
    case EventKind::Stall: return "Allocation stall";
    case EventKind::Safepoint: return "Safepoint";
    case EventKind::OutOfMemory: return "OutOfMemoryError";
    case EventKind::StackOverflow: return "StackOverflowError";
    case EventKind::Sample: return "Sample";
    }
    return {};
}

Collector findCommonCollector(std::span<const Run* const> runs)
{
    Collector common = Collector::Unknown;
    for (const Run* run : runs) {
        if (common == Collector::Unknown)
            common = run->jvm.collector;
        else if (run->jvm.collector != Collector::Unknown && run->jvm.collector != common)
            return Collector::Unknown;
    }
    return common;
}

std::string_view getEventTitle(const GcLog& log, EventIndex row)
{
    const EventKind kind = log.events.getKind(row);
    const std::string_view name = log.getEventName(row);
    if (name == g1_pause_names::concurrentStart)
        return "Young GC (Concurrent Start)";
    if (name == g1_pause_names::prepareMixed)
        return "Young GC (Prepare Mixed)";
    if (name == g1_pause_names::initialMark)
        return "Young GC (Initial Mark)";
    if (kind == EventKind::Stall && !log.events.getMarkers(row).contains(Marker::AllocationStall))
        return "Relocation stall";
    return name.empty() ? getEventKindTitle(kind) : name;
}

std::string formatEventTime(const GcLog& log, EventIndex row)
{
    if (const WallTime date = log.getDate(row); date.hasValue())
        return "at " + formatDate(date);
    if (const Duration uptime = log.getUptime(row); uptime.hasValue())
        return "at uptime " + formatDuration(uptime);
    return fmt::format("on line {}", log.events.getLocation(row).lineNumber);
}

std::string formatEventHeadline(const GcLog& log, EventIndex row)
{
    const Duration duration = log.events.getDuration(row);
    return fmt::format("{} {}{}", getEventTitle(log, row), formatEventTime(log, row),
                       duration.hasValue() ? ", " + formatDuration(duration) : "");
}

std::string explainEvent(const GcLog& log, EventIndex row)
{
    const EventTable& events = log.events;
    const EventKind kind = events.getKind(row);
    if (std::string sentence = describeMarkers(log, row); !sentence.empty())
        return sentence;
    if (isPause(kind))
        return describePause(log, row);
    if (events.getTimeToSafepoint(row) > events.getDuration(row) * 0.5)
        return fmt::format("Most of it, {}, was the time to safepoint.",
                           formatDuration(events.getTimeToSafepoint(row)));
    if (kind == EventKind::Cycle && log.getCauseText(row) == "Allocation Stall")
        return "It started only after a thread had run out of memory to allocate.";
    return std::string(describeEventKind(kind));
}

std::string formatEventExplanation(const GcLog& log, EventIndex row)
{
    return fmt::format("{}\n{}", formatEventHeadline(log, row), explainEvent(log, row));
}

} // namespace gclens
