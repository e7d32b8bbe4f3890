#include "app/report/crash_tables.h"

#include "app/report/artifact_digest.h"
#include "app/report/json.h"
#include "app/report/tables.h"
#include "core/formatting.h"
#include "jvmreports/hs_err/crash_rules.h"
#include "workspace/importers/crash_importer.h"

namespace gclens {
namespace {

Json buildCrashJson(const hs_err::CrashReport& report)
{
    Json javaFrames = Json::array();
    for (const hs_err::Frame& frame : report.javaFrames)
        javaFrames.push_back(frame.function);
    return {
        {"file", report.sourceName},
        {"kind", toJson(toString(report.kind))},
        {"signal", toJson(report.signal)},
        {"message", toJson(report.message)},
        {"pid", toJson(report.pid)},
        {"thread", toJson(report.threadName)},
        {"problematic_frame", report.problematicFrame ? Json(report.problematicFrame->formatName()) : Json()},
        {"java_frames", report.hasSections ? javaFrames : Json()},
        {"uptime_s", report.uptime.toSeconds()},
        {"resident_bytes", toJson(report.residentSize)},
        {"memory_limit_bytes", toJson(report.containerLimit)},
        {"flags", report.jvm.flags}};
}

ArtifactDigest buildCrashDigest(const Artifact& artifact, const DigestContext& /*context*/)
{
    constexpr std::size_t maxListedFrameCount = 25;
    const hs_err::CrashReport& report = dynamic_cast<const CrashArtifact&>(artifact).report;
    ArtifactDigest digest{.description = report.hasSections ? "crash report" : "header of a crash report",
                          .diagnosis = hs_err::diagnoseCrash(report),
                          .sections = {{"", buildCrashFacts(report)}},
                          .json = formatJson(buildCrashJson(report)),
                          .warnings = report.warnings};
    if (TextTable frames = buildCrashFrameTable(report, maxListedFrameCount); !frames.rows.empty())
        digest.sections.push_back({"Stack of the crashed thread", {std::move(frames)}});
    return digest;
}

} // namespace

std::vector<ReportBlock> buildCrashFacts(const hs_err::CrashReport& report)
{
    TextTable table;
    const auto addRow = [&](const char* label, const std::string& value) {
        if (!value.empty() && value != getUnknownText())
            table.rows.push_back({{label}, {value}});
    };
    addRow("Signal",
           report.signal
               + (report.signal.empty() || report.signalCode.empty() ? "" : " (" + report.signalCode + ')'));
    addRow("Fault address", report.signal.empty() ? "" : report.faultAddress);
    addRow("Message", report.message);
    addRow("Thread", report.threadName);
    addRow("Process id", report.pid.hasValue() ? std::to_string(report.pid.getCount()) : "");
    addRow("Time", report.time);
    addRow("Uptime", formatDuration(report.uptime));
    addRow("JVM version", report.jvm.version);
    addRow("Collector", std::string(toString(report.jvm.collector)));
    for (const auto& [label, pool] :
         {std::pair("Heap", MemoryPool::Heap), {report.jvm.getMetaspaceName(), MemoryPool::Metaspace}})
        addRow(label, report.heap ? formatMemoryUsage((*report.heap)[pool]) : "");
    addRow("Java threads", formatCount(report.javaThreadCount));
    addRow("Resident size (RSS)", formatBytes(report.residentSize));
    addRow("Container memory limit", formatBytes(report.containerLimit));
    addRow("Free memory of the host", formatBytes(report.freePhysicalMemory));
    std::vector<ReportBlock> blocks{std::move(table)};
    if (!report.jvm.flags.empty())
        blocks.emplace_back(
            ReportParagraph{.label = "JVM flags without text values", .codeItems = report.jvm.flags});
    return blocks;
}

TextTable buildCrashFrameTable(const hs_err::CrashReport& report, std::size_t maxRowCount)
{
    // The walk of the native stack can end before the first Java frame.
    std::vector<hs_err::Frame> frames = report.nativeFrames;
    if (std::ranges::none_of(frames, &hs_err::Frame::isJava))
        frames.append_range(report.javaFrames);
    TextTable table{{"#", "Code", "Function"}, {}, "The report has no stack."};
    for (const hs_err::Frame& frame : std::span(frames).first(std::min(frames.size(), maxRowCount)))
        table.rows.push_back(
            {makeCell(Count(table.rows.size())), {std::string(frame.describeType())}, {frame.formatName()}});
    if (frames.size() > maxRowCount)
        table.rows.push_back({{"", 0}, {""}, {formatCount(frames.size() - maxRowCount, "more frame")}});
    return table;
}

extern constexpr ArtifactReporter crashReporter{
    .kind = CrashArtifact::kindId,
    .label = "crash report",
    .format = "hs_err",
    .jsonField = "crash",
    .jsonArrayField = "crashes",
    .listFindingIds = hs_err::getCrashFindingIds,
    .buildDigest = buildCrashDigest,
};

} // namespace gclens
