#include "logparse/analysis/activity/gc_overhead.h"

#include "logparse/analysis/incremental_fold.h"

namespace gclens {
namespace {

/// Finds the window with the most pause time, among those that begin at the start of a pause.
struct SlidingWindow {
    std::size_t firstIndex = 0;
    std::size_t endIndex = 0;
    std::int64_t pauseNanoseconds = 0;
    std::int64_t maxPauseNanoseconds = 0;
    std::size_t worstFirstIndex = 0;
    std::size_t worstEndIndex = 0;

    /// Unless `isFinalBatch` is true, stops at the first window that later pauses could still fall into.
    void advanceWindow(const EventTable& events, EventIndexSpan pauses, Duration windowLength,
                       bool isFinalBatch)
    {
        for (; firstIndex < pauses.size(); ++firstIndex) {
            const Duration windowEnd = events.getStartTime(pauses[firstIndex]) + windowLength;
            for (; endIndex < pauses.size()
                 && (endIndex <= firstIndex || events.getStartTime(pauses[endIndex]) < windowEnd);
                 ++endIndex)
                pauseNanoseconds += events.getDuration(pauses[endIndex]).valueOr(0s).getCount();
            if (endIndex == pauses.size() && !isFinalBatch)
                return;
            if (pauseNanoseconds > maxPauseNanoseconds) {
                const std::int64_t clippedPauseNanoseconds = pauseNanoseconds
                    - (events.getEndTime(pauses[endIndex - 1]) - windowEnd)
                          .valueOr(0s)
                          .clampMin(0s)
                          .getCount();
                if (clippedPauseNanoseconds > maxPauseNanoseconds)
                    std::tie(maxPauseNanoseconds, worstFirstIndex, worstEndIndex)
                        = std::tuple(clippedPauseNanoseconds, firstIndex, endIndex);
            }
            pauseNanoseconds -= events.getDuration(pauses[firstIndex]).valueOr(0s).getCount();
        }
    }
};

} // namespace

OverheadWindow findWorstPauseWindow(const LogView& view, Duration windowLength)
{
    const auto advanceOverBatch = [](SlidingWindow& window, const EventBatch& batch, Duration length) {
        window.advanceWindow(batch.events, batch.selectEventsSoFar(AllPauses()), length, false);
    };
    auto slidingWindow = foldEvents<SlidingWindow>(FoldScope(view), advanceOverBatch, windowLength);
    slidingWindow.advanceWindow(view.getEvents(), view.getPauses(), windowLength, true);
    return {Duration(slidingWindow.maxPauseNanoseconds) / windowLength,
            view.getPauses().subspan(slidingWindow.worstFirstIndex,
                                     slidingWindow.worstEndIndex - slidingWindow.worstFirstIndex)};
}

} // namespace gclens
