#pragma once

#include "core/diagnosis/report.h"
#include "logparse/analysis/check.h"
#include "logparse/analysis/comparison.h"

// Summary tables shared by the text output, the window and the report.
namespace gclens {

/// A right-aligned cell that sorts by its value.
TextTable::Cell makeCell(Count value);
TextTable::Cell makeCell(Duration duration);
TextTable::Cell makeCell(Bytes size);
TextTable::Cell makePercentCell(double ratio);

TextTable buildTileTable(const ReportMetrics& metrics);
TextTable buildMetricTable(const LogView& view, const Statistics& statistics);
TextTable buildCauseTable(const LogView& view);
TextTable buildRunTable(const LogView& view);
/// The version, flags and heap layout of the view's last run.
TextTable buildJvmTable(const LogView& view);
/// The classes that are largest, or grew most, in the class histograms.
TextTable buildClassTable(const GcLog& log);
TextTable buildComparisonTable(const Comparison& comparison);
TextTable buildCheckResultTable(const std::vector<CheckResult>& results);

} // namespace gclens
