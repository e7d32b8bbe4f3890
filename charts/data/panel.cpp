#include "charts/data/panel.h"

namespace gclens {

bool isContentEmpty(const ChartContent& content)
{

    if (const auto* histogram = std::get_if<HistogramPanel>(&content))
        return histogram->categories.empty();
    if (const auto* curvePanels = std::get_if<CurvePanels>(&content))
        return curvePanels->curves.empty();
    return std::ranges::all_of(std::get<TimelinePanels>(content),
                               [](const auto& panel) { return panel->isEmpty(); });
}

} // namespace gclens
