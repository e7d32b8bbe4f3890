#pragma once

#include "core/diagnosis/report.h"
#include "jvmreports/hs_err/crash_report.h"

namespace gclens {

/// The cause, the JVM, its memory and its flags.
std::vector<ReportBlock> buildCrashFacts(const hs_err::CrashReport& report);
/// The first `maxRowCount` frames of the crashed thread.
TextTable buildCrashFrameTable(const hs_err::CrashReport& report, std::size_t maxRowCount);

} // namespace gclens
