#pragma once

#include "charts/gc/chart_data.h"
#include "workspace/fleet/fleet.h"

#include <QString>

namespace gclens {

/// One JVM's artifacts, and the analysis and chart data of its GC log, which is empty if it has none.
/// Immutable, so any thread may read it.
struct Document {
    /// The cost grows with the log, so it must not run on the GUI thread.
    Document(std::shared_ptr<Workspace> sourceWorkspace, std::shared_ptr<const JvmAnalysis> jvmAnalysis,
             const Goals& analysisGoals, QString displayName);

    bool hasEvents() const { return log.events.size() > 0; }
    const JvmInstance& getInstance() const { return analysis->instance; }
    bool hasArtifact(std::string_view kind) const;
    /// Returns false if the log is empty or has only a heap printout, and the JVM has other artifacts.
    bool isLogReported() const;

    std::shared_ptr<Workspace> workspace; ///< `text` reads from it.
    std::shared_ptr<const JvmAnalysis> analysis; ///< Owns the objects of the references below.
    Goals goals;
    QString name;
    const LogText& text;
    const GcLog& log; ///< It can also contain the runs of other JVMs, which `view` excludes.
    const LogView& view;
    const Statistics& statistics;
    const GcDiagnosis& diagnosis;
    ChartData charts;
};

using DocumentPtr = std::shared_ptr<const Document>;

inline std::shared_ptr<const ChartData> getChartData(const DocumentPtr& document)
{
    return {document, &document->charts};
}

/// A view that shares ownership of its document.
using ViewPtr = std::shared_ptr<const LogView>;

/// `range` is in the coordinates of the document's time axis; std::nullopt selects the entire log.
ViewPtr makeLogView(const DocumentPtr& document, std::optional<Interval> range);

} // namespace gclens
