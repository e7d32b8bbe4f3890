#include "app/report/live_report.h"

#include "app/report/json.h"
#include "app/report/summary_export.h"
#include "app/report/text_renderer.h"
#include "core/diagnosis/metric.h"
#include "core/formatting.h"
#include "logparse/analysis/counter_rates.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using CounterValue = std::pair<MetricDescriptor, double>;

std::vector<CounterValue> listCounterValues(const GcLog& log)
{
    using enum Counter;
    using enum MetricUnit;
    static constexpr std::pair<Counter, MetricDescriptor> descriptors[] = {
        {YoungGcCount, {"young_gcs", "Young GCs (YGC)"}},
        {YoungGcSeconds, {"young_gc_s", "Young GC time (YGCT)", Seconds}},
        {OldGcSeconds, {"old_gc_s", "Old generation GC time (FGCT)", Seconds}},
        {ConcurrentPauseCount, {"concurrent_pauses", "Concurrent cycle pauses (CGC)"}},
        {ConcurrentPauseSeconds, {"concurrent_pause_s", "Concurrent cycle pause time (CGCT)", Seconds}},
        {SafepointCount, {"safepoints", "Safepoints"}},
        {SafepointSeconds, {"safepoint_s", "Total safepoint time", Seconds}},
        {LoadedClassCount, {"classes_loaded", "Classes loaded"}},
        {LoadedClassBytes, {"classes_loaded_bytes", "Size of loaded classes", Bytes}},
        {UnloadedClassCount, {"classes_unloaded", "Classes unloaded"}},
        {UnloadedClassBytes, {"classes_unloaded_bytes", "Size of unloaded classes", Bytes}},
        {ClassLoadSeconds, {"class_load_s", "Class loading time", Seconds}},
        {CompiledMethodCount, {"methods_compiled", "Methods compiled"}},
        {FailedCompilationCount, {"compilations_failed", "Compilations failed"}},
        {InvalidatedCompilationCount, {"compilations_invalidated", "Compilations invalidated"}},
        {CompileSeconds, {"compile_s", "Compilation time", Seconds}},
        {LiveThreadCount, {"threads_live", "Live threads"}},
        {DaemonThreadCount, {"threads_daemon", "Daemon threads"}},
        {StartedThreadCount, {"threads_started", "Threads started"}},
        {ResidentBytes, {"resident_bytes", "Resident set size", Bytes}},
    };
    const CounterSeries& counters = *log.runs.front().counters;
    // The sample after an exit has no values from /proc.
    const auto findLastRow = [&](Counter counter) {
        const EventIndex row = log.events.size() - 1;
        return row > 0 && std::isnan(counters.getValue(counter, row)) ? row - 1 : row;
    };
    std::vector<CounterValue> values;
    for (const auto& [counter, descriptor] : descriptors)
        values.emplace_back(descriptor, counters.getValue(counter, findLastRow(counter)));
    values.emplace_back(MetricDescriptor{"cpu_pct", "Mean CPU usage (100 % is one core)", Percent},
                        100 * computeCpuRatio(log.events, counters, 0, findLastRow(UserCpuSeconds)));
    return values;
}

std::string formatSampleLine(const std::array<std::string, 13>& cells)
{
    constexpr int widths[] = {11, 8, 8, 8, 9, 6, 5, 5, 7, 10, 7, 7, 8};
    std::string line;
    for (std::size_t index = 0; index < cells.size(); ++index)
        line += fmt::format("{:>{}} ", cells[index] == getUnknownText() ? "-" : cells[index], widths[index]);
    line.back() = '\n';
    return line;
}

std::string formatWatchSummary(const GcLog& log, const Goals& goals,
                               decltype(&formatSummaryJson) formatSummary)
{
    const LogView view(log);
    const Statistics statistics = statisticsOf(view);
    return formatSummary(view, statistics, diagnose(view, statistics, goals));
}

} // namespace

TextTable buildJvmTable(std::span<const live::JvmSummary> jvms)
{
    const auto makeTextCell = [](std::string_view text) {
        // A line break in a main class must not forge a row.
        std::string cell = sanitizeText(text);
        std::ranges::replace(cell, '\n', ' ');
        return TextTable::Cell{cell.empty() ? "-" : cell};
    };
    const auto makeSizeCell = [](Bytes size) {
        return TextTable::Cell{size.hasValue() ? formatBytes(size) : "-", size.toDouble()};
    };
    TextTable table{
        .header = {"PID", "Main class", "User", "JDK", "Collector", "Uptime", "Heap used", "Max heap", ""},
        .emptyMessage = "No running JVM was found."};
    for (const live::JvmSummary& jvm : jvms)
        table.rows.push_back({{std::to_string(jvm.pid), jvm.pid},
                              makeTextCell(jvm.mainClass),
                              makeTextCell(jvm.userName),
                              makeTextCell(jvm.version),
                              makeTextCell(toString(jvm.collector)),
                              {formatDuration(jvm.uptime), jvm.uptime.toDouble()},
                              makeSizeCell(jvm.usedHeap),
                              makeSizeCell(jvm.maxHeap),
                              {jvm.formatRemarks()}});
    return table;
}

std::string formatJvmListJson(std::span<const live::JvmSummary> jvms)
{
    Json array = Json::array();
    for (const live::JvmSummary& jvm : jvms)
        array.push_back({{"pid", jvm.pid},
                         {"main_class", toJson(jvm.mainClass)},
                         {"jvm_version", toJson(jvm.version)},
                         {"collector", toJson(toString(jvm.collector))},
                         {"uptime_s", jvm.uptime.toSeconds()},
                         {"heap_used_bytes", toJson(jvm.usedHeap)},
                         {"heap_max_bytes", toJson(jvm.maxHeap)},
                         {"user", jvm.userName},
                         {"namespace_pid", jvm.namespacePid ? Json(*jvm.namespacePid) : Json()},
                         {"is_stopped", jvm.isStopped},
                         {"unavailable_reason", toJson(jvm.unavailableReason)}});
    return formatJson({{"jvms", array}});
}

std::string formatSampleHeader()
{
    return formatSampleLine({"Uptime", "Heap", "Young", "Old", "Metaspace", "YGC", "FGC", "CGC", "GC",
                             "Allocation", "Classes", "Threads", "CPU"});
}

std::string formatLastSample(const GcLog& log)
{
    const CounterSeries& counters = *log.runs.front().counters;
    const EventIndex row = log.events.size() - 1;
    const EventIndex previousRow = std::max(row, 1U) - 1;
    const Bytes allocated = statisticsOf(LogView(log, {Slice{.time = {}, .rows = {row, row + 1}}})).allocated;
    const auto formatUsedSize
        = [&](MemoryPool pool) { return formatBytes(log.events.getOccupancy(row, pool).usedAfter); };
    const auto formatNumber = [](double value) { return formatCount(Count::fromDouble(value)); };
    const auto formatRatio = [](double ratio) {
        return std::isnan(ratio) ? getUnknownText() : fmt::format("{:.1f} %", 100 * ratio);
    };
    return formatSampleLine(
        {formatDuration(log.events.getStartTime(row)), formatUsedSize(MemoryPool::Heap),
         formatUsedSize(MemoryPool::Young),
         formatBytes(Bytes::fromDouble(counters.getValue(Counter::OldUsedBytes, row))),
         formatUsedSize(MemoryPool::Metaspace), formatNumber(counters.getValue(Counter::YoungGcCount, row)),
         formatNumber(counters.getFullGcCount(row)),
         formatNumber(counters.getValue(Counter::ConcurrentPauseCount, row)),
         formatRatio(computeCounterRate(log.events, counters, Counter::PauseSeconds, previousRow, row)),
         formatRate(allocated.toDouble()
                    / (log.events.getStartTime(row) - log.events.getStartTime(previousRow)).toSeconds()),
         formatNumber(counters.getValue(Counter::LoadedClassCount, row)),
         formatNumber(counters.getValue(Counter::LiveThreadCount, row)),
         formatRatio(computeCpuRatio(log.events, counters, previousRow, row))});
}

std::string formatWatchText(const GcLog& log, const Goals& goals)
{
    TextTable table;
    for (const auto& [descriptor, value] : listCounterValues(log)) {
        if (!std::isnan(value))
            table.rows.push_back({{std::string(descriptor.label)}, {descriptor.formatValue(value)}});
    }
    return formatWatchSummary(log, goals, formatLogSummaryText) + '\n'
        + renderText({"", {{"Counters since the start of the JVM", {table}}}});
}

std::string formatWatchJson(const GcLog& log, const Goals& goals)
{
    Json summary = Json::parse(formatWatchSummary(log, goals, formatSummaryJson));
    for (const auto& [descriptor, value] : listCounterValues(log))
        summary["counters"][std::string(descriptor.id)] = toJson(descriptor, value);
    return formatJson(summary);
}

} // namespace gclens
