#include "charts/native_memory/native_memory_chart.h"

#include "core/formatting.h"

namespace gclens {
namespace {

constexpr PaletteColor categoryColors[]
    = {PaletteColor::Orange, PaletteColor::Green, PaletteColor::Pink, PaletteColor::Sky, PaletteColor::Wine};

Series buildSnapshotSeries(const std::string& name, SeriesStyle style, std::span<const Bytes> sizes)
{
    Series series{"native/" + name, name, style};
    for (PointId index = 0; index < sizes.size(); ++index) {
        if (const auto size = static_cast<float>(sizes[index].toDouble()); sizes[index].hasValue())
            series.points.add({static_cast<double>(index), size, size}, index);
    }
    return series;
}

/// Returns the categories outside the heap that are largest, or grew most.
std::vector<const nmt::CategorySeries*> selectCategories(const nmt::UsageSeries& series, std::size_t maxCount)
{
    std::vector<const nmt::CategorySeries*> categories;
    for (const nmt::CategorySeries& category : series.categories) {
        if (category.name != nmt::heapCategoryName && category.getCommitted() > Bytes(0))
            categories.push_back(&category);
    }
    std::ranges::stable_sort(categories, std::greater(), [](const nmt::CategorySeries* category) {
        return category->getCommitted() + category->getGrowth().valueOr(Bytes(0)) * 4;
    });
    categories.resize(std::min(categories.size(), maxCount));
    return categories;
}

Panel buildCategoryBars(const nmt::UsageSeries& series)
{
    Panel panel{.title = "Committed memory by category", .unit = Unit::Bytes};
    const auto addBar = [&](const nmt::CategorySeries& category, PaletteColor color) {
        panel.bars.push_back(
            {category.name, formatBytes(category.getCommitted()), color, category.getCommitted()});
    };
    if (const nmt::CategorySeries* heap = series.findCategory(nmt::heapCategoryName))
        addBar(*heap, PaletteColor::Blue);
    for (const nmt::CategorySeries* category : selectCategories(series, 7))
        addBar(*category, PaletteColor::Orange);
    return panel;
}

Panel buildCategoryAreas(const nmt::UsageSeries& series)
{
    Panel panel{.title = "Committed outside the heap", .unit = Unit::Bytes, .id = "categories"};
    const std::vector<const nmt::CategorySeries*> categories
        = selectCategories(series, std::size(categoryColors));
    std::vector<Bytes> remainder = series.nonHeap.committed;
    for (const nmt::CategorySeries* category : categories) {
        for (std::size_t index = 0; index < remainder.size(); ++index)
            remainder[index]
                = (remainder[index] - category->committed[index].valueOr(Bytes(0))).clampMin(Bytes(0));
    }
    // The category that grows is on top, so that it does not tilt the others.
    panel.add(
        buildSnapshotSeries("Remaining categories", {PaletteColor::Grey, DrawMode::StackedArea}, remainder));
    for (std::size_t index = categories.size(); index-- > 0;)
        panel.add(buildSnapshotSeries(categories[index]->name, {categoryColors[index], DrawMode::StackedArea},
                                      categories[index]->committed));
    return panel;
}

Panel buildProcessAreas(const nmt::UsageSeries& series, Bytes memoryLimit)
{
    Panel panel{.title = "Committed in total", .unit = Unit::Bytes, .id = "total"};
    if (const nmt::CategorySeries* heap = series.findCategory(nmt::heapCategoryName))
        panel.add(
            buildSnapshotSeries(heap->name, {PaletteColor::Blue, DrawMode::StackedArea}, heap->committed));
    panel.add(buildSnapshotSeries(series.nonHeap.name, {PaletteColor::Olive, DrawMode::StackedArea},
                                  series.nonHeap.committed));
    panel.add(buildSnapshotSeries("Memory limit", {PaletteColor::Red, DrawMode::Dashed},
                                  std::vector(series.labels.size(), memoryLimit)));
    return panel;
}

} // namespace

Interval SnapshotAxis::getFullRange() const
{
    const double last = std::max(1.0, static_cast<double>(m_labels.size()) - 1);
    return {-0.08 * last, 1.08 * last}; // The margins have room for the outer labels.
}

std::vector<Tick> SnapshotAxis::computeTicks(Interval /*range*/, int maxTickCount, bool /*wallClock*/) const
{
    constexpr std::size_t maxLabelLength = 12;
    const std::size_t step = (m_labels.size() - 1) / static_cast<std::size_t>(std::max(maxTickCount, 1)) + 1;
    const bool areLabelsShort = std::ranges::all_of(
        m_labels, [](const std::string& label) { return label.size() <= maxLabelLength; });
    std::vector<Tick> ticks;
    for (std::size_t index = 0; index < m_labels.size(); index += step)
        ticks.push_back({static_cast<double>(index),
                         areLabelsShort || m_labels[index] == "baseline" ? sanitizeText(m_labels[index])
                                                                         : std::to_string(index + 1)});
    return ticks;
}

std::string SnapshotAxis::formatTitle(Interval /*range*/, bool /*wallClock*/) const
{
    return "Snapshots in order (NMT prints no timestamps)";
}

TimelinePanels buildNativeMemoryPanels(const nmt::UsageSeries& series, const nmt::JvmMemory& jvm)
{
    if (series.labels.size() < 2)
        return makeTimeline(buildCategoryBars(series));
    return makeTimeline(buildCategoryAreas(series), buildProcessAreas(series, jvm.memoryLimit));
}

} // namespace gclens
