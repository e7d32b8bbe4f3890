#include "core/formatting.h"
#include "core/stats/quantiles.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/pause_statistics.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

// One or two calls, typical at start-up, are reported only if they exceed the pause goal.
constexpr std::size_t minCallCount = 3;
// Ratio of total pause time or of the cycle count. Below this, the calls are negligible.
constexpr double minSignificantRatio = 0.10;

/// One call can log a Young GC and a Full GC, or a concurrent cycle and its pauses. Returns the events of the
/// most frequent kind, which has one event per call.
std::vector<EventIndex> findCallEvents(const RuleContext& context, EventIndexSpan rows)
{
    // Generational ZGC starts marking twice for one call.
    if (context.collector == Collector::Zgc)
        return filterEvents(rows,
                            [&](EventIndex row) { return context.events.getKind(row) == EventKind::Cycle; });
    std::vector<EventIndex> calls;
    for (const EventKind kind :
         {EventKind::Full, EventKind::Cycle, EventKind::InitialMark, EventKind::Young}) {
        std::vector<EventIndex> eventsOfKind
            = filterEvents(rows, [&](EventIndex row) { return context.events.getKind(row) == kind; });
        if (eventsOfKind.size() > calls.size())
            calls = std::move(eventsOfKind);
    }
    return calls;
}

bool isDiagnosticCommand(const RuleContext& context, EventIndex row)
{
    return context.events.getGcCause(row) == GcCause::DiagnosticCommand;
}

/// Returns the events of System.gc() or those of jcmd GC.run, whichever has more.
std::vector<EventIndex> selectEventsOfMainCause(const RuleContext& context)
{
    std::vector<EventIndex> commandEvents;
    std::vector<EventIndex> callEvents;
    std::ranges::partition_copy(context.view.getEventsWithMarker(Marker::Explicit),
                                std::back_inserter(commandEvents), std::back_inserter(callEvents),
                                [&](EventIndex row) { return isDiagnosticCommand(context, row); });
    return commandEvents.size() > callEvents.size() ? commandEvents : callEvents;
}

std::string_view getRequestName(const RuleContext& context, EventIndex row)
{
    return isDiagnosticCommand(context, row) ? "jcmd GC.run" : "System.gc()";
}

bool hasDirectMemoryError(const RuleContext& context)
{
    return std::ranges::any_of(context.view.getEventsOfKind(EventKind::OutOfMemory), [&](EventIndex row) {
        return context.log.getCauseText(row).contains("irect buffer");
    });
}

/// The median interval between `calls`. Unknown unless 75 % of the intervals are within 3 % of it.
Duration computeCallPeriod(const RuleContext& context, EventIndexSpan calls)
{
    constexpr double maxJitterRatio = 0.03;
    std::vector<double> intervals;
    for (std::size_t index = 1; index < calls.size(); ++index) {
        if (const Duration interval
            = context.events.getStartTime(calls[index]) - context.events.getStartTime(calls[index - 1]);
            interval > 0s)
            intervals.push_back(interval.toSeconds());
    }
    if (intervals.size() + 1 < minCallCount)
        return {};
    const double median = selectQuantile(intervals, 0.5);
    const auto regularIntervalCount = std::ranges::count_if(
        intervals, [&](double interval) { return std::abs(interval - median) <= median * maxJitterRatio; });
    return regularIntervalCount * 4 >= std::ssize(intervals) * 3 ? Duration::fromSeconds(median) : Duration();
}

// -XX:+DisableExplicitGC is never proposed. No log shows that a JVM does not depend on System.gc() to free
// direct buffers, and one that does fails with an OutOfMemoryError.
void addRecommendation(const RuleContext& context, EventIndex call, bool isStopTheWorld, GcFinding& finding)
{
    if (isDiagnosticCommand(context, call)) {
        finding.recommendation
            = "Find the script or monitoring agent that runs jcmd GC.run, and remove the command.";
        return;
    }
    finding.recommendation = hasDirectMemoryError(context)
        ? "Reuse direct buffers, or raise -XX:MaxDirectMemorySize."
        : "Find the caller with a JFR recording or a breakpoint on Runtime.gc, and remove the call. If it is "
          "java.nio.Bits.reserveMemory, reuse direct buffers or raise -XX:MaxDirectMemorySize instead.";
    if (isStopTheWorld && (context.collector == Collector::G1 || context.collector == Collector::Cms)) {
        appendSentence(finding.recommendation,
                       "As a workaround, make System.gc() start a concurrent cycle instead of a Full GC.");
        finding.flags.emplace_back("-XX:+ExplicitGCInvokesConcurrent");
    }
}

/// Names the likely source of the System.gc() `calls`. Returns true if it is RMI.
bool describeCaller(const RuleContext& context, EventIndexSpan calls, GcFinding& finding)
{
    // A steady load exhausts direct memory at regular intervals too, typically within seconds.
    constexpr Duration minTimerPeriod = 10s;
    const Duration period = computeCallPeriod(context, calls);
    // RMI's interval was a minute up to JDK 5.
    if ((period >= 1h && period < 62min) || (period >= 1min && period < 65s && context.run.jvm.hasPermGen)) {
        appendSentence(
            finding.detail,
            fmt::format("The calls recur every {}, the interval of RMI distributed garbage collection "
                        "(DGC), which remote JMX also enables.",
                        formatDuration(period)));
        return true;
    }
    const bool hasDirectMemoryLimit = context.run.jvm.findFlag("MaxDirectMemorySize").has_value();
    if (hasDirectMemoryError(context)) {
        appendSentence(finding.detail,
                       "The JDK calls System.gc() whenever direct buffer memory is at its limit, "
                       "and this JVM ran out of it.");
    } else if (period >= minTimerPeriod && !hasDirectMemoryLimit) {
        appendSentence(
            finding.detail,
            fmt::format("The calls recur every {}, which suggests a timer.", formatDuration(period)));
    } else {
        if (period.hasValue())
            appendSentence(finding.detail, fmt::format("The calls recur every {}.", formatDuration(period)));
        appendSentence(
            finding.detail,
            fmt::format("The JDK itself calls System.gc() whenever direct buffer memory is at its limit{}.",
                        hasDirectMemoryLimit ? ", which this JVM sets with -XX:MaxDirectMemorySize" : ""));
    }
    return false;
}

// jstat reports only the cause of the last GC before each sample.
RuleResult detectFromCounterSamples(const RuleContext& context, EventIndexSpan explicitEvents)
{
    const CounterSeries& counters = *context.run.counters;
    const std::vector<EventIndex> samplesWithNewGc = filterEvents(explicitEvents, [&](EventIndex row) {
        return row > context.run.getFirstRow()
            && counters.getPauseCount(row) > counters.getPauseCount(row - 1);
    });
    if (samplesWithNewGc.size() < minCallCount)
        return NoFinding{};
    const std::string_view requestName = getRequestName(context, samplesWithNewGc.front());
    GcFinding finding{{.severity = Severity::Warning,
                       .title = fmt::format("Explicit GC: at least {} {} calls",
                                            formatCount(samplesWithNewGc.size()), requestName),
                       .detail = fmt::format("Each of these samples follows a new GC that {} requested. By "
                                             "default, each call triggers a stop-the-world Full GC.",
                                             requestName)}};
    finding.events = context.findLongestEvents(samplesWithNewGc);
    addRecommendation(context, samplesWithNewGc.front(), true, finding);
    return finding;
}

} // namespace

RuleResult detectExplicitGc(const RuleContext& context)
{
    const std::vector<EventIndex> explicitEvents = selectEventsOfMainCause(context);
    if (context.run.counters)
        return detectFromCounterSamples(context, explicitEvents);
    const std::vector<EventIndex> calls = findCallEvents(context, explicitEvents);
    const std::vector<EventIndex> pauses
        = filterEvents(explicitEvents, [&](EventIndex row) { return isPause(context.events.getKind(row)); });
    const Duration totalPauseTime = sumDurations(context.events, pauses);
    const bool exceedsPauseGoal = std::ranges::any_of(
        pauses, [&](EventIndex row) { return context.events.getDuration(row) > context.goals.maxPause; });
    const auto cycleCount = static_cast<double>(context.view.getEventsOfKind(EventKind::Cycle).size());
    const bool isSignificant = pauses.empty()
        ? static_cast<double>(calls.size()) >= minSignificantRatio * cycleCount
        : totalPauseTime >= context.statistics.totalPauseTime * minSignificantRatio;
    if (calls.empty() || !(exceedsPauseGoal || (isSignificant && calls.size() >= minCallCount)))
        return NoFinding{};

    const bool isStopTheWorld = context.events.getKind(calls.front()) == EventKind::Full;
    GcFinding finding{{.severity = context.computeSeverity(pauses)}};
    finding.events = context.findLongestEvents(calls);
    finding.affectedEvents = pauses;
    // G1 and CMS run an explicit GC concurrently only if -XX:+ExplicitGCInvokesConcurrent is already set.
    if (!isStopTheWorld && finding.severity == Severity::Note
        && (context.collector == Collector::G1 || context.collector == Collector::Cms))
        return NoFinding{};
    finding.title = isStopTheWorld
        ? fmt::format("Explicit GC: {} paused the application for {} in {}",
                      getRequestName(context, calls.front()), formatDuration(totalPauseTime),
                      formatCount(calls.size(), "call"))
        : fmt::format("Explicit GC: {} started {}", getRequestName(context, calls.front()),
                      formatCount(calls.size(), "concurrent cycle"));
    finding.detail = "These GCs were requested, not triggered by heap occupancy.";
    appendSentence(finding.detail,
                   isStopTheWorld
                       ? context.formatPauseCost(pauses)
                       : "They run concurrently, so the cost is mainly CPU time rather than pause time.");
    if (!isDiagnosticCommand(context, calls.front()) && describeCaller(context, calls, finding)) {
        finding.recommendation = "Increase the RMI DGC interval to 24 hours.";
        finding.flags
            = {"-Dsun.rmi.dgc.client.gcInterval=86400000", "-Dsun.rmi.dgc.server.gcInterval=86400000"};
        return finding;
    }
    addRecommendation(context, calls.front(), isStopTheWorld, finding);
    return finding;
}

} // namespace gclens::rules
