#include "app/cli/commands.h"
#include "app/cli/loaded_incident.h"
#include "app/cli/options.h"
#include "app/report/fleet_report.h"
#include "app/report/text_renderer.h"

#include <ranges>

namespace gclens {
namespace {

struct FleetCommandOptions {
    LogOptions log;
    Goals goals;
    bool printsJson = false;
};

ExitStatus runFleetCommand(const FleetCommandOptions& options)
{
    Workspace workspace(options.log.inputs);
    Fleet fleet = loadFleet(workspace, options.log, options.goals);
    if (fleet.jvms.size() == 1)
        requireGcLog(fleet.jvms.front().analysis->instance);
    IncidentJvms incident = diagnoseFleet(fleet, DumpContents::Omitted);
    for (auto [member, jvm] : std::views::zip(fleet.jvms, incident.jvms))
        member.incidentDiagnosis = std::make_shared<const Diagnosis>(jvm.diagnosis);
    rankFleet(fleet);
    std::ranges::sort(std::span(incident.jvms).first(fleet.jvms.size()), {}, [&](const DiagnosedJvm& jvm) {
        return std::ranges::find(fleet.jvms, jvm.analysis, &FleetMember::analysis);
    });
    if (options.printsJson) {
        printOutput(formatFleetJson(fleet, incident));
        return ExitStatus::Success;
    }
    std::erase_if(incident.jvms, [](const DiagnosedJvm& jvm) {
        return jvm.digests.empty() || jvm.getSeverity() == Severity::Note;
    });
    Report report = buildFleetReport(fleet);
    if (!incident.jvms.empty())
        report.sections.push_back(
            buildJvmVerdictSection("Verdicts that include the other files", incident.jvms));
    printOutput(renderText(report));
    return ExitStatus::Success;
}

} // namespace

Command defineFleetCommand(CLI::App& app)
{
    const auto options = std::make_shared<FleetCommandOptions>();
    addLogOptions(app, options->log);
    for (const char* name : {"--jvm", "--run"})
        app.remove_option(app.get_option(name));
    app.add_flag("--json", options->printsJson, "Print one JSON object");
    addGoalOptions(app, options->goals);
    return [options] { return runFleetCommand(*options); };
}

} // namespace gclens
