#include "app/report/native_memory_report.h"

#include "app/report/artifact_digest.h"
#include "app/report/json.h"
#include "app/report/tables.h"
#include "charts/chart_export.h"
#include "charts/native_memory/native_memory_chart.h"
#include "charts/plot/chart.h"
#include "charts/plot/timeline.h"
#include "core/formatting.h"
#include "workspace/importers/native_memory_importer.h"

namespace gclens {
namespace {

std::string formatNativeGrowth(Bytes growth)
{
    return growth < Bytes(0) ? '-' + formatBytes(Bytes(0) - growth)
                             : (growth > Bytes(0) ? "+" : "") + formatBytes(growth);
}

Json buildNativeMemoryJson(const nmt::UsageSeries& series, const nmt::JvmMemory& jvm)
{
    Json categories = Json::array();
    for (const nmt::CategorySeries& category : series.categories)
        categories.push_back({{"name", category.name},
                              {"reserved_bytes", toJson(category.reserved)},
                              {"committed_bytes", toJson(category.getCommitted())},
                              {"growth_bytes", toJson(category.getGrowth())}});
    return {{"pid", toJson(series.pid)},
            {"snapshot_count", series.labels.size() - (series.startsAtBaseline ? 1 : 0)},
            {"reserved_bytes", toJson(series.total.reserved)},
            {"committed_bytes", toJson(series.total.getCommitted())},
            {"growth_bytes", toJson(series.total.getGrowth())},
            {"non_heap_committed_bytes", toJson(series.nonHeap.getCommitted())},
            {"memory_limit_bytes", toJson(jvm.memoryLimit)},
            {"thread_count", toJson(series.threadCount)},
            {"class_count", toJson(series.classCount)},
            {"categories", categories}};
}

ReportImage renderNativeMemoryChart(const TimelinePanels& panels, const SnapshotAxis& axis,
                                    Appearance appearance)
{
    constexpr QSize size(860, 420);
    const QByteArray svg = renderSvg(size, [&](QPainter& painter) {
        painter.fillRect(QRect({}, size), Theme(appearance).getBackgroundColor());
        Timeline(panels, axis, {.appearance = appearance}, getExportFont(), QRect({}, size),
                 Timeline::Mode::Export)
            .draw(painter);
    });
    return {"Native memory", svg.toStdString(), static_cast<double>(size.height()) / size.width()};
}

ArtifactDigest buildNativeMemoryDigest(const Artifact& artifact, const DigestContext& context)
{
    const nmt::UsageSeries& series = dynamic_cast<const NativeMemoryArtifact&>(artifact).series;
    const nmt::JvmMemory jvm = findJvmMemory(context.jvm);
    const std::size_t snapshotCount = series.labels.size();
    return {.description = "Native Memory Tracking, "
                + (series.startsAtBaseline ? formatCount(snapshotCount - 1, "diff")
                                           : formatCount(snapshotCount, "snapshot")),
            .diagnosis = nmt::diagnoseUsage(series, jvm),
            .sections = {{"",
                          {buildNativeMemoryMetrics(series, jvm),
                           buildNativeCategoryTable(series, mebibytes(1)), buildNativeMemoryCaveat()}}},
            .json = formatJson(buildNativeMemoryJson(series, jvm)),
            .warnings = series.warnings,
            .isComplete = series.isComplete,
            .renderChart = std::bind_front(renderNativeMemoryChart, buildNativeMemoryPanels(series, jvm),
                                           SnapshotAxis(series.labels))};
}

} // namespace

ReportMetrics buildNativeMemoryMetrics(const nmt::UsageSeries& series, const nmt::JvmMemory& jvm)
{
    ReportMetrics metrics;
    const auto addTile = [&](const char* label, Bytes size, std::string (*format)(Bytes) = formatBytes) {
        if (size.hasValue())
            metrics.tiles.push_back({label, format(size)});
    };
    addTile("Committed", series.total.getCommitted());
    addTile("Heap", series.total.getCommitted() - series.nonHeap.getCommitted());
    addTile("Outside the heap", series.nonHeap.getCommitted());
    addTile("Non-heap growth", series.nonHeap.getGrowth(), formatNativeGrowth);
    addTile("Memory limit", jvm.memoryLimit);
    return metrics;
}

TextTable buildNativeCategoryTable(const nmt::UsageSeries& series, Bytes minSize)
{
    const bool hasGrowth = series.labels.size() > 1;
    TextTable table{{"Category", "Committed", "Reserved", "Contents"}};
    if (hasGrowth)
        table.header.insert(table.header.begin() + 2, "Growth");
    for (const nmt::CategorySeries& category : series.categories) {
        const Bytes growth = category.getGrowth();
        if (category.getCommitted() < minSize && !(std::abs(growth.toDouble()) >= minSize.toDouble()))
            continue;
        std::vector<TextTable::Cell> cells{{category.name},
                                           makeCell(category.getCommitted()),
                                           makeCell(category.reserved),
                                           {std::string(nmt::describeCategory(category.name))}};
        if (hasGrowth)
            cells.insert(cells.begin() + 2,
                         {formatNativeGrowth(growth), growth.valueOr(Bytes(0)).toDouble()});
        table.rows.push_back(std::move(cells));
    }
    return table;
}

ReportParagraph buildNativeMemoryCaveat()
{
    return {.text = "Committed memory becomes resident when it is first used. If the resident size (RSS) far "
                    "exceeds the committed size, the rest is memory that NMT does not track: native "
                    "libraries, malloc fragmentation or mapped files.",
            .style = ReportParagraph::Style::Muted};
}

extern constexpr ArtifactReporter nativeMemoryReporter{
    .kind = NativeMemoryArtifact::kindId,
    .label = "NMT summary",
    .format = "nmt",
    .jsonField = "native_memory",
    .listFindingIds = nmt::getUsageFindingIds,
    .buildDigest = buildNativeMemoryDigest,
};

} // namespace gclens
