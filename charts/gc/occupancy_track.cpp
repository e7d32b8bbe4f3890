#include "charts/gc/leak_trend_series.h"
#include "charts/gc/series_builders.h"
#include "charts/gc/track_registry.h"

namespace gclens {
namespace {

/// The points of the used and committed sizes of one memory pool.
class MemoryPoolPoints {
public:
    void addBatch(const EventBatch& batch, RunMapping run, MemoryPool pool)
    {
        const EventTable& events = batch.events;
        if (!batch.isContinuation)
            finishSegment();
        for (EventIndex row = batch.rows.from; row < batch.rows.to; ++row) {
            const OccupancyChange occupancy = events.getOccupancy(row, pool);
            if (!occupancy.hasAnyValue() || !batch.containsEvent(row))
                continue;
            const double start = run.computeX(row, events.getStartTime(row));
            const auto usedBefore = static_cast<float>(occupancy.usedBefore.toDouble());
            const auto usedAfter = static_cast<float>(occupancy.usedAfter.toDouble());
            // A short pause is drawn as a vertical line; other events slope from start time to end time.
            constexpr Duration maxVerticalDropDuration = 100ms;
            const bool isSloped
                = events.getDuration(row) > maxVerticalDropDuration || !isPause(events.getKind(row));
            const double end = isSloped ? run.computeX(row, events.getEndTime(row)) : start;
            if (occupancy.usedBefore.hasValue() && occupancy.usedAfter.hasValue() && end > start)
                used.add({start, usedBefore, usedBefore}, row);
            if (occupancy.usedAfter.hasValue())
                used.add({end, occupancy.usedBefore.hasValue() && end == start ? usedBefore : usedAfter,
                          usedAfter},
                         row);
            if (occupancy.committed.hasValue())
                addCommitted(end, static_cast<float>(occupancy.committed.toDouble()), row);
        }
        used.updateIndex();
        committed.updateIndex();
    }

    void finishSegment()
    {
        if (m_lastCommitted)
            committed.add(m_lastCommitted->first, m_lastCommitted->second);
        m_lastCommitted.reset();
        used.breakLine();
        committed.breakLine();
    }

    PointSet used;
    PointSet committed;

private:
    void addCommitted(double x, float size, EventIndex row)
    {
        if (!m_lastCommitted || m_lastCommitted->first.yAfter != size)
            committed.add({x, m_lastCommitted ? m_lastCommitted->first.yAfter : size, size}, row);
        m_lastCommitted = {{x, size, size}, row};
    }

    std::optional<std::pair<Point, EventIndex>> m_lastCommitted;
};

struct MemoryPoolSeries {
    Series used;
    Series committed;
};

struct MemoryPoolStyle {
    MemoryPool pool;
    std::string id;
    std::string name;
    PaletteColor paletteColor;
};

MemoryPoolSeries buildMemoryPoolSeries(const LogView& view, const TimeAxis& axis,
                                       const MemoryPoolStyle& style)
{
    const auto step
        = [](MemoryPoolPoints& points, const EventBatch& batch, const AxisMapping& mapping, MemoryPool pool) {
              if (const std::optional<RunMapping>& run = mapping[batch.runIndex])
                  points.addBatch(batch, *run, pool);
          };
    MemoryPoolPoints points = view.getEvents().mayHaveOccupancy(style.pool)
        ? foldEvents<MemoryPoolPoints>(FoldScope(view, style.id), step, axis.getMapping(), style.pool)
        : MemoryPoolPoints();
    points.finishSegment();
    const bool isHeap = style.pool == MemoryPool::Heap;
    return {{style.id, style.name, {style.paletteColor, DrawMode::Line}, true, std::move(points.used)},
            {style.id + "-committed",
             style.name + " committed",
             {isHeap ? PaletteColor::Grey : style.paletteColor, DrawMode::Step},
             isHeap,
             std::move(points.committed),
             true}};
}

Series buildMaxHeapSeries(const TimeAxis& axis)
{
    Series series{"occupancy/max-heap", "Max heap size", {PaletteColor::Foreground, DrawMode::Dashed}};

    for (const TimeAxis::Segment& axisSegment : axis.getSegments()) {
        const Bytes maxHeap = axisSegment.run->jvm.maxHeap;

        if (!maxHeap.hasValue())
            continue;
        const Interval xRange = axis.getSegments().size() == 1 ? axis.getFullRange() : axisSegment.range;
        const auto y = static_cast<float>(maxHeap.toDouble());
        series.points.breakLine();
        series.points.add({xRange.from, y, y}, 0);
        series.points.add({xRange.to, y, y}, 0);
    }

    return series;
}

Panel buildByteOccupancyPanel(const ChartData& data)
{
    const LogView& view = data.getView();
    const TimeAxis& axis = data.getAxis();
    Panel panel{.title = "Occupancy",
                .unit = Unit::Bytes,
                .emptyMessage = "The input contains no occupancy data over time."};
    const JvmInfo jvm = view.getRuns().empty() ? JvmInfo() : view.getRuns().back()->jvm;
    const std::array<MemoryPoolStyle, eventMemoryPools.size()> poolStyles{{
        {MemoryPool::Heap, "occupancy/heap", "Heap", PaletteColor::Blue},
        {MemoryPool::Young, "occupancy/young", "Young gen", PaletteColor::Green},
        {MemoryPool::Old, "occupancy/old", "Old gen", PaletteColor::Orange},
        {MemoryPool::Metaspace, "occupancy/metaspace", jvm.getMetaspaceName(), PaletteColor::Pink},
    }};
    std::array<MemoryPoolSeries, eventMemoryPools.size()> poolSeries;
    parallelFor(poolSeries.size(), view.shouldParallelize(), [&](std::size_t index) {
        poolSeries.at(index) = buildMemoryPoolSeries(view, axis, poolStyles.at(index));
    });
    for (MemoryPoolSeries& pool : poolSeries) {
        // jstat -gccapacity reports only committed sizes, so make those visible by default.
        pool.committed.isVisibleByDefault |= pool.used.points.getPoints().empty() && panel.series.empty();
        panel.add(std::move(pool.used));
    }
    for (MemoryPoolSeries& pool : poolSeries)
        panel.add(std::move(pool.committed));
    if (panel.series.empty())
        return panel;

    panel.add(buildMaxHeapSeries(axis));
    if (const LeakTrend* leak = findLeakToDraw(data))
        panel.add(buildLeakTrendSeries("occupancy/leak-trend", *leak, axis));
    panel.add(
        buildEventSeries({"occupancy/after-full-gc", "After Full GC", getSeriesStyle(EventKind::Full)}, view,
                         axis.getMapping(), EventKind::Full, [](const EventBatch& batch, EventIndex row) {
                             return batch.events.getOccupancy(row, MemoryPool::Heap).usedAfter.toDouble();
                         }));
    return panel;
}

/// For jstat -gcutil, which has no sizes in bytes.
Panel buildPercentOccupancyPanel(const LogView& view, const AxisMapping& mapping)
{
    return buildCounterPanel(
        {.title = "Occupancy (% of committed)", .unit = Unit::Percent}, view, mapping,
        {{Counter::EdenPercent, "occupancy-percent/eden", "Eden", PaletteColor::Green},
         {Counter::OldPercent, "occupancy-percent/old", "Old gen", PaletteColor::Orange},
         {Counter::MetaspacePercent, "occupancy-percent/metaspace", "Metaspace", PaletteColor::Pink},
         {Counter::PermGenPercent, "occupancy-percent/perm-gen", "PermGen", PaletteColor::Pink}});
}

} // namespace

Panel buildOccupancyTrack(const ChartData& data)
{
    Panel sizes = buildByteOccupancyPanel(data);
    if (!sizes.series.empty())
        return sizes;
    Panel percentages = buildPercentOccupancyPanel(data.getView(), data.getAxis().getMapping());
    return percentages.series.empty() ? sizes : percentages;
}

} // namespace gclens
