#include "app/report/incident_report.h"

#include "app/report/evidence_quoter.h"
#include "app/report/fleet_report.h"
#include "app/report/gc_report.h"
#include "app/report/path_redaction.h"
#include "app/report/sizing_report.h"
#include "app/report/tables.h"
#include "app/report/verdict_report.h"
#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/incident_summary.h"
#include "logparse/analysis/input_warnings.h"
#include "logparse/analysis/metrics.h"
#include "logparse/analysis/wall_clock.h"
#include "logparse/details/event_details.h"
#include "logparse/model/source_path.h"

#include <fmt/format.h>

#include <ranges>

namespace gclens {
namespace {

using ParagraphStyle = ReportParagraph::Style;

ReportMetrics buildMetricTiles(const IncidentReportInput& input)
{
    constexpr std::size_t maxTileCount = 5;
    const Statistics& statistics = input.statistics;
    ReportMetrics metrics;
    const auto addTile = [&](std::string_view id, bool missesGoal) {
        const GcMetric& metric = getGcMetric(id);
        if (const double value = metric.getValue({statistics});
            !std::isnan(value) && metrics.tiles.size() < maxTileCount)
            metrics.tiles.push_back(
                {std::string(metric.descriptor.label), metric.descriptor.formatValue(value), missesGoal});
    };
    addTile("allocation_stalls", statistics.allocationStallCount > 0);
    addTile("pause_max_s", statistics.maxPause > input.goals.maxPause);
    addTile("pause_p99_s", statistics.p99Pause > input.goals.maxPause);
    addTile("throughput_pct", 1 - statistics.throughput > input.goals.maxGcOverheadRatio);
    addTile("full", false);
    addTile("live_set_bytes", false);
    addTile("pauses", false);
    return metrics;
}

std::string describeJvmInFleet(const Fleet& fleet, const std::string& jvmName)
{
    const auto jvm = std::ranges::find(fleet.jvms, jvmName, &FleetMember::getName);
    if (jvm == fleet.jvms.end() || !jvm->isOutlier())
        return fleet.verdict;
    return fmt::format("Over its whole log, this JVM is an outlier among {}. {}", fleet.jvms.size(),
                       fmt::join(jvm->reasons | std::views::take(2), " "));
}

/// `summary` is that of the GC log alone.
void applyOtherArtifacts(const JvmDiagnosis& diagnosis, IncidentSummary& summary)
{
    if (diagnosis.findings.empty() || diagnosis.findings.front().severity == Severity::Note)
        return;
    const Finding& root = diagnosis.findings.front();
    const bool isRootOfChain
        = !diagnosis.chains.empty() && diagnosis.chains.front().recommendation == root.recommendation;
    if (diagnosis.origins.front())
        summary.cause = fmt::format("{}. {}", root.title, root.detail.substr(0, root.detail.find('\n')));
    if (diagnosis.origins.front() || isRootOfChain)
        summary.action = root.recommendation;
}

ReportSection buildFirstPage(const IncidentReportInput& input, const IncidentSummary& summary)
{
    ReportSection section{"", layOutVerdict(input.jvmDiagnosis)};
    std::vector<ReportBlock>& blocks = section.blocks;
    if (ReportMetrics metrics = buildMetricTiles(input); !metrics.tiles.empty())
        blocks.emplace_back(std::move(metrics));
    blocks.emplace_back(ReportParagraph{"Impact", summary.impact, ParagraphStyle::Summary});
    blocks.emplace_back(ReportParagraph{"Cause",
                                        summary.cause.empty() ? "No problem was detected." : summary.cause,
                                        ParagraphStyle::Summary});
    blocks.emplace_back(ReportParagraph{"Action", summary.action, ParagraphStyle::Summary});
    // A short range cannot show a slow cause, such as a leak.
    if (const Diagnosis* whole = input.wholeLogDiagnosis; whole && !whole->findings.empty()
        && whole->findings.front().severity > Severity::Note
        && !input.diagnosis.find(whole->findings.front().id))
        blocks.emplace_back(ReportParagraph{"Context", "The whole log also shows: " + whole->verdict,
                                            ParagraphStyle::Summary});
    if (input.fleet)
        blocks.emplace_back(ReportParagraph{"Fleet", describeJvmInFleet(*input.fleet, input.jvmName),
                                            ParagraphStyle::Summary});
    if (input.incidentChart)
        blocks.emplace_back(*input.incidentChart);
    return section;
}

TextTable buildWorstEventTable(const LogView& view, std::span<const EventIndex> rows)
{
    const GcLog& log = view.getLog();
    const auto formatHeapChange = [&](EventIndex row) {
        const OccupancyChange heap = log.events.getOccupancy(row, MemoryPool::Heap);
        return heap.usedAfter.hasValue()
            ? fmt::format("{} to {}", formatBytes(heap.usedBefore), formatBytes(heap.usedAfter))
            : "";
    };
    const bool hasStall = !rows.empty() && log.events.getKind(rows.front()) == EventKind::Stall;
    const std::shared_ptr<const LogDetails> details = hasStall ? loadDetails(log) : findLoadedDetails(log);
    TextTable table{{"Duration", "Time", "Thread", "Pause", "GC cause", "Heap used", "Line"}};
    for (const EventIndex row : rows) {
        const SourceLocation location = log.events.getLocation(row);
        const WallTime date = log.getDate(row);
        const Duration uptime = log.getUptime(row);
        const bool isPauseEvent = isPause(log.events.getKind(row));
        table.rows.push_back(
            {{formatDuration(log.events.getDuration(row)), 0},
             {date.hasValue()         ? formatDate(date)
                  : uptime.hasValue() ? "uptime " + formatDuration(uptime)
                                      : ""},
             {std::string(getStalledThread(log, *details, row))},
             {std::string(isPauseEvent ? getEventTitle(log, row) : "")},
             {std::string(isPauseEvent ? log.getCauseText(row) : "")},
             {formatHeapChange(row)},
             {location.lineNumber == 0
                  ? ""
                  : fmt::format("{}{}",
                                log.sources.size() > 1 ? log.sources[location.sourceIndex].name + ':' : "",
                                location.lineNumber),
              0}});
    }
    for (std::ptrdiff_t column = std::ssize(table.header); column-- > 0;) {
        if (std::ranges::any_of(table.rows,
                                [&](const auto& cells) { return !cells.begin()[column].text.empty(); }))
            continue;
        table.header.erase(table.header.begin() + column);
        for (std::vector<TextTable::Cell>& cells : table.rows)
            cells.erase(cells.begin() + column);
    }
    return table;
}

void addEvidenceAppendix(Report& report, const IncidentReportInput& input,
                         std::span<const EventIndex> worstPauses)
{
    constexpr std::size_t maxQuotedPauseCount = 3;
    EvidenceQuoter quoter(input.view.getLog(), input.text);
    std::vector<ReportBlock> blocks;
    for (auto [original, origin] : std::views::zip(input.jvmDiagnosis.findings, input.jvmDiagnosis.origins)) {
        Finding finding = original;
        for (Evidence& evidence : finding.evidence)
            evidence.sourceName = std::string(getSourceFileName(evidence.sourceName));
        finding.flags.clear(); // "Flags to change" has them.
        // Quote only events: the JVM flags line, which can also be evidence, may contain passwords.
        std::vector<Citation> citations
            = origin ? std::vector<Citation>() : citeEvents(input.view.getLog(), finding);
        if (finding.isEvidenceSequence && citations.size() > 2)
            citations.erase(citations.begin() + 1, citations.end() - 1);
        const bool isMainFinding = finding.causedBy.empty() && finding.severity > Severity::Note;
        citations.resize(std::min(citations.size(), isMainFinding ? 2UZ : 1UZ));
        for (Citation& citation : citations)
            citation = quoter.quoteEvent(citation.itemIndex);
        blocks.emplace_back(layOutFinding(finding, FindingContext::List, std::move(citations)));
    }
    ReportParagraph records{.label = "Records of the worst pauses"};
    for (const EventIndex row :
         worstPauses | std::views::take(input.diagnosis.findings.empty() ? 1 : maxQuotedPauseCount)) {
        if (!quoter.isQuoted(row))
            records.citations.push_back(quoter.quoteEvent(row));
    }
    if (!records.citations.empty())
        blocks.emplace_back(std::move(records));
    if (const std::optional<ReportParagraph> skippedChecks = layOutSkippedChecks(input.jvmDiagnosis))
        blocks.emplace_back(*skippedChecks);
    if (!blocks.empty())
        report.sections.push_back({"Appendix A: Findings and evidence", std::move(blocks)});
}

void addDetailAppendices(Report& report, const IncidentReportInput& input)
{
    const LogView& view = input.view;
    const GcLog& log = view.getLog();
    addTableSection(report, "Appendix B: Metrics", buildMetricTable(view, input.statistics));
    addTableSection(report, "Pauses by cause", buildCauseTable(view));
    if (view.getRuns().size() > 1)
        addTableSection(report, "Runs", buildRunTable(view));
    report.sections.push_back({"", {input.appendixCharts.begin(), input.appendixCharts.end()}});
    if (const auto& model = input.diagnosis.heapModel; model && model->getLiveSet().peak.hasValue()) {
        report.sections.push_back({"Sizing", buildSizingBlocks(view, input.diagnosis, predictHeaps(*model))});
        if (input.sizingChart)
            report.sections.back().blocks.emplace_back(*input.sizingChart);
    }

    ReportSection section{
        "Appendix C: Input and JVM",
        {ReportParagraph{.text
                         = fmt::format("{}{}: {}.", log.sources.front().name, formatOtherSourcesSuffix(log),
                                       log.lineCounts.parsedLineCount > 0 ? formatLineCounts(log.lineCounts)
                                                                          : "no GC log text")}}};
    for (const std::string& warning : buildInputWarnings(log))
        section.blocks.emplace_back(ReportParagraph{.text = warning, .style = ParagraphStyle::Warning});
    TextTable table = buildJvmTable(view);
    const auto flagRows = std::ranges::stable_partition(
        table.rows, [](const auto& cells) { return cells.front().text != "Flag"; });
    std::vector<std::string> flags;
    for (const std::vector<TextTable::Cell>& cells : flagRows)
        flags.push_back(redactFlagDirectories(cells.back().text));
    table.rows.erase(flagRows.begin(), flagRows.end());
    table.header.clear();
    section.blocks.emplace(section.blocks.begin(), std::move(table));
    if (!flags.empty())
        section.blocks.emplace_back(
            ReportParagraph{.label = "JVM flags", .codeItems = {fmt::to_string(fmt::join(flags, " "))}});
    report.sections.push_back(std::move(section));
    if (input.fleet) {
        TextTable fleetTable = buildFleetTable(*input.fleet);
        // The last column, the worst finding, does not fit on a page.
        fleetTable.header.pop_back();
        for (std::vector<TextTable::Cell>& cells : fleetTable.rows)
            cells.pop_back();
        addTableSection(report, "Appendix D: All JVMs", std::move(fleetTable));
    }
}

} // namespace

std::string formatViewPeriod(const LogView& view)
{
    auto segments = view.getSegments() | std::views::filter([](const LogView::ViewSegment& segment) {
                        return segment.time.getLength() > 0s;
                    });
    if (segments.empty())
        return {};
    const LogView::ViewSegment& first = segments.front();
    const LogView::ViewSegment& last = segments.back();
    const WallTime start = computeRunDate(view.getLog(), *first.run, first.time.from);
    const WallTime end
        = computeRunDate(view.getLog(), *last.run, last.time.to).toUtcOffset(start.getOffsetMinutes());
    if (end - start >= 0s) {
        const std::string startText = formatDate(start);
        const std::string endText = formatDate(end);
        const std::size_t dayLength = startText.find(' ') + 1;
        return fmt::format(
            "{} to {}{}", startText,
            endText.substr(endText.starts_with(startText.substr(0, dayLength)) ? dayLength : 0),
            start.getOffsetMinutes() ? fmt::format(" (UTC{})", formatIsoDateTime(start).substr(23)) : "");
    }
    if (first.run != last.run || first.run->timeBase != TimeBase::Uptime)
        return {};
    return fmt::format("uptime {} to {}", formatDuration(first.time.from), formatDuration(last.time.to));
}

Report buildIncidentReport(const IncidentReportInput& input)
{
    constexpr std::size_t maxWorstEventCount = 10;
    const LogView& view = input.view;
    IncidentSummary summary = summarizeIncident(view, input.statistics, input.diagnosis, input.goals);
    applyOtherArtifacts(input.jvmDiagnosis, summary);
    const std::string period = formatViewPeriod(view);
    Report report{.title = fmt::format("{}: {}",
                                       summary.cause.empty()                      ? "GC report"
                                           : input.jvmDiagnosis.artifacts.empty() ? "GC incident report"
                                                                                  : "JVM incident report",
                                       input.jvmName),
                  .sections = {buildFirstPage(input, summary)},
                  .subtitle = describeLog(input.statistics) + (period.empty() ? "" : ", " + period)};

    if (!input.notes.empty())
        report.sections.push_back({"Notes", {ReportParagraph{.text = input.notes}}});
    const auto findWorstEvents = [&](EventIndexSpan rows) {
        return findLongestEventIndices(view.getEvents(), rows, maxWorstEventCount);
    };
    const std::vector<EventIndex> worstPauses = findWorstEvents(view.getPauses());
    addTableSection(
        report, "Worst allocation stalls",
        buildWorstEventTable(view, findWorstEvents(view.getEventsWithMarker(Marker::AllocationStall))));
    addTableSection(report, "Worst pauses", buildWorstEventTable(view, worstPauses));
    report.sections.push_back({"Flags to change", buildFlagBlocks(input.diagnosis)});
    if (report.sections.back().blocks.empty())
        report.sections.back().blocks.emplace_back(
            ReportParagraph{.text = buildFlagTable(input.diagnosis).emptyMessage});
    addEvidenceAppendix(report, input, worstPauses);
    addDetailAppendices(report, input);
    report.sections[1].startsNewPage = true;
    redactSourceDirectories(report, view.getLog());
    return report;
}

} // namespace gclens
