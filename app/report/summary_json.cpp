#include "app/report/incident_jvms.h"
#include "app/report/json.h"
#include "app/report/summary_export.h"
#include "logparse/analysis/class_growth.h"
#include "logparse/analysis/input_warnings.h"
#include "logparse/analysis/metrics.h"

#include <ranges>

namespace gclens {
namespace {

using gclens::toJson;

Json toJson(const GcLog& log, SourceLocation location)
{
    return {{"file", log.sources[location.sourceIndex].name},
            {"line", location.lineNumber > 0 ? Json(location.lineNumber) : Json()}};
}

Json toJson(const sizing::HeapPrediction& prediction)
{
    const sizing::GcCost& cost = prediction.cost;
    const auto roundCount
        = [](double count) { return std::isnan(count) ? Json() : Json(std::llround(count)); };
    return {{"max_heap_bytes", toJson(prediction.heapSize)},
            {"collection_count", roundCount(cost.collectionCount)},
            {"full_count", roundCount(cost.fullGcCount)},
            {"gc_cpu_s", cost.cpuSeconds},
            {"gc_cpu_range_s",
             std::isnan(cost.cpuSeconds) ? Json() : Json::array({cost.minCpuSeconds, cost.maxCpuSeconds})},
            {"max_gc_overhead_pct", 100 * prediction.gcOverheadRatio},
            {"out_of_memory", prediction.isOutOfMemory ? Json(*prediction.isOutOfMemory) : Json()},
            {"reason", toJson(std::string_view(prediction.reason))}};
}

Json buildFlagChangesJson(const GcDiagnosis& diagnosis)
{
    Json changes = Json::array();
    for (const FlagChange& change : diagnosis.flagChanges)
        changes.push_back({{"current", change.current},
                           {"proposed", toJson(std::string_view(change.proposed))},
                           {"reason", change.reason}});
    return changes;
}

Json buildTopClassesJson(const GcLog& log)
{
    constexpr std::size_t maxClassCount = 20;
    Json classes = Json::array();
    for (const ClassChange& entry : computeClassChanges(log.histograms)) {
        if (classes.size() == maxClassCount)
            break;
        classes.push_back({{"name", entry.name},
                           {"instances", entry.instanceCount},
                           {"bytes", toJson(entry.size)},
                           {"growth_bytes", toJson(entry.growth)},
                           {"growth_instances", toJson(entry.instanceGrowth)}});
    }
    return classes;
}

Json buildChainJson(const CausalChain& chain)
{
    Json links = Json::array();
    for (const ChainLink& link : chain.links)
        links.push_back({{"text", link.text},
                         {"evidence", buildFindingJson(link.finding)["evidence"]},
                         {"basis", toJson(std::string_view(link.basis))}});
    const std::optional<MissingLink>& missing = chain.missingLink;
    return {{"id", chain.id},
            {"severity", toString(chain.severity)},
            {"links", std::move(links)},
            {"missing",
             missing ? Json{{"text", missing->formatSentence()}, {"command", missing->command}} : Json()}};
}

void addDiagnosisJson(Json& summary, const JvmDiagnosis& diagnosis)
{
    summary["verdict"] = diagnosis.verdict;
    summary["unchecked"] = diagnosis.skippedChecks;
    summary["findings"] = buildFindingsJson(diagnosis.findings);
    summary["chains"] = Json::array();
    for (const CausalChain& chain : diagnosis.chains)
        summary["chains"].push_back(buildChainJson(chain));
    summary["conflicts"] = diagnosis.conflicts;
}

/// The caller adds the diagnosis.
Json buildSummaryJson(const LogView& view, const Statistics& statistics, const GcDiagnosis& diagnosis,
                      const std::vector<std::string>& inputWarnings)
{
    const GcLog& log = view.getLog();
    Json unrecognised = Json::array();
    for (const LineCounts::UnrecognisedLine& line : log.lineCounts.unrecognisedLines) {
        unrecognised.push_back(toJson(log, line.location));
        unrecognised.back()["may_hold_pause"] = line.mayContainPause;
    }

    Json summary = {
        {"format", toJson(statistics.format->name)},
        {"collector", toJson(toString(statistics.collector))},
        {"jvm_version", toJson(std::string_view(statistics.jvmVersion))},
        {"runs", statistics.runCount},
    };
    const MetricInput metricInput{statistics, diagnosis.findLeak(MemoryPool::Heap)};
    for (const GcMetric& metric : getGcMetrics()) {
        if (metric.isInSummaryJson)
            summary[std::string(metric.descriptor.id)]
                = toJson(metric.descriptor, metric.getValue(metricInput));
    }
    summary.update(Json{
        {"lines_read", log.lineCounts.parsedLineCount},
        {"lines_foreign", log.lineCounts.nonGcLineCount},
        {"lines_unrecognised", log.lineCounts.unrecognisedLineCount},
        {"unrecognised", unrecognised},
        {"warnings", inputWarnings},
        {"classes", buildTopClassesJson(log)},
        {"verdict", nullptr},
        {"unchecked", nullptr},
        {"findings", nullptr},
        {"recommended_flags", diagnosis.getRecommendedFlags()},
        {"flag_changes", buildFlagChangesJson(diagnosis)},
        {"collector_advice", toJson(std::string_view(diagnosis.collectorRecommendation))},
    });
    return summary;
}

/// Has every field of buildSummaryJson(), so that a script need not tell the inputs apart.
Json buildSummaryJsonWithoutLog(std::string_view format)
{
    Json summary = {{"format", format}, {"collector", nullptr}, {"jvm_version", nullptr}, {"runs", nullptr}};
    for (const GcMetric& metric : getGcMetrics()) {
        if (metric.isInSummaryJson)
            summary[std::string(metric.descriptor.id)] = nullptr;
    }
    for (const char* name : {"lines_read", "lines_foreign", "lines_unrecognised", "collector_advice"})
        summary[name] = nullptr;
    for (const char* name : {"unrecognised", "warnings", "classes", "recommended_flags", "flag_changes"})
        summary[name] = Json::array();
    return summary;
}

void addDigestJson(Json& summary, const ArtifactDigest& digest)
{
    const ArtifactReporter& reporter = *findReporter(*digest.artifact);
    const Json object = Json::parse(digest.json);
    if (!reporter.jsonField.empty())
        summary[std::string(reporter.jsonField)] = object;
    if (!reporter.jsonArrayField.empty())
        summary[std::string(reporter.jsonArrayField)].push_back(object);
    for (const std::string& warning : digest.warnings)
        summary["warnings"].push_back(digest.artifact->formatFileNames() + ": " + warning);
}

/// Finding the warnings visits every event, and many JVMs can share one log.
using WarningCache = std::map<const GcLog*, std::vector<std::string>>;

Json buildJvmJson(const JvmAnalysis& analysis, const JvmDiagnosis& diagnosis,
                  std::span<const DiagnosedJvm> digestOwners, WarningCache& warningCache)
{
    const GcLog& log = analysis.view.getLog();
    if (!warningCache.contains(&log))
        warningCache[&log] = buildInputWarnings(log);
    const std::vector<std::string>& inputWarnings = warningCache[&log];
    const std::vector<ArtifactDigest>& firstDigests = digestOwners.front().digests;
    Json summary = firstDigests.empty() || std::ranges::any_of(log.sources, &SourceInfo::hasGcData)
        ? buildSummaryJson(analysis.view, analysis.statistics, analysis.diagnosis, inputWarnings)
        : buildSummaryJsonWithoutLog(findReporter(*firstDigests.front().artifact)->format);
    summary["warnings"] = inputWarnings;
    addDiagnosisJson(summary, diagnosis);
    // A field that holds one artifact gets that of the worst JVM.
    for (const DiagnosedJvm& jvm : digestOwners | std::views::reverse) {
        for (const ArtifactDigest& digest : jvm.digests)
            addDigestJson(summary, digest);
    }
    return summary;
}

} // namespace

std::string formatSummaryJson(const LogView& view, const Statistics& statistics, const GcDiagnosis& diagnosis)
{
    Json summary = buildSummaryJson(view, statistics, diagnosis, buildInputWarnings(view.getLog()));
    addDiagnosisJson(summary, diagnoseJvm(view, diagnosis, {}));
    return formatJson(summary);
}

std::string formatIncidentJson(const IncidentJvms& incident, const JvmAnalysis& total)
{
    JvmDiagnosis diagnosis;
    diagnosis.verdict = formatIncidentVerdict(incident.jvms);
    for (const DiagnosedJvm& jvm : incident.jvms) {
        diagnosis.findings.append_range(jvm.diagnosis.findings);
        diagnosis.chains.append_range(jvm.diagnosis.chains);
        diagnosis.conflicts.append_range(jvm.diagnosis.conflicts);
        for (const std::string& check : jvm.diagnosis.skippedChecks) {
            if (!std::ranges::contains(diagnosis.skippedChecks, check))
                diagnosis.skippedChecks.push_back(check);
        }
    }
    WarningCache warningCache;
    Json summary = buildJvmJson(total, diagnosis, incident.jvms, warningCache);
    for (const ParseWarning& warning : incident.warnings) {
        if (!std::ranges::contains(summary["warnings"], Json(warning.message)))
            summary["warnings"].push_back(warning.message);
    }
    for (const DiagnosedJvm& jvm :
         incident.jvms | std::views::take(incident.jvms.size() > 1 ? incident.jvms.size() : 0)) {
        summary["jvms"].push_back({{"name", jvm.getName()}});
        summary["jvms"].back().update(buildJvmJson(*jvm.analysis, jvm.diagnosis, {&jvm, 1}, warningCache));
    }
    return formatJson(summary);
}

std::string formatFleetJson(const Fleet& fleet, const IncidentJvms& incident)
{
    WarningCache warningCache;
    Json jvms = Json::array();
    for (const auto [member, jvm] : std::views::zip(fleet.jvms, incident.jvms)) {
        jvms.push_back(
            {{"name", member.getName()}, {"is_outlier", member.isOutlier()}, {"reasons", member.reasons}});
        jvms.back().update(buildJvmJson(*jvm.analysis, jvm.diagnosis, {&jvm, 1}, warningCache));
    }
    Json result = {{"jvms", nullptr}, {"verdict", fleet.verdict}, {"warnings", Json::array()}};
    result["jvms"] = std::move(jvms);
    for (const ParseWarning& warning : incident.warnings)
        result["warnings"].push_back(warning.message);
    return formatJson(result);
}

std::string formatSizingJson(const GcDiagnosis& diagnosis,
                             std::span<const sizing::HeapPrediction> predictions)
{
    const sizing::HeapModel& model = *diagnosis.heapModel;
    const sizing::HeapRecommendation& recommendation = model.getRecommendation();
    Json predictionArray = Json::array();
    for (const sizing::HeapPrediction& prediction : predictions)
        predictionArray.push_back(toJson(prediction));
    const Json result = {
        {"run", model.getRunIndex() + 1},
        {"max_heap_bytes", toJson(model.getMaxHeapSize())},
        {"peak_live_set_bytes", toJson(model.getLiveSet().peak)},
        {"minimum_heap_bytes", toJson(model.getMinimumHeapSize())},
        {"minimum_heap_is_upper_bound",
         model.getMinimumHeapSize().hasValue() ? Json(model.getLiveSet().isUpperBound) : Json()},
        {"recommended_heap_bytes", toJson(recommendation.heapSize)},
        {"recommended_young_bytes", toJson(recommendation.youngGenSize)},
        {"recommended_container_bytes", toJson(model.computeContainerSize(recommendation.heapSize))},
        {"reason", recommendation.reason},
        {"collector_advice", toJson(std::string_view(diagnosis.collectorRecommendation))},
        {"assumptions", model.listAssumptions()},
        {"predictions", predictionArray},
    };
    return formatJson(result);
}

std::string formatComparisonJson(const Comparison& comparison, const std::string& before,
                                 const std::string& after)
{
    Json changes = Json::array();
    for (const MetricDelta& delta : comparison.deltas) {
        changes.push_back({{"metric", delta.metric.id},
                           {"before", delta.before},
                           {"after", delta.after},
                           {"change_pct", 100 * delta.getRelativeChange()},
                           {"verdict", toJson(toString(delta.trend))}});
    }
    const auto formatSeverity
        = [](std::optional<Severity> severity) { return severity ? Json(toString(*severity)) : Json(); };
    Json findings = Json::array();
    for (const FindingDelta& delta : comparison.findings) {
        findings.push_back({{"id", delta.id},
                            {"title", delta.title},
                            {"before", formatSeverity(delta.before)},
                            {"after", formatSeverity(delta.after)},
                            {"verdict", toJson(toString(delta.trend))}});
    }
    const Json result = {{"before", Json::parse(before)},
                         {"after", Json::parse(after)},
                         {"changes", changes},
                         {"verdict", toJson(toString(comparison.verdict))},
                         {"summary", comparison.summary},
                         {"caveats", comparison.caveats},
                         {"findings", findings}};
    return formatJson(result);
}

} // namespace gclens
