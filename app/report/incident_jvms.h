#pragma once

#include "app/report/artifact_digest.h"
#include "workspace/fleet/fleet.h"

namespace gclens {

/// All that `summary` and `report` show of one JVM.
struct DiagnosedJvm {
    std::shared_ptr<const JvmAnalysis> analysis;
    std::vector<ArtifactDigest> digests;
    JvmDiagnosis diagnosis;

    const std::string& getName() const { return analysis->instance.name; }
    Severity getSeverity() const
    {
        return diagnosis.findings.empty() ? Severity::Note : diagnosis.findings.front().severity;
    }
};

/// The JVMs of an input that has other artifacts than GC logs.
struct IncidentJvms {
    std::vector<DiagnosedJvm> jvms; ///< The artifacts that belong to no JVM are last.
    std::vector<ParseWarning> warnings; ///< About sources that belong to none of `jvms`.
};

/// Returns "pod-1: ... pod-2: ...", for at most three JVMs.
std::string formatIncidentVerdict(std::span<const DiagnosedJvm> jvms);

/// `total` is the analysis of all GC logs as one.
std::string formatIncidentJson(const IncidentJvms& incident, const JvmAnalysis& total);
/// `incident` has the order of `fleet`.
std::string formatFleetJson(const Fleet& fleet, const IncidentJvms& incident);
std::string formatIncidentText(const IncidentJvms& incident);

/// Returns a paragraph with the verdict of each.
ReportSection buildJvmVerdictSection(std::string title, std::span<const DiagnosedJvm> jvms);

} // namespace gclens
