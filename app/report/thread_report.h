#pragma once

#include "core/diagnosis/report.h"
#include "jvmreports/threads/analysis.h"

// The report model and the JSON of thread dumps.
namespace gclens {

/// The output of `gclens threads`. `allJvms` includes `analysis`.
Report buildThreadReport(const threads::ThreadAnalysis& analysis,
                         std::span<const threads::ThreadAnalysisPtr> allJvms);
std::string formatThreadJson(const threads::ThreadAnalysis& analysis,
                             std::span<const threads::ThreadAnalysisPtr> allJvms);

/// An element of `thread_dumps` in `summary --json`. It omits the lists that have every thread.
std::string formatThreadDigestJson(const threads::ThreadAnalysis& analysis);

} // namespace gclens
