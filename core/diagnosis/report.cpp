#include "core/diagnosis/report.h"

#include <fmt/format.h>

namespace gclens {

ReportFinding layOutFinding(const Finding& finding, FindingContext context, std::vector<Citation> citations)
{
    const bool isConsequence = context == FindingContext::List && !finding.causedBy.empty();
    std::vector<ReportParagraph> parts{{.text = finding.detail}};
    if (!isConsequence && !finding.recommendation.empty())
        parts.push_back({.label = "Recommendation", .text = finding.recommendation});
    if (!finding.flags.empty())
        parts.push_back({.label = "Flags", .codeItems = finding.flags});
    if (!finding.evidence.empty())
        parts.push_back({.label = "Evidence",
                         .text = formatEvidenceLocations(finding.evidence),
                         .style = ReportParagraph::Style::Muted,
                         .citations = std::move(citations)});
    return {finding.id, finding.severity, finding.title, isConsequence, std::move(parts)};
}

std::optional<ReportParagraph> layOutSkippedChecks(const Diagnosis& diagnosis)
{
    if (diagnosis.skippedChecks.empty())
        return std::nullopt;
    return ReportParagraph{"Not checked", fmt::format("{}.", fmt::join(diagnosis.skippedChecks, "; ")),
                           ReportParagraph::Style::Muted};
}

} // namespace gclens
