#include "app/report/gc_report.h"
#include "app/report/summary_export.h"
#include "app/report/tables.h"
#include "app/report/text_renderer.h"
#include "app/report/verdict_report.h"

namespace gclens {

std::string formatSummaryText(const LogView& view, const Statistics& statistics,
                              const GcDiagnosis& logDiagnosis, const JvmDiagnosis& diagnosis,
                              DigestSpan digests)
{
    if (!isLogReported(view.getLog(), !digests.empty()))
        return renderText(buildArtifactReport(diagnosis, digests));
    Report report = buildSummaryReport(view, statistics, logDiagnosis, diagnosis);
    addArtifactSections(report, digests);
    return renderText(report);
}

std::string formatLogSummaryText(const LogView& view, const Statistics& statistics,
                                 const GcDiagnosis& diagnosis)
{
    return formatSummaryText(view, statistics, diagnosis, diagnoseJvm(view, diagnosis, {}), {});
}

std::string formatComparisonText(const Comparison& comparison)
{
    ReportParagraph summary{.text = comparison.summary};
    for (const std::string& caveat : comparison.caveats)
        summary.text += '\n' + caveat;
    return renderText({"", {{"", {summary, buildComparisonTable(comparison)}}}});
}

} // namespace gclens
