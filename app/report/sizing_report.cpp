#include "app/report/sizing_report.h"

#include "core/formatting.h"

#include <fmt/format.h>

namespace gclens {
namespace {

constexpr std::size_t maxDefaultPredictionCount = 10;

std::string formatSeconds(double seconds)
{
    return formatDuration(Duration::fromSeconds(seconds));
}

std::string formatCpuTimeBounds(const sizing::GcCost& cost)
{
    return fmt::format("{} to {}", formatSeconds(cost.minCpuSeconds), formatSeconds(cost.maxCpuSeconds));
}

TextTable buildPredictionTable(const sizing::HeapModel& model,
                               std::span<const sizing::HeapPrediction> predictions)
{
    TextTable table{{"Heap", "GCs", "Full GCs", "GC CPU time", "Range", "Max overhead", ""}};
    for (const sizing::HeapPrediction& prediction : predictions) {
        const sizing::GcCost& cost = prediction.cost;
        std::vector<std::string> notes;
        if (prediction.heapSize == model.getCurrentHeapSize())
            notes.emplace_back("Current.");
        if (prediction.heapSize == model.getRecommendation().heapSize)
            notes.emplace_back("Recommended.");
        if (prediction.isOutOfMemory == true)
            notes.emplace_back("OutOfMemoryError.");
        // buildSizingParagraphs() has the reason that applies to every size.
        if (!prediction.hasCost() && prediction.reason != model.getInapplicableReason())
            notes.push_back(prediction.reason);
        const auto makeCell = [](std::string text, double value) {
            return TextTable::Cell{std::isnan(value) ? "-" : std::move(text), value};
        };
        table.rows.push_back(
            {makeCell(formatBytes(prediction.heapSize), prediction.heapSize.toDouble()),
             makeCell(formatCount(Count::fromDouble(cost.collectionCount)), cost.collectionCount),
             makeCell(formatCount(Count::fromDouble(cost.fullGcCount)), cost.fullGcCount),
             makeCell(formatSeconds(cost.cpuSeconds), cost.cpuSeconds),
             makeCell(formatCpuTimeBounds(cost), cost.cpuSeconds),
             makeCell(formatPercent(prediction.gcOverheadRatio), prediction.gcOverheadRatio),
             {fmt::format("{}", fmt::join(notes, " "))}});
    }
    return table;
}

} // namespace

TextTable buildFlagTable(const GcDiagnosis& diagnosis)
{
    TextTable table{.header = {"Current", "Proposed", "Why"},
                    .emptyMessage = "No finding calls for a change of flags."};
    for (const FlagChange& change : diagnosis.flagChanges)
        table.rows.push_back(
            {{change.current}, {change.proposed.empty() ? "remove" : change.proposed}, {change.reason}});
    return table;
}

std::vector<ReportBlock> buildFlagBlocks(const GcDiagnosis& diagnosis)
{
    if (diagnosis.flagChanges.empty())
        return {};
    std::vector<ReportBlock> blocks{buildFlagTable(diagnosis)};
    if (std::vector<std::string> flags = diagnosis.getRecommendedFlags(); !flags.empty())
        blocks.emplace_back(ReportParagraph{.label = "Recommended flags", .codeItems = std::move(flags)});
    return blocks;
}

std::vector<sizing::HeapPrediction> predictHeaps(const sizing::HeapModel& model, std::vector<Bytes> heapSizes,
                                                 Bytes youngGenSize)
{
    if (heapSizes.empty()) {
        heapSizes = model.listHeapSizes(maxDefaultPredictionCount);
        for (const Bytes size : {model.getCurrentHeapSize(), model.getRecommendation().heapSize}) {
            if (size.hasValue() && !std::ranges::contains(heapSizes, size))
                heapSizes.push_back(size);
        }
        std::ranges::sort(heapSizes, {}, &Bytes::getCount);
    }
    return heapSizes
        | std::views::transform([&](Bytes size) { return model.predictHeap(size, youngGenSize); })
        | std::ranges::to<std::vector>();
}

TextTable buildHeapSizeTable(const sizing::HeapModel& model)
{
    const sizing::HeapRecommendation& recommendation = model.getRecommendation();
    const auto formatBound = [&](Bytes size) {
        return (size.hasValue() && model.getLiveSet().isUpperBound ? "at most " : "") + formatBytes(size);
    };
    TextTable table;
    table.rows = {
        {{"Current heap"},
         {model.getMaxHeapSize().hasValue() || !model.getPeakCommitted().hasValue()
              ? formatBytes(model.getMaxHeapSize())
              : formatBytes(model.getPeakCommitted()) + " committed"}},
        {{"Peak live set"}, {formatBound(model.getLiveSet().peak)}},
        {{"Minimum heap"}, {formatBound(model.getMinimumHeapSize())}},
        {{"Recommended heap"}, {formatBytes(recommendation.heapSize)}},
        {{"Container limit"}, {formatBytes(model.computeContainerSize(recommendation.heapSize))}},
    };
    if (recommendation.youngGenSize.hasValue())
        table.rows.insert(table.rows.end() - 1,
                          {{"Young generation"}, {formatBytes(recommendation.youngGenSize)}});
    return table;
}

std::vector<ReportParagraph> buildSizingParagraphs(const LogView& view, const GcDiagnosis& diagnosis)
{
    const sizing::HeapModel& model = *diagnosis.heapModel;
    const sizing::HeapRecommendation& recommendation = model.getRecommendation();
    std::vector<ReportParagraph> paragraphs{{recommendation.heapSize.hasValue()
                                                 ? "Why " + formatBytes(recommendation.heapSize)
                                                 : "No recommended heap",
                                             recommendation.reason}};
    if (const std::string& reason = model.getInapplicableReason(); !recommendation.reason.contains(reason))
        paragraphs.push_back({"No predictions", reason});
    if (!diagnosis.collectorRecommendation.empty())
        paragraphs.push_back({"Collector", diagnosis.collectorRecommendation});
    std::vector<std::string> notes = model.listAssumptions();
    if (view.getRuns().size() > 1)
        notes.insert(notes.begin(), fmt::format("These values are from run {}.", model.getRunIndex() + 1));
    if (!notes.empty())
        paragraphs.push_back(
            {.text = fmt::format("{}", fmt::join(notes, " ")), .style = ReportParagraph::Style::Muted});
    return paragraphs;
}

std::vector<ReportBlock> buildSizingBlocks(const LogView& view, const GcDiagnosis& diagnosis,
                                           std::span<const sizing::HeapPrediction> predictions)
{
    const sizing::HeapModel& model = *diagnosis.heapModel;
    std::vector<ReportBlock> blocks{buildHeapSizeTable(model)};
    blocks.append_range(buildSizingParagraphs(view, diagnosis));
    if (std::ranges::any_of(predictions, [&](const sizing::HeapPrediction& prediction) {
            return prediction.hasCost() || prediction.reason != model.getInapplicableReason();
        }))
        blocks.emplace_back(buildPredictionTable(model, predictions));
    return blocks;
}

std::string formatCpuTimeRange(const sizing::GcCost& cost)
{
    return std::isnan(cost.cpuSeconds)
        ? getUnknownText()
        : fmt::format("{} ({})", formatSeconds(cost.cpuSeconds), formatCpuTimeBounds(cost));
}

} // namespace gclens
