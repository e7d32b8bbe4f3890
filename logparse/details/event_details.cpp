#include "logparse/details/event_details.h"

#include <charconv>

namespace gclens {
namespace {

/// A rotated file lacks the region size, but the main pass has used an estimate for the young generation.
Bytes findRegionSize(const GcLog& log, EventIndex row, std::int64_t youngRegionCount)
{
    const Bytes youngSize = log.events.getOccupancy(row, MemoryPool::Young).committed;
    return log.findRun(row).jvm.regionSize.valueOr(youngSize * (1 / static_cast<double>(youngRegionCount)));
}

} // namespace

std::vector<EventPhase> getEventPhases(const GcLog& log, const LogDetails& details, EventIndex row)
{
    std::vector<EventPhase> phases;
    if (!isPause(log.events.getKind(row)))
        return phases;
    details.forEachEntry<PhaseEntry>(log.events.getLocation(row), [&](const PhaseEntry& entry) {
        phases.push_back({details.strings.getString(entry.name), entry.depth, entry.duration.getValue(),
                          entry.workerMin.getValue(), entry.workerMax.getValue()});
    });
    // The table has more if the pause encloses another one, or if its lines are far apart in the input.
    const std::vector<Phase> storedPhases = log.events.getPhases(row);
    if (phases.empty()
        || (phases.size() < storedPhases.size() && log.findRun(row).format == Format::unified)) {
        phases.clear();
        for (const Phase& phase : storedPhases)
            phases.push_back({log.stringPool.getString(phase.name), 0, phase.duration});
    }
    return phases;
}

Duration computeTimeOutsidePhases(const GcLog& log, EventIndex row, std::span<const EventPhase> phases)
{
    Duration remainingTime = log.events.getDuration(row);
    for (const EventPhase& phase : phases)
        remainingTime = remainingTime - (phase.depth == 0 ? phase.duration : Duration(0s));
    return remainingTime.clampMin(0s);
}

std::vector<std::size_t> findLongestLeafPhases(std::span<const EventPhase> phases, std::size_t count)
{
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < phases.size(); ++index) {
        if (index + 1 == phases.size() || phases[index + 1].depth <= phases[index].depth)
            indexes.push_back(index);
    }
    std::ranges::stable_sort(indexes, std::greater(),
                             [&](std::size_t index) { return phases[index].duration.getCount(); });
    indexes.resize(std::min(indexes.size(), count));
    return indexes;
}

std::array<G1SpaceUsage, g1SpaceCount> getG1Spaces(const GcLog& log, const LogDetails& details,
                                                   EventIndex row)
{
    std::array<G1SpaceUsage, g1SpaceCount> spaces;
    const auto getSpace
        = [&](G1Space space) -> G1SpaceUsage& { return spaces.at(std::to_underlying(space)); };
    const SourceLocation location = log.events.getLocation(row);
    std::int64_t youngRegionCount = 0;
    details.forEachEntry<RegionEntry>(location, [&](const RegionEntry& entry) {
        addIfPresent(getSpace(entry.space).regionCountBefore, Count(entry.countBefore));
        addIfPresent(getSpace(entry.space).regionCountAfter, Count(entry.countAfter));
        youngRegionCount += entry.space == G1Space::Eden ? entry.targetCount
            : entry.space == G1Space::Survivor           ? entry.countAfter
                                                         : 0;
    });
    const Bytes regionSize = findRegionSize(log, row, youngRegionCount);
    for (G1SpaceUsage& space : spaces) {
        space.usedBefore = regionSize * space.regionCountBefore.toDouble();
        space.usedAfter = regionSize * space.regionCountAfter.toDouble();
    }
    details.forEachEntry<SpaceEntry>(location, [&](const SpaceEntry& entry) {
        const OccupancyChange old = log.events.getOccupancy(row, MemoryPool::Old);
        getSpace(entry.space) = {entry.usedBefore.getValue(), entry.usedAfter.getValue()};
        getSpace(G1Space::Old) = {old.usedBefore, old.usedAfter};
    });
    return spaces;
}

std::string_view getG1SpaceTitle(G1Space space)
{
    return std::array<std::string_view, g1SpaceCount>{"Eden", "Survivor", "Old", "Humongous"}.at(
        std::to_underlying(space));
}

Bytes getMarkingThreshold(const GcLog& log, const LogDetails& details, EventIndex row)
{
    Bytes threshold;
    details.forEachEntry<IhopEntry>(log.events.getLocation(row),
                                    [&](const IhopEntry& entry) { threshold = entry.threshold.getValue(); });
    const Run& run = log.findRun(row);
    if (threshold.hasValue() || run.format != Format::legacy || run.jvm.collector != Collector::G1
        || run.jvm.flags.empty())
        return threshold;
    const std::string_view text = run.jvm.findFlag("InitiatingHeapOccupancyPercent").value_or("45");
    int percent = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), percent).ec != std::errc())
        return {};
    return log.events.getOccupancy(row, MemoryPool::Heap).committed * (percent / 100.0);
}

CycleSizes CycleSizesByGeneration::computeTotal() const
{
    CycleSizes total = young;
    for (const auto field : {&CycleSizes::live, &CycleSizes::garbage, &CycleSizes::reclaimed})
        addIfPresent(total.*field, old.*field);
    return total;
}

CycleSizesByGeneration getCycleSizes(const GcLog& log, const LogDetails& details, EventIndex row)
{
    CycleSizesByGeneration result;
    details.forEachEntry<CycleSizeEntry>(log.events.getLocation(row), [&](const CycleSizeEntry& entry) {
        // A major collection can collect the young generation twice. The first time promotes all that is
        // live.
        CycleSizes& sizes = entry.isOldGeneration ? result.old : result.young;
        sizes.live = entry.live.getValue().valueOr(sizes.live);
        addIfPresent(sizes.garbage, entry.garbage.getValue());
        addIfPresent(sizes.reclaimed, entry.reclaimed.getValue());
    });
    return result;
}

EventTenuring getEventTenuring(const GcLog& log, const LogDetails& details, EventIndex row)
{
    const std::optional<Tenuring> stored = log.events.getTenuring(row);
    EventTenuring tenuring{log.events.getAgeTable(row), stored ? Count(stored->threshold) : Count()};
    if (stored)
        return tenuring;
    const SourceLocation location = log.events.getLocation(row);
    details.forEachEntry<AgeEntry>(location, [&](const AgeEntry& entry) {
        if (!tenuring.ages.empty() && entry.age <= tenuring.ages.back().age)
            tenuring.ages.clear(); // The second young collection of a major one.
        tenuring.ages.push_back({entry.age, entry.live.getValue()});
    });
    details.forEachEntry<TenuringThresholdEntry>(
        location, [&](const TenuringThresholdEntry& entry) { tenuring.threshold = entry.threshold; });
    return tenuring;
}

void addEventReferences(const GcLog& log, const LogDetails& details, EventIndex row,
                        ReferenceTotalsByType& totals)
{
    details.forEachEntry<ReferenceEntry>(log.events.getLocation(row), [&](const ReferenceEntry& entry) {
        ReferenceTotals& typeTotals = totals.at(std::to_underlying(entry.type));
        addIfPresent(typeTotals.encounteredCount, entry.encounteredCount.getValue());
        addIfPresent(typeTotals.discoveredCount, entry.discoveredCount.getValue());
        addIfPresent(typeTotals.enqueuedCount, entry.enqueuedCount.getValue());
        addIfPresent(typeTotals.duration, entry.duration.getValue());
    });
}

std::string_view getReferenceTypeTitle(ReferenceType type)
{
    static constexpr std::array<std::string_view, referenceTypeCount> titles{
        "SoftReference", "WeakReference", "FinalReference", "PhantomReference", "JNI Weak Reference"};
    return titles.at(std::to_underlying(type));
}

std::string_view getStalledThread(const GcLog& log, const LogDetails& details, EventIndex row)
{
    std::string_view name;
    details.forEachEntry<ThreadEntry>(log.events.getLocation(row), [&](const ThreadEntry& entry) {
        if (!entry.pacingTime.getValue().hasValue())
            name = details.strings.getString(entry.name);
    });
    return name;
}

} // namespace gclens
