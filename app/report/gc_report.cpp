#include "app/report/gc_report.h"

#include "app/report/sizing_report.h"
#include "app/report/tables.h"
#include "app/report/verdict_report.h"
#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/input_warnings.h"

#include <fmt/core.h>

namespace gclens {

std::string describeLog(const Statistics& statistics)
{
    return fmt::format("{}, {}{}", describeJvm(statistics),
                       statistics.runCount > 1 ? formatCount(statistics.runCount, "run") + ", " : "",
                       formatLogDuration(statistics));
}

void addTableSection(Report& report, std::string title, TextTable table)
{
    constexpr std::size_t maxRowCount = 40;
    const std::size_t rowCount = table.rows.size();
    if (rowCount == 0)
        return;
    table.rows.resize(std::min(rowCount, maxRowCount));
    report.sections.push_back({std::move(title), {std::move(table)}});
    if (rowCount > maxRowCount)
        report.sections.back().blocks.emplace_back(
            ReportParagraph{.text = fmt::format("Rows omitted: {}.", rowCount - maxRowCount),
                            .style = ReportParagraph::Style::Muted});
}

Report buildSummaryReport(const LogView& view, const Statistics& statistics, const GcDiagnosis& logDiagnosis,
                          const JvmDiagnosis& diagnosis)
{
    const GcLog& log = view.getLog();
    Report report{fmt::format("{}{}: {}", log.sources.front().name, formatOtherSourcesSuffix(log),
                              describeLog(statistics))};
    report.sections.push_back({"", layOutVerdict(diagnosis)});
    std::vector<ReportBlock>& blocks = report.sections.back().blocks;
    for (const Finding& finding : diagnosis.findings)
        blocks.emplace_back(layOutFinding(finding, FindingContext::List));
    if (const std::optional<ReportParagraph> skippedChecks = layOutSkippedChecks(diagnosis))
        blocks.emplace_back(*skippedChecks);
    report.sections.push_back({"", buildFlagBlocks(logDiagnosis)});
    addTableSection(report, "", buildMetricTable(view, statistics));
    addTableSection(report, "", buildClassTable(log));
    if (log.lineCounts.parsedLineCount > 0)
        report.sections.push_back({"", {ReportParagraph{.text = formatLineCounts(log.lineCounts)}}});
    return report;
}

std::vector<Citation> citeEvents(const GcLog& log, const Finding& finding)
{
    std::vector<Citation> citations;
    for (const Evidence& evidence : finding.evidence) {
        if (evidence.itemIndex)
            citations.push_back({*evidence.itemIndex, formatEventHeadline(log, *evidence.itemIndex)});
    }
    return citations;
}

std::string formatLogDuration(const Statistics& statistics)
{
    return statistics.logDuration.hasValue() ? formatDuration(statistics.logDuration) : "no timestamps";
}

} // namespace gclens
