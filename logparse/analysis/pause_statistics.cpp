#include "logparse/analysis/pause_statistics.h"

#include "core/stats/quantiles.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/incremental_fold.h"

#include <bit>

namespace gclens {
namespace {

void countDurations(BucketCounts& counts, const EventTable& events, EventIndexSpan rows)
{
    for (const EventIndex row : rows)
        counts.add(events.getDuration(row).getCount());
}

/// Maps durations to histogram bars. A bucket is much narrower than a bar, so a table lookup and one
/// comparison replace a logarithm.
class BarLookup {
public:
    explicit BarLookup(const std::vector<double>& edges)
    {
        const std::size_t barCount = edges.size() - 1;
        for (std::size_t bar = 0; bar < barCount; ++bar) {
            const Duration upperBound = Duration::fromSeconds(edges[bar + 1]);
            m_upperBounds.push_back(bar + 1 < barCount ? upperBound : Duration());
            m_minBarByBucket.resize(
                BucketCounts::getBucketIndex(upperBound.valueOr(Duration(INT64_MAX)).getCount()) + 1,
                static_cast<std::uint8_t>(bar));
        }
        m_minBarByBucket.push_back(
            m_minBarByBucket.back()); // The last edge can be rounded below the maximum.
    }

    std::uint8_t findBar(Duration duration, std::size_t bucket) const
    {
        const std::uint8_t minBar = m_minBarByBucket[bucket];
        return minBar + (duration >= m_upperBounds[minBar] ? 1 : 0);
    }

private:
    std::vector<Duration> m_upperBounds;
    std::vector<std::uint8_t> m_minBarByBucket;
};

} // namespace

Duration sumDurations(const EventTable& events, EventIndexSpan rows)
{
    Duration total = 0s;
    for (const EventIndex row : rows)
        total += events.getDuration(row).valueOr(0s);
    return total;
}

std::vector<EventIndex> findLongestEventIndices(const EventTable& events, EventIndexSpan rows,
                                                std::size_t count)
{
    std::vector<EventIndex> result(std::min(count, rows.size()));
    std::ranges::partial_sort_copy(rows, result, [&](EventIndex a, EventIndex b) {
        return std::pair(events.getDuration(a).getCount(), b)
            > std::pair(events.getDuration(b).getCount(), a);
    });
    return result;
}

std::vector<Duration> computePercentiles(const EventTable& events, EventIndexSpan rows,
                                         const std::vector<double>& percents)
{
    BucketCounts counts;
    countDurations(counts, events, rows);
    const auto positions = percents
        | std::views::transform([&](double percent) { return counts.findPercentilePosition(percent); })
        | std::ranges::to<std::vector>();
    const auto buckets = positions | std::views::transform(&BucketCounts::RankPosition::bucket)
        | std::ranges::to<std::vector>();
    PercentileSelector selector;
    for (const EventIndex row : rows) {
        const std::int64_t nanoseconds = events.getDuration(row).getCount();
        selector.add(nanoseconds, BucketCounts::getBucketIndex(nanoseconds), buckets);
    }
    std::vector<Duration> result(positions.size());
    for (std::size_t index = 0; index < positions.size(); ++index)
        result[index] = Duration(selector.selectValue(index, positions[index].rank));
    return result;
}

PauseHistogram computePauseHistogram(const LogView& view)
{
    PauseHistogram histogram{.collector = findCommonCollector(view.getRuns())};
    if (view.getPauses().empty())
        return histogram;
    const auto distribution
        = foldEvents<BucketCounts>(FoldScope(view), [](BucketCounts& counts, const EventBatch& batch) {
              countDurations(counts, batch.events, batch.selectEvents(AllPauses()));
          });
    const Duration minPause(distribution.getMin());
    histogram.maxPause = Duration(distribution.getMax());

    constexpr Duration minDisplayedDuration = 1us; // The resolution of unified logging.
    const auto toLog10Seconds
        = [&](Duration duration) { return std::log10(duration.clampMin(minDisplayedDuration).toSeconds()); };
    const double decadeCount = toLog10Seconds(histogram.maxPause) - toLog10Seconds(minPause);
    const double barsPerDecade = decadeCount > 3 ? 8 : 16;
    const double firstBarExponent = std::floor(toLog10Seconds(minPause) * barsPerDecade);
    const auto barCount
        = static_cast<std::size_t>(toLog10Seconds(histogram.maxPause) * barsPerDecade - firstBarExponent) + 1;
    for (std::size_t edge = 0; edge <= barCount; ++edge)
        histogram.edges.push_back(
            std::pow(10, (firstBarExponent + static_cast<double>(edge)) / barsPerDecade));
    struct HistogramState {
        decltype(histogram.counts) counts;
        PercentileSelector selector;
    };
    const auto countPauses
        = [](HistogramState& state, const EventBatch& batch, const std::vector<double>& edges,
             std::array<std::size_t, 2> selectedBuckets) {
              const BarLookup lookup(edges);
              state.counts.resize(edges.size() - 1);
              // Compute the bar indices of a chunk, then count them. A single loop would have a data
              // dependency between consecutive pauses.
              std::array<std::uint8_t, 256> bars{};
              for (const EventIndexSpan chunk :
                   batch.selectEvents(AllPauses()) | std::views::chunk(std::ssize(bars))) {
                  for (std::size_t index = 0; index < chunk.size(); ++index) {
                      const Duration duration = batch.events.getDuration(chunk[index]);
                      const std::size_t bucket = BucketCounts::getBucketIndex(duration.getCount());
                      bars[index] = lookup.findBar(duration, bucket);
                      state.selector.add(duration.getCount(), bucket, selectedBuckets);
                  }
                  for (std::size_t index = 0; index < chunk.size(); ++index)
                      ++state.counts[bars[index]][std::to_underlying(batch.events.getKind(chunk[index]))];
              }
          };
    const BucketCounts::RankPosition median = distribution.findPercentilePosition(50);
    const BucketCounts::RankPosition p99 = distribution.findPercentilePosition(99);
    auto state = foldEvents<HistogramState>(FoldScope(view), countPauses, histogram.edges,
                                            std::array{median.bucket, p99.bucket});
    histogram.counts = std::move(state.counts);
    histogram.median = Duration(state.selector.selectValue(0, median.rank));
    histogram.p99 = Duration(state.selector.selectValue(1, p99.rank));
    return histogram;
}

} // namespace gclens
