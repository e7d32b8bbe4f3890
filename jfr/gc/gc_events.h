#pragma once

#include "jfr/recording.h"

namespace gclens::jfr {

/// An event of a GcLog. Its start is since the epoch, and its strings are those of the recording.
struct GcEvent {
    Event event;
    std::string_view name = {};
    std::string_view cause = {};
    std::vector<std::pair<std::string_view, Duration>> phases = {};
    std::vector<AgeTableEntry> ageTable = {};

    Duration getEndTime() const { return event.start + event.duration.valueOr(0s); }
};

/// Returns the pauses, cycles, concurrent phases, stalls and safepoints of `recording`, as the GC log of
/// `jvm` would list them: by their end.
std::vector<GcEvent> buildGcEvents(const Recording& recording, const JvmInfo& jvm);

/// Returns the safepoints that exceeded the recording's threshold. `cause` is the VM operation.
std::vector<GcEvent> buildSafepoints(const Recording& recording);

} // namespace gclens::jfr
