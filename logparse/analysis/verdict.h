#pragma once

#include "logparse/analysis/diagnosis.h"

namespace gclens {

/// Returns the summary sentence of a diagnosis. All its other fields must be final.
std::string formatVerdict(const LogView& view, const Statistics& statistics, const GcDiagnosis& diagnosis);

} // namespace gclens
