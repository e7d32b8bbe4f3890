#include "app/cli/loaded_incident.h"

namespace gclens {
namespace {

LoadedJvms loadIncidentJvms(Workspace& workspace, const LogOptions& options)
{
    // --run numbers the runs of all logs together.
    if (options.jvmName.empty() && !options.selection.runIndex && hasOtherArtifacts(workspace))
        return loadJvmsWithProgress(workspace, options.loadOptions);
    return {{loadSelectedJvm(workspace, options)}, {}};
}

} // namespace

IncidentJvms diagnoseFleet(const Fleet& fleet, DumpContents contents)
{
    IncidentJvms incident{{}, fleet.warnings};
    const auto addJvm = [&](const std::shared_ptr<const JvmAnalysis>& analysis) {
        auto [digests, errors] = loadDigests(analysis->instance, contents);
        for (std::string& error : errors)
            incident.warnings.push_back({std::move(error), true});
        JvmDiagnosis diagnosis
            = diagnoseJvm(analysis->view, analysis->diagnosis, listDiagnosedArtifacts(digests));
        incident.jvms.push_back({analysis, std::move(digests), std::move(diagnosis)});
    };
    for (const FleetMember& jvm : fleet.jvms)
        addJvm(jvm.analysis);
    try {
        if (fleet.unassigned)
            addJvm(std::make_shared<const JvmAnalysis>(*fleet.unassigned, fleet.goals));
    } catch (const InputError& error) {
        printError(incident.warnings.emplace_back(error.what(), true).message);
    }
    return incident;
}

IncidentJvms loadIncident(Workspace& workspace, const LogOptions& options, const Goals& goals,
                          DumpContents contents)
{
    const Fleet fleet = analyseFleet(loadIncidentJvms(workspace, options), goals, options.selection);
    printFleetWarnings(fleet);
    IncidentJvms incident = diagnoseFleet(fleet, contents);
    std::ranges::stable_sort(std::span(incident.jvms).first(fleet.jvms.size()), std::greater(),
                             &DiagnosedJvm::getSeverity);
    return incident;
}

} // namespace gclens
