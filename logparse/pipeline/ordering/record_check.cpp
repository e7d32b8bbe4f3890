#include "logparse/pipeline/ordering/record_check.h"

#include <map>

namespace gclens {

std::optional<EventIndex> findIncompleteRecord(const GcLog& log)
{
    constexpr EventIndex maxCheckedEventCount = 5000;
    constexpr std::size_t maxTruncatedRecordCount = 2; // The first and the last.
    constexpr std::size_t maxEventsPerIncompleteRecord = 25;
    for (const Run& run : log.runs) {
        const EventKind kind = run.jvm.collector == Collector::Zgc ? EventKind::Cycle : EventKind::Young;
        std::map<int, std::vector<EventIndex>, std::greater<>> rowsByValueCount;
        std::size_t eventCount = 0;
        for (EventIndex row = run.getFirstRow();
             row < std::min(run.getEndRow(), run.getFirstRow() + maxCheckedEventCount); ++row) {
            // A Young GC that is aborted for a Full GC logs fewer values.
            if (log.events.getKind(row) != kind
                || (row + 1 < run.getEndRow() && log.events.getKind(row + 1) == EventKind::Full))
                continue;
            const std::array hasValues{log.events.getOccupancy(row, MemoryPool::Heap).hasAnyValue(),
                                       log.events.getOccupancy(row, MemoryPool::Young).hasAnyValue(),
                                       log.events.getCpuTimes(row).user.hasValue(),
                                       log.events.getReclaimedBytes(row).hasValue()};
            rowsByValueCount[static_cast<int>(std::ranges::count(hasValues, true))].push_back(row);
            ++eventCount;
        }
        if (rowsByValueCount.size() < 2)
            continue;
        const std::size_t incompleteCount = eventCount - rowsByValueCount.begin()->second.size();
        if (incompleteCount > maxTruncatedRecordCount
            && incompleteCount * maxEventsPerIncompleteRecord > eventCount)
            return rowsByValueCount.rbegin()->second.front();
    }
    return std::nullopt;
}

} // namespace gclens
