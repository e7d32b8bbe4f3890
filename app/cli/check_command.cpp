#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/report/fleet_report.h"
#include "app/report/tables.h"
#include "app/report/text_renderer.h"
#include "logparse/value_parsers.h"
#include "workspace/artifact_check.h"

#include <ranges>
#include <set>

namespace gclens {
namespace {

struct CheckCommandOptions {
    LogOptions log;
    Duration maxPause;
    Duration maxP99Pause;
    double minThroughputRatio = unknownValue;
    Count maxFullGcCount;
    std::vector<std::string> forbiddenFindingIds;
};

CheckThresholds buildThresholds(const CheckCommandOptions& options)
{
    std::vector<MetricThreshold> thresholds{{"pause_max_s", options.maxPause.toSeconds()},
                                            {"pause_p99_s", options.maxP99Pause.toSeconds()},
                                            {"throughput_pct", 100 * options.minThroughputRatio},
                                            {"full", options.maxFullGcCount.toDouble()}};
    std::erase_if(thresholds, [](const MetricThreshold& threshold) { return std::isnan(threshold.value); });
    return {thresholds, options.forbiddenFindingIds};
}

bool haveAllPassed(const std::vector<CheckResult>& results)
{
    return std::ranges::all_of(
        results, [](const CheckResult& result) { return result.status == CheckResult::Status::Passed; });
}

CheckedKind describeKind(const ArtifactReporter& reporter)
{
    const std::vector<std::string_view> ids = reporter.listFindingIds();
    return {reporter.label, {ids.begin(), ids.end()}};
}

/// The first is the GC log, and the others are in the order of getArtifactReporters().
std::vector<CheckedKind> listCheckedKinds()
{
    std::vector<CheckedKind> kinds{{"GC log", getFindingIds(), true}};
    for (const ArtifactReporter* reporter : getArtifactReporters())
        kinds.push_back(describeKind(*reporter));
    return kinds;
}

std::set<std::string> listAllFindingIds()
{
    std::set<std::string> ids;
    for (const CheckedKind& kind : listCheckedKinds())
        ids.insert_range(kind.findingIds);
    return ids;
}

Fleet loadCheckedJvms(Workspace& workspace, const CheckCommandOptions& options)
{
    Goals goals;
    goals.maxPause = options.maxPause.valueOr(goals.maxPause);
    const LogOptions& log = options.log;
    if (!log.selection.runIndex && log.jvmName.empty())
        return loadFleet(workspace, log, goals);
    const JvmInstance jvm = loadSelectedJvm(workspace, log);
    printInputWarnings(getGcLog(jvm).log);
    return analyseFleet({{jvm}, {}}, goals, log.selection);
}

/// Checks the artifacts of a JVM, and adds its verdict to `verdicts` if that joins several. `namesFiles` adds
/// the file to the name of each result.
std::vector<CheckResult> checkArtifacts(const JvmAnalysis& analysis, const CheckThresholds& allThresholds,
                                        bool namesFiles, std::vector<ReportBlock>& verdicts)
{
    const JvmInstance& jvm = analysis.instance;
    const auto selectOwnThresholds = [&](const ArtifactReporter& reporter) {
        return selectThresholds(allThresholds, describeKind(reporter));
    };
    const auto [digests, errors]
        = loadDigests(jvm, DumpContents::Omitted, [&](const ArtifactReporter& reporter) {
              return selectOwnThresholds(reporter).has_value();
          });
    std::vector<CheckResult> results;
    const JvmDiagnosis diagnosis = digests.empty()
        ? JvmDiagnosis()
        : diagnoseJvm(analysis.view, analysis.diagnosis, listDiagnosedArtifacts(digests));
    if (!diagnosis.listStatedLinks().empty())
        verdicts.emplace_back(ReportParagraph{jvm.name, diagnosis.verdict});
    std::ranges::for_each(diagnosis.conflicts, printError);
    for (const auto [digest, diagnosed] : std::views::zip(digests, diagnosis.artifacts)) {
        const CheckThresholds thresholds
            = selectOwnThresholds(*findReporter(*digest.artifact)).value_or(allThresholds);
        for (CheckResult& result : checkArtifact(diagnosed.diagnosis, digest.isComplete, thresholds)) {
            result.name
                += namesFiles || digests.size() > 1 ? " in " + digest.artifact->formatFileNames() : "";
            results.push_back(std::move(result));
        }
    }
    if (!errors.empty())
        results.push_back(makeIncompleteInputResult());
    return results;
}

ExitStatus runCheckCommand(const CheckCommandOptions& options)
{
    const CheckThresholds thresholds = buildThresholds(options);
    Workspace workspace(options.log.inputs);
    const Fleet fleet = loadCheckedJvms(workspace, options);
    auto analyses
        = fleet.jvms | std::views::transform(&FleetMember::analysis) | std::ranges::to<std::vector>();
    if (fleet.unassigned)
        analyses.push_back(std::make_shared<JvmAnalysis>(*fleet.unassigned, fleet.goals));

    std::vector<CheckedKind> kinds = listCheckedKinds();
    CheckedKind& logKind = kinds.front();
    for (const auto& jvm : analyses) {
        logKind.isPresent |= isLogReported(jvm->view.getLog(), jvm->instance.artifacts.size() > 1);
        for (const auto& artifact : jvm->instance.artifacts) {
            if (const ArtifactReporter* reporter = findReporter(*artifact))
                std::ranges::find(kinds, reporter->label, &CheckedKind::label)->isPresent = true;
        }
    }
    if (std::ranges::none_of(kinds, &CheckedKind::isPresent))
        requireGcLog(analyses.front()->instance);
    const std::optional<CheckThresholds> logThresholds = selectThresholds(thresholds, logKind);
    const std::vector<JvmCheckResults> jvms = logKind.isPresent && logThresholds
        ? checkFleet(fleet, *logThresholds)
        : std::vector<JvmCheckResults>();
    std::vector<CheckResult> results = jvms.size() == 1 ? jvms.front().results : std::vector<CheckResult>();
    results.append_range(listUndecidableThresholds(thresholds, kinds));
    std::vector<ReportBlock> verdicts;
    for (const auto& jvm : analyses)
        results.append_range(
            checkArtifacts(*jvm, thresholds, logKind.isPresent || analyses.size() > 1, verdicts));
    if (!logKind.isPresent && !analyses.front()->view.getLog().isComplete())
        results.push_back(makeIncompleteInputResult());
    Report report = jvms.size() > 1 ? buildFleetCheckReport(jvms) : Report();
    report.sections.push_back({"", {buildCheckResultTable(results)}});
    report.sections.push_back({"", std::move(verdicts)});
    printOutput(renderText(report));
    return haveAllPassed(results) && std::ranges::all_of(jvms, haveAllPassed, &JvmCheckResults::results)
        ? ExitStatus::Success
        : ExitStatus::CheckFailed;
}

} // namespace

Command defineCheckCommand(CLI::App& app)
{
    const auto options = std::make_shared<CheckCommandOptions>();
    addLogOptions(app, options->log);
    addValueOption(app, "--max-pause", options->maxPause, parseDuration, "200ms", "Maximum pause duration");
    addValueOption(app, "--max-p99", options->maxP99Pause, parseDuration, "50ms",
                   "Maximum 99th percentile of pause duration");
    addPercentOption(
        app, "--min-throughput", [options](double ratio) { options->minThroughputRatio = ratio; },
        "Minimum throughput over the whole log");
    addCountOption(
        app, "--max-full", 0, [options](Count fullGcCount) { options->maxFullGcCount = fullGcCount; },
        "Maximum Full GC count");
    app.add_option("--fail-on", options->forbiddenFindingIds,
                   "Finding id to fail on, such as heap-leak; may be repeated")
        ->allow_extra_args(false)
        ->delimiter(',')
        ->check(CLI::IsMember(listAllFindingIds()).description(""))
        ->type_name("FINDING");
    app.footer("If no threshold is specified, any critical finding fails the check.\nEach JVM is checked "
               "separately.");
    return [options] { return runCheckCommand(*options); };
}

} // namespace gclens
