#include "workspace/importers/native_memory_importer.h"

#include "workspace/importer.h"
#include "workspace/importers/gc_log_importer.h"

namespace gclens {
namespace {

constexpr std::string_view nativeMemoryMarkers[] = {nmt::heading};

ArtifactList importNativeMemory(std::span<const TextSource> sources, const std::stop_token& stop)
{
    std::vector<nmt::Snapshot> snapshots;
    for (const TextSource& source : sources) {
        nmt::SnapshotParser parser(source.name, snapshots);
        // A snapshot that a read error truncates does not add up, which gives a warning.
        forEachReportLine(source.open(0), stop, [&](const ReportLine& line) { parser.consumeLine(line); });
    }
    return makeNativeMemoryArtifacts(std::move(snapshots));
}

} // namespace

// With -XX:+PrintNMTStatistics, a summary ends the console log.
extern constexpr Importer nativeMemoryImporter{
    .description = "Native Memory Tracking output",
    .markers = nativeMemoryMarkers,
    .importSeries = importNativeMemory,
};

ProcessIdentity NativeMemoryArtifact::getIdentity() const
{
    const nmt::CategorySeries* heap = series.findCategory(nmt::heapCategoryName);
    return {.pid = series.pid, .maxHeap = heap ? heap->reserved : Bytes()};
}

void NativeMemoryArtifact::completeJvmInfo(JvmInfo& jvm) const
{
    const Bytes size = series.computePeakFixedSize();
    jvm.nativeMemory = jvm.nativeMemory.valueOr(size).clampMin(size);
}

ArtifactList makeNativeMemoryArtifacts(std::vector<nmt::Snapshot> snapshots)
{
    ArtifactList artifacts;
    for (nmt::UsageSeries& series : nmt::buildUsageSeries(std::move(snapshots)))
        artifacts.push_back(std::make_shared<NativeMemoryArtifact>(std::move(series)));
    return artifacts;
}

nmt::JvmMemory findJvmMemory(const JvmInstance& jvm)
{
    const GcLog& log = getGcLog(jvm).log;
    const Run& run = log.runs.back();
    Bytes usedHeap = run.snapshot ? (*run.snapshot)[MemoryPool::Heap].used : Bytes();
    for (EventIndex row = run.getEndRow(); row > run.getFirstRow() && !usedHeap.hasValue(); --row)
        usedHeap = log.events.getOccupancy(row - 1, MemoryPool::Heap).usedAfter;
    return {run.jvm.physicalMemory, run.jvm.maxHeap, usedHeap};
}

} // namespace gclens
