#pragma once

#include "app/report/artifact_digest.h"

// Lays out the verdict of a JVM for text, HTML, PDF and the window.
namespace gclens {

/// Returns `verdict`, which starts with JvmDiagnosis::conclusion, with "[1]" and so on behind each stated
/// link.
std::string addLinkNumbers(std::string verdict, const JvmDiagnosis& diagnosis);

/// The verdict, the evidence of each of its links, and the conflicts.
std::vector<ReportBlock> layOutVerdict(const JvmDiagnosis& diagnosis);

/// Returns the report of a JVM for which isLogReported() is false.
Report buildArtifactReport(const JvmDiagnosis& diagnosis, DigestSpan digests);

} // namespace gclens
