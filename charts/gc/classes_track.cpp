#include "charts/gc/track_registry.h"
#include "core/formatting.h"
#include "logparse/analysis/class_growth.h"

#include <fmt/format.h>

#include <ranges>

namespace gclens {

Panel buildClassesTrack(const ChartData& data)
{
    constexpr std::size_t maxBarCount = 15;
    const bool hasMultipleHistograms = data.getLog().histograms.size() > 1;
    Panel panel{.title = hasMultipleHistograms ? "Top classes by growth: growth and final size (light)"
                                               : "Largest classes",
                .emptyMessage = "The input contains no output of jmap -histo or jcmd GC.class_histogram."};
    const std::vector<ClassChange> changes = computeClassChanges(data.getLog().histograms);
    for (const ClassChange& change : changes | std::views::take(maxBarCount)) {
        const std::string caption = fmt::format(
            "{}{}, {}", change.growth > Bytes(0) ? "growth " + formatBytes(change.growth) + ", size " : "",
            formatBytes(change.size), formatCount(change.instanceCount, "instance"));
        panel.bars.push_back({sanitizeText(change.name), caption, PaletteColor::Blue,
                              hasMultipleHistograms ? change.growth : change.size, change.size});
    }
    return panel;
}

} // namespace gclens
