#pragma once

#include "app/cli/loaded_log.h"
#include "app/report/incident_jvms.h"

// Both functions print progress and warnings to standard error, and throw InputError and SelectionError.
namespace gclens {

/// Analyses the other artifacts of each JVM. The result has the order of `fleet`, and then its unassigned
/// artifacts.
IncidentJvms diagnoseFleet(const Fleet& fleet, DumpContents contents);

/// Loads the input of `summary` and `report`, worst JVM first. GC logs alone are one series of runs. With
/// other artifacts, each JVM is diagnosed by itself.
IncidentJvms loadIncident(Workspace& workspace, const LogOptions& options, const Goals& goals,
                          DumpContents contents);

} // namespace gclens
