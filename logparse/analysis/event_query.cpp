#include "logparse/analysis/event_query.h"

#include "core/radix_sort.h"
#include "logparse/analysis/incremental_fold.h"
#include "logparse/analysis/safepoints.h"

#include <boost/regex.hpp>
#include <fmt/format.h>

#include <bit>
#include <numeric>

namespace gclens {
namespace {

/// Matches the pattern once per distinct string instead of once per event.
class TextFilter {
public:
    /// Matches every event.
    TextFilter() = default;
    TextFilter(const GcLog& log, const std::string& pattern)
    {
        // Boost limits the step count of a single match, but its parser is recursive and there can be many
        // strings, so the pattern length and the total time are also limited.
        constexpr std::size_t maxPatternBytes = 1000;
        if (pattern.size() > maxPatternBytes)
            throw SelectionError(fmt::format("Regular expression length of {} bytes exceeds the limit of {}.",
                                             pattern.size(), maxPatternBytes));
        const auto deadline = std::chrono::steady_clock::now() + 2s;
        try {
            const boost::regex expression(pattern, boost::regex::icase);
            const auto matchesPattern = [&](std::string_view text) {
                if (std::chrono::steady_clock::now() > deadline)
                    throw std::runtime_error("regular expression timeout");
                return boost::regex_search(text.begin(), text.end(), expression);
            };
            for (std::size_t index = 0; index < log.stringPool.size(); ++index)
                m_stringMatches.push_back(
                    index > 0 && matchesPattern(log.stringPool.getString(static_cast<StringId>(index))));
            for (std::uint8_t index = 0; index < markerCount; ++index) {
                if (std::ranges::any_of(Markers(Marker{index}).getNames(), matchesPattern))
                    m_matchingMarkers.push_back(Marker{index});
            }
        } catch (const boost::regex_error& error) {
            throw SelectionError(fmt::format("Invalid regular expression \"{}\": syntax error at offset {}.",
                                             pattern, error.position()));
        } catch (const std::runtime_error&) {
            throw SelectionError(fmt::format(
                "Regular expression \"{}\" exceeds the time or complexity limit for matching.", pattern));
        }
    }

    bool operator==(const TextFilter&) const = default;

    bool matchesEvent(const EventTable& events, EventIndex row) const
    {
        return m_stringMatches.empty() || m_stringMatches[static_cast<std::size_t>(events.getCauseId(row))]
            || m_stringMatches[static_cast<std::size_t>(events.getNameId(row))]
            || std::ranges::any_of(m_matchingMarkers,
                                   [&](Marker marker) { return events.getMarkers(row).contains(marker); });
    }

private:
    std::vector<bool> m_stringMatches;
    std::vector<Marker> m_matchingMarkers;
};

/// Returns the alphabetical rank of each string in `labels`.
std::vector<std::int64_t> computeStringRanks(const StringPool& labels)
{
    std::vector<std::size_t> order(labels.size());
    std::ranges::iota(order, 0UZ);
    std::ranges::sort(order, {},
                      [&](std::size_t index) { return labels.getString(static_cast<StringId>(index)); });
    std::vector<std::int64_t> ranks(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank)
        ranks[order[rank]] = static_cast<std::int64_t>(rank);
    return ranks;
}

Column<EventIndex> sortEventsByField(const GcLog& log, EventField field, const Column<EventIndex>& rows)
{
    const EventTable& events = log.events;
    const std::vector<std::int64_t> ranks = computeStringRanks(log.stringPool);
    const auto getSortKey = [&](EventIndex row) -> std::int64_t {
        switch (field) {
        case EventField::Start: break;
        case EventField::Kind: return static_cast<std::int64_t>(events.getKind(row));
        case EventField::Duration: return events.getDuration(row).getCount();
        case EventField::Cause: return ranks[static_cast<std::size_t>(events.getCauseId(row))];
        case EventField::HeapBefore: return events.getOccupancy(row, MemoryPool::Heap).usedBefore.getCount();
        case EventField::HeapAfter: return events.getOccupancy(row, MemoryPool::Heap).usedAfter.getCount();
        case EventField::Markers:
            return events.getMarkers(row).hasAny() ? std::ssize(events.getMarkers(row).getNames()) : 0;
        case EventField::GcId: return events.getGcId(row).getCount();
        case EventField::Line:
            return (std::int64_t{events.getLocation(row).sourceIndex} << 32)
                + events.getLocation(row).lineNumber;
        }
        return 0;
    };
    // Sorting (key, row) pairs is several times faster than reading the keys from the columns.
    std::vector<KeyedRow> keyedRows;
    keyedRows.reserve(rows.size());
    for (const EventIndex row : rows.getValues(0, rows.size()))
        keyedRows.push_back(
            {static_cast<std::uint64_t>(std::max<std::int64_t>(getSortKey(row), -1) + 1), row});
    radixSort(keyedRows);
    Column<EventIndex> sorted;
    for (const KeyedRow& item : keyedRows)
        sorted.append(item.row);
    return sorted;
}

} // namespace

std::size_t EventList::findIndex(EventIndex row) const
{
    // If the list is in log order, the index of `row` is equal or close to `row`.
    const std::size_t initialIndex = std::min<std::size_t>(row, size());
    for (std::size_t distance = 0; distance <= size(); ++distance) {
        for (const std::size_t index : {initialIndex + distance, initialIndex - distance}) {
            if (index < size() && m_rows[index] == row)
                return m_reversed ? size() - 1 - index : index;
        }
    }
    return size();
}

bool EventList::hasPrefix(const EventList& prefix) const
{
    return m_reversed == prefix.m_reversed && (!m_reversed || size() == prefix.size())
        && m_rows.hasEqualPrefix(prefix.m_rows, prefix.size());
}

EventList findEvents(const LogView& view, const EventQuery& query)
{
    const auto appendMatches = [](Column<EventIndex>& rows, const EventBatch& batch,
                                  std::optional<EventKind> kind, bool onlyPauses, bool omitsRepeatedPauses,
                                  Duration minDuration, Duration maxDurationExclusive,
                                  const TextFilter& textFilter) {
        const EventTable& events = batch.events;
        const std::size_t sortedCount = rows.size();
        for (EventIndex row = batch.rows.from; row < batch.rows.to; ++row) {
            if (batch.containsEvent(row) && (!kind || events.getKind(row) == kind)
                && (!onlyPauses || isPause(events.getKind(row)))
                && (!minDuration.hasValue() || events.getDuration(row) >= minDuration)
                && !(events.getDuration(row) >= maxDurationExclusive) && textFilter.matchesEvent(events, row)
                && !(omitsRepeatedPauses && repeatsGcPause(events, row)))
                rows.append(row);
        }
        // Rows of earlier segments get the minimum key, so no event is inserted among them.
        const auto getStartTime = [&](EventIndex row) {
            return (row < batch.contiguousFirstRow ? Duration() : events.getStartTime(row)).getCount();
        };
        const std::size_t first = findFirstUnsortedIndex(rows, sortedCount, getStartTime);
        auto reorderedRows = rows.getValues(first, rows.size()) | std::ranges::to<std::vector>();
        std::ranges::stable_sort(reorderedRows, {}, getStartTime);
        rows.truncate(first);
        for (const EventIndex row : reorderedRows)
            rows.append(row);
    };
    auto rows = foldEvents<Column<EventIndex>>(
        FoldScope(view), appendMatches, query.kind, query.onlyPauses, query.omitsRepeatedPauses,
        query.minDuration, query.maxDurationExclusive,
        query.pattern.empty() ? TextFilter() : TextFilter(view.getLog(), query.pattern));
    return {query.sortBy == EventField::Start ? std::move(rows)
                                              : sortEventsByField(view.getLog(), query.sortBy, rows),
            query.descending};
}

} // namespace gclens
