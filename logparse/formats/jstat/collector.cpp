#include "logparse/formats/jstat/collector.h"

namespace gclens::jstat {
namespace {

// A Full GC empties the young generation. A CMS cycle adds 2 to FGC and does not collect that generation.
bool hasCmsCounterPattern(const CounterTable& table)
{
    const CounterColumn* fullGcCounts = table.findColumn("FGC");
    const CounterColumn* youngGcCounts = table.findColumn("YGC");
    const CounterColumn* edenUsed = table.findColumn("EU") ? table.findColumn("EU") : table.findColumn("E");
    if (!fullGcCounts || !youngGcCounts || table.findColumn("CGC"))
        return false;
    int incrementCount = 0;
    int evenIncrementCount = 0;
    int youngUncollectedCount = 0;
    for (std::size_t row = 1; row < fullGcCounts->size(); ++row) {
        if (!fullGcCounts->hasChangedAt(row))
            continue;
        const double increment = (*fullGcCounts)[row] - (*fullGcCounts)[row - 1];
        if (!(increment > 0))
            continue;
        ++incrementCount;
        evenIncrementCount += std::fmod(increment, 2) == 0 ? 1 : 0;
        // FGC is incremented when a GC starts, so eden usage may drop only in the next row.
        const std::size_t nextRow = row + 1;
        if (edenUsed && nextRow < fullGcCounts->size()
            && (*youngGcCounts)[nextRow] == (*youngGcCounts)[row - 1]
            && (*edenUsed)[row] > (*edenUsed)[row - 1] && (*edenUsed)[nextRow] > (*edenUsed)[row])
            ++youngUncollectedCount;
    }
    constexpr int minIncrementCount = 3;
    return youngUncollectedCount * 2 > incrementCount
        || (incrementCount >= minIncrementCount && evenIncrementCount * 3 >= incrementCount * 2);
}

} // namespace

Collector detectCollector(const CounterTable& table, Collector collectorFromCauses)
{
    if (collectorFromCauses != Collector::Unknown)
        return collectorFromCauses;
    const std::size_t lastRow = table.columns.front().size() - 1;
    if (table.findColumn("FGC") && std::isnan(table.getCell("FGC", lastRow)))
        return Collector::Zgc;
    for (const std::string_view edenColumnName : {"EC", "E"}) {
        if (table.findColumn(edenColumnName) && std::isnan(table.getCell(edenColumnName, lastRow))
            && table.getCell("FGC", lastRow) > 0)
            return Collector::Shenandoah;
    }
    // G1 has one survivor space, which jstat reports as S1.
    if (table.getCell("S0C", lastRow) == 0 && table.getCell("S1C", lastRow) > 0)
        return Collector::G1;
    return hasCmsCounterPattern(table) ? Collector::Cms : Collector::Unknown;
}

} // namespace gclens::jstat
