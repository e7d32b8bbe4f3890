#pragma once

#include "core/diagnosis/report.h"
#include "logparse/analysis/diagnosis.h"
#include "logparse/log_text.h"

namespace gclens {

struct Fleet;
struct JvmDiagnosis;

struct IncidentReportInput {
    const LogText& text; ///< The source of the records that are quoted as evidence.
    const LogView& view;
    const Statistics& statistics;
    const GcDiagnosis& diagnosis;
    const JvmDiagnosis& jvmDiagnosis; ///< It includes the other artifacts.
    Goals goals;
    std::string jvmName;
    std::string notes;
    /// Of the JVM's entire log, if `view` is a part of it.
    const Diagnosis* wholeLogDiagnosis = nullptr;
    const Fleet* fleet = nullptr; ///< Set if the JVM is one of several.

    std::optional<ReportImage> incidentChart = std::nullopt;
    std::optional<ReportImage> sizingChart = std::nullopt;
    std::vector<ReportImage> appendixCharts = {};
};

/// Page one has the impact, the cause, the action and a chart. The notes, the worst pauses, the flags and the
/// appendices follow. The report names files without their directories.
Report buildIncidentReport(const IncidentReportInput& input);

/// Returns "2027-01-03 07:40:00 to 07:52:10 (UTC+01:00)" or "uptime 90 s to 5 min". Empty if `view` has no
/// single time range.
std::string formatViewPeriod(const LogView& view);

} // namespace gclens
