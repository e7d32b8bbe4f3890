#include "logparse/formats/jstat/row_order.h"

#include "logparse/pipeline/ordering/step_counts.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace gclens::jstat {
namespace {

using RowIndexes = std::vector<std::size_t>;

class RowComparator {
public:
    explicit RowComparator(const CounterTable& table)
        : m_table(table)
    {
        for (const auto& [name, column] : std::views::zip(table.columnNames, table.columns)) {
            if (isMonotonicCounter(name))
                m_counters.push_back(&column);
        }
    }

    bool hasDecrease(std::size_t row, std::size_t nextRow) const
    {
        return std::ranges::any_of(
            m_counters, [&](const CounterColumn* column) { return (*column)[nextRow] < (*column)[row]; });
    }

    /// The sum rises with every counter, so it sorts the rows of one JVM.
    double sumCounters(std::size_t row) const
    {
        double sum = 0;
        for (const CounterColumn* column : m_counters)
            sum += std::isnan((*column)[row]) ? 0 : (*column)[row];
        return sum;
    }

    bool areEqual(std::size_t row, std::size_t otherRow) const
    {
        return std::ranges::none_of(m_table.columns, [&](const CounterColumn& column) {
            return column[row] < column[otherRow] || column[row] > column[otherRow];
        });
    }

private:
    const CounterTable& m_table;
    std::vector<const CounterColumn*> m_counters;
};

/// Sorts `rows` and returns true if they are from one JVM: their counters agree, and no long interval
/// separates them, as it would the start of one JVM from a later part of another.
bool trySortRows(const RowComparator& comparator, const CounterColumn& timestamps, RowIndexes& rows)
{
    constexpr std::size_t maxComparedRowCount = 4; // The rows that can share a timestamp.
    RowIndexes sortedRows = rows;
    std::ranges::stable_sort(sortedRows, {}, [&](std::size_t row) { return comparator.sumCounters(row); });
    RowIndexes uniqueRows;
    std::vector<double> intervals;
    for (const std::size_t row : sortedRows) {
        if (std::ranges::any_of(uniqueRows | std::views::reverse | std::views::take(maxComparedRowCount),
                                [&](std::size_t otherRow) { return comparator.areEqual(row, otherRow); }))
            continue;
        if (!uniqueRows.empty()) {
            const double interval = timestamps[row] - timestamps[uniqueRows.back()];
            if (comparator.hasDecrease(uniqueRows.back(), row) || std::isnan(interval))
                return false;
            intervals.push_back(interval);
        }
        uniqueRows.push_back(row);
    }
    std::ranges::sort(intervals);
    constexpr double timestampResolution = 0.1;
    if (!intervals.empty()
        && intervals.back() > 3 * (intervals[(intervals.size() - 1) / 2] + timestampResolution))
        return false;
    rows = std::move(uniqueRows);
    return true;
}

} // namespace

bool isMonotonicCounter(std::string_view name)
{
    constexpr std::array counters{"Timestamp", "YGC",  "YGCT", "FGC",    "FGCT",
                                  "CGC",       "CGCT", "GCT",  "Loaded", "Compiled"};
    return std::ranges::contains(counters, name);
}

std::vector<RowIndexes> orderRows(const CounterTable& table)
{
    const RowComparator comparator(table);
    auto rows = std::views::iota(0UZ, table.columns.front().size()) | std::ranges::to<RowIndexes>();
    StepCounts steps;
    for (const auto [row, nextRow] : rows | std::views::pairwise)
        steps.addStep(comparator.hasDecrease(nextRow, row), comparator.hasDecrease(row, nextRow));
    if (steps.isNewestFirst())
        std::ranges::reverse(rows);
    if (const CounterColumn* timestamps = table.findColumn("Timestamp");
        timestamps && trySortRows(comparator, *timestamps, rows))
        return {rows};
    return rows | std::views::chunk_by([&](std::size_t row, std::size_t nextRow) {
               return !comparator.hasDecrease(row, nextRow);
           })
        | std::ranges::to<std::vector<RowIndexes>>();
}

} // namespace gclens::jstat
