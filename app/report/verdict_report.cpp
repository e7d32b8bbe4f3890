#include "app/report/verdict_report.h"

#include "logparse/model/source_path.h"

#include <fmt/core.h>

namespace gclens {

std::string addLinkNumbers(std::string verdict, const JvmDiagnosis& diagnosis)
{
    std::size_t offset = 0;
    for (int number = 0; const ChainLink* link : diagnosis.listStatedLinks()) {
        offset = verdict.find(link->text, offset) + link->text.size();
        verdict.insert(offset - 1, fmt::format(" [{}]", ++number)); // Before the period.
    }
    return verdict;
}

std::vector<ReportBlock> layOutVerdict(const JvmDiagnosis& diagnosis)
{
    using enum ReportParagraph::Style;
    std::vector<ReportBlock> blocks{
        ReportParagraph{.text = addLinkNumbers(diagnosis.verdict, diagnosis), .style = Headline}};
    std::string citations;
    for (int number = 0; const ChainLink* link : diagnosis.listStatedLinks())
        citations
            += fmt::format("{}[{}] {}", citations.empty() ? "" : "\n", ++number, link->formatCitation());
    if (!citations.empty())
        blocks.emplace_back(ReportParagraph{.text = std::move(citations), .style = Muted});
    for (const std::string& conflict : diagnosis.conflicts)
        blocks.emplace_back(ReportParagraph{"Contradiction", conflict, Warning});
    return blocks;
}

Report buildArtifactReport(const JvmDiagnosis& diagnosis, DigestSpan digests)
{
    Report report{.title = {}, .sections = {{"", layOutVerdict(diagnosis)}, buildFindingSection(diagnosis)}};
    if (digests.size() == 1) {
        report.title
            = fmt::format("{}: {}", digests.front().artifact->formatFileNames(), digests.front().description);
        report.sections.append_range(digests.front().sections);
        return report;
    }
    std::size_t fileCount = 0;
    for (const ArtifactDigest& digest : digests)
        fileCount += digest.artifact->getSourceNames().size();
    report.title
        = fmt::format("{} and {} more", getSourceFileName(digests.front().artifact->getSourceNames().front()),
                      fileCount - 1);
    addArtifactSections(report, digests);
    return report;
}

} // namespace gclens
