#pragma once

#include "jvmreports/hs_err/crash_report.h"

namespace gclens::hs_err {

/// Sets the collector and the max heap size in `jvm`, if they are unknown.
std::optional<HeapSnapshot> parseHeapPrintout(const HeapPrintout& printout, JvmInfo& jvm);

/// Returns a log with an event for each collection in the heap history of `report`.
GcLog buildHistoryLog(const CrashReport& report);

} // namespace gclens::hs_err
