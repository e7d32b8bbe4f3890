#include "logparse/details/detail_statistics.h"

#include "logparse/analysis/event_explanation.h"
#include "logparse/details/shenandoah_sizes.h"

#include <map>

namespace gclens {
namespace {

/// The mean of the known values.
class Mean {
public:
    void add(double value)
    {
        m_sum += std::isnan(value) ? 0 : value;
        m_count += std::isnan(value) ? 0 : 1;
    }
    double getValue() const { return m_count > 0 ? m_sum / m_count : unknownValue; }
    Bytes toBytes() const { return Bytes::fromDouble(getValue()); }

private:
    double m_sum = 0;
    double m_count = 0;
};

/// Sums age tables. An age that a table omits has no objects.
struct AgeTotals {
    std::vector<double> bytesByAge;
    double tableCount = 0;

    void addTable(std::span<const AgeTableEntry> table)
    {
        tableCount += table.empty() ? 0 : 1;
        for (const AgeTableEntry& entry : table) {
            bytesByAge.resize(std::max<std::size_t>(bytesByAge.size(), entry.age + 1));
            bytesByAge[entry.age] += entry.size.valueOr(Bytes(0)).toDouble();
        }
    }
    std::vector<double> computeAverages() const
    {
        return {std::from_range,
                bytesByAge | std::views::transform([&](double total) { return total / tableCount; })};
    }
};

/// Calls `visitor` with each event that can have details.
void forEachGcEvent(const LogView& view, std::invocable<EventIndex> auto visitor)
{
    for (const EventIndexSpan rows : {view.getPauses(), view.getEventsOfKind(EventKind::Concurrent),
                                      view.getEventsOfKind(EventKind::Cycle)})
        std::ranges::for_each(rows, visitor);
}

} // namespace

std::vector<DurationGroup> groupStallsByThread(const LogView& view, const LogDetails& details)
{
    const GcLog& log = view.getLog();
    std::map<std::pair<std::string_view, std::string_view>, DurationGroup> groups;
    for (const EventIndex row : view.getEventsOfKind(EventKind::Stall))
        groups[{getStalledThread(log, details, row), getEventTitle(log, row)}].addEvent(
            row, log.events.getDuration(row));
    forEachGcEvent(view, [&](EventIndex row) {
        details.forEachEntry<ThreadEntry>(log.events.getLocation(row), [&](const ThreadEntry& entry) {
            if (const Duration delay = entry.pacingTime.getValue(); delay.hasValue())
                groups[{details.strings.getString(entry.name), "Pacing"}].addEvent(row, delay);
        });
    });
    std::vector<DurationGroup> result;
    for (auto& [key, group] : groups) {
        std::tie(group.name, group.detail) = key;
        result.push_back(std::move(group));
    }
    sortByTotalDuration(result);
    return result;
}

ReferenceTotalsByType sumReferences(const LogView& view, const LogDetails& details)
{
    ReferenceTotalsByType totals;
    forEachGcEvent(view, [&](EventIndex row) { addEventReferences(view.getLog(), details, row, totals); });
    return totals;
}

std::vector<CycleSizeStatistics> computeCycleSizeStatistics(const LogView& view, const LogDetails& details)
{
    struct Totals {
        std::uint64_t cycleCount = 0;
        Mean live;
        Mean garbage;
        Mean reclaimed;
    };
    const GcLog& log = view.getLog();
    std::map<std::pair<std::string_view, std::string_view>, Totals, std::greater<>> groups;
    const auto addSizes
        = [&](std::string_view cycleName, std::string_view generationName, const CycleSizes& sizes) {
              if (!sizes.live.hasValue())
                  return;
              Totals& totals = groups[{cycleName, generationName}];
              ++totals.cycleCount;
              totals.live.add(sizes.live.toDouble());
              totals.garbage.add(sizes.garbage.toDouble());
              totals.reclaimed.add(sizes.reclaimed.toDouble());
          };
    for (const EventIndex row : view.getEventsOfKind(EventKind::Cycle)) {
        const std::string_view name = log.getEventName(row);
        const CycleSizesByGeneration sizes = getCycleSizes(log, details, row);
        addSizes(name, name == "Garbage Collection" ? "" : "Young", sizes.young);
        addSizes(name, "Old", sizes.old);
    }
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        for (const ShenandoahCycleSizes& cycle : computeShenandoahCycleSizes(view, segment, details))
            addSizes(cycle.title, "", cycle.sizes);
    }
    std::vector<CycleSizeStatistics> result;
    result.reserve(groups.size());
    for (const auto& [key, totals] : groups)
        result.push_back({key.first,
                          key.second,
                          totals.cycleCount,
                          {totals.live.toBytes(), totals.garbage.toBytes(), totals.reclaimed.toBytes()}});
    return result;
}

std::vector<G1SpaceStatistics> computeG1SpaceStatistics(const LogView& view, const LogDetails& details)
{
    if (std::ranges::none_of(view.getRuns(),
                             [](const Run* run) { return run->jvm.collector == Collector::G1; }))
        return {};
    std::vector<G1SpaceStatistics> result(g1SpaceCount);
    std::array<std::pair<Mean, Mean>, g1SpaceCount> means;
    for (const EventIndex row : view.getPauses()) {
        const auto spaces = getG1Spaces(view.getLog(), details, row);
        for (const auto [usage, statistics, mean] : std::views::zip(spaces, result, means)) {
            mean.first.add(usage.usedBefore.toDouble());
            mean.second.add(usage.usedAfter.toDouble());
            if (usage.usedBefore.hasValue() && !(usage.usedBefore <= statistics.maxBefore))
                statistics = {.maxBefore = usage.usedBefore,
                              .maxRegionCount = usage.regionCountBefore,
                              .maxEvent = row};
        }
    }
    for (std::size_t index = 0; index < g1SpaceCount; ++index) {
        result[index].space = static_cast<G1Space>(index);
        result[index].averageBefore = means.at(index).first.toBytes();
        result[index].averageAfter = means.at(index).second.toBytes();
    }
    std::erase_if(result,
                  [](const G1SpaceStatistics& statistics) { return !statistics.maxBefore.hasValue(); });
    return result;
}

EventIndexSpan selectCollections(const LogView& view, const LogView::ViewSegment& segment)
{
    const bool isZgc = segment.run->jvm.collector == Collector::Zgc;
    return LogView::getSubrange(isZgc ? view.getEventsOfKind(EventKind::Cycle) : view.getPauses(), segment);
}

TenuringHistory computeTenuringHistory(const LogView& view, const LogDetails& details)
{
    constexpr std::size_t maxIntervalCount = 200;
    const GcLog& log = view.getLog();
    std::vector<EventIndex> rows;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        for (const EventIndex row : selectCollections(view, segment)) {
            if (const EventTenuring tenuring = getEventTenuring(log, details, row);
                tenuring.threshold.hasValue() || !tenuring.ages.empty())
                rows.push_back(row);
        }
    }

    TenuringHistory history;
    AgeTotals totals;
    const std::size_t intervalCount = std::min(rows.size(), maxIntervalCount);
    for (std::size_t index = 0; index < intervalCount; ++index) {
        const std::size_t first = index * rows.size() / intervalCount;
        AgeTotals intervalTotals;
        Mean threshold;
        for (const EventIndex row :
             std::span(rows).subspan(first, (index + 1) * rows.size() / intervalCount - first)) {
            const EventTenuring tenuring = getEventTenuring(log, details, row);
            totals.addTable(tenuring.ages);
            intervalTotals.addTable(tenuring.ages);
            threshold.add(tenuring.threshold.toDouble());
        }
        history.intervals.push_back({rows[first], intervalTotals.computeAverages(), threshold.getValue()});
    }
    const std::vector<double> averages = totals.computeAverages();
    for (std::size_t age = 0; age < averages.size(); ++age) {
        if (age > 0 || averages[age] > 0)
            history.ages.push_back(
                {static_cast<int>(age), Bytes::fromDouble(averages[age]),
                 age > 0 && averages[age - 1] > 0 ? averages[age] / averages[age - 1] : unknownValue});
    }
    return history;
}

} // namespace gclens
