#include "app/report/artifact_digest.h"

#include "logparse/model/source_path.h"

#include <fmt/core.h>

namespace gclens {

ArtifactDigest buildDigest(const std::shared_ptr<const Artifact>& artifact, const DigestContext& context)
{
    ArtifactDigest digest = findReporter(*artifact)->buildDigest(*artifact, context);
    digest.artifact = artifact;
    return digest;
}

std::vector<DiagnosedArtifact> listDiagnosedArtifacts(DigestSpan digests)
{
    std::vector<DiagnosedArtifact> artifacts;
    for (const ArtifactDigest& digest : digests)
        artifacts.push_back({digest.artifact, digest.diagnosis, digest.dumpFacts});
    return artifacts;
}

ReportSection buildFindingSection(const Diagnosis& diagnosis)
{
    ReportSection section;
    for (Finding finding : diagnosis.findings) {
        std::erase_if(finding.evidence,
                      [](const Evidence& evidence) { return evidence.location.lineNumber == 0; });
        for (Evidence& evidence : finding.evidence)
            evidence.sourceName = std::string(getSourceFileName(evidence.sourceName));
        section.blocks.emplace_back(layOutFinding(finding, FindingContext::List));
    }
    if (const std::optional<ReportParagraph> skippedChecks = layOutSkippedChecks(diagnosis))
        section.blocks.emplace_back(*skippedChecks);
    return section;
}

void addArtifactSections(Report& report, DigestSpan digests)
{
    for (const ArtifactDigest& digest : digests) {
        if (digest.sections.empty())
            continue;
        report.sections.push_back(
            {fmt::format("{}: {}", digest.artifact->formatFileNames(), digest.description)});
        report.sections.append_range(digest.sections);
    }
}

} // namespace gclens
