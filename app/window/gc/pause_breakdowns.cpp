#include "app/window/gc/breakdowns.h"
#include "charts/gc/series_builders.h"
#include "core/formatting.h"
#include "logparse/analysis/pause_distribution.h"
#include "logparse/analysis/pause_statistics.h"
#include "logparse/analysis/safepoints.h"

#include <fmt/format.h>

namespace gclens {
namespace {

bool omitsPauses(const LogView& view)
{
    return std::ranges::any_of(view.getRuns(), [](const Run* run) { return run->format->omitsPauses; });
}

std::string formatBucketBounds(TimeRange bounds)
{
    if (!bounds.to.hasValue())
        return "≥ " + formatDuration(bounds.from);
    return bounds.from == Duration(0s)
        ? "< " + formatDuration(bounds.to)
        : fmt::format("{} to {}", formatDuration(bounds.from), formatDuration(bounds.to));
}

} // namespace

Breakdown::Row makeGroupRow(std::vector<TextTable::Cell> names, const DurationGroup& group,
                            Duration totalDuration)
{
    const double ratio = group.totalDuration / totalDuration;
    names.append_range(std::array{makeCell(Count(group.count)), makeOptionalCell(group.totalDuration),
                                  makeOptionalCell(group.getAverageDuration()),
                                  makeOptionalCell(group.maxDuration),
                                  std::isnan(ratio) ? TextTable::Cell{} : makePercentCell(ratio)});
    return {std::move(names), ratio, group.longestEvent};
}

Breakdown buildPercentileBreakdown(const LogView& view)
{
    Breakdown result{
        .id = "percentiles", .title = "Pause percentiles", .header = {"Pause", "Count", "Total"}};
    if (omitsPauses(view)) {
        result.note = "The input logs only its longer pauses, so their distribution is unknown.";
        return result;
    }
    for (const double percent : pausePercentiles)
        result.header.push_back(fmt::format("p{}", percent));
    result.header.emplace_back("Max");
    std::vector<PauseTypeStatistics> types = computePauseTypeStatistics(view);
    if (types.size() == 2)
        types.erase(types.begin()); // The only kind equals the total.
    for (const auto& [group, percentiles] : types) {
        Breakdown::Row row{.cells
                           = {{group.name}, makeCell(Count(group.count)), makeCell(group.totalDuration)},
                           .event = group.longestEvent};
        for (const Duration percentile : percentiles)
            row.cells.push_back(makeCell(percentile));
        row.cells.push_back(makeCell(group.maxDuration));
        result.rows.push_back(std::move(row));
    }
    if (types.empty())
        result.note = std::ranges::any_of(view.getRuns(), &Run::hasPauses)
            ? "No pause in this range."
            : "The input has no individual pause events. To log them, use -Xlog:gc* or, up to JDK 8, "
              "-XX:+PrintGCDetails.";
    return result;
}

Breakdown buildBucketBreakdown(const LogView& view)
{
    Breakdown result{.id = "buckets",
                     .title = "Pauses by duration",
                     .header = {"Duration", "Count", "Of pauses", "Total", "Of pause time"},
                     .barColumn = 4};
    if (omitsPauses(view))
        return result;
    const Duration totalDuration = sumDurations(view.getEvents(), view.getPauses());
    for (const auto& [bounds, group] : computePauseBuckets(view)) {
        const double ratio = group.totalDuration / totalDuration;
        result.rows.push_back({{{formatBucketBounds(bounds)},
                                makeCell(Count(group.count)),
                                makePercentCell(Count(group.count) / Count(view.getPauses().size())),
                                makeCell(group.totalDuration),
                                makePercentCell(ratio)},
                               ratio,
                               group.count > 0 ? std::optional(group.longestEvent) : std::nullopt});
    }
    return result;
}

Breakdown buildCauseBreakdown(const LogView& view)
{
    Breakdown result{.id = "causes",
                     .title = "Pauses by cause",
                     .header = {"Pause", "Cause", "Count", "Total", "Average", "Max", "Of pause time"},
                     .barColumn = 6};
    const std::vector<DurationGroup> groups = groupPausesByCause(view);
    if (std::ranges::all_of(groups, &std::string::empty, &DurationGroup::detail))
        return result;
    const Duration totalDuration = sumDurations(view.getEvents(), view.getPauses());
    for (const DurationGroup& group : groups) {
        result.rows.push_back(makeGroupRow({{group.name}, {group.detail}}, group, totalDuration));
        result.rows.back().color = getSeriesStyle(view.getEvents().getKind(group.longestEvent)).paletteColor;
    }
    return result;
}

Breakdown buildMmuBreakdown(const LogView& view)
{
    Breakdown result{.id = "mmu",
                     .title = "Minimum mutator utilisation (MMU)",
                     .header = {"Window", "Paused", "Application ran"},
                     .barColumn = 2};
    for (const MutatorUtilisation& utilisation : computeMmu(view)) {
        result.rows.push_back({{{formatDuration(utilisation.windowLength)},
                                makeCell(utilisation.windowLength * (1 - utilisation.minRatio)),
                                makePercentCell(utilisation.minRatio)},
                               utilisation.minRatio,
                               utilisation.worstEvent,
                               PaletteColor::Green});
    }
    if (!result.rows.empty())
        result.note = view.hasEventsOfKind(EventKind::Stall)
            ? "The worst window of each length. It counts pauses, not stalls."
            : "The worst window of each length.";
    return result;
}

Breakdown buildSafepointBreakdown(const LogView& view)
{
    Breakdown result{.id = "safepoints",
                     .title = "Safepoints by VM operation",
                     .header
                     = {"VM operation", "Count", "Total", "Average", "Max", "Share", "Max time to safepoint"},
                     .barColumn = 5};
    const std::vector<SafepointStatistics> operations = groupSafepointsByOperation(view);
    Duration totalDuration = 0s;
    for (const SafepointStatistics& operation : operations)
        totalDuration += operation.group.totalDuration;
    for (const auto& [group, enclosesPauses, maxTimeToSafepoint] : operations) {
        const char* unnamedTitle = enclosesPauses ? "GC" : "Not logged";
        result.rows.push_back(
            makeGroupRow({{group.name.empty() ? unnamedTitle : group.name}}, group, totalDuration));
        result.rows.back().cells.push_back(makeOptionalCell(maxTimeToSafepoint));
        result.rows.back().color = enclosesPauses ? PaletteColor::Grey : PaletteColor::Blue;
    }
    if (std::ranges::any_of(operations, &SafepointStatistics::enclosesPauses))
        result.note = "The times exclude the GC pauses within the safepoints.";
    return result;
}

} // namespace gclens
