#pragma once

#include "heapdump/heap_dump.h"

namespace gclens::heapdump {

/// The change of all classes with one name.
struct ClassChange {
    std::string name;
    std::int64_t instanceCountDelta = 0;
    std::int64_t shallowBytesDelta = 0;
    std::int64_t retainedBytesDelta = 0;
};

struct HeapDifference {
    std::vector<ClassChange> changes; ///< By descending shallowBytesDelta, without unchanged classes.
    /// The objects of the later dump with 1 % of its heap, by descending Suspect::retainedBytesDelta.
    std::vector<Suspect> suspects;
    std::int64_t stronglyReachableBytesDelta = 0;
};

/// Matches classes by name, and suspects by path. Throws InputError and Cancelled.
HeapDifference compareDumps(const HeapDump& baseline, const HeapDump& dump, const LoadContext& context = {});

} // namespace gclens::heapdump
