#pragma once

#include "core/diagnosis/report.h"
#include "logparse/analysis/diagnosis.h"

// Builds the report model for a GC log.
namespace gclens {

struct JvmDiagnosis;

/// The verdict, the findings and the metrics.
Report buildSummaryReport(const LogView& view, const Statistics& statistics, const GcDiagnosis& logDiagnosis,
                          const JvmDiagnosis& diagnosis);

/// Adds a section with the first rows of `table`, unless it has none.
void addTableSection(Report& report, std::string title, TextTable table);

/// Returns one citation, without quoted lines, for each event in the evidence of `finding`.
std::vector<Citation> citeEvents(const GcLog& log, const Finding& finding);

/// Returns "JDK 8 Parallel, 2 runs, 2 h 14 min".
std::string describeLog(const Statistics& statistics);
/// Returns "2 h 14 min" or "no timestamps".
std::string formatLogDuration(const Statistics& statistics);

} // namespace gclens
