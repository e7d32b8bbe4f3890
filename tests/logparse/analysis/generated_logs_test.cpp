#include "logparse/analysis/event_query.h"
#include "tests/support/generators.h"
#include "tests/support/logs.h"

#include <fmt/core.h>

#include <numeric>

namespace gclens {
namespace {

/// Uses units that both log formats represent without rounding.
struct Pause {
    bool isFullGc = false;
    std::int64_t startMs = 0;
    std::int64_t durationUs = 0;
    std::int64_t beforeMb = 0;
    std::int64_t afterMb = 0;
    std::int64_t committedMb = 0;

    Duration getStartTime() const { return std::chrono::milliseconds(startMs); }
    Duration getDuration() const { return std::chrono::microseconds(durationUs); }
};

std::int64_t generateInt64InRange(std::int64_t first, std::int64_t end)
{
    return static_cast<std::int64_t>(
        generateInRange(static_cast<std::size_t>(first), static_cast<std::size_t>(end)));
}

std::vector<Pause> generatePauses()
{
    std::vector<Pause> pauses(generateInRange(1, 120));
    std::int64_t uptimeMs = generateInt64InRange(1, 1'000'000'000);
    for (Pause& pause : pauses) {
        pause.isFullGc = generateInRange(0, 5) == 0;
        pause.startMs = uptimeMs;
        pause.durationUs = generateInt64InRange(1, std::int64_t{2} << generateInRange(0, 26));
        pause.committedMb = generateInt64InRange(2, 1'000'000);
        pause.beforeMb = generateInt64InRange(1, pause.committedMb);
        pause.afterMb = generateInt64InRange(0, pause.beforeMb);
        uptimeMs += pause.durationUs / 1000 + generateInt64InRange(1, 100'000);
    }
    return pauses;
}

std::string formatFixedPoint(std::int64_t value, std::int64_t scale, char decimalSeparator)
{
    return fmt::format("{}{}{}", value / scale, decimalSeparator,
                       std::to_string(scale + value % scale).substr(1));
}

std::string formatLegacyPause(const Pause& pause, std::size_t /*id*/, char decimalSeparator)
{
    return fmt::format("{}: [{} (Allocation Failure)  {}K->{}K({}K), {}0 secs]\n",
                       formatFixedPoint(pause.startMs, 1000, decimalSeparator),
                       pause.isFullGc ? "Full GC" : "GC", pause.beforeMb * 1024, pause.afterMb * 1024,
                       pause.committedMb * 1024,
                       formatFixedPoint(pause.durationUs, 1'000'000, decimalSeparator));
}

std::string formatUnifiedPause(const Pause& pause, std::size_t gcId, char decimalSeparator)
{
    const std::string title
        = fmt::format("GC({}) Pause {} (Allocation Failure)", gcId, pause.isFullGc ? "Full" : "Young");
    return fmt::format("[{}s][info][gc,start] {}\n[{}s][info][gc      ] {} {}M->{}M({}M) {}ms\n",
                       formatFixedPoint(pause.startMs, 1000, decimalSeparator), title,
                       formatFixedPoint(pause.startMs + pause.durationUs / 1000, 1000, decimalSeparator),
                       title, pause.beforeMb, pause.afterMb, pause.committedMb,
                       formatFixedPoint(pause.durationUs, 1000, decimalSeparator));
}

/// Selects the log format (legacy or unified) and the decimal separator at random.
Analysis formatAndAnalysePauses(const std::vector<Pause>& pauses)
{
    const auto formatPause = generateInRange(0, 2) == 0 ? formatLegacyPause : formatUnifiedPause;
    const char decimalSeparator = ".,"[generateInRange(0, 2)];
    std::string text;
    for (std::size_t gcId = 0; gcId < pauses.size(); ++gcId)
        text += formatPause(pauses[gcId], gcId, decimalSeparator);
    return analyseText(text);
}

TEST(GeneratedLog, FormattedEventsRoundTripThroughParser)
{
    EXPECT_TRUE(rc::check([] {
        const std::vector<Pause> pauses = generatePauses();
        const Analysis analysis = formatAndAnalysePauses(pauses);
        const EventTable& events = analysis.log.events;
        RC_ASSERT(events.size() == pauses.size());
        RC_ASSERT(analysis.log.runs.size() == 1U);
        for (EventIndex row = 0; row < events.size(); ++row) {
            const Pause& pause = pauses[row];
            const OccupancyChange heap = events.getOccupancy(row, MemoryPool::Heap);
            RC_ASSERT(events.getKind(row) == (pause.isFullGc ? EventKind::Full : EventKind::Young));
            RC_ASSERT(events.getStartTime(row) == pause.getStartTime());
            RC_ASSERT(events.getDuration(row) == pause.getDuration());
            RC_ASSERT(heap.usedBefore == mebibytes(pause.beforeMb));
            RC_ASSERT(heap.usedAfter == mebibytes(pause.afterMb));
            RC_ASSERT(heap.committed == mebibytes(pause.committedMb));
        }
    }));
}

TEST(GeneratedLog, RangeStatisticsMatchReferenceImplementation)
{
    EXPECT_TRUE(rc::check([] {
        const std::vector<Pause> pauses = generatePauses();
        const Analysis analysis = formatAndAnalysePauses(pauses);
        const std::size_t first = generateInRange(0, pauses.size());
        const Duration from = pauses[first].getStartTime();
        const Duration to = pauses[generateInRange(first, pauses.size())].getStartTime()
            + std::chrono::milliseconds(generateInt64InRange(1, 50'000));
        const Statistics statistics
            = statisticsOf(LogView(analysis.log, resolveSelection(analysis.log, {.from = from, .to = to})));

        std::vector<Duration> durations;
        std::size_t fullGcCount = 0;
        Bytes allocated(0);
        for (std::size_t index = first; index < pauses.size() && pauses[index].getStartTime() < to; ++index) {
            durations.push_back(pauses[index].getDuration());
            fullGcCount += pauses[index].isFullGc ? 1 : 0;
            if (index > 0)
                allocated += mebibytes(
                    std::max<std::int64_t>(pauses[index].beforeMb - pauses[index - 1].afterMb, 0));
        }
        std::ranges::sort(durations, {}, &Duration::getCount);
        RC_ASSERT(statistics.pauseCount == durations.size());
        RC_ASSERT(statistics.fullGcCount == fullGcCount);
        RC_ASSERT(statistics.totalPauseTime
                  == std::accumulate(durations.begin(), durations.end(), Duration(0s)));
        RC_ASSERT(statistics.maxPause == durations.back());
        RC_ASSERT(statistics.medianPause == durations[(durations.size() + 1) / 2 - 1]);
        RC_ASSERT(statistics.p99Pause == durations[(durations.size() * 99 + 99) / 100 - 1]);
        RC_ASSERT(statistics.allocated.valueOr(Bytes(0)) == allocated);

        const PauseHistogram& histogram = statistics.histogram;
        std::size_t cumulativeCount = 0;
        for (std::size_t binIndex = 0; binIndex + 1 < histogram.counts.size(); ++binIndex) {
            cumulativeCount = std::accumulate(histogram.counts[binIndex].begin(),
                                              histogram.counts[binIndex].end(), cumulativeCount);
            const Duration upperBound = Duration::fromSeconds(histogram.edges[binIndex + 1]);
            RC_ASSERT(std::cmp_equal(
                cumulativeCount,
                std::ranges::count_if(durations, [&](Duration duration) { return duration < upperBound; })));
        }
    }));
}

TEST(GeneratedLog, SortOrderMatchesStableSort)
{
    EXPECT_TRUE(rc::check([] {
        const std::vector<Pause> pauses = generatePauses();
        const Analysis analysis = formatAndAnalysePauses(pauses);
        std::vector<EventIndex> expected = analysis.view.collectEvents();
        std::ranges::stable_sort(expected, {}, [&](EventIndex row) { return pauses[row].durationUs; });
        RC_ASSERT(toEventIndices(findEvents(analysis.view, {.sortBy = EventField::Duration})) == expected);
    }));
}

} // namespace
} // namespace gclens
