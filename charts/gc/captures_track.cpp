#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {

bool hasCapturesContent(const ChartData& data)
{
    return !data.getAxis().usesEventNumbers()
        && std::ranges::any_of(data.getView().getRuns(),
                               [](const Run* run) { return !run->captures.empty(); });
}

Panel buildCapturesTrack(const ChartData& data)
{
    Panel panel{.title = "Captures"};
    std::size_t pointCount = 0;
    const auto addLane = [&](const char* id, const char* name, CaptureMark::Kind kind, PaletteColor color,
                             MarkerShape shape) {
        Series series{id, name, {color, DrawMode::MarkerLane, shape}};
        for (const TimeAxis::Segment& segment : data.getAxis().getSegments()) {
            for (const CaptureMark& capture : segment.run->captures) {
                if (capture.kind == kind)
                    series.points.add({segment.offset + capture.time.toSeconds()},
                                      firstNonEventPointId + static_cast<PointId>(pointCount++));
            }
        }
        panel.add(std::move(series));
    };
    using enum CaptureMark::Kind;
    addLane("captures/thread-dump", "Thread dump", ThreadDump, PaletteColor::Sky, MarkerShape::Circle);
    addLane("captures/heap-dump", "Heap dump", HeapDump, PaletteColor::Olive, MarkerShape::Square);
    addLane("captures/crash", "Crash", CrashReport, PaletteColor::Red, MarkerShape::Cross);
    return panel;
}

} // namespace gclens
