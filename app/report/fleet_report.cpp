#include "app/report/fleet_report.h"

#include "app/report/tables.h"
#include "core/formatting.h"

#include <fmt/format.h>

#include <ranges>

namespace gclens {
namespace {

/// Returns "Failed: pod-1, pod-7 (2 of 12 JVMs).", or an empty string if no JVM has a result with `status`.
std::string formatJvmsWithStatus(const std::vector<JvmCheckResults>& jvms, CheckResult::Status status,
                                 std::string_view label)
{
    std::vector<std::string_view> names;
    std::size_t jvmCount = 0;
    for (const JvmCheckResults& jvm : jvms) {
        jvmCount += jvm.jvmName.empty() ? 0 : 1;
        if (!jvm.jvmName.empty() && std::ranges::contains(jvm.results, status, &CheckResult::status))
            names.push_back(jvm.jvmName);
    }
    return names.empty() ? std::string()
                         : fmt::format("{}: {} ({} of {}).", label, fmt::join(names, ", "),
                                       formatCount(names.size()), formatCount(jvmCount, "JVM"));
}

} // namespace

std::vector<const GcMetric*> selectFleetMetrics(const Fleet& fleet)
{
    std::vector<const GcMetric*> metrics;
    for (const std::string_view id : {"paused_pct", "pause_p99_s", "pause_max_s", "full", "allocation_stalls",
                                      "allocation_bytes_per_s", "live_set_bytes", "duration_s"}) {
        const GcMetric& metric = getGcMetric(id);
        if (std::ranges::any_of(fleet.jvms, [&](const FleetMember& jvm) {
                return !std::isnan(metric.getValue({jvm.analysis->statistics}));
            }))
            metrics.push_back(&metric);
    }
    return metrics;
}

std::vector<std::string> buildFleetHeader(const std::vector<const GcMetric*>& metrics)
{
    std::vector<std::string> header{"JVM", "Status"};
    for (const GcMetric* metric : metrics)
        header.emplace_back(metric->descriptor.label);
    header.emplace_back("Worst finding");
    return header;
}

TextTable buildFleetTable(const Fleet& fleet)
{
    const std::vector<const GcMetric*> metrics = selectFleetMetrics(fleet);
    TextTable table{buildFleetHeader(metrics)};
    for (const FleetMember& jvm : fleet.jvms) {
        std::vector<TextTable::Cell> row{{jvm.getName()}, {std::string(formatJvmStatus(jvm))}};
        for (const GcMetric* metric : metrics) {
            const double value = metric->getValue({jvm.analysis->statistics});
            row.push_back({metric->descriptor.formatValue(value), value});
        }
        const Finding* problem = jvm.findWorstProblem();
        row.push_back({std::string(problem ? problem->id : "")});
        table.rows.push_back(std::move(row));
    }
    return table;
}

std::string_view formatJvmStatus(const FleetMember& jvm)
{
    if (jvm.isOutlier())
        return "outlier";
    const Finding* problem = jvm.findWorstProblem();
    return problem ? toString(problem->severity) : jvm.hasPendingArtifacts() ? "analysing" : "normal";
}

Health evaluateJvmHealth(const FleetMember& jvm)
{
    const Health health
        = std::max(evaluateHealth(jvm.getDiagnosis()), jvm.isOutlier() ? Health::Warning : Health::Unrated);
    return health == Health::Good && jvm.hasPendingArtifacts() ? Health::Unrated : health;
}

Report buildFleetReport(const Fleet& fleet)
{
    std::vector<ReportBlock> blocks{
        ReportParagraph{.text = fleet.verdict, .style = ReportParagraph::Style::Headline}};
    for (const FleetMember& jvm : fleet.jvms | std::views::take(fleet.outlierCount)) {
        TextTable reasons{{jvm.getName() + ':'}};
        for (const std::string& reason : jvm.reasons)
            reasons.rows.push_back({{"  " + reason}});
        blocks.emplace_back(std::move(reasons));
    }
    blocks.emplace_back(buildFleetTable(fleet));
    return {"", {{"", std::move(blocks)}}};
}

Report buildFleetCheckReport(const std::vector<JvmCheckResults>& jvms)
{
    using enum CheckResult::Status;
    std::vector<CheckResult> results;
    std::vector<std::string> jvmTexts;
    std::vector<std::pair<CheckResult, std::size_t>> passCounts;
    for (const JvmCheckResults& jvm : jvms) {
        for (const CheckResult& result : jvm.results) {
            if (result.status != Passed) {
                results.push_back(result);
                jvmTexts.push_back(jvm.jvmName);
                continue;
            }
            const auto entry = std::ranges::find(passCounts, result.name,
                                                 [](const auto& pair) { return pair.first.name; });
            ++(entry == passCounts.end() ? passCounts.emplace_back(result, 0) : *entry).second;
        }
    }
    for (auto& [result, passCount] : passCounts) {
        result.measured.clear();
        results.push_back(result);
        jvmTexts.push_back(formatCount(passCount, "JVM"));
    }
    TextTable table = buildCheckResultTable(results);
    table.header.insert(table.header.begin() + 1, "JVM");
    for (auto [row, jvmText] : std::views::zip(table.rows, jvmTexts))
        row.insert(row.begin() + 1, {std::move(jvmText)});

    std::vector<ReportBlock> blocks{std::move(table)};
    for (const auto& [status, label] : {std::pair(Failed, "Failed"), std::pair(Indeterminate, "Unknown")}) {
        if (std::string text = formatJvmsWithStatus(jvms, status, label); !text.empty())
            blocks.emplace_back(ReportParagraph{.text = std::move(text)});
    }
    return {"", {{"", std::move(blocks)}}};
}

} // namespace gclens
