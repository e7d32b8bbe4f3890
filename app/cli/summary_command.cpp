#include "app/cli/commands.h"
#include "app/cli/loaded_incident.h"
#include "app/cli/options.h"

namespace gclens {
namespace {

struct SummaryCommandOptions {
    LogOptions log;
    Goals goals;
    bool printsJson = false;
    DumpContents contents = DumpContents::Omitted;
};

ExitStatus runSummaryCommand(const SummaryCommandOptions& options)
{
    Workspace workspace(options.log.inputs);
    const IncidentJvms incident = loadIncident(workspace, options.log, options.goals, options.contents);
    if (!options.printsJson) {
        printOutput(formatIncidentText(incident));
        return ExitStatus::Success;
    }
    // The top-level metrics are those of all runs, whether or not the input has other artifacts.
    JvmInstance allRuns = incident.jvms.front().analysis->instance;
    const auto hasOtherLog = [&](const DiagnosedJvm& jvm) {
        return jvm.analysis->instance.hasGcLog() && &jvm.analysis->view.getLog() != &getGcLog(allRuns).log;
    };
    std::shared_ptr<const JvmAnalysis> total = incident.jvms.front().analysis;
    if (std::ranges::any_of(incident.jvms, hasOtherLog))
        total = std::make_shared<JvmAnalysis>(loadSelectedJvm(workspace, options.log), options.goals,
                                              options.log.selection);
    else if (options.log.jvmName.empty() && !std::exchange(allRuns.runIndexes, {}).empty())
        total = std::make_shared<JvmAnalysis>(allRuns, options.goals, options.log.selection);
    printOutput(formatIncidentJson(incident, *total));
    return ExitStatus::Success;
}

} // namespace

Command defineSummaryCommand(CLI::App& app)
{
    const auto options = std::make_shared<SummaryCommandOptions>();
    addLogOptions(app, options->log);
    app.add_flag("--json", options->printsJson, "Print one JSON object");
    addGoalOptions(app, options->goals);
    addContentsOption(app, options->contents);
    return [options] { return runSummaryCommand(*options); };
}

} // namespace gclens
