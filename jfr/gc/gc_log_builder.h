#pragma once

#include "jfr/recording.h"

namespace gclens::jfr {

/// Returns a log with a run for each of `recordings`, which must not be empty. Each run has its profile.
GcLog buildGcLog(std::span<const RecordingPtr> recordings);

/// Gives each run of `log`, which was parsed from text, the recording of the same process as its profile.
/// Returns false if no recording matches a run.
bool attachRecordings(GcLog& log, std::span<const RecordingPtr> recordings);

/// Returns true if `recording`, which attachRecordings() rejected, has pauses in the time range of `run`.
bool hasOtherPauses(const Run& run, const Recording& recording);

} // namespace gclens::jfr
