#include "app/window/gc/breakdowns.h"
#include "core/formatting.h"
#include "logparse/analysis/concurrent_cycles.h"
#include "logparse/details/phase_tree.h"

#include <fmt/format.h>

namespace gclens {
namespace {

bool hasCollector(const LogView& view, Collector collector, std::optional<Format> format = std::nullopt)
{
    return std::ranges::any_of(view.getRuns(), [&](const Run* run) {
        return run->jvm.collector == collector && run->format == format.value_or(run->format);
    });
}

/// Returns a sentence with the flag for the format of `view`, or with both if that is neither.
std::string formatLoggingHint(const LogView& view, std::string_view unifiedTags, std::string_view legacyFlag)
{
    const Format format = view.getRuns().empty() ? Format::unknown : view.getRuns().back()->format;
    if (format == Format::legacy)
        return fmt::format("Use {}.", legacyFlag);
    return fmt::format("Use -Xlog:gc*,{}{}.", unifiedTags,
                       format == Format::unified ? "" : fmt::format(" or, up to JDK 8, {}", legacyFlag));
}

void addPhaseRows(const PhaseNode& node, int depth, bool isFirstTree, Breakdown& result)
{
    constexpr double minExpandedRatio = 0.25;
    const DurationGroup& group = node.group;
    Breakdown::Row row = makeGroupRow({{group.name}}, group, group.totalDuration);
    if (group.count == 0) {
        row.cells[1] = row.cells[3] = row.cells[4] = {"", 0};
        row.event.reset();
    }
    row.cells.back()
        = depth == 0 || std::isnan(node.ratioOfRoot) ? TextTable::Cell{} : makePercentCell(node.ratioOfRoot);
    row.barRatio = depth == 0 ? 0 : node.ratioOfRoot;
    row.color = node.children.empty() ? PaletteColor::Blue : PaletteColor::Grey;
    row.depth = depth;
    row.isExpanded = depth == 0 ? isFirstTree : node.ratioOfRoot >= minExpandedRatio;
    const auto formatAverage = [&](Duration total) {
        return formatDuration(total * (1 / static_cast<double>(node.parallelCount)));
    };
    const double imbalance = node.getWorkerImbalance();
    row.cells.push_back(
        {node.parallelCount == 0
             ? ""
             : fmt::format("{} / {} / {}", formatAverage(node.workerMinTotal),
                           formatAverage(node.workerAverageTotal), formatAverage(node.workerMaxTotal)),
         0});
    row.cells.push_back({std::isnan(imbalance) ? "" : fmt::format("{:.2f}×", imbalance), 0});
    result.rows.push_back(std::move(row));
    for (const PhaseNode& child : node.children)
        addPhaseRows(child, depth + 1, isFirstTree, result);
}

std::string describeDominantPhase(const LogView& view, const DominantPhase& phase)
{
    constexpr double minNotableImbalance = 1.5;
    const std::string pausesText = phase.pauseCount == 1
        ? "longest pause that has phases"
        : formatCount(phase.pauseCount) + " longest pauses that have phases";
    if (phase.ratioOutsidePhases > std::max(0.5, phase.ratioOfPauses))
        return fmt::format("The logged phases do not explain the pause time: {} of the {} is outside them.",
                           formatPercent(phase.ratioOutsidePhases), pausesText);
    std::string text = fmt::format("{}{} takes {} of the {}.", phase.name,
                                   phase.parentName.empty() ? "" : fmt::format(" (in {})", phase.parentName),
                                   formatPercent(phase.ratioOfPauses), pausesText);
    if (phase.workerImbalance >= minNotableImbalance)
        text += fmt::format(" Its slowest worker takes {:.1f} times as long as the average one.",
                            phase.workerImbalance);
    if (!phase.hasSubphases && hasCollector(view, Collector::G1, Format::unified))
        text += " For sub-phases such as Object Copy, use -Xlog:gc*,gc+phases=debug.";
    return text;
}

} // namespace

Breakdown buildPhaseBreakdown(const LogView& view, const LogDetails& details)
{
    Breakdown result{.id = "phases",
                     .title = "Phases",
                     .header = {"Phase", "Count", "Total", "Average", "Max", "Share",
                                "Workers min / avg / max", "Imbalance"},
                     .barColumn = 5};
    for (const PhaseNode& tree : computePhaseTrees(view, details))
        addPhaseRows(tree, 0, result.rows.empty(), result);
    if (const std::optional<DominantPhase> phase = findDominantPhase(view, details))
        result.note = describeDominantPhase(view, *phase);
    else if (result.rows.empty())
        result.note = "No GC phases in this range. Up to JDK 8, only G1 and CMS log them. "
            + formatLoggingHint(view, "gc+phases=debug", "-XX:+PrintGCDetails");
    return result;
}

Breakdown buildCycleBreakdown(const LogView& view)
{
    Breakdown result{.id = "cycles",
                     .title = "Concurrent cycles",
                     .header
                     = {"Cycle", "Cause", "Count", "Total", "Average", "Max", "Of elapsed time", "Mixed GCs"},
                     .barColumn = 6};
    const bool isG1 = hasCollector(view, Collector::G1);
    for (const auto& [group, mixedGcCount] : groupCyclesByCause(view)) {
        result.rows.push_back(makeGroupRow({{group.name}, {group.detail}}, group, view.computeLogDuration()));
        result.rows.back().cells.push_back(makeOptionalCell(isG1 ? Count(mixedGcCount) : Count()));
    }
    return result;
}

Breakdown buildStallBreakdown(const LogView& view, const LogDetails& details)
{
    constexpr std::size_t maxRowCount = 100;
    Breakdown result{.id = "stalls",
                     .title = "Stalls by thread",
                     .header = {"Thread", "Kind", "Count", "Total", "Average", "Max", "Of stall time"},
                     .barColumn = 6};
    const std::vector<DurationGroup> groups = groupStallsByThread(view, details);
    Duration totalDuration = 0s;
    for (const DurationGroup& group : groups)
        totalDuration += group.totalDuration;
    for (const DurationGroup& group : groups | std::views::take(maxRowCount)) {
        result.rows.push_back(makeGroupRow(
            {{group.name.empty() ? getUnknownText() : group.name}, {group.detail}}, group, totalDuration));
        result.rows.back().color = PaletteColor::Wine;
    }
    if (groups.size() > maxRowCount)
        result.note = fmt::format("The {} longest totals of {}.", maxRowCount, formatCount(groups.size()));
    else if (std::ranges::contains(groups, "Pacing", &DurationGroup::detail))
        result.note
            = "The pacer delays allocating threads. Each count is a cycle, with the sum of its delays.";
    else if (groups.empty() && hasCollector(view, Collector::Zgc, Format::unified))
        result.note = "No thread stalled in this range.";
    return result;
}

Breakdown buildRegionBreakdown(const LogView& view, const LogDetails& details)
{
    Breakdown result{.id = "regions",
                     .title = "G1 regions",
                     .header
                     = {"Space", "Average before GC", "Average after GC", "Max before GC", "Max regions"}};
    for (const G1SpaceStatistics& space : computeG1SpaceStatistics(view, details)) {
        result.rows.push_back({.cells = {{std::string(getG1SpaceTitle(space.space))},
                                         makeCell(space.averageBefore),
                                         makeCell(space.averageAfter),
                                         makeCell(space.maxBefore),
                                         makeOptionalCell(space.maxRegionCount)},
                               .event = space.maxEvent});
    }
    if (!result.rows.empty() && hasCollector(view, Collector::G1, Format::legacy))
        result.note = "Up to JDK 8, Old includes the humongous regions.";
    return result;
}

Breakdown buildCycleSizeBreakdown(const LogView& view, const LogDetails& details)
{
    Breakdown result{.id = "cycle-sizes",
                     .title = "Average live, garbage and reclaimed",
                     .header = {"Cycle", "Generation", "Count", "Live", "Garbage", "Reclaimed"}};
    for (const CycleSizeStatistics& sizes : computeCycleSizeStatistics(view, details)) {
        result.rows.push_back({{{std::string(sizes.cycleName)},
                                {std::string(sizes.generationName)},
                                makeCell(Count(sizes.cycleCount)),
                                makeOptionalCell(sizes.average.live),
                                makeOptionalCell(sizes.average.garbage),
                                makeOptionalCell(sizes.average.reclaimed)}});
    }
    if (!result.rows.empty() && hasCollector(view, Collector::Shenandoah))
        result.note = "Live is an upper bound: the heap used after the cycle.";
    return result;
}

Breakdown buildReferenceBreakdown(const LogView& view, const LogDetails& details)
{
    Breakdown result{.id = "references",
                     .title = "Reference processing",
                     .header = {"Type", "Encountered", "Discovered", "Enqueued", "Total time"}};
    const ReferenceTotalsByType references = sumReferences(view, details);
    for (const auto [index, totals] : references | std::views::enumerate) {
        if (totals.hasAnyValue())
            result.rows.push_back({{{std::string(getReferenceTypeTitle(static_cast<ReferenceType>(index)))},
                                    makeOptionalCell(totals.encounteredCount),
                                    makeOptionalCell(totals.discoveredCount),
                                    makeOptionalCell(totals.enqueuedCount),
                                    makeOptionalCell(totals.duration)}});
    }
    if (result.rows.empty() && (hasCollector(view, Collector::G1) || hasCollector(view, Collector::Cms)))
        result.note = "Not logged in this range. "
            + formatLoggingHint(view, "gc+phases+ref=debug", "-XX:+PrintReferenceGC");
    return result;
}

Breakdown buildAgeBreakdown(const LogView& view, const TenuringHistory& history)
{
    Breakdown result{.id = "ages",
                     .title = "Tenuring distribution",
                     .header = {"Age", "Average size", "Survival rate"},
                     .barColumn = 1};
    Bytes maxSize(0);
    for (const TenuringHistory::Age& age : history.ages)
        maxSize = maxSize.clampMin(age.averageSize);
    for (const TenuringHistory::Age& age : history.ages) {
        result.rows.push_back(
            {{{age.age == 0 ? "Eden (live)" : std::to_string(age.age)},
              makeCell(age.averageSize),
              std::isnan(age.survivalRatio) ? TextTable::Cell{"", 0} : makePercentCell(age.survivalRatio)},
             age.averageSize / maxSize});
    }
    if (result.rows.empty() && !history.intervals.empty() && hasCollector(view, Collector::Shenandoah))
        result.note = "No age table in this range. Use -Xlog:gc*,gc+age=debug.";
    else if (result.rows.empty()
             && (view.hasEventsOfKind(EventKind::Young)
                 && std::ranges::all_of(view.getRuns(),
                                        [](const Run* run) { return run->format->vmName.empty(); })))
        result.note = "No age table in this range. "
            + formatLoggingHint(view, "gc+age=trace", "-XX:+PrintTenuringDistribution")
            + (hasCollector(view, Collector::Parallel) ? " Parallel GC logs only the threshold." : "");
    return result;
}

Breakdown buildJvmBreakdown(const LogView& view)
{
    Breakdown result{.id = "jvm", .title = "JVM", .header = {"", ""}};
    for (std::vector<TextTable::Cell>& cells : buildJvmTable(view).rows) {
        if (cells.front().text != "Flag")
            result.rows.push_back({std::move(cells)});
    }
    return result;
}

} // namespace gclens
