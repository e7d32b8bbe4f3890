#include "charts/gc/leak_trend_series.h"

namespace gclens {

const LeakTrend* findLeakToDraw(const ChartData& data)
{
    const LeakTrend* result = nullptr;
    for (const LeakTrend& leak : data.getLeaks()) {
        if (data.getAxis().computeX(leak.firstRow) && (!result || leak.pool < result->pool))
            result = &leak;
    }
    return result;
}

Series buildLeakTrendSeries(std::string id, const LeakTrend& leak, const TimeAxis& axis)
{
    Series series{std::move(id),
                  leak.pool == MemoryPool::Metaspace ? "Metaspace leak trend" : "Leak trend",
                  {PaletteColor::Red, DrawMode::Dashed}};
    for (const auto& [row, size] :
         {std::pair(leak.firstRow, leak.firstUsedBytes), std::pair(leak.lastRow, leak.lastUsedBytes)}) {
        const auto y = static_cast<float>(size.clampMin(Bytes(0)).toDouble());
        series.points.add({axis.computeX(row).value_or(0), y, y}, row);
    }
    return series;
}

} // namespace gclens
