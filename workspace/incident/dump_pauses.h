#pragma once

#include "logparse/analysis/diagnosis.h"

// Taking a heap dump stops the application. Beside that dump, the pause is no news.
namespace gclens {

/// Returns true for the GC before a heap dump, and for the safepoint in which the JVM writes it.
bool isHeapDumpEvent(const GcLog& log, EventIndex row);
/// Returns such events, ascending.
std::vector<EventIndex> findHeapDumpEvents(const LogView& view);

/// Returns `diagnosis` with each finding that only those events cause as a note, or nullopt if there is none.
std::optional<GcDiagnosis> discountDumpPauses(const LogView& view, const GcDiagnosis& diagnosis);

} // namespace gclens
