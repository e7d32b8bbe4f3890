#pragma once

#include "logparse/analysis/diagnosis.h"
#include "workspace/workspace.h"

namespace gclens {

/// Returns a view of the runs of `instance` in its GC log, which must outlive the view. Throws
/// SelectionError.
LogView makeJvmView(const JvmInstance& instance, const Selection& selection = {});

/// One JVM and its analysis. Immutable, so any thread may read it.
struct JvmAnalysis {
    JvmAnalysis(JvmInstance jvmInstance, const Goals& goals, const Selection& selection = {});
    JvmAnalysis(const JvmAnalysis&) = delete;
    JvmAnalysis& operator=(const JvmAnalysis&) = delete;
    ~JvmAnalysis() = default;

    JvmInstance instance;
    LogView view;
    Statistics statistics;
    GcDiagnosis diagnosis;
};

struct FleetMember {
    std::shared_ptr<const JvmAnalysis> analysis;
    /// Of all artifacts. It is set afterwards, as the GC logs do not wait for a heap dump.
    std::shared_ptr<const Diagnosis> incidentDiagnosis = nullptr;
    std::vector<std::string> reasons = {}; ///< How an outlier differs from the other JVMs, in sentences.
    std::vector<std::string_view> deviatingMetricIds = {};
    double deviationRatio = 0; ///< The largest ratio of a deviating metric to the median of the fleet.

    const std::string& getName() const { return analysis->instance.name; }
    const Diagnosis& getDiagnosis() const
    {
        return incidentDiagnosis ? *incidentDiagnosis : analysis->diagnosis;
    }
    bool hasPendingArtifacts() const { return !incidentDiagnosis && analysis->instance.artifacts.size() > 1; }
    bool isOutlier() const { return !reasons.empty(); }
    /// Returns the most severe finding that is a warning or critical, or null.
    const Finding* findWorstProblem() const;
};

/// JVMs that were opened together.
struct Fleet {
    std::vector<FleetMember> jvms; ///< Worst first, which puts the outliers first.
    Goals goals;
    std::size_t outlierCount = 0;
    std::size_t typicalJvmIndex = 0; ///< The JVM with the median GC overhead among those that are no outlier.
    std::string verdict; ///< One sentence.
    std::vector<ParseWarning> warnings; ///< About sources that belong to no JVM, and about copies.
    std::optional<JvmInstance> unassigned; ///< See LoadedJvms.
};

/// Analyses the JVMs in parallel and finds the outliers. Throws Cancelled, and SelectionError if `selection`
/// is invalid for any JVM.
Fleet analyseFleet(LoadedJvms loadedJvms, const Goals& goals = {}, const Selection& selection = {},
                   const std::stop_token& stop = {});

/// Finds the outliers, orders the JVMs and sets the verdict. Call it again after setting `incidentDiagnosis`.
void rankFleet(Fleet& fleet);

} // namespace gclens
