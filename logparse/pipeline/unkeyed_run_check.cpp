#include "logparse/pipeline/unkeyed_run_check.h"

#include <set>

namespace gclens {
namespace {

/// In the generational collectors other than G1, only an old generation GC frees old objects.
bool hasOldGenShrunk(const GcLog& log, const Run& run, EventIndex row)
{
    const EventTable& events = log.events;
    return (run.jvm.collector == Collector::Serial || run.jvm.collector == Collector::Parallel)
        && row > run.getFirstRow()
        && events.getOccupancy(row - 1, MemoryPool::Old).usedAfter
            - events.getOccupancy(row, MemoryPool::Old).usedBefore
        > mebibytes(1);
}

} // namespace

std::optional<EventIndex> findUnkeyedDisorder(const GcLog& log, const Run& run)
{
    // A fault of the transport shows early, and the limit keeps the check out of a large log's load time.
    constexpr EventIndex maxCheckedEventCount = 1000;
    // In a steady state, short pauses have equal values by chance.
    constexpr Duration minDistinctDuration = 1ms;
    constexpr std::size_t maxPausesPerRepetition = 50;

    std::set<std::array<std::int64_t, 3>> pauseValues;
    std::optional<EventIndex> firstRepetition;
    std::size_t repetitionCount = 0;
    for (EventIndex row = run.getFirstRow();
         row < std::min(run.getEndRow(), run.getFirstRow() + maxCheckedEventCount); ++row) {
        if (!isPause(log.events.getKind(row)))
            continue;
        if (hasOldGenShrunk(log, run, row))
            return row;
        const Duration duration = log.events.getDuration(row);
        const OccupancyChange heap = log.events.getOccupancy(row, MemoryPool::Heap);
        if (duration >= minDistinctDuration && heap.usedBefore.hasValue()
            && !pauseValues
                    .insert({duration.getCount(), heap.usedBefore.getCount(), heap.usedAfter.getCount()})
                    .second
            && repetitionCount++ == 0)
            firstRepetition = row;
    }
    return repetitionCount * maxPausesPerRepetition > pauseValues.size() ? firstRepetition : std::nullopt;
}

} // namespace gclens
