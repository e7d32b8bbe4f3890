#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {

Panel buildCountsTrack(const ChartData& data)
{
    return buildCounterPanel(
        {.title = "Cumulative count", .unit = Unit::Number}, data.getView(), data.getAxis().getMapping(),
        {{Counter::YoungGcCount, "counts/young-gc", "Young GCs (YGC)", PaletteColor::Green},
         {Counter::ConcurrentPauseCount, "counts/concurrent-pause", "Concurrent cycle pauses (CGC)",
          PaletteColor::Pink},
         {Counter::OldGcCount, "counts/old-gc", "Old generation GCs (FGC)", PaletteColor::Red},
         {Counter::LoadedClassCount, "counts/loaded-class", "Classes loaded", PaletteColor::Blue},
         {Counter::UnloadedClassCount, "counts/unloaded-class", "Classes unloaded", PaletteColor::Orange},
         {Counter::CompiledMethodCount, "counts/compiled-method", "Methods compiled", PaletteColor::Sky},
         {Counter::FailedCompilationCount, "counts/failed-compilation", "Compilations failed",
          PaletteColor::Red}});
}

Panel buildTimesTrack(const ChartData& data)
{
    return buildCounterPanel(
        {.title = "Cumulative time", .unit = Unit::Seconds}, data.getView(), data.getAxis().getMapping(),
        {{Counter::PauseSeconds, "times/pause", "All pauses (GCT)", PaletteColor::Blue},
         {Counter::YoungGcSeconds, "times/young-gc", "Young gen (YGCT)", PaletteColor::Green},
         {Counter::ConcurrentPauseSeconds, "times/concurrent-pause", "Concurrent cycles (CGCT)",
          PaletteColor::Pink},
         {Counter::OldGcSeconds, "times/old-gc", "Old gen (FGCT)", PaletteColor::Red},
         {Counter::LoadOrCompileSeconds, "times/load-or-compile", "Class loading or compilation",
          PaletteColor::Blue},
         {Counter::ClassLoadSeconds, "times/class-load", "Class loading", PaletteColor::Orange},
         {Counter::CompileSeconds, "times/compile", "Compilation", PaletteColor::Sky}});
}

} // namespace gclens
