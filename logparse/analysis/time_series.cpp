#include "logparse/analysis/time_series.h"

#include "logparse/analysis/allocation.h"
#include "logparse/analysis/incremental_fold.h"
#include "logparse/analysis/pause_statistics.h"

namespace gclens {
namespace {

bool canDivideIntoWindows(const LogView& view, const Run& run, WindowUnit unit)
{
    return view.isIncludedInTotals(run) && !run.format->omitsPauses
        && (unit == WindowUnit::EventNumbers || run.timeBase != TimeBase::None);
}

/// Converts byte counts at event times to one rate for each window.
class RateAccumulator {
public:
    void startSegment(std::size_t runIndex)
    {
        finishSegment();
        m_open = {.runIndex = runIndex};
        m_hasWindowStart = false;
        m_accumulatedBytes = 0;
    }

    void addBytes(Bytes size, double timeSeconds, EventIndex row, double minWindowSeconds)
    {
        if (!size.hasValue())
            return;
        m_open.window.to = timeSeconds;
        m_open.row = row;
        if (!std::exchange(m_hasWindowStart, true)) {
            m_open.window.from = timeSeconds;
            return;
        }
        m_accumulatedBytes += size.toDouble();
        if (m_open.window.getLength() >= minWindowSeconds)
            closeWindow();
    }

    std::vector<TimeSeriesSample> takeSamples()
    {
        finishSegment();
        return std::move(m_samples);
    }

private:
    void finishSegment()
    {
        if (!m_open.isAdjacentToPrevious && m_open.window.getLength() > 0)
            closeWindow();
    }

    void closeWindow()
    {
        m_open.value = std::max(m_accumulatedBytes, 0.0) / m_open.window.getLength();
        m_samples.push_back(m_open);
        m_open.window.from = m_open.window.to;
        m_open.isAdjacentToPrevious = true;
        // Carry over a negative sum: overlapping ZGC cycles can report a decrease before the increase.
        m_accumulatedBytes = std::min(m_accumulatedBytes, 0.0);
    }

    std::vector<TimeSeriesSample> m_samples;
    TimeSeriesSample m_open;
    bool m_hasWindowStart = false;
    double m_accumulatedBytes = 0;
};

struct PauseWindow {
    std::size_t runIndex = 0;
    Interval bounds;
    EventIndexSpan pauses; ///< Those that start in `bounds`.
    bool isFirstInSegment = false;
};

/// Divides each segment that has pauses into equal windows of about `windowLength`.
void forEachPauseWindow(const LogView& view, double windowLength, WindowUnit unit,
                        const std::function<void(const PauseWindow&)>& visitor)
{
    const auto getPosition = [&](EventIndex row) {
        return unit == WindowUnit::Seconds ? view.getEvents().getStartTime(row).toSeconds() : row + 1.0;
    };
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        EventIndexSpan remainingPauses = LogView::getSubrange(view.getPauses(), segment);
        if (remainingPauses.empty() || !canDivideIntoWindows(view, *segment.run, unit))
            continue;
        const auto runIndex = static_cast<std::size_t>(segment.run - view.getLog().runs.data());
        const Interval range = unit == WindowUnit::Seconds
            ? Interval{segment.time.from.toSeconds(), segment.time.to.toSeconds()}
            : Interval{getPosition(remainingPauses.front()), getPosition(remainingPauses.back())};
        const int windowCount = std::max(1, static_cast<int>(std::lround(range.getLength() / windowLength)));
        for (int index = 0; index < windowCount; ++index) {
            const Interval bounds{range.from + range.getLength() * index / windowCount,
                                  range.from + range.getLength() * (index + 1) / windowCount};
            const auto end = index + 1 == windowCount
                ? remainingPauses.end()
                : std::ranges::lower_bound(remainingPauses, bounds.to, {}, getPosition);
            visitor({runIndex, bounds, {remainingPauses.begin(), end}, index == 0});
            remainingPauses = {end, remainingPauses.end()};
        }
    }
}

} // namespace

RateSeries computeRateSeries(const LogView& view, double minWindowSeconds)
{
    struct State {
        RateAccumulator allocation;
        RateAccumulator promotion;
        AllocationState tracker;
    };
    const auto accumulateRates = [](State& state, const EventBatch& batch, double minSeconds) {
        if (!batch.isContinuation) {
            state.allocation.startSegment(batch.runIndex);
            state.promotion.startSegment(batch.runIndex);
        }
        forEachAllocationDelta(batch, state.tracker, [&](EventIndex row, const AllocationDelta& delta) {
            const double endSeconds = batch.events.getEndTime(row).toSeconds();
            state.allocation.addBytes(delta.allocated, endSeconds, row, minSeconds);
            state.promotion.addBytes(delta.promoted, endSeconds, row, minSeconds);
        });
    };
    auto state = foldEvents<State>(FoldScope(view), accumulateRates, minWindowSeconds);
    RateSeries rates;
    rates.allocation.samples = state.allocation.takeSamples();
    rates.promotion.samples = state.promotion.takeSamples();
    // A later run can make an earlier one a duplicate, so the fold cannot apply this filter.
    for (TimeSeries* series : {&rates.allocation, &rates.promotion})
        std::erase_if(series->samples, [&](const TimeSeriesSample& sample) {
            return !canDivideIntoWindows(view, view.getLog().runs[sample.runIndex], WindowUnit::Seconds);
        });
    return rates;
}

TimeSeries computeThroughputSeries(const LogView& view, double windowSeconds)
{
    const EventTable& events = view.getEvents();
    TimeSeries series{"throughput"};
    double carryOverSeconds = 0; // Remainder of a pause that started in an earlier window.
    EventIndex maxPauseRow = 0;
    forEachPauseWindow(view, windowSeconds, WindowUnit::Seconds, [&](const PauseWindow& window) {
        const double lengthSeconds = window.bounds.getLength();
        double pauseSeconds = window.isFirstInSegment ? 0 : carryOverSeconds;
        double overflowSeconds = pauseSeconds - lengthSeconds;
        if (!window.pauses.empty()) {
            const EventIndex lastRow = window.pauses.back();
            maxPauseRow = findLongestEventIndices(events, window.pauses, 1).front();
            pauseSeconds += sumDurations(events, window.pauses).toSeconds();
            overflowSeconds = events.getStartTime(lastRow).toSeconds()
                + events.getDuration(lastRow).toSeconds() - window.bounds.to;
        }
        carryOverSeconds = std::max(overflowSeconds, 0.0);
        if (lengthSeconds > 0)
            series.samples.push_back(
                {window.runIndex, window.bounds,
                 std::clamp(1 - (pauseSeconds - carryOverSeconds) / lengthSeconds, 0.0, 1.0), maxPauseRow,
                 !window.isFirstInSegment});
    });
    return series;
}

PausePercentileSeries computePausePercentileSeries(const LogView& view, double windowLength, WindowUnit unit)
{
    PausePercentileSeries result;
    const std::array allSeries{&result.max, &result.p99, &result.p90, &result.p50};
    const std::vector<double> percents{100, 99, 90, 50};
    bool previousWindowHasPauses = false;
    forEachPauseWindow(view, windowLength, unit, [&](const PauseWindow& window) {
        const bool isAdjacent
            = std::exchange(previousWindowHasPauses, !window.pauses.empty()) && !window.isFirstInSegment;
        if (window.pauses.empty())
            return;
        const std::vector<Duration> durations = computePercentiles(view.getEvents(), window.pauses, percents);
        const EventIndex maxPauseRow = findLongestEventIndices(view.getEvents(), window.pauses, 1).front();
        for (const auto& [series, duration] : std::views::zip(allSeries, durations))
            series->samples.push_back(
                {window.runIndex, window.bounds, duration.toSeconds(), maxPauseRow, isAdjacent});
    });
    return result;
}

} // namespace gclens
