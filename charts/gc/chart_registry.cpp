#include "charts/gc/chart_registry.h"

namespace gclens {

std::span<const ChartKindInfo> getAllChartKinds()
{
    static constexpr auto kinds = [] {
        std::array<ChartKindInfo, chartRegistry.size()> result{};
        for (std::size_t index = 0; index < result.size(); ++index)
            result.at(index)
                = {static_cast<ChartKind>(index), chartRegistry.at(index).id, chartRegistry.at(index).title};
        return result;
    }();
    return kinds;
}

const ChartKindInfo& getChartKindInfo(ChartKind kind)
{
    return getAllChartKinds()[std::to_underlying(kind)];
}

} // namespace gclens
