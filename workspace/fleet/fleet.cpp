#include "workspace/fleet/fleet.h"

#include "core/formatting.h"
#include "core/stats/quantiles.h"
#include "workspace/fleet/outliers.h"

#include <fmt/format.h>

#include <map>
#include <ranges>

namespace gclens {
namespace {

/// An unknown GC overhead sorts below zero.
double getOverheadSortKey(const FleetMember& jvm)
{
    const double throughput = jvm.analysis->statistics.throughput;
    return std::isnan(throughput) ? -1 : 1 - throughput;
}

auto computeSeveritySortKey(const FleetMember& jvm)
{
    const Finding* problem = jvm.findWorstProblem();
    return std::tuple(jvm.isOutlier(), problem ? problem->severity : Severity::Note, jvm.deviationRatio,
                      getOverheadSortKey(jvm));
}

std::string formatFleetVerdict(const Fleet& fleet)
{
    constexpr std::size_t maxListedNameCount = 3;
    const std::string jvmCountText = formatCount(fleet.jvms.size(), "JVM");
    if (fleet.jvms.size() < minComparableJvmCount)
        return fmt::format("{}: finding an outlier takes at least {}.", jvmCountText, minComparableJvmCount);
    if (fleet.outlierCount == 0) {
        const auto problemCount = std::ranges::count_if(
            fleet.jvms, [](const FleetMember& jvm) { return jvm.findWorstProblem() != nullptr; });
        return fmt::format("No outlier among {}{}.", jvmCountText,
                           problemCount == 0
                               ? ""
                               : fmt::format(", but {} {} a warning or a critical finding",
                                             formatCount(problemCount), problemCount == 1 ? "has" : "have"));
    }
    const std::size_t listedCount = std::min(fleet.outlierCount, maxListedNameCount);
    return fmt::format(
        "{} of {} {}: {}{}.", formatCount(fleet.outlierCount), jvmCountText,
        fleet.outlierCount == 1 ? "is an outlier" : "are outliers",
        fmt::join(fleet.jvms | std::views::take(listedCount) | std::views::transform(&FleetMember::getName),
                  ", "),
        listedCount < fleet.outlierCount ? fmt::format(" and {} more", fleet.outlierCount - listedCount)
                                         : "");
}

/// Paths that look like those of replicas keep copies of one log apart.
void warnAboutCopies(Fleet& fleet)
{
    constexpr std::size_t comparedPauseCount = 8;
    std::map<std::vector<std::int64_t>, std::string_view> namesByFirstPauses;
    for (const FleetMember& jvm : fleet.jvms) {
        const LogView& view = jvm.analysis->view;
        std::vector<std::int64_t> key;
        for (const EventIndex row : view.getPauses() | std::views::take(comparedPauseCount)) {
            key.append_range(std::array{view.getEvents().getDuration(row).getCount(),
                                        view.getEvents().getStartTime(row).getCount(),
                                        view.getLog().getDate(row).getTimeSinceEpoch().getCount()});
        }
        if (view.getPauses().size() < comparedPauseCount)
            continue;
        if (const auto [entry, isNew] = namesByFirstPauses.try_emplace(std::move(key), jvm.getName());
            !isNew) {
            fleet.warnings.push_back({fmt::format("{} and {} start with identical pauses, so they may be "
                                                  "copies of one log. Each is counted as a JVM.",
                                                  entry->second, jvm.getName())});
            return;
        }
    }
}

} // namespace

LogView makeJvmView(const JvmInstance& instance, const Selection& selection)
{
    const GcLog& log = getGcLog(instance).log;
    return {log, resolveSelection(log, selection, instance.runIndexes)};
}

JvmAnalysis::JvmAnalysis(JvmInstance jvmInstance, const Goals& goals, const Selection& selection)
    : instance(std::move(jvmInstance))
    , view(makeJvmView(instance, selection))
    , statistics(statisticsOf(view))
    , diagnosis(diagnose(view, statistics, goals))
{
}

const Finding* FleetMember::findWorstProblem() const
{
    const std::vector<Finding>& findings = getDiagnosis().findings;
    return !findings.empty() && findings.front().severity > Severity::Note ? &findings.front() : nullptr;
}

Fleet analyseFleet(LoadedJvms loadedJvms, const Goals& goals, const Selection& selection,
                   const std::stop_token& stop)
{
    std::vector<JvmInstance>& instances = loadedJvms.jvms;
    std::ranges::sort(instances, {}, &JvmInstance::name);
    Fleet fleet;
    fleet.jvms.resize(instances.size());
    fleet.goals = goals;
    fleet.unassigned = std::move(loadedJvms.unassigned);
    fleet.warnings = std::move(loadedJvms.warnings);
    parallelFor(instances.size(), instances.size() > 1, [&](std::size_t index) {
        if (stop.stop_requested())
            throw Cancelled();
        try {
            fleet.jvms[index].analysis
                = std::make_shared<const JvmAnalysis>(instances[index], goals, selection);
        } catch (const SelectionError& error) {
            throw SelectionError((instances.size() > 1 ? instances[index].name + ": " : "") + error.what());
        }
    });
    warnAboutCopies(fleet);
    rankFleet(fleet);
    return fleet;
}

void rankFleet(Fleet& fleet)
{
    for (FleetMember& jvm : fleet.jvms)
        jvm = {jvm.analysis, jvm.incidentDiagnosis};
    markOutliers(fleet.jvms);
    std::ranges::stable_sort(fleet.jvms, std::greater(), computeSeveritySortKey);
    fleet.outlierCount = static_cast<std::size_t>(std::ranges::count_if(fleet.jvms, &FleetMember::isOutlier));

    auto candidateIndexes
        = std::views::iota(std::min(fleet.outlierCount, fleet.jvms.size() - 1), fleet.jvms.size())
        | std::ranges::to<std::vector>();
    fleet.typicalJvmIndex
        = selectByRank(candidateIndexes, (candidateIndexes.size() - 1) / 2, [&](std::size_t index) {
              return std::pair(getOverheadSortKey(fleet.jvms[index]), index);
          });
    fleet.verdict = formatFleetVerdict(fleet);
}

} // namespace gclens
