#pragma once

#include "app/report/artifact_digest.h"
#include "logparse/analysis/comparison.h"
#include "logparse/analysis/sizing/heap_model.h"

namespace gclens {

std::string formatSummaryJson(const LogView& view, const Statistics& statistics,
                              const GcDiagnosis& diagnosis);

/// Returns word-wrapped text without control characters, for terminal output.
std::string formatSummaryText(const LogView& view, const Statistics& statistics,
                              const GcDiagnosis& logDiagnosis, const JvmDiagnosis& diagnosis,
                              DigestSpan digests);
/// The same for a GC log alone.
std::string formatLogSummaryText(const LogView& view, const Statistics& statistics,
                                 const GcDiagnosis& diagnosis);

/// `diagnosis` must have a heap model.
std::string formatSizingJson(const GcDiagnosis& diagnosis,
                             std::span<const sizing::HeapPrediction> predictions);

std::string formatComparisonText(const Comparison& comparison);
/// `before` and `after` are results of formatSummaryJson().
std::string formatComparisonJson(const Comparison& comparison, const std::string& before,
                                 const std::string& after);

} // namespace gclens
