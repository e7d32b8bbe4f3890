#include "jvmreports/hs_err/heap_history.h"

#include "logparse/load.h"

#include <ctime>

namespace gclens::hs_err {
namespace {

// The history has only the last collections.
constexpr FormatTraits historyTraits{
    .name = "hs_err", .hasPauseEvents = true, .omitsPauses = true, .omitsFullGcs = true};

/// `previousFullGcCount` is that after the previous collection, and is unknown for the first in the history.
EventKind classifyCollection(Collector collector, Count previousFullGcCount, const HeapPrintout& before,
                             const HeapPrintout& after)
{
    if (collector == Collector::Zgc || collector == Collector::Shenandoah)
        return EventKind::Cycle;
    // Parallel counts a collection before it prints the heap.
    const Count countBefore
        = collector == Collector::Parallel && before.fullGcCount == after.fullGcCount && after.fullGcCount > 0
        ? previousFullGcCount
        : before.fullGcCount;
    if (after.fullGcCount > countBefore)
        return EventKind::Full;
    return after.fullGcCount == countBefore ? EventKind::Young : EventKind::OtherPause;
}

/// Parses "Sat Jan  9 00:35:52 2027 UTC". Other abbreviations of time zones are ambiguous.
WallTime parseCrashTime(const std::string& text)
{
    std::tm time{};
    const char* zone = strptime(text.c_str(), "%a %b %d %H:%M:%S %Y", &time);
    if (!zone || time.tm_year < 70 || time.tm_year > 200)
        return {};
    return {std::chrono::seconds(timegm(&time)),
            std::string_view(zone) == " UTC" ? std::optional(0) : std::nullopt};
}

} // namespace

std::optional<HeapSnapshot> parseHeapPrintout(const HeapPrintout& printout, JvmInfo& jvm)
try {
    if (printout.text.empty())
        return std::nullopt;
    LoadOptions options;
    options.parsing.threadCount = 1;
    const GcLog log = LogInput({{"heap", printout.text}}).load(options);
    const Run& run = log.runs.back();
    jvm.collector = jvm.collector == Collector::Unknown ? run.jvm.collector : jvm.collector;
    jvm.maxHeap = jvm.maxHeap.valueOr(run.jvm.maxHeap);
    jvm.regionSize = run.jvm.regionSize;
    jvm.hasPermGen = run.jvm.hasPermGen;
    std::optional<HeapSnapshot> snapshot = run.snapshot;
    if (snapshot) {
        snapshot->location = {0, printout.lineNumber};
        (*snapshot)[MemoryPool::Heap].maximum = jvm.maxHeap;
    }
    return snapshot;
} catch (const InputError&) {
    return std::nullopt; // The printout is truncated, or of an unknown collector.
}

GcLog buildHistoryLog(const CrashReport& report)
{
    GcLog log;
    log.sources.push_back({.name = report.sourceName, .hasGcData = true});
    Run& run = log.runs.emplace_back();
    run.format = Format(historyTraits);
    run.jvm = report.jvm;
    run.snapshot = report.heap;
    ContiguousSegment& segment = run.segments.front();
    Count previousFullGcCount;
    for (std::size_t index = 1; index < report.heapHistory.size(); ++index) {
        const HeapPrintout& before = report.heapHistory[index - 1];
        const HeapPrintout& after = report.heapHistory[index];
        if (before.isAfterGc || !after.isAfterGc || !(before.uptime <= after.uptime)
            || before.uptime < segment.time.to)
            continue;
        const std::optional<HeapSnapshot> heapBefore = parseHeapPrintout(before, run.jvm);
        const std::optional<HeapSnapshot> heapAfter = parseHeapPrintout(after, run.jvm);
        Event event;
        event.kind = classifyCollection(run.jvm.collector,
                                        std::exchange(previousFullGcCount, after.fullGcCount), before, after);
        if (!heapBefore || !heapAfter)
            continue;
        event.location = {0, before.lineNumber};
        event.start = before.uptime;
        event.duration = after.uptime - before.uptime;
        for (const MemoryPool pool : eventMemoryPools)
            event.occupancy[pool]
                = {(*heapBefore)[pool].used, (*heapAfter)[pool].used, (*heapAfter)[pool].committed};
        segment.time = {log.events.size() == 0 ? before.uptime : segment.time.from, after.uptime};
        log.events.append(event);
        segment.rows.to = log.events.size();
        run.timeBase = TimeBase::Uptime;
        run.timeBaseOrigin = parseCrashTime(report.time) - report.uptime;
        run.hasPauses |= isPause(event.kind);
    }
    return log;
}

} // namespace gclens::hs_err
