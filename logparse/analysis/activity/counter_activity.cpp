#include "logparse/analysis/activity/gc_activity.h"
#include "logparse/analysis/incremental_fold.h"

#include <algorithm>
#include <cmath>

namespace gclens {
namespace {

/// Finds the lowest old generation usage after each old generation GC.
struct LiveSetSampler {
    LiveSetSeries series;
    double fullGcCount = unknownValue;
    double cyclePauseCount = unknownValue;
    bool hasRows = false;
    bool isAfterFullGc = false;
    bool isAfterCycle = false;
    bool hasUnknownUsage = false;

    void addRow(const CounterSeries& counters, EventIndex row)
    {
        if (hasUnknownUsage
            || (std::exchange(hasRows, true) && !isAfterFullGc && !isAfterCycle
                && !counters.hasChangedAt(Counter::OldGcCount, row)
                && !counters.hasChangedAt(Counter::ConcurrentPauseCount, row)))
            return;
        const LiveSetSample sample{row,
                                   counters.getValue(counters.hasCounter(Counter::OldUsedBytes)
                                                         ? Counter::OldUsedBytes
                                                         : Counter::OldPercent,
                                                     row)};
        const auto lowerLastSample = [&](std::vector<LiveSetSample>& samples) {
            if (sample.usedBytesOrPercent < samples.back().usedBytesOrPercent)
                samples.back() = sample;
        };
        // FGC is incremented at the start of the collection, possibly before old generation usage decreases.
        if (std::exchange(isAfterFullGc, false))
            lowerLastSample(series.afterFullGc);

        const double previousFullGcCount = std::exchange(fullGcCount, counters.getFullGcCount(row));
        const double previousCyclePauseCount
            = std::exchange(cyclePauseCount, counters.getCyclePauseCount(row));
        const bool hasFullGc = fullGcCount > previousFullGcCount;
        const bool hasCyclePause = cyclePauseCount > previousCyclePauseCount;
        if (!hasFullGc && !hasCyclePause && !isAfterCycle)
            return;
        if (std::isnan(sample.usedBytesOrPercent)) {
            hasUnknownUsage = true;
        } else if (hasFullGc) {
            series.afterFullGc.push_back(sample);
            isAfterFullGc = true;
            isAfterCycle = false;
        } else if (hasCyclePause) {
            series.afterConcurrentCycle.push_back(sample);
            isAfterCycle = true;
        } else {
            lowerLastSample(series.afterConcurrentCycle);
        }
    }
};

/// When the old generation is full, the JVM runs no Young GCs: only the FGC counter increases.
struct ThrashingDetector {
    ThrashingIntervalBuilder builder;
    bool hasRows = false;
    bool mayBeInInterval = false;

    void addRow(const EventTable& events, const CounterSeries& counters, EventIndex row)
    {
        if (!std::exchange(hasRows, true)
            || (!mayBeInInterval && !counters.hasChangedAt(Counter::OldGcCount, row)))
            return;
        const OccupancyChange oldGen = events.getOccupancy(row, MemoryPool::Old);
        const double occupancyRatio = counters.hasCounter(Counter::OldPercent)
            ? counters.getValue(Counter::OldPercent, row) / 100
            : oldGen.usedAfter / oldGen.committed;
        const double fullGcCount = counters.getFullGcCount(row) - counters.getFullGcCount(row - 1);
        const double youngGcCount = counters.getIncrease(Counter::YoungGcCount, row);
        // G1 sizes the old generation to its contents, so check the occupancy of the whole heap instead.
        const OccupancyChange heap = events.getOccupancy(row, MemoryPool::Heap);
        const bool isThrashing = youngGcCount == 0
            || (youngGcCount <= 3 * fullGcCount
                && heap.usedAfter >= heap.committed * minOldGenOccupancyRatio);
        if (occupancyRatio >= minOldGenOccupancyRatio && fullGcCount > 0 && isThrashing
            && !events.getMarkers(row).contains(Marker::Explicit)) {
            builder.add(row, true);
            mayBeInInterval = true;
        } else if (!(occupancyRatio >= minOldGenOccupancyRatio) || youngGcCount > 0) {
            builder.closeInterval();
            mayBeInInterval = false;
        }
    }
};

/// Finds the window with the highest GC overhead, among those that begin and end at a sample.
struct SampleWindow {
    std::size_t firstIndex = 0;
    std::size_t lastIndex = 0;
    double maxOverheadRatio = 0;
    std::size_t worstFirstIndex = 0;
    std::size_t worstSampleCount = 0;

    /// Stops at the first window that `samples` do not complete.
    void advanceWindow(const EventTable& events, const CounterSeries& counters, EventIndexSpan samples,
                       Duration windowLength)
    {
        const auto getElapsedTime = [&] {
            return events.getStartTime(samples[lastIndex]) - events.getStartTime(samples[firstIndex]);
        };
        for (; firstIndex < samples.size(); ++firstIndex) {
            while (lastIndex < samples.size() && getElapsedTime() < windowLength)
                ++lastIndex;
            if (lastIndex == samples.size())
                return;
            const double overheadRatio = (counters.getValue(Counter::PauseSeconds, samples[lastIndex])
                                          - counters.getValue(Counter::PauseSeconds, samples[firstIndex]))
                / getElapsedTime().toSeconds();
            if (overheadRatio > maxOverheadRatio)
                std::tie(maxOverheadRatio, worstFirstIndex, worstSampleCount)
                    = std::tuple(overheadRatio, firstIndex, lastIndex + 1 - firstIndex);
        }
    }
};

class CounterActivity final : public GcActivity {
public:
    EventIndexSpan getObservations(const LogView& view) const override
    {
        return view.getEventsOfKind(EventKind::Sample);
    }

    PauseTotals computePauseTotals(const LogView& view, const LogView::ViewSegment& segment) const override
    {
        const EventIndexSpan rows = LogView::getSubrange(getObservations(view), segment);
        if (rows.empty())
            return {};
        const CounterSeries& counters = *segment.run->counters;
        const EventIndex first = rows.front();
        const EventIndex last = rows.back();
        // From the first sample, use the JVM's cumulative totals. For a range, use the increase within it.
        const bool isFromRunStart
            = !segment.slice.time.from.hasValue() && first == segment.run->getFirstRow();
        const auto computeTotal = [&](double firstValue, double lastValue) {
            const double total = lastValue - (isFromRunStart ? 0 : firstValue);
            return total >= 0 ? total : unknownValue;
        };
        const double firstSeconds = counters.getValue(Counter::PauseSeconds, first);
        const double lastSeconds = counters.getValue(Counter::PauseSeconds, last);
        PauseTotals totals{.pauseCount = Count::fromDouble(
                               computeTotal(counters.getPauseCount(first), counters.getPauseCount(last))),
                           .fullGcCount = Count::fromDouble(
                               computeTotal(counters.getFullGcCount(first), counters.getFullGcCount(last))),
                           .pauseTime = Duration::fromSeconds(computeTotal(firstSeconds, lastSeconds)),
                           .includesCountsBeforeStart = isFromRunStart && counters.getPauseCount(first) > 0};
        const Duration elapsedTime
            = view.getEvents().getStartTime(last) - view.getEvents().getStartTime(first);
        if (lastSeconds >= firstSeconds && elapsedTime.hasValue()) {
            totals.timedPauseTime = Duration::fromSeconds(lastSeconds - firstSeconds);
            totals.elapsedTime = elapsedTime;
        }
        return totals;
    }

    LiveSetSeries findLiveSetSamples(const LogView& view, const Run& run) const override
    {
        const auto addBatch = [](LiveSetSampler& sampler, const EventBatch& batch) {
            for (const EventIndex row : batch.selectEvents(EventKind::Sample))
                sampler.addRow(*batch.counters, row);
        };
        LiveSetSeries series
            = foldEvents<LiveSetSampler>(FoldScope(view, view.getRunSegments(run)), addBatch).series;
        series.isPercent = !run.counters->hasCounter(Counter::OldUsedBytes);
        return series;
    }

    std::optional<LiveSetSample> findLatestLiveSet(const LogView& view, const Run& run) const override
    {
        const LiveSetSeries series = findLiveSetSamples(view, run);
        return series.isPercent ? std::nullopt : series.findLatestSample();
    }

    ThrashingIntervals findThrashingIntervals(const LogView& view, const Run& /*run*/) const override
    {
        const auto addBatch = [](ThrashingDetector& detector, const EventBatch& batch) {
            for (const EventIndex row : batch.selectEvents(EventKind::Sample))
                detector.addRow(batch.events, *batch.counters, row);
        };
        return foldEvents<ThrashingDetector>(FoldScope(view), addBatch).builder.takeIntervals();
    }

    OverheadWindow findWorstOverheadWindow(const LogView& view, Duration windowLength) const override
    {
        const auto addBatch = [](SampleWindow& window, const EventBatch& batch, Duration length) {
            window.advanceWindow(batch.events, *batch.counters, batch.selectEventsSoFar(EventKind::Sample),
                                 length);
        };
        const auto window = foldEvents<SampleWindow>(FoldScope(view), addBatch, windowLength);
        return {window.maxOverheadRatio,
                getObservations(view).subspan(window.worstFirstIndex, window.worstSampleCount)};
    }
};

} // namespace

const GcActivity& getCounterActivity()
{
    static const CounterActivity activity;
    return activity;
}

} // namespace gclens
