#include "tests/fuzz/exercise.h"

#include "charts/data/columns.h"
#include "charts/gc/track_registry.h"
#include "core/errors.h"
#include "logparse/analysis/breakdown.h"
#include "logparse/analysis/comparison.h"
#include "logparse/analysis/concurrent_cycles.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/event_query.h"
#include "logparse/analysis/pause_distribution.h"
#include "logparse/analysis/safepoints.h"
#include "logparse/details/detail_statistics.h"
#include "logparse/details/event_properties.h"
#include "logparse/details/phase_tree.h"

#include <fmt/format.h>

#include <cstdio>

namespace gclens {
namespace {

void checkInvariant(bool condition, const char* invariant)
{
    if (!condition) {
        fmt::print(stderr, "Invariant violated: {}\n", invariant);
        std::abort();
    }
}

void checkEvents(const GcLog& log, const LogText& text)
{
    for (EventIndex row = 0; row < log.events.size(); ++row) {
        checkInvariant(!(log.events.getDuration(row) < 0s), "event duration >= 0");
        checkInvariant(!isPause(log.events.getKind(row)) || log.events.getDuration(row).hasValue(),
                       "a pause has a duration");
        if (row < 3 || row + 1 == log.events.size()) {
            checkInvariant(!formatEventExplanation(log, row).empty(), "event explanation is not empty");
            checkInvariant(text.readLines(log.events.getLocation(row), 1).size() == 1,
                           "event source line is readable");
        }
    }
}

void checkDetails(const LogView& view)
{
    const std::shared_ptr<const LogDetails> details = loadDetails(view.getLog());
    checkInvariant(details->error.empty(), "details are readable");
    for (EventIndex row = 0; row < view.getEvents().size(); ++row)
        listEventProperties(view.getLog(), *details, row);
    for (const MutatorUtilisation& utilisation : computeMmu(view))
        checkInvariant(utilisation.minRatio >= 0 && utilisation.minRatio <= 1, "0 <= MMU <= 1");
    computePhaseTrees(view, *details);
    findDominantPhase(view, *details);
    groupStallsByThread(view, *details);
    computeTenuringHistory(view, *details);
    computePauseBuckets(view);
    groupCyclesByCause(view);
    groupSafepointsByOperation(view);
}

void checkCharts(const LogView& view, const Statistics& statistics, const GcDiagnosis& diagnosis)
{
    const ChartData charts(view, statistics, diagnosis);
    const Interval fullRange = charts.getAxis().getFullRange();
    checkInvariant(fullRange.getLength() > 0, "time axis length > 0");
    for (const bool useWallClock : {false, true})
        checkInvariant(charts.getAxis().computeTicks(fullRange, 10, useWallClock).size() < 100,
                       "tick count < 100");
    for (const TrackDefinition& track : getTrackDefinitions()) {
        for (const Series& series : charts.getTrack(track.id)->series)
            binPointsByColumn(series.points, fullRange, 100);
    }
    for (const ChartKind kind : {ChartKind::Histogram, ChartKind::Sizing})
        charts.getContent(kind);
    const LogView secondHalfView(
        view.getLog(),
        charts.getAxis().computeSlices({fullRange.from + fullRange.getLength() / 2, fullRange.to}));
    compareLogs(ComparisonInput(view), ComparisonInput(secondHalfView));
}

} // namespace

void loadAndCheckInvariants(std::vector<Input> inputs, std::size_t blockSize)
{
    LogInput input(std::move(inputs), SourceAccess::Seekable);
    LogText text;
    std::optional<GcLog> log;
    try {
        log.emplace(input.load(text, {.parsing = {.threadCount = 1, .blockSize = blockSize}}));
    } catch (const InputError&) {
        return; // Rejecting invalid input is expected behaviour.
    }
    checkEvents(*log, text);
    const LogView view(*log);
    const Statistics statistics = statisticsOf(view);
    checkInvariant(!(statistics.throughput < 0 || statistics.throughput > 1), "0 <= throughput <= 1");
    checkInvariant(
        !(statistics.medianPause > statistics.p99Pause || statistics.p99Pause > statistics.maxPause),
        "median pause <= p99 pause <= max pause");
    const GcDiagnosis diagnosis = diagnose(view, statistics);
    checkInvariant(!diagnosis.verdict.empty(), "verdict is not empty");
    checkCharts(view, statistics, diagnosis);
    groupPausesByCause(view);
    checkDetails(view);
    findEvents(view, {.sortBy = EventField::HeapAfter});
}

} // namespace gclens
