#include "charts/gc/chart_registry.h"
#include "logparse/analysis/sizing/heap_model.h"

namespace gclens {

ChartContent buildSizingChart(const ChartData& data)
{
    CurvePanels panels{.sizeAxisTitle = "Heap size (-Xms = -Xmx)",
                       .emptyMessage = "The input contains no JVM run."};
    const sizing::HeapModel* model = data.getHeapModel();
    if (model)
        panels.emptyMessage = model->getInapplicableReason();
    if (!hasSizingContent(data))
        return panels;

    const sizing::GcCost logged = model->getLoggedCost();
    CurvePanels::Curve collections{
        .title = "Collections", .unit = Unit::Number, .measuredY = logged.collectionCount};
    CurvePanels::Curve cpuTime{.title = "GC CPU time",
                               .unit = Unit::Seconds,
                               .paletteColor = PaletteColor::Orange,
                               .measuredY = logged.cpuSeconds};
    const auto [smallest, largest] = model->getHeapSizeRange();
    constexpr int stepCount = 80;
    for (int step = 0; step <= stepCount; ++step) {
        const Bytes size = smallest * std::pow(largest / smallest, static_cast<double>(step) / stepCount);
        const sizing::GcCost cost = model->predictHeap(size).cost;
        if (cost.minCollectionCount > 0)
            collections.estimates.push_back(
                {size.toDouble(), cost.collectionCount, {cost.minCollectionCount, cost.maxCollectionCount}});
        if (cost.minCpuSeconds > 0)
            cpuTime.estimates.push_back(
                {size.toDouble(), cost.cpuSeconds, {cost.minCpuSeconds, cost.maxCpuSeconds}});
    }
    for (CurvePanels::Curve* curve : {&collections, &cpuTime}) {
        if (!curve->estimates.empty())
            panels.curves.push_back(std::move(*curve));
    }
    // The margin on the left shows the sizes in which the work does not complete.
    panels.sizeRange = {smallest.toDouble() / 1.4, largest.toDouble()};
    panels.measuredX
        = (model->getPeakCommitted() >= model->getMaxHeapSize() * 0.85 ? model->getMaxHeapSize()
                                                                       : model->getPeakCommitted())
              .toDouble();
    const Bytes current = model->getCurrentHeapSize();
    const Bytes recommended = model->getRecommendation().heapSize;
    const std::pair<Bytes, const char*> references[]
        = {{smallest, "Minimum"},
           {recommended, recommended == current ? "Current and recommended" : "Recommended"},
           {recommended == current ? Bytes() : current, "Current"}};
    for (const auto& [size, label] : references) {
        if (size <= largest)
            panels.referenceLines.push_back({size.toDouble(), label});
    }
    std::ranges::sort(panels.referenceLines, std::greater(), &Tick::position);
    return panels;
}

bool hasSizingContent(const ChartData& data)
{
    return data.getHeapModel() && data.getHeapModel()->getInapplicableReason().empty();
}

} // namespace gclens
