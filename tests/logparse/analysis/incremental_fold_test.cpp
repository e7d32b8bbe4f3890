#include "logparse/analysis/incremental_fold.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

constexpr auto capturelessStep = [](int&, const EventBatch&) { };
constexpr auto capturingStep = [threshold = 1](int& state, const EventBatch&) { state = threshold; };
static_assert(FoldStep<decltype(capturelessStep), int> && !FoldStep<decltype(capturingStep), int>);
static_assert(!FoldParameter<const int*> && !FoldParameter<std::string_view>
              && !FoldParameter<EventIndexSpan>);

TEST(FoldEvents, ResumesFromCheckpointUnlessParameterChanges)
{
    GcLog log = LogInput({{"gc.log", makeHealthyLog()}}).load();
    log.checkpoints = std::make_shared<Checkpoints>();
    log.committedEventCount = 15;
    const LogView view(log);

    static std::size_t visitedRowCount = 0;
    const auto countPausesFrom = [&](Duration startTime) {
        const auto step = [](int& count, const EventBatch& batch, Duration from) {
            visitedRowCount += batch.rows.getLength();
            for (const EventIndex row : batch.selectEvents(AllPauses()))
                count += batch.events.getStartTime(row) < from ? 0 : 1;
        };
        visitedRowCount = 0;
        const int count = foldEvents<int>(FoldScope(view), step, startTime);
        return std::pair(count, visitedRowCount);
    };
    // The log has 20 pauses, at 10 s to 200 s. An unknown parameter must match itself.
    EXPECT_EQ(countPausesFrom({}), std::pair(20, 20UZ));
    EXPECT_EQ(countPausesFrom({}), std::pair(20, 5UZ));
    EXPECT_EQ(countPausesFrom(105s), std::pair(10, 20UZ));
    EXPECT_EQ(countPausesFrom(105s), std::pair(10, 5UZ));
}

} // namespace
} // namespace gclens
