#include "logparse/analysis/activity/gc_activity.h"
#include "logparse/analysis/incremental_fold.h"
#include "logparse/analysis/pause_statistics.h"

#include <algorithm>
#include <ranges>

namespace gclens {
namespace {

bool hasPauseLogging(const GcLog& log, const Run& run)
{
    // Plain -Xlog:gc prints ZGC cycles but not their pauses.
    if (run.jvm.collector == Collector::Zgc)
        return run.hasPauses;
    // If no pause is readable, that is no evidence that there were none.
    return run.format->hasPauseEvents && (run.hasPauses || log.isComplete());
}

/// True if `sampleRow`, the last event with heap usage in the Shenandoah cycle from `markEnd` to `end`,
/// completes that cycle. Before the final cleanup, the heap still holds the garbage of the collection set.
bool isShenandoahCycleComplete(const EventTable& events, EventIndex markEnd, EventIndex sampleRow,
                               EventIndex end)
{
    // A cycle skips evacuation if most of the garbage is in regions without live objects.
    constexpr double maxRetainedRatioWithoutEvacuation = 0.5;
    const auto hasUpdateRefsPause = [&](EventIndex from, EventIndex to) {
        return std::ranges::any_of(std::views::iota(from, to), [&](EventIndex row) {
            return events.getKind(row) == EventKind::Relocate;
        });
    };
    if (events.getKind(sampleRow) == EventKind::Degenerated)
        return true;
    const OccupancyChange heap = events.getOccupancy(sampleRow, MemoryPool::Heap);
    return !hasUpdateRefsPause(sampleRow, end)
        && heap.usedAfter
        < heap.usedBefore * (hasUpdateRefsPause(markEnd, sampleRow) ? 1 : maxRetainedRatioWithoutEvacuation);
}

/// Returns the sample for the marking that completed at `markEnd`, among the events before `end`.
std::optional<LiveSetSample> findSampleBetween(const EventTable& events, Collector collector,
                                               bool isGenerational, EventIndex markEnd, EventIndex end)
{
    // The heap used after a ZGC cycle includes all that was allocated during it, so it follows the load.
    if (const Bytes live = collector == Collector::Zgc ? events.getLiveBytes(markEnd) : Bytes();
        live.hasValue())
        return LiveSetSample{markEnd, live.toDouble()};
    const bool usesLastEventOfCycle = collector == Collector::Shenandoah && !isGenerational;
    std::optional<LiveSetSample> sample;
    for (EventIndex row = markEnd; row < end; ++row) {
        const EventKind kind = events.getKind(row);
        if (kind == EventKind::Full || (usesLastEventOfCycle && kind == EventKind::InitialMark))
            return sample;
        const Bytes usedAfter = events.getOccupancy(row, MemoryPool::Heap).usedAfter;
        if (!usedAfter.hasValue() || (collector == Collector::Cms && kind != EventKind::Young))
            continue;
        // G1 and generational Shenandoah reclaim the old generation incrementally in the following
        // collections, so use the minimum.
        if (!sample || usesLastEventOfCycle || usedAfter.toDouble() < sample->usedBytesOrPercent)
            sample = {row, usedAfter.toDouble()};
        if (collector == Collector::Cms || collector == Collector::Zgc)
            break;
    }
    // No further cycle has started, so the log may end within this one.
    if (sample && usesLastEventOfCycle && !isShenandoahCycleComplete(events, markEnd, sample->row, end))
        return std::nullopt;
    return sample;
}

/// Finds the live set sample that follows each completed concurrent marking of the old generation.
class ConcurrentLiveSetSampler {
public:
    ConcurrentLiveSetSampler(const LogView& view, const Run& run)
        : m_view(view)
        , m_events(view.getEvents())
        , m_run(run)
        , m_markEndSelector(run.jvm.collector == Collector::G1 ? EventSelector(EventKind::Cleanup)
                                                               : Marker::OldGenMarked)
        , m_markEndEvents(LogView::getSubrange(view.selectEvents(m_markEndSelector), run))
        // Only generational Shenandoah has Remark events without Marker::OldGenMarked.
        , m_isGenerational(run.jvm.collector == Collector::Shenandoah
                           && LogView::getSubrange(view.getEventsOfKind(EventKind::Remark), run).size()
                               > m_markEndEvents.size())
    {
    }

    std::vector<LiveSetSample> collectSamples() const
    {
        using Samples = std::vector<LiveSetSample>;
        // A sample is final once the next marking has completed.
        const auto appendFinalSamples = [](Samples& collected, const EventBatch& batch,
                                           EventSelector selector, bool isGenerational) {
            const EventIndexSpan markEnds = batch.selectEventsSoFar(selector);
            if (collected.empty())
                collected.reserve(markEnds.size()); // A plain ZGC log has a sample for every event.
            const std::size_t pairedCount
                = std::min(markEnds.size(), batch.selectEvents(selector).size() + 1);
            for (const auto [markEnd, nextMarkEnd] : markEnds.last(pairedCount) | std::views::pairwise) {
                if (const auto sample
                    = findSampleBetween(batch.events, batch.collector, isGenerational, markEnd, nextMarkEnd))
                    collected.push_back(*sample);
            }
        };
        auto samples = foldEvents<Samples>(FoldScope(m_view, m_view.getRunSegments(m_run)),
                                           appendFinalSamples, m_markEndSelector, m_isGenerational);
        if (const std::optional<LiveSetSample> lastSample = m_markEndEvents.empty()
                ? std::nullopt
                : findSampleBetween(m_events, m_run.jvm.collector, m_isGenerational, m_markEndEvents.back(),
                                    getEndRow()))
            samples.push_back(*lastSample);
        return samples;
    }

    std::optional<LiveSetSample> findLatestSample() const
    {
        EventIndex end = getEndRow();
        for (const EventIndex markEnd : m_markEndEvents | std::views::reverse) {
            if (const std::optional<LiveSetSample> sample = findSampleBetween(
                    m_events, m_run.jvm.collector, m_isGenerational, markEnd, std::exchange(end, markEnd)))
                return sample;
        }
        return std::nullopt;
    }

private:
    /// Events after the selected range must not contribute to its last sample.
    EventIndex getEndRow() const
    {
        const std::span<const LogView::ViewSegment> segments = m_view.getRunSegments(m_run);
        return segments.empty() ? m_run.getEndRow() : segments.back().rows.to;
    }

    const LogView& m_view;
    const EventTable& m_events;
    const Run& m_run;
    EventSelector m_markEndSelector;
    EventIndexSpan m_markEndEvents;
    bool m_isGenerational;
};

std::optional<LiveSetSample> getSampleAfterFullGc(const EventTable& events, EventIndex row)
{
    const Bytes usedAfter = events.getOccupancy(row, MemoryPool::Heap).usedAfter;
    return usedAfter.hasValue() ? std::optional(LiveSetSample{row, usedAfter.toDouble()}) : std::nullopt;
}

class EventActivity final : public GcActivity {
public:
    EventIndexSpan getObservations(const LogView& view) const override { return view.getPauses(); }

    PauseTotals computePauseTotals(const LogView& view, const LogView::ViewSegment& segment) const override
    {
        if (!hasPauseLogging(view.getLog(), *segment.run)) // ZGC has no Full GC.
            return {.fullGcCount = segment.run->jvm.collector == Collector::Zgc ? Count(0) : Count()};

        const Count fullGcCount = LogView::getSubrange(view.getFullGcs(), segment).size();
        if (const Format format = segment.run->format; format->omitsPauses)
            return {.fullGcCount = format->omitsFullGcs ? Count() : fullGcCount, .hasPauseEvents = true};

        const auto addBatch = [](Duration& total, const EventBatch& batch) {
            addIfPresent(total, sumDurations(batch.events, batch.selectEvents(AllPauses())));
        };
        const EventIndexSpan pauses = LogView::getSubrange(view.getPauses(), segment);
        PauseTotals totals{.pauseCount = pauses.size(),
                           .fullGcCount = fullGcCount,
                           .pauseTime = foldEvents<Duration>(FoldScope(view, segment), addBatch).valueOr(0s),
                           .hasPauseEvents = true};
        if (segment.time.from.hasValue()) {
            // A pause that starts in the range is counted in full, so the elapsed time extends to its end.
            const Duration lastPauseEnd
                = pauses.empty() ? Duration() : view.getEvents().getEndTime(pauses.back());
            totals.timedPauseTime = totals.pauseTime;
            totals.elapsedTime = segment.time.to.clampMin(lastPauseEnd) - segment.time.from;
        }
        return totals;
    }

    LiveSetSeries findLiveSetSamples(const LogView& view, const Run& run) const override
    {
        LiveSetSeries series;
        const EventIndexSpan fullGcs = LogView::getSubrange(view.getFullGcs(), run);
        series.afterFullGc.reserve(fullGcs.size());
        for (const EventIndex row : fullGcs) {
            if (const std::optional<LiveSetSample> sample = getSampleAfterFullGc(view.getEvents(), row))
                series.afterFullGc.push_back(*sample);
        }
        series.afterConcurrentCycle = ConcurrentLiveSetSampler(view, run).collectSamples();
        return series;
    }

    std::optional<LiveSetSample> findLatestLiveSet(const LogView& view, const Run& run) const override
    {
        const std::optional<LiveSetSample> afterCycle
            = ConcurrentLiveSetSampler(view, run).findLatestSample();
        const EventIndexSpan laterFullGcs = LogView::getSubrange(
            view.getFullGcs(), afterCycle ? afterCycle->row : run.getFirstRow(), run.getEndRow());
        for (const EventIndex row : laterFullGcs | std::views::reverse) {
            if (const std::optional<LiveSetSample> sample = getSampleAfterFullGc(view.getEvents(), row))
                return sample;
        }
        return afterCycle;
    }

    ThrashingIntervals findThrashingIntervals(const LogView& view, const Run& run) const override
    {
        return findFullGcThrashingIntervals(view, run);
    }

    OverheadWindow findWorstOverheadWindow(const LogView& view, Duration windowLength) const override
    {
        return findWorstPauseWindow(view, windowLength);
    }
};

} // namespace

const GcActivity& getEventActivity()
{
    static const EventActivity activity;
    return activity;
}

} // namespace gclens
