#include "logparse/analysis/live_set.h"

#include "logparse/analysis/activity/gc_activity.h"

namespace gclens {

std::optional<LiveSetSample> LiveSetSeries::findLatestSample() const
{
    if (afterConcurrentCycle.empty())
        return afterFullGc.empty() ? std::nullopt : std::optional(afterFullGc.back());
    return !afterFullGc.empty() && afterFullGc.back().row > afterConcurrentCycle.back().row
        ? afterFullGc.back()
        : afterConcurrentCycle.back();
}

LiveSetSeries computeLiveSetSeries(const LogView& view, const Run& run)
{
    LiveSetSeries series = getGcActivity(run).findLiveSetSamples(view, run);
    if (!series.afterFullGc.empty() && !series.afterConcurrentCycle.empty())
        std::ranges::merge(series.afterFullGc, series.afterConcurrentCycle,
                           std::back_inserter(series.mergedSamples), {}, &LiveSetSample::row,
                           &LiveSetSample::row);
    return series;
}

Bytes findLatestLiveSet(const LogView& view, const Run& run)
{
    const std::optional<LiveSetSample> sample = getGcActivity(run).findLatestLiveSet(view, run);
    return sample ? Bytes::fromDouble(sample->usedBytesOrPercent) : Bytes();
}

} // namespace gclens
