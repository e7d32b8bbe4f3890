#pragma once

#include "core/diagnosis/finding.h"
#include "jfr/recording.h"

namespace gclens::jfr {

constexpr std::string_view freezeFindingId = "non-gc-freeze";

constexpr std::string_view hotMethodFindingId = "hot-method";

std::vector<std::string_view> listFindingIds();

/// Returns the wait for a lock or a file that has the most time outside GC pauses, or null if none is a
/// freeze.
const RecordedEvent* findLongestWait(const Recording& recording);

/// Finds what no GC rule covers. `areSafepointsChecked` is whether the analysed GC log has safepoint events,
/// which its own rule then reports.
Diagnosis diagnoseRecordings(std::span<const RecordingPtr> recordings, bool areSafepointsChecked);

} // namespace gclens::jfr
