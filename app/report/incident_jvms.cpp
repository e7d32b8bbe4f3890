#include "app/report/incident_jvms.h"

#include "app/report/summary_export.h"
#include "app/report/text_renderer.h"

#include <fmt/format.h>

#include <ranges>

namespace gclens {
namespace {

constexpr std::size_t maxDetailedJvmCount = 3;

} // namespace

std::string formatIncidentVerdict(std::span<const DiagnosedJvm> jvms)
{
    if (jvms.size() == 1)
        return jvms.front().diagnosis.verdict;
    std::vector<std::string> sentences;
    for (const DiagnosedJvm& jvm : jvms | std::views::take(maxDetailedJvmCount))
        sentences.push_back(fmt::format("{}: {}", jvm.getName(), jvm.diagnosis.verdict));
    if (jvms.size() > maxDetailedJvmCount)
        sentences.push_back(fmt::format("The input has {} more.", jvms.size() - maxDetailedJvmCount));
    return fmt::to_string(fmt::join(sentences, " "));
}

ReportSection buildJvmVerdictSection(std::string title, std::span<const DiagnosedJvm> jvms)
{
    ReportSection section{std::move(title)};
    for (const DiagnosedJvm& jvm : jvms)
        section.blocks.emplace_back(ReportParagraph{jvm.getName(), jvm.diagnosis.verdict});
    return section;
}

std::string formatIncidentText(const IncidentJvms& incident)
{
    const std::span<const DiagnosedJvm> jvms = incident.jvms;
    std::vector<std::string> parts;
    if (jvms.size() > 1) {
        const auto jvmCount = std::ranges::count_if(
            jvms, [](const DiagnosedJvm& jvm) { return jvm.analysis->instance.hasGcLog(); });
        parts.push_back(renderText(
            {"",
             {buildJvmVerdictSection(jvmCount > 1 ? fmt::format("{} JVMs. --jvm NAME selects one.", jvmCount)
                                                  : "Not all files are of one JVM.",
                                     jvms)}}));
    }
    for (const DiagnosedJvm& jvm : jvms | std::views::take(maxDetailedJvmCount))
        parts.push_back(formatSummaryText(jvm.analysis->view, jvm.analysis->statistics,
                                          jvm.analysis->diagnosis, jvm.diagnosis, jvm.digests));
    return fmt::to_string(fmt::join(parts, '\n' + std::string(100, '-') + "\n\n"));
}

} // namespace gclens
