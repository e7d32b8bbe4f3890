#include "logparse/analysis/diagnosis.h"

#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/advice/flag_set.h"
#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/rules/missing_evidence.h"
#include "logparse/analysis/run_profile.h"
#include "logparse/analysis/verdict.h"

#include <fmt/core.h>
#include <numeric>

namespace gclens {
namespace {

using namespace rules;

/// The context of one run among several, with the values that it refers to.
struct OwningRuleContext {
    OwningRuleContext(const LogView& wholeView, const Run& run, const Goals& goals)
        : view(wholeView.selectRun(run))
        , statistics(statisticsOf(view))
        , context(view, statistics, goals)
    {
    }

    LogView view;
    Statistics statistics;
    RuleContext context;
};

using SharedContext = std::shared_ptr<const RuleContext>;

/// The results of one rule, aggregated over all runs.
struct AggregateResult {
    std::optional<GcFinding> worstFinding;
    const Run* run = nullptr;
    SharedContext context; ///< Of `run`.
    std::size_t affectedRunCount = 0;
    bool isEvaluated = false;
    std::string skippedCheck;
    std::string inconclusiveReason; ///< Of the first run in which the absence of a finding is inconclusive.
};

using AggregateResults = std::vector<AggregateResult>;

/// Returns the event's duration in nanoseconds, or 1 if it has none (an error or a sample).
double getEventWeight(const EventTable& events, EventIndex row)
{
    return events.getDuration(row).valueOr(1ns).toDouble();
}

auto computeFindingRank(const EventTable& events, const GcFinding& finding)
{
    double weight = 0;
    for (const EventIndex row : finding.affectedEvents)
        weight += getEventWeight(events, row);
    const double leakRate = finding.leak ? finding.leak->bytesPerSecond : 0;
    return std::tuple(finding.severity, std::isnan(leakRate) ? 0 : leakRate, weight);
}

/// Returns an empty string if the run could have shown the finding.
std::string describeInconclusiveResult(const RuleContext& context, std::string_view ruleId,
                                       const RuleResult& result)
{
    if (const auto* insufficientData = std::get_if<InsufficientData>(&result))
        return "cannot check " + insufficientData->description;
    return std::string(findMissingEvidence(context, ruleId).value_or(""));
}

/// `isOneOfSeveral` is true if the diagnosis covers other runs too.
void evaluateRun(const SharedContext& sharedContext, bool isOneOfSeveral, AggregateResults& results)
{
    const RuleContext& context = *sharedContext;
    // A run that is outside the selected range, or has only a banner or a snapshot, conceals no finding.
    const bool isRelevant = !isOneOfSeveral || context.view.hasEventsInRun(context.run);
    parallelFor(results.size(), context.view.shouldParallelize(), [&](std::size_t index) {
        AggregateResult& result = results.at(index);
        RuleResult ruleResult = getRegisteredRules()[index].evaluate(context);
        if (isRelevant && result.inconclusiveReason.empty()) {
            result.inconclusiveReason
                = describeInconclusiveResult(context, getRegisteredRules()[index].id, ruleResult);
            if (isOneOfSeveral && !result.inconclusiveReason.empty())
                result.inconclusiveReason
                    += fmt::format(" in run {}", &context.run - context.log.runs.data() + 1);
        }
        if (const auto* insufficientData = std::get_if<InsufficientData>(&ruleResult)) {
            result.skippedCheck = insufficientData->description;
            return;
        }
        result.isEvaluated = true;
        if (auto* finding = std::get_if<GcFinding>(&ruleResult)) {
            finding->id = getRegisteredRules()[index].id;
            ++result.affectedRunCount;
            if (!result.worstFinding
                || computeFindingRank(context.events, *finding)
                    >= computeFindingRank(context.events, *result.worstFinding)) {
                result.worstFinding = std::move(*finding);
                result.run = &context.run;
                result.context = sharedContext;
            }
        }
    });
}

/// Returns the context of the run with the most events, or null if `view` has no run.
SharedContext evaluateRuns(const LogView& view, const Statistics& statistics, const Goals& goals,
                           AggregateResults& results)
{
    if (view.getRuns().size() == 1 && view.getSegments().front().run == view.getSegments().back().run) {
        auto context = std::make_shared<const RuleContext>(view, statistics, goals);
        evaluateRun(context, false, results);
        return context;
    }
    const auto countEvents = [](const RuleContext& context) {
        return context.view.getSegments().back().rows.to - context.view.getSegments().front().rows.from;
    };
    SharedContext largestContext;
    for (const Run* run : view.getRuns()) {
        const auto owner = std::make_shared<const OwningRuleContext>(view, *run, goals);
        const SharedContext context(owner, &owner->context);
        evaluateRun(context, view.getRuns().size() > 1, results);
        if (!largestContext || countEvents(*context) >= countEvents(*largestContext))
            largestContext = context;
    }
    return largestContext;
}

/// Returns true if the events of `cause` cover more than half of the total event weight of `effect`.
bool isCauseOf(const EventTable& events, const GcFinding& cause, const Run& causeRun, const GcFinding& effect)
{
    const std::vector<EventIndex> causeEvents = unionSorted(cause.affectedEvents, cause.consequentEvents);
    auto next = causeEvents.begin();
    double totalWeight = 0;
    double coveredWeight = 0;
    for (const EventIndex row : effect.affectedEvents) {
        next = std::find_if(next, causeEvents.end(), [row](EventIndex other) { return other >= row; });
        const bool matchesKind = row >= causeRun.getFirstRow() && row < causeRun.getEndRow()
            && std::ranges::contains(cause.consequentEventKinds, events.getKind(row));
        totalWeight += getEventWeight(events, row);
        coveredWeight
            += matchesKind || (next != causeEvents.end() && *next == row) ? getEventWeight(events, row) : 0;
    }
    return coveredWeight > totalWeight / 2;
}

void linkCauses(const EventTable& events, AggregateResults& results)
{
    for (std::size_t index = 0; index < results.size(); ++index) {
        const CausalRole role = getRegisteredRules()[index].role;
        std::optional<GcFinding>& effect = results.at(index).worstFinding;
        if (!effect)
            continue;
        for (std::size_t causeIndex = 0; causeIndex < index && effect->causedBy.empty(); ++causeIndex) {
            const std::optional<GcFinding>& cause = results.at(causeIndex).worstFinding;
            if (cause && canCause(getRegisteredRules()[causeIndex].role, role)
                && isCauseOf(events, *cause, *results.at(causeIndex).run, *effect))
                effect->causedBy = cause->causedBy.empty() ? cause->id : cause->causedBy;
        }
    }
}

/// Removes a finding that asks for a smaller heap, if another finding or another run could need the memory.
void removeUnsafeShrinkRequests(const LogView& view, AggregateResults& results)
{
    const bool hasOtherProblem = std::ranges::any_of(results, [](const AggregateResult& result) {
        return result.worstFinding
            && (result.worstFinding->severity > Severity::Note || result.worstFinding->leak
                || result.worstFinding->heapRequest == HeapRequest::MoreHeadroom);
    });
    for (AggregateResult& result : results) {
        if (!result.worstFinding || result.worstFinding->heapRequest != HeapRequest::Smaller)
            continue;
        if (view.getRuns().size() > 1)
            result.inconclusiveReason = "the input has several runs";
        if (hasOtherProblem || view.getRuns().size() > 1)
            result.worstFinding.reset();
    }
}

/// Returns the results that have a root cause finding, by the highest severity among it and its consequences.
std::vector<AggregateResult*> rankRootCauses(AggregateResults& results)
{
    std::vector<AggregateResult*> roots;
    for (AggregateResult& result : results) {
        if (!result.worstFinding)
            continue;
        if (result.worstFinding->causedBy.empty())
            roots.push_back(&result);
        for (AggregateResult* root : roots) {
            if (root->worstFinding->id == result.worstFinding->causedBy)
                root->worstFinding->severity
                    = std::max(root->worstFinding->severity, result.worstFinding->severity);
        }
    }
    std::ranges::stable_sort(roots, std::greater(),
                             [](const AggregateResult* root) { return root->worstFinding->severity; });
    return roots;
}

bool hasSameConfiguration(const Run& a, const Run& b)
{
    return a.format == b.format && a.jvm.collector == b.jvm.collector && a.jvm.version == b.jvm.version
        && a.jvm.flags == b.jvm.flags;
}

/// Builds the heap model and the one set of flags, and makes the findings agree with them.
void addAdvice(const RuleContext& largestContext, AggregateResults& results, GcDiagnosis& diagnosis)
{
    const std::vector<AggregateResult*> roots = rankRootCauses(results);
    const RuleContext& context = !roots.empty() && roots.front()->worstFinding->severity > Severity::Note
        ? *roots.front()->context
        : largestContext;
    std::vector<GcFinding*> findings;
    for (AggregateResult* root : roots) {
        GcFinding& finding = *root->worstFinding;
        if (root->run != &context.run)
            removeHeapRequest(finding);
        if (hasSameConfiguration(*root->run, context.run))
            findings.push_back(&finding);
        else
            finding.flags.clear();
    }
    sizing::HeapConstraints constraints = collectHeapConstraints(findings);
    constraints.isLeaking = std::ranges::any_of(results, [](const AggregateResult& result) {
        return result.worstFinding && result.worstFinding->id == "heap-leak";
    });
    diagnosis.heapModel = std::make_shared<const sizing::HeapModel>(context, constraints);
    diagnosis.flagChanges = consolidateFlags(context, *diagnosis.heapModel, findings);
    // No collector helps against a leak, or against pauses that the host lengthens.
    const bool hasExternalCause
        = std::ranges::any_of(std::views::zip(getRegisteredRules(), results), [](const auto& entry) {
              return std::get<0>(entry).role == CausalRole::External && std::get<1>(entry).worstFinding;
          });
    if (!constraints.isLeaking && !hasExternalCause)
        diagnosis.collectorRecommendation = formatCollectorRecommendation(context);
}

Finding toFinding(const GcLog& log, const GcFinding& detection)
{
    Finding finding = static_cast<const Finding&>(detection);
    for (const SourceLocation location : detection.lines)
        finding.evidence.push_back({log.sources[location.sourceIndex].name, location});
    for (const EventIndex row : detection.events) {
        const SourceLocation location = log.events.getLocation(row);
        finding.evidence.push_back({log.sources[location.sourceIndex].name, location, row});
    }
    return finding;
}

} // namespace

const LeakTrend* GcDiagnosis::findLeak(MemoryPool pool) const
{
    const auto found = std::ranges::find(leaks, pool, &LeakTrend::pool);
    return found == leaks.end() ? nullptr : &*found;
}

std::vector<std::string> GcDiagnosis::getRecommendedFlags() const
{
    std::vector<std::string> flags;
    for (const FlagChange& change : flagChanges) {
        if (!change.proposed.empty())
            flags.push_back(change.proposed);
    }
    return flags;
}

std::vector<std::string> getFindingIds()
{
    return getRegisteredRules() | std::views::transform(&GcRule::id)
        | std::ranges::to<std::vector<std::string>>();
}

GcDiagnosis diagnose(const LogView& view, const Statistics& statistics, const Goals& goals)
{
    AggregateResults results(getRegisteredRules().size());
    const SharedContext largestContext = evaluateRuns(view, statistics, goals, results);
    linkCauses(view.getEvents(), results);
    removeUnsafeShrinkRequests(view, results);
    GcDiagnosis diagnosis;
    diagnosis.goals = goals;
    if (largestContext)
        addAdvice(*largestContext, results, diagnosis);
    for (const auto& [rule, result] : std::views::zip(getRegisteredRules(), results)) {
        if (!result.isEvaluated && !result.skippedCheck.empty()) {
            diagnosis.skippedChecks.push_back(result.skippedCheck);
            diagnosis.skippedRuleIds.push_back(rule.id);
        }
        if (!result.worstFinding) {
            if (!result.inconclusiveReason.empty() || !result.isEvaluated)
                diagnosis.inconclusiveReasons[rule.id]
                    = result.inconclusiveReason.empty() ? "no GC events" : result.inconclusiveReason;
            continue;
        }
        if (result.run->profile) {
            const auto segments = view.getRunSegments(*result.run);
            const std::string code = result.run->profile->describeResponsibleCode(
                rule.id, {segments.front().slice.time.from, segments.back().slice.time.to});
            if (!code.empty())
                appendSentence(result.worstFinding->detail, code);
        }
        if (view.getRuns().size() > 1) {
            appendSentence(
                result.worstFinding->detail,
                fmt::format("These values are from run {}{}{}.", result.run - view.getLog().runs.data() + 1,
                            result.run->streamName.empty() ? "" : " (" + result.run->streamName + ")",
                            result.affectedRunCount > 1
                                ? fmt::format(", the most severe of the {} affected runs",
                                              formatCount(result.affectedRunCount))
                                : ""));
        }
        diagnosis.findings.push_back(toFinding(view.getLog(), *result.worstFinding));
        if (result.worstFinding->leak)
            diagnosis.leaks.push_back(*result.worstFinding->leak);
    }
    diagnosis.findings = groupByRootCause(std::move(diagnosis.findings));
    diagnosis.verdict = formatVerdict(view, statistics, diagnosis);
    return diagnosis;
}

} // namespace gclens
