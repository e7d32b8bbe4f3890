#pragma once

#include "logparse/analysis/breakdown.h"

namespace gclens {

/// Returns the total duration of the GC pauses within the safepoint at `row`. `candidates` are the rows
/// between the adjacent safepoints.
Duration sumEnclosedPauses(const EventTable& events, EventIndex row, EventRange candidates);

/// Whether the event at `row` is a safepoint that consists almost entirely of the preceding GC pauses.
bool repeatsGcPause(const EventTable& events, EventIndex row);

struct SafepointStatistics {
    DurationGroup group; ///< Its durations exclude GC pauses. Its name is the VM operation, or empty.
    bool enclosesPauses = false;
    Duration maxTimeToSafepoint;
};

/// Groups safepoints by VM operation, sorted by descending total duration.
std::vector<SafepointStatistics> groupSafepointsByOperation(const LogView& view);

} // namespace gclens
