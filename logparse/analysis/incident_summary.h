#pragma once

#include "logparse/analysis/diagnosis.h"

namespace gclens {

/// A diagnosis for a reader who is not a JVM engineer. Each text is a few sentences.
struct IncidentSummary {
    std::string impact;
    std::string cause; ///< Empty if there is no warning and no critical finding.
    std::string action;
};

IncidentSummary summarizeIncident(const LogView& view, const Statistics& statistics,
                                  const GcDiagnosis& diagnosis, const Goals& goals);

} // namespace gclens
