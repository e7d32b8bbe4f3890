#pragma once

#include "core/diagnosis/report.h"
#include "logparse/analysis/health.h"
#include "logparse/analysis/metrics.h"
#include "workspace/fleet/fleet_check.h"

namespace gclens {

/// Returns the metrics of the fleet table, which omits those that no JVM has.
std::vector<const GcMetric*> selectFleetMetrics(const Fleet& fleet);
/// The columns are the name, the status, `metrics` and the worst finding.
std::vector<std::string> buildFleetHeader(const std::vector<const GcMetric*>& metrics);
TextTable buildFleetTable(const Fleet& fleet);
/// Returns "outlier", or else "critical", "warning" or "normal".
std::string_view formatJvmStatus(const FleetMember& jvm);

/// An outlier is at least a warning.
Health evaluateJvmHealth(const FleetMember& jvm);

/// The verdict, the reasons of each outlier and the table.
Report buildFleetReport(const Fleet& fleet);

/// Lists each result that is not a pass with its JVM, and counts the passes.
Report buildFleetCheckReport(const std::vector<JvmCheckResults>& jvms);

} // namespace gclens
