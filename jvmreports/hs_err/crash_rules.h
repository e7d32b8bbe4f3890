#pragma once

#include "core/diagnosis/finding.h"
#include "jvmreports/hs_err/crash_report.h"

namespace gclens::hs_err {

/// Returns exactly one finding, which is critical.
Diagnosis diagnoseCrash(const CrashReport& report);
std::vector<std::string_view> getCrashFindingIds();

} // namespace gclens::hs_err
