#include "app/report/tables.h"

#include "core/formatting.h"
#include "logparse/analysis/breakdown.h"
#include "logparse/analysis/class_growth.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/metrics.h"

#include <fmt/format.h>

#include <ranges>

namespace gclens {
namespace {

using Cell = TextTable::Cell;

std::string formatRunStartTime(const GcLog& log, const Run& run)
{
    if (run.getFirstRow() == run.getEndRow())
        return {};
    const WallTime date = log.getDate(run.getFirstRow());
    return date.hasValue() ? formatDate(date) : formatEventTime(log, run.getFirstRow());
}

Cell makeMetricCell(const GcMetric& metric, const Statistics& statistics)
{
    const double value = metric.getValue({statistics});
    return {metric.descriptor.formatValue(value), std::isnan(value) ? -1 : value};
}

/// Appends the value to the last row if that row has the metric's row label, otherwise adds a row.
void appendMetric(TextTable& table, const GcMetric& metric, const Statistics& statistics)
{
    using enum MetricTextFormat::Visibility;
    const MetricTextFormat& format = metric.textFormat;
    const double value = metric.getValue({statistics});
    if ((format.visibility == IfKnown && std::isnan(value))
        || (format.visibility == IfPositive && !(value > 0)))
        return;
    const std::string_view label = format.rowLabel.empty() ? metric.descriptor.label : format.rowLabel;
    const std::string text = fmt::format(fmt::runtime(format.pattern), metric.descriptor.formatValue(value));
    if (!table.rows.empty() && table.rows.back().front().text == label)
        table.rows.back().back().text += (text.starts_with('(') ? " " : ", ") + text;
    else if (format.visibility != IfRowExists)
        table.rows.push_back({{std::string(label)}, {text}});
}

} // namespace

Cell makeCell(Count value)
{
    return {formatCount(value), value.valueOr(-1).toDouble()};
}

Cell makeCell(Duration duration)
{
    return {formatDuration(duration), duration.valueOr(-1s).toSeconds()};
}

Cell makeCell(Bytes size)
{
    return {formatBytes(size), size.valueOr(Bytes(-1)).toDouble()};
}

Cell makePercentCell(double ratio)
{
    return {formatPercent(ratio), std::isnan(ratio) ? -1 : ratio};
}

TextTable buildTileTable(const ReportMetrics& metrics)
{
    TextTable table;
    for (const ReportMetrics::Tile& tile : metrics.tiles)
        table.rows.push_back({{tile.label}, {tile.value}});
    return table;
}

TextTable buildMetricTable(const LogView& view, const Statistics& statistics)
{
    TextTable table;
    if (statistics.format != Format::snapshot) {
        for (const GcMetric* metric : selectGcMetrics(&MetricPositions::textTable))
            appendMetric(table, *metric, statistics);
    }
    const JvmInfo jvm = view.getRuns().empty() ? JvmInfo() : view.getRuns().back()->jvm;
    const std::array poolNames{"Heap", "Young generation", "Old generation", jvm.getMetaspaceName()};
    for (const MemoryPool pool : eventMemoryPools) {
        MemoryUsage usage = statistics.lastUsage[pool];
        if (pool == MemoryPool::Heap)
            usage.maximum = statistics.maxHeap;
        if (const std::string usageText = formatMemoryUsage(usage); !usageText.empty())
            table.rows.push_back(
                {{fmt::format("{} at end of log", poolNames.at(static_cast<std::size_t>(pool)))},
                 {usageText}});
    }
    return table;
}

TextTable buildCauseTable(const LogView& view)
{
    TextTable table{{"Kind", "Cause", "Count", "Total", "Average", "Max"},
                    {},
                    "No individual pause events in this range."};
    for (const DurationGroup& group : groupPausesByCause(view)) {
        table.rows.push_back({{group.name},
                              {group.detail.empty() ? "not logged" : group.detail},
                              makeCell(group.count),
                              makeCell(group.totalDuration),
                              makeCell(group.getAverageDuration()),
                              makeCell(group.maxDuration)});
    }
    return table;
}

TextTable buildRunTable(const LogView& view)
{
    const std::vector<const GcMetric*> metrics = selectGcMetrics(&MetricPositions::runTable);
    TextTable table{{"Run", "JVM", "Start time"}, {}, "No JVM run in this range."};
    const bool hasStreamNames
        = std::ranges::any_of(view.getRuns(), [](const Run* run) { return !run->streamName.empty(); });
    if (hasStreamNames)
        table.header.emplace_back("Stream");
    for (const GcMetric* metric : metrics)
        table.header.emplace_back(metric->descriptor.label);
    for (const Run* run : view.getRuns()) {
        const Statistics statistics = statisticsOf(view.selectRun(*run));
        std::vector<Cell> row{makeCell(Count(run - view.getLog().runs.data() + 1)),
                              {describeJvm(statistics)},
                              {formatRunStartTime(view.getLog(), *run)}};
        if (hasStreamNames)
            row.push_back({run->streamName});
        for (const GcMetric* metric : metrics)
            row.push_back(makeMetricCell(*metric, statistics));
        table.rows.push_back(std::move(row));
    }
    return table;
}

TextTable buildJvmTable(const LogView& view)
{
    TextTable table{{"Property", "Value"}, {}, "No JVM information in this range."};
    if (view.getRuns().empty())
        return table;
    const Run& run = *view.getRuns().back();
    const auto addProperty = [&](std::string name, std::string_view value) {
        if (!value.empty() && value != getUnknownText())
            table.rows.push_back({{std::move(name)}, {std::string(value)}});
    };
    addProperty("Collector", toString(run.jvm.collector));
    addProperty("Version", run.jvm.version);
    addProperty("CPUs available", formatCount(run.jvm.cpuCount));
    addProperty("Physical memory", formatBytes(run.jvm.physicalMemory));
    addProperty("Initial heap size", formatBytes(run.jvm.initialHeap));
    addProperty("Max heap size", formatBytes(run.jvm.maxHeap));
    addProperty("Max Metaspace size", formatBytes(run.jvm.maxMetaspace));
    addProperty("Region size", formatBytes(run.jvm.regionSize));
    const std::pair<MemoryPool, const char*> pools[] = {{MemoryPool::Young, "Young generation"},
                                                        {MemoryPool::Eden, "Eden"},
                                                        {MemoryPool::From, "Survivor"},
                                                        {MemoryPool::Old, "Old generation"}};
    for (const auto& [pool, name] : pools)
        addProperty(name, run.snapshot ? formatMemoryUsage((*run.snapshot)[pool]) : "");
    for (const std::string& flag : run.jvm.flags)
        addProperty("Flag", flag);
    return table;
}

TextTable buildComparisonTable(const Comparison& comparison)
{
    TextTable table{{"Metric", "Before", "After", "Change", "Verdict"}};
    for (const MetricDelta& delta : comparison.deltas) {
        const double changeRatio = delta.getRelativeChange();
        const std::string text = std::isinf(changeRatio)
            ? "from zero"
            : fmt::format("{:+.0f} %", std::abs(changeRatio) < 0.005 ? 0 : 100 * changeRatio);
        table.rows.push_back({{std::string(delta.metric.label)},
                              {delta.metric.formatValue(delta.before), 0},
                              {delta.metric.formatValue(delta.after), 0},
                              std::isnan(changeRatio) ? Cell{"", 0} : Cell{text, changeRatio},
                              {std::string(toString(delta.trend))}});
    }
    return table;
}

TextTable buildCheckResultTable(const std::vector<CheckResult>& results)
{
    const std::array statusLabels{"pass", "FAIL", "UNKNOWN"};
    TextTable table{{"Result", "Check", "Threshold", "Measured"}};
    for (const CheckResult& result : results)
        table.rows.push_back({{statusLabels.at(static_cast<std::size_t>(result.status))},
                              {result.name},
                              {result.threshold},
                              {result.measured}});
    return table;
}

TextTable buildClassTable(const GcLog& log)
{
    constexpr std::size_t maxClassCount = 10;
    const bool hasGrowth = log.histograms.size() > 1;
    TextTable table{{"Size", "Instances", "Class"}};
    if (hasGrowth)
        table.header.insert(table.header.end() - 1, "Growth");
    for (const ClassChange& entry : computeClassChanges(log.histograms) | std::views::take(maxClassCount)) {
        std::vector<Cell> row{makeCell(entry.size), makeCell(Count(entry.instanceCount)), {entry.name}};
        if (hasGrowth)
            row.insert(row.end() - 1, makeCell(entry.growth));
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace gclens
