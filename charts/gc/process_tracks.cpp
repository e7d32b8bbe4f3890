// The tracks of a watched JVM.
#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"
#include "logparse/analysis/counter_rates.h"

namespace gclens {
namespace {

/// Adds the increase per second of each counter since the previous sample, times `scale`.
Panel buildCounterRatePanel(Panel panel, const ChartData& data, DrawMode drawMode, double scale,
                            double maxValue, std::initializer_list<CounterLine> lines)
{
    const auto getRate
        = [](const EventBatch& batch, EventIndex row, Counter counter, double factor, double limit) {
              if (!batch.counters || row == batch.runFirstRow)
                  return unknownValue;
              return std::min(
                  factor * computeCounterRate(batch.events, *batch.counters, counter, row - 1, row), limit);
          };
    panel.emptyMessage = "This track requires two samples of a running JVM.";
    if (!isWatchedJvm(data))
        return panel;
    for (const CounterLine& line : lines)
        panel.add(buildEventSeries({line.id, line.name, {line.paletteColor, drawMode}}, data.getView(),
                                   data.getAxis().getMapping(), EventKind::Sample, getRate, line.counter,
                                   scale, maxValue));

    return panel;
}

constexpr double unlimitedRate = std::numeric_limits<double>::infinity();

} // namespace

bool isWatchedJvm(const ChartData& data)
{
    return std::ranges::any_of(data.getView().getRuns(), [](const Run* run) {
        return run->counters && run->counters->hasCounter(Counter::UserCpuSeconds);
    });
}

Panel buildGcOverheadTrack(const ChartData& data)
{
    // The JVM adds the time of a safepoint when that ends, so it can exceed one interval.
    return buildCounterRatePanel(
        {.title = "GC overhead", .unit = Unit::Percent}, data, DrawMode::Line, 100, 100,
        {{Counter::SafepointSeconds, "gc-overhead/safepoints", "All safepoints", PaletteColor::Grey},
         {Counter::PauseSeconds, "gc-overhead/pauses", "GC pauses", PaletteColor::Blue}});
}

Panel buildGcFrequencyTrack(const ChartData& data)
{
    Panel panel = buildCounterRatePanel(
        {.title = "GCs per second", .unit = Unit::Number}, data, DrawMode::Line, 1, unlimitedRate,
        {{Counter::YoungGcCount, "gc-frequency/young", "Young GCs (YGC)", PaletteColor::Green},
         {Counter::ConcurrentPauseCount, "gc-frequency/concurrent", "Concurrent cycle pauses (CGC)",
          PaletteColor::Pink},
         {Counter::OldGcCount, "gc-frequency/old", "Old generation GCs (FGC)", PaletteColor::Red}});
    if (data.getCollector() == Collector::Shenandoah) // Its counter is of phases, not of GCs.
        panel
            = {.title = panel.title, .emptyMessage = "Shenandoah publishes no GC count. Turn on GC logging."};
    return panel;
}

Panel buildProcessCpuTrack(const ChartData& data)
{
    return buildCounterRatePanel(
        {.title = "Process CPU (100 % is one core)", .unit = Unit::Percent}, data, DrawMode::StackedArea, 100,
        unlimitedRate,
        {{Counter::UserCpuSeconds, "process-cpu/user", "User", PaletteColor::Sky},
         {Counter::SystemCpuSeconds, "process-cpu/sys", "Sys", PaletteColor::Orange}});
}

Panel buildThreadCountTrack(const ChartData& data)
{
    return buildCounterPanel(
        {.title = "Java threads", .unit = Unit::Number}, data.getView(), data.getAxis().getMapping(),
        {{Counter::DaemonThreadCount, "thread-count/daemon", "Daemon", PaletteColor::Grey},
         {Counter::LiveThreadCount, "thread-count/live", "Live", PaletteColor::Blue}});
}

Panel buildClassesAndCompilerTrack(const ChartData& data)
{
    if (!isWatchedJvm(data)) // For jstat output, the cumulative counts show these.
        return {.title = "Classes and compiler", .emptyMessage = "This track requires a running JVM."};
    return buildCounterPanel(
        {.title = "Classes and compiler", .unit = Unit::Number}, data.getView(), data.getAxis().getMapping(),
        {{Counter::LoadedClassCount, "code/loaded-class", "Classes loaded", PaletteColor::Blue},
         {Counter::UnloadedClassCount, "code/unloaded-class", "Classes unloaded", PaletteColor::Orange},
         {Counter::CompiledMethodCount, "code/compiled-method", "Methods compiled", PaletteColor::Green},
         {Counter::FailedCompilationCount, "code/failed-compilation", "Compilations failed",
          PaletteColor::Red}});
}

Panel buildResidentSizeTrack(const ChartData& data)
{
    return buildCounterPanel(
        {.title = "Resident set size", .unit = Unit::Bytes}, data.getView(), data.getAxis().getMapping(),
        {{Counter::ResidentBytes, "resident-size/process", "Process", PaletteColor::Wine}});
}

} // namespace gclens
