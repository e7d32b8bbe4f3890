#include "core/diagnosis/rule.h"
#include "core/formatting.h"
#include "workspace/incident/process_evidence.h"

#include <fmt/core.h>

// A dump shows what is large, and a GC log what grows. Only both together show a leak.
namespace gclens {
namespace {

/// Returns the lowest heap usage after a GC in the second half of the logged time before `endTime`.
std::optional<LiveSetBound> findLowestUsage(const ProcessEvidence& process, Duration endTime)
{
    const EventTable& events = process.view->getEvents();
    const Duration startTime = endTime - (endTime - process.getLoggedTime().from) * 0.5;
    std::optional<LiveSetBound> lowest;
    for (const EventIndexSpan rows :
         {process.view->getPauses(), process.view->getEventsOfKind(EventKind::Cycle),
          process.view->getEventsOfKind(EventKind::Concurrent),
          process.view->getEventsOfKind(EventKind::Sample)}) {
        for (const EventIndex row : rows) {
            const Bytes size = events.getOccupancy(row, MemoryPool::Heap).usedAfter;
            if (events.getStartTime(row) >= startTime && events.getStartTime(row) <= endTime
                && size.hasValue() && !(lowest && lowest->size <= size))
                lowest = {row, size};
        }
    }
    return lowest;
}

bool showsHeapProblem(const ProcessEvidence& process)
{
    return process.logDiagnosis->find("heap-leak") || process.logDiagnosis->find("heap-exhausted")
        || !process.listFindings("out-of-memory").empty();
}

/// A leak of days is invisible in the last minutes of a rotated log, so the log must cover half of the
/// uptime.
bool canRefuteLeak(const ProcessEvidence& process, Duration dumpTime)
{
    const Run& run = process.run->getRun();
    const TimeRange loggedTime = process.getLoggedTime();
    return (run.timeBase == TimeBase::Uptime || run.hasJvmStart)
        && std::min(dumpTime, loggedTime.to) - loggedTime.from >= dumpTime * 0.5;
}

void reduceToNote(Diagnosis& diagnosis, const std::string& reason)
{
    Finding& finding = *std::ranges::find(diagnosis.findings, "heap-leak", &Finding::id);
    finding.id = "large-retainer";
    finding.severity = Severity::Note;
    finding.detail += ' ' + reason;
    finding.recommendation = "None, if it is a cache or a data set of the intended size.";
    diagnosis.findings = groupByRootCause(std::move(diagnosis.findings));
    diagnosis.verdict = diagnosis.findings.front().title + '.';
}

} // namespace

std::optional<LiveSetBound> findGrowthBeforeDump(const ProcessEvidence& process,
                                                 const DiagnosedArtifact& dump)
{
    constexpr double minGrowthRatio = 0.2;
    const DumpFacts& facts = *dump.dumpFacts;
    if (!process.run || facts.suspects.empty())
        return std::nullopt;
    const std::optional<LiveSetBound> bound = findLowestUsage(process, process.findRunTime(dump));
    return bound && facts.reachableSize - bound->size >= facts.suspects.front().retainedSize * minGrowthRatio
        ? bound
        : std::nullopt;
}

void reconcileDumps(ProcessEvidence& process, std::vector<std::string>& conflicts)
{
    if (!process.run)
        return;
    const Run& run = process.run->getRun();
    for (DiagnosedArtifact* dump : std::vector(process.artifacts)) {
        if (!dump->dumpFacts)
            continue;
        const Bytes reachableSize = dump->dumpFacts->reachableSize;
        const Duration time = process.findRunTime(*dump);
        const std::string name = dump->artifact->formatFileNames();
        // The sizes in a dump are inferred, so they can be slightly off.
        if (reachableSize > run.jvm.maxHeap * 1.1) {
            conflicts.push_back(fmt::format("{} has {} of reachable objects, but the max heap size in the GC "
                                            "log is {}, so they are not joined.",
                                            name, formatBytes(reachableSize), formatBytes(run.jvm.maxHeap)));
            std::erase(process.artifacts, dump);
            continue;
        }
        if (const LeakTrend* leak = process.logDiagnosis->findLeak(MemoryPool::Heap); leak
            && time >= process.view->getEvents().getStartTime(leak->lastRow)
            && reachableSize < leak->lastUsedBytes * 0.5) {
            conflicts.push_back(fmt::format(
                "The GC log shows a live set of {}, but the later dump {} has only {} strongly reachable. "
                "The leaked objects were released before the dump, or are held by soft references.",
                formatBytes(leak->lastUsedBytes), name, formatBytes(reachableSize)));
            std::erase(process.artifacts, dump);
            continue;
        }
        if (!dump->diagnosis.find("heap-leak") || showsHeapProblem(process)
            || findGrowthBeforeDump(process, *dump))
            continue;
        if (const std::optional<LiveSetBound> bound = findLowestUsage(process, time);
            bound && canRefuteLeak(process, time))
            reduceToNote(dump->diagnosis,
                         fmt::format("The GC log shows no growth: in the second half of the time before the "
                                     "dump, no GC left less than {} in use.",
                                     formatBytes(bound->size)));
    }
}

} // namespace gclens
