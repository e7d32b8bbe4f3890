#include "logparse/analysis/incident_summary.h"

#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/pause_comparison.h"
#include "logparse/analysis/sizing/heap_model.h"
#include "logparse/value_parsers.h"

#include <fmt/format.h>

#include <ranges>

namespace gclens {
namespace {

/// A finding in words that need no knowledge of the JVM.
struct FindingSummary {
    std::string_view id;
    std::string_view cause; ///< Empty if the finding names only a symptom.
    std::string_view action = {}; ///< What is needed apart from a change of the JVM options.
};

constexpr FindingSummary findingSummaries[] = {
    {"machine-stall", "The host kept the JVM from running, which lengthened its pauses.",
     "Have operations check the host for swapping, CPU limits, slow disks and suspension at that time. JVM "
     "tuning cannot fix this."},
    {"kernel-time", "The operating system took most of the time in the long pauses.",
     "Have operations check the host for a shortage of memory or CPU, and its setting for huge pages."},
    {"metaspace-leak", "The application keeps loading classes that are never unloaded.",
     "Have the developers find the code that keeps loading classes. Until it is fixed, restart the JVM "
     "before it runs out of memory."},
    {"heap-leak",
     "The application keeps more and more objects in memory, so the garbage collector can free less and "
     "less.",
     "Have the developers take a heap dump and find the code that keeps the objects. Until it is fixed, "
     "restart the JVM before it runs out of memory; more memory only postpones that."},
    {"heap-exhausted",
     "The heap was full of objects in use, so garbage collection could free almost nothing.",
     "Have the developers check with a heap dump whether the application needs that much data in memory."},
    {"out-of-memory", "",
     "Restart the JVM if it still runs, and have the developers find what used up the memory."},
    {"explicit-gc",
     "The application, a library or a tool requested garbage collections that the heap did not need.",
     "Have the developers find the code or the tool that requests them, and remove the requests."},
    {"metaspace-gc", "Class loading triggered garbage collections that the heap did not need."},
    {"humongous-allocation",
     "The application allocates very large objects, which trigger extra garbage collections.",
     "Have the developers find the large allocations, and split or reuse them."},
    {"premature-promotion",
     "Short-lived objects reach the old generation, where collecting them costs much more."},
    {"concurrent-mode-failure",
     "The concurrent collector did not finish in time, so the JVM stopped the application to collect the "
     "heap."},
    {"promotion-failure",
     "The garbage collector ran out of space for the objects that survived a collection."},
    {"allocation-stall", "The application allocated memory faster than the garbage collector could free it.",
     "Have operations make sure that the JVM has spare CPU cores for the collector."},
    {"degenerated-gc",
     "The concurrent collector did not finish in time, so the JVM stopped the application to complete the "
     "cycle.",
     "Have operations make sure that the JVM has spare CPU cores for the collector."},
    {"old-full",
     "The old generation filled up, so the JVM stopped the application to collect the whole heap."},
    {"slow-safepoint", "The JVM stopped the application for long periods outside garbage collection.",
     "Have a JVM engineer find the operation or the thread that prolongs these stops."},
};

FindingSummary findFindingSummary(std::string_view id)
{
    const auto* summary = std::ranges::find(findingSummaries, id, &FindingSummary::id);
    return summary == std::end(findingSummaries) ? FindingSummary() : *summary;
}

/// Returns the longest pause if `finding` reports long pauses.
std::optional<EventIndex> findReportedLongPause(const GcLog& log, const Finding& finding)
{
    const std::optional<EventIndex> row
        = finding.evidence.empty() ? std::nullopt : finding.evidence.front().itemIndex;
    return finding.id == "long-pause" && row && isPause(log.events.getKind(*row)) ? row : std::nullopt;
}

EventIndex findLongestEvent(const LogView& view, EventIndexSpan rows)
{
    return findLongestEventIndices(view.getEvents(), rows, 1).front();
}

void appendPauseImpact(const LogView& view, const Statistics& statistics, const Goals& goals,
                       std::vector<std::string>& sentences)
{
    const EventTable& events = view.getEvents();
    if (!view.getPauses().empty()) {
        const EventIndex row = findLongestEvent(view, view.getPauses());
        const auto longPauseCount = std::ranges::count_if(
            view.getPauses(), [&](EventIndex pause) { return events.getDuration(pause) > goals.maxPause; });
        const std::string maxText = formatDuration(events.getDuration(row));
        if (longPauseCount == 0)
            sentences.push_back(
                fmt::format("No logged GC pause exceeded the goal of {}; the longest took {}.",
                            formatDuration(goals.maxPause), maxText));
        else
            sentences.push_back(fmt::format(
                "Garbage collection stopped the whole application for {} {}. {} exceeded the goal of {}.",
                maxText, formatEventTime(view.getLog(), row), formatCount(longPauseCount, "pause"),
                formatDuration(goals.maxPause)));
    }
    if (statistics.totalPauseTime > 0s && !std::isnan(statistics.throughput)
        && !statistics.includesCountsBeforeStart)
        sentences.push_back(
            fmt::format("In total, the application was paused for {} in {}, which is {} of the time.",
                        formatDuration(statistics.totalPauseTime), formatDuration(statistics.logDuration),
                        formatPercent(1 - statistics.throughput)));
    else if (statistics.throughput < 1)
        sentences.push_back(fmt::format("The application was paused for {} of the time.",
                                        formatPercent(1 - statistics.throughput)));
}

void appendLeakForecast(const GcLog& log, const GcDiagnosis& diagnosis, std::vector<std::string>& sentences)
{
    const LeakTrend* leak = diagnosis.findLeak(MemoryPool::Heap);
    if (!leak || !leak->predictedExhaustionTime.hasValue() || diagnosis.find("out-of-memory"))
        return;
    const Run& run = log.findRun(leak->lastRow);
    if (const Duration remainingTime = leak->predictedExhaustionTime - run.getEndTime(); remainingTime > 0s)
        sentences.push_back(
            fmt::format("If the growth continues, the heap is exhausted about {} after the end of the log.",
                        formatDuration(remainingTime)));
}

std::vector<std::string> listImpactSentences(const LogView& view, const Statistics& statistics,
                                             const GcDiagnosis& diagnosis, const Goals& goals)
{
    const GcLog& log = view.getLog();
    std::vector<std::string> sentences;
    if (const Finding* error = diagnosis.find("out-of-memory");
        error && !error->evidence.empty() && error->evidence.front().itemIndex)
        sentences.push_back(fmt::format("The JVM threw an OutOfMemoryError {}.",
                                        formatEventTime(log, *error->evidence.front().itemIndex)));
    if (const EventIndexSpan stalls = view.getEventsWithMarker(Marker::AllocationStall); !stalls.empty()) {
        const EventIndex row = findLongestEvent(view, stalls);
        sentences.push_back(
            fmt::format("Application threads had to wait for memory {}. The longest wait was {}, {}.",
                        formatCount(stalls.size(), "time"), formatDuration(log.events.getDuration(row)),
                        formatEventTime(log, row)));
    }
    appendPauseImpact(view, statistics, goals, sentences);
    appendLeakForecast(log, diagnosis, sentences);
    if (const EventIndexSpan safepoints = view.getEventsOfKind(EventKind::Safepoint);
        diagnosis.find("slow-safepoint") && !safepoints.empty()) {
        const EventIndex row = findLongestEvent(view, safepoints);
        if (log.events.getDuration(row) > statistics.maxPause.valueOr(0s) * 1.5)
            sentences.push_back(fmt::format("A safepoint stopped the whole application for {} {}.",
                                            formatDuration(log.events.getDuration(row)),
                                            formatEventTime(log, row)));
    }
    if (sentences.empty())
        sentences.emplace_back("Unknown: the input has no pause times for this period.");
    if (!log.isComplete())
        sentences.emplace_back("The input is incomplete, so these are lower bounds.");
    return sentences;
}

/// Returns the first `count` sentences of `text`.
std::string_view takeSentences(std::string_view text, int count)
{
    std::size_t length = 0;
    for (; count > 0 && length < text.size(); --count)
        length = std::min(text.find(". ", length), text.size() - 1) + 1;
    return text.substr(0, length);
}

std::string explainLongPause(const GcLog& log, EventIndex row)
{
    const PauseComparison comparison = compareWithNeighbours(log, row);
    std::string text = fmt::format("The longest pause was a {}", getEventTitle(log, row));
    if (!comparison.duration.median.hasValue())
        return text + ", and the log has no other of its kind to compare it with.";
    text += fmt::format(", which takes {} at other times.", formatDuration(comparison.duration.median));
    if (!comparison.isOutlier())
        return text + " Pauses of this length are normal for this collector and this amount of data.";
    if (comparison.isExplainedBySurvivors())
        return text
            + fmt::format(" It had to process {} of objects in use, instead of {}.",
                          formatBytes(comparison.survived.own), formatBytes(comparison.survived.median));
    return text
        + (comparison.survived.own.hasValue()
               ? " The amount of data that it had to process does not explain the difference."
               : "");
}

std::string formatIncidentCause(const GcLog& log, const GcDiagnosis& diagnosis)
{
    const Finding& root = diagnosis.findings.front();
    std::string text(takeSentences(root.detail, 3));
    if (const std::string_view cause = findFindingSummary(root.id).cause; !cause.empty())
        text = fmt::format("{} {}", cause, takeSentences(root.detail, 1));
    else if (const std::optional<EventIndex> row = findReportedLongPause(log, root))
        text = explainLongPause(log, *row);
    std::vector<std::string_view> otherTitles;
    for (const Finding& finding : diagnosis.findings | std::views::drop(1)) {
        if (finding.causedBy.empty() && finding.severity > Severity::Note)
            otherTitles.push_back(finding.title);
    }
    if (!otherTitles.empty())
        text += fmt::format("\nAlso found: {}.", fmt::join(otherTitles, "; "));
    return text;
}

std::string_view selectLongPauseAction(const GcLog& log, EventIndex row)
{
    if (isCausedByTool(log.events.getGcCause(row)))
        return "Take heap dumps and class histograms only while the JVM serves no traffic.";
    const PauseComparison comparison = compareWithNeighbours(log, row);
    if (log.events.getKind(row) <= EventKind::Full && comparison.isOutlier()
        && comparison.survived.own.hasValue() && !comparison.isExplainedBySurvivors())
        return "Have operations check whether the host was short of CPU or memory at that time. A different "
               "heap size is unlikely to shorten such a pause.";
    return {};
}

/// Returns an empty string if no JVM option is to be changed.
std::string formatFlagAction(const GcDiagnosis& diagnosis)
{
    if (diagnosis.flagChanges.empty())
        return {};
    std::string text = fmt::format("Change {} (see \"Flags to change\") and restart the JVM.",
                                   formatCount(diagnosis.flagChanges.size(), "JVM option"));
    for (const FlagChange& change : diagnosis.flagChanges) {
        const Bytes heapSize
            = change.proposed.starts_with("-Xmx") ? parseSize(change.proposed.substr(4)) : Bytes();
        if (heapSize.hasValue() && diagnosis.heapModel
            && heapSize > diagnosis.heapModel->getCurrentHeapSize())
            text += fmt::format(
                " That raises the heap from {} to {}, for which the container or host must provide {}.",
                formatBytes(diagnosis.heapModel->getCurrentHeapSize()), formatBytes(heapSize),
                formatBytes(diagnosis.heapModel->computeContainerSize(heapSize)));
    }
    return text;
}

std::string formatIncidentAction(const GcLog& log, const GcDiagnosis& diagnosis)
{
    const Finding& root = diagnosis.findings.front();
    const std::optional<EventIndex> longPause = findReportedLongPause(log, root);
    std::vector<std::string> actions{
        std::string(longPause ? selectLongPauseAction(log, *longPause) : findFindingSummary(root.id).action),
        formatFlagAction(diagnosis)};
    // Options that only other findings ask for are no remedy for this one.
    if (actions.front().empty() && root.flags.empty())
        actions.front() = "Have a JVM engineer follow the first recommendation in Appendix A.";
    std::erase(actions, "");
    return fmt::to_string(fmt::join(actions, "\n"));
}

} // namespace

IncidentSummary summarizeIncident(const LogView& view, const Statistics& statistics,
                                  const GcDiagnosis& diagnosis, const Goals& goals)
{
    IncidentSummary summary{
        fmt::to_string(fmt::join(listImpactSentences(view, statistics, diagnosis, goals), " "))};
    if (diagnosis.findings.empty() || diagnosis.findings.front().severity == Severity::Note) {
        summary.action = "No finding in this period calls for an action.";
        return summary;
    }
    summary.cause = formatIncidentCause(view.getLog(), diagnosis);
    summary.action = formatIncidentAction(view.getLog(), diagnosis);
    return summary;
}

} // namespace gclens
