#include "workspace/importers/crash_importer.h"

#include "jvmreports/hs_err/crash_parser.h"
#include "jvmreports/hs_err/heap_history.h"
#include "workspace/importer.h"
#include "workspace/importers/gc_log_importer.h"
#include "workspace/importers/native_memory_importer.h"

namespace gclens {
namespace {

constexpr std::string_view crashMarkers[] = {hs_err::headingMarker};

ArtifactList importCrashFile(const TextSource& source, const std::stop_token& stop)
{
    constexpr std::size_t maxOtherLineCount = 10;
    const StreamPtr content = source.open(0);
    hs_err::CrashParser parser(source.name);
    std::vector<nmt::Snapshot> snapshots; // The report has one if NMT is enabled.
    nmt::SnapshotParser snapshotParser(source.name, snapshots);
    const std::string readError
        = forEachReportLine(decodeEnvelope(*content), stop, [&](const ReportLine& line) {
              parser.consumeLine(line);
              snapshotParser.consumeLine(line);
          });
    std::vector<hs_err::CrashReport> reports = parser.takeReports();
    if (reports.empty())
        return {};
    if (!readError.empty())
        reports.back().warnings.push_back("The file is corrupt or truncated: " + readError + '.');
    if (parser.getOtherLineCount() > maxOtherLineCount)
        reports.back().warnings.emplace_back(
            "The file starts with a crash report, so its other lines are not parsed as a GC log.");
    ArtifactList artifacts{
        std::make_shared<GcLogArtifact>(hs_err::buildHistoryLog(reports.back()), LogText())};
    for (hs_err::CrashReport& report : reports)
        artifacts.push_back(std::make_shared<CrashArtifact>(std::move(report)));
    artifacts.append_range(makeNativeMemoryArtifacts(std::move(snapshots)));
    return artifacts;
}

ArtifactList importConsoleCrashes(std::span<const TextSource> sources, const std::stop_token& stop)
{
    ArtifactList artifacts;
    for (const TextSource& source : sources) {
        hs_err::CrashParser parser(source.name);
        forEachReportLine(source.open(0), stop, [&](const ReportLine& line) { parser.consumeLine(line); });
        for (hs_err::CrashReport& report : parser.takeReports())
            artifacts.push_back(std::make_shared<CrashArtifact>(std::move(report)));
    }
    return artifacts;
}

} // namespace

// The JVM also prints the header of the report to its console.
extern constexpr Importer crashImporter{
    .description = "a crash report",
    .matchesHeader = hs_err::isCrashReportHeader,
    .readsContent = true,
    .importSource = importCrashFile,
    .markers = crashMarkers,
    .importSeries = importConsoleCrashes,
};

ProcessIdentity CrashArtifact::getIdentity() const
{
    return {.pid = report.pid,
            .startDate = report.date - report.uptime,
            .times = {{report.date, report.uptime}},
            .captureKind = CaptureMark::Kind::CrashReport,
            .hasEnded = true,
            .collector = report.jvm.collector,
            .maxHeap = report.jvm.maxHeap};
}

void CrashArtifact::completeJvmInfo(JvmInfo& jvm) const
{
    jvm.physicalMemory = jvm.physicalMemory.valueOr(report.jvm.physicalMemory);
}

bool CrashArtifact::isExcerptOf(const Artifact& other) const
{
    const auto* crash = dynamic_cast<const CrashArtifact*>(&other);
    if (!crash || report.hasSections || !crash->report.hasSections)
        return false;
    // After a failed native allocation, the console's header has no line with the pid.
    return report.identity.empty() ? report.message == crash->report.message
                                   : report.identity == crash->report.identity;
}

} // namespace gclens
