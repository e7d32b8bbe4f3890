#pragma once

#include "core/diagnosis/report.h"
#include "jvmreports/nmt/usage_rules.h"

namespace gclens {

ReportMetrics buildNativeMemoryMetrics(const nmt::UsageSeries& series, const nmt::JvmMemory& jvm);
/// Omits the categories whose committed size and growth are below `minSize`.
TextTable buildNativeCategoryTable(const nmt::UsageSeries& series, Bytes minSize);
/// Says what Native Memory Tracking does not measure.
ReportParagraph buildNativeMemoryCaveat();

} // namespace gclens
