#include "logparse/analysis/sizing/live_set_estimate.h"

#include "logparse/analysis/activity/gc_activity.h"

namespace gclens::sizing {
namespace {

/// A sample is late if at least this ratio of the events precedes it.
constexpr double minLateSamplePosition = 0.6;

bool hasLateSample(const LogView& view, std::span<const LiveSetSample> samples)
{
    const double firstRow = view.getSegments().front().rows.from;
    const double endRow = view.getSegments().back().rows.to;
    return !samples.empty()
        && samples.back().row + 1 - firstRow >= minLateSamplePosition * (endRow - firstRow);
}

// Visits every sample: the heap must hold a live set that only one of them shows.
Bytes findHighestSample(std::span<const LiveSetSample> samples)
{
    return samples.empty()
        ? Bytes()
        : Bytes::fromDouble(
              std::ranges::max(samples, {}, &LiveSetSample::usedBytesOrPercent).usedBytesOrPercent);
}

} // namespace

Bytes computeAllocatedAfterLastGc(const LogView& view)
{
    const Run& run = *view.getRuns().front();
    const EventTable& events = view.getEvents();
    if (!run.snapshot || view.getPauses().empty() || view.getSegments().back().rows.to != run.getEndRow()
        || run.snapshot->location < events.getLocation(run.getEndRow() - 1))
        return Bytes(0);
    const Bytes usedAfterGc = events.getOccupancy(view.getPauses().back(), MemoryPool::Heap).usedAfter;
    return ((*run.snapshot)[MemoryPool::Heap].used - usedAfterGc).valueOr(Bytes(0)).clampMin(Bytes(0));
}

LiveSetEstimate estimatePeakLiveSet(const LogView& view, const LiveSetSeries& series)
{
    if (series.isPercent)
        return {};
    // Samples after concurrent cycles include floating garbage, so they count only if Full GCs are too few.
    constexpr std::size_t minFullGcCount = 2;
    if (hasLateSample(view, series.afterFullGc)
        && (series.afterFullGc.size() >= minFullGcCount || series.afterConcurrentCycle.empty()))
        return {.peak = findHighestSample(series.afterFullGc)};
    const std::span<const LiveSetSample> samples = series.getSamples();
    const Bytes highestSample = findHighestSample(samples);
    if (hasLateSample(view, samples))
        return {.peak = highestSample};

    const EventTable& events = view.getEvents();
    const Run& run = *view.getRuns().front();
    const EventIndexSpan laterRows = LogView::getSubrange(
        getGcActivity(run).getObservations(view), samples.empty() ? 0 : samples.back().row, run.getEndRow());
    const Bytes highestUsed = findSampledMaximum(laterRows, [&](EventIndex row) {
        // A counter sample and a marking pause occur with eden partly full.
        return run.counters                          ? events.getOccupancy(row, MemoryPool::Old).usedAfter
            : events.getKind(row) <= EventKind::Full ? events.getOccupancy(row, MemoryPool::Heap).usedAfter
                                                     : Bytes();
    });
    return {.peak = highestUsed.valueOr(highestSample).clampMin(highestSample),
            .isUpperBound = highestUsed.hasValue()};
}

} // namespace gclens::sizing
