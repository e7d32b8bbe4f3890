#include "logparse/analysis/rules/missing_evidence.h"

namespace gclens::rules {
namespace {

bool lacksPauseEvents(const RuleContext& context)
{
    return !context.statistics.maxPause.hasValue() || context.run.format->omitsPauses;
}

/// Pause events identify these collectors, so without them an unknown collector may be any of them.
template <Collector RequiredCollector>
bool lacksPauseEventsOfCollector(const RuleContext& context)
{
    return (context.collector == RequiredCollector || context.collector == Collector::Unknown)
        && lacksPauseEvents(context);
}

/// Only ZGC writes an OutOfMemoryError to its GC log. The other collectors leave it to the application.
bool lacksConsoleOutput(const RuleContext& context)
{
    const Run& run = context.run;
    if (context.collector == Collector::Zgc && run.format == Format::unified)
        return false;
    const std::vector<SourceInfo>& sources = context.log.sources;
    const SourceInfo* lastSource = run.getFirstRow() < run.getEndRow()
        ? &sources[context.events.getLocation(run.getEndRow() - 1).sourceIndex]
        : nullptr;
    return std::ranges::none_of(sources, [&](const SourceInfo& source) {
        // A source without GC data is an application log, which may cover any run.
        if (!source.hasNonGcLines || !source.hasGcData)
            return source.hasNonGcLines;
        return run.format->hasPauseEvents && (&source == lastSource || context.log.runs.size() == 1);
    });
}

bool lacksStallLogging(const RuleContext& context)
{
    return !context.statistics.allocationStallCount.hasValue()
        && (lacksPauseEventsOfCollector<Collector::Zgc>(context)
            || (context.collector == Collector::Zgc && context.run.format == Format::jfr));
}

bool lacksPromotionFailureLogging(const RuleContext& context)
{
    return context.collector == Collector::Unknown && !context.statistics.promotionFailureCount.hasValue();
}

bool mayHaveFullGcs(const RuleContext& context)
{
    return context.statistics.fullGcCount != 0;
}

bool lacksGcCauses(const RuleContext& context)
{
    constexpr EventIndex maxSearchedRowCount = 1000; // Logging options do not change within a run.
    const auto rows = std::views::iota(context.run.getFirstRow(), context.run.getEndRow())
        | std::views::take(maxSearchedRowCount);
    const auto hasCause = [&](EventIndex row) {
        return context.events.getKind(row) != EventKind::Safepoint
            && context.events.getCauseId(row) != StringId::None;
    };
    return mayHaveFullGcs(context) && std::ranges::none_of(rows, hasCause);
}

bool lacksFullGcCauses(const RuleContext& context)
{
    return (context.run.counters && mayHaveFullGcs(context)) || lacksGcCauses(context);
}

bool lacksGenerationSizes(const RuleContext& context)
{
    return (hasFixedOldGeneration(context.collector) || context.collector == Collector::Unknown)
        && mayHaveFullGcs(context) && !context.statistics.oldGenFullGcCount.hasValue();
}

bool lacksCpuTimes(const RuleContext& context)
{
    return lacksPauseEvents(context) || std::ranges::any_of(context.longPauses, [&](EventIndex row) {
               return !context.events.getCpuTimes(row).sys.hasValue();
           });
}

bool lacksSafepointEvents(const RuleContext& context)
{
    return lacksPauseEvents(context) && !context.view.hasEventsOfKind(EventKind::Safepoint);
}

} // namespace

std::optional<std::string_view> findMissingEvidence(const RuleContext& context, std::string_view ruleId)
{
    struct Requirement {
        std::string_view ruleId;
        bool (*isMissing)(const RuleContext&);
        std::string_view reason;
    };
    static constexpr Requirement requirements[] = {
        {"allocation-stall", lacksStallLogging, "no individual GC events"},
        {"concurrent-mode-failure", lacksPauseEventsOfCollector<Collector::Cms>,
         "no individual pause events"},
        {"degenerated-gc", lacksPauseEventsOfCollector<Collector::Shenandoah>, "no individual pause events"},
        {"explicit-gc", lacksGcCauses, "no GC causes"},
        {"humongous-allocation", lacksPauseEventsOfCollector<Collector::G1>, "no individual pause events"},
        {"kernel-time", lacksCpuTimes, "no CPU times"},
        {"machine-stall", lacksPauseEvents, "no individual pause events"},
        {"metaspace-gc", lacksFullGcCauses, "no Full GC causes"},
        {"old-full", lacksGenerationSizes, "no per-generation sizes for each GC"},
        {"out-of-memory", lacksConsoleOutput, "no console output"},
        {"promotion-failure", lacksPromotionFailureLogging, "not logged"},
        {"slow-safepoint", lacksSafepointEvents, "no safepoint lines"},
    };
    const auto* requirement = std::ranges::find(requirements, ruleId, &Requirement::ruleId);
    if (requirement == std::end(requirements) || !requirement->isMissing(context))
        return std::nullopt;
    return requirement->reason;
}

} // namespace gclens::rules
