#include "app/window/shell/document.h"

#include "app/report/artifact_digest.h"

namespace gclens {

Document::Document(std::shared_ptr<Workspace> sourceWorkspace, std::shared_ptr<const JvmAnalysis> jvmAnalysis,
                   const Goals& analysisGoals, QString displayName)
    : workspace(std::move(sourceWorkspace))
    , analysis(std::move(jvmAnalysis))
    , goals(analysisGoals)
    , name(std::move(displayName))
    , text(getGcLog(analysis->instance).text)
    , log(analysis->view.getLog())
    , view(analysis->view)
    , statistics(analysis->statistics)
    , diagnosis(analysis->diagnosis)
    , charts(view, statistics, diagnosis)
{
}

bool Document::hasArtifact(std::string_view kind) const
{
    return std::ranges::contains(getInstance().artifacts, kind, &Artifact::getKind);
}

bool Document::isLogReported() const
{
    return gclens::isLogReported(log, getInstance().artifacts.size() > 1);
}

ViewPtr makeLogView(const DocumentPtr& document, std::optional<Interval> range)
{
    if (!range)
        return {document, &document->view};
    const auto documentAndView = std::make_shared<const std::pair<DocumentPtr, LogView>>(
        document, LogView(document->log, document->charts.getAxis().computeSlices(*range)));
    return {documentAndView, &documentAndView->second};
}

} // namespace gclens
