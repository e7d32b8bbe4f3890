#pragma once

#include "core/diagnosis/report.h"
#include "logparse/analysis/sizing/heap_model.h"

// The recommended flags and the results of the heap model, for the text output, the window and the report.
namespace gclens {

/// The columns are current, proposed and why.
TextTable buildFlagTable(const GcDiagnosis& diagnosis);
/// The table, and the flags on one line. Empty if no flag is to be changed.
std::vector<ReportBlock> buildFlagBlocks(const GcDiagnosis& diagnosis);

/// Predicts each of `heapSizes` or, if there is none, a range that includes the current and the recommended
/// size.
std::vector<sizing::HeapPrediction> predictHeaps(const sizing::HeapModel& model,
                                                 std::vector<Bytes> heapSizes = {}, Bytes youngGenSize = {});

/// The current, minimum and recommended sizes, as rows of a label and a value.
TextTable buildHeapSizeTable(const sizing::HeapModel& model);
/// The reasons for the recommendation, the collector recommendation and the assumptions.
std::vector<ReportParagraph> buildSizingParagraphs(const LogView& view, const GcDiagnosis& diagnosis);
/// `diagnosis` must have a heap model.
std::vector<ReportBlock> buildSizingBlocks(const LogView& view, const GcDiagnosis& diagnosis,
                                           std::span<const sizing::HeapPrediction> predictions);
/// "1.2 s (0.8 s to 1.9 s)".
std::string formatCpuTimeRange(const sizing::GcCost& cost);

} // namespace gclens
