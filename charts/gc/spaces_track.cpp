#include "charts/gc/track_registry.h"
#include "core/formatting.h"

#include <ranges>

namespace gclens {

Panel buildSpacesTrack(const ChartData& data)
{
    Panel panel{.title = "Heap spaces: used, committed (light) and maximum (outline)",
                .emptyMessage
                = "The input contains no heap summary and no output of jmap -heap or jcmd GC.heap_info."};
    const auto runs = data.getView().getRuns() | std::views::reverse;
    const auto run
        = std::ranges::find_if(runs, [](const Run* candidate) { return candidate->snapshot.has_value(); });
    if (run == runs.end())
        return panel;
    const HeapSnapshot snapshot = (*run)->snapshot.value_or(HeapSnapshot());
    const std::tuple<MemoryPool, const char*, PaletteColor> pools[] = {
        {MemoryPool::Heap, "Heap", PaletteColor::Blue},
        {MemoryPool::Young, "Young gen", PaletteColor::Green},
        {MemoryPool::Eden, "Eden", PaletteColor::Green},
        {MemoryPool::From, "Survivor (from)", PaletteColor::Green},
        {MemoryPool::To, "Survivor (to)", PaletteColor::Green},
        {MemoryPool::Old, "Old gen", PaletteColor::Orange},
        {MemoryPool::Metaspace, (*run)->jvm.getMetaspaceName(), PaletteColor::Pink},
    };
    for (const auto& [pool, name, paletteColor] : pools) {
        const MemoryUsage& usage = snapshot[pool];
        if (usage.used.hasValue() || usage.committed.hasValue())
            panel.bars.push_back(
                {name, formatMemoryUsage(usage), paletteColor, usage.used, usage.committed, usage.maximum});
    }
    return panel;
}

} // namespace gclens
