#pragma once

#include "heapdump/paths.h"

namespace gclens::heapdump {

struct HeapDump;

/// An object in which memory accumulates, or a group of objects of one class that have no single owner.
struct Suspect {
    ObjectIndex object = noObject; ///< For a group, a typical member.
    std::string className;
    std::int64_t instanceCount = 1; ///< Above 1 for a group.
    std::int64_t retainedBytes = 0;
    RootPath path = {};
    /// The class with the most shallow bytes in what the suspect retains, preferring the application's
    /// classes.
    std::string contentClassName = {};
    std::int64_t contentInstanceCount = 0;
    std::optional<std::int64_t> retainedBytesDelta = std::nullopt; ///< Only in a HeapDifference.
};

/// Returns the suspects that retain at least `minRatio` of the strongly reachable heap, largest first.
std::vector<Suspect> findSuspects(const HeapDump& dump, double minRatio, const LoadContext& context);

} // namespace gclens::heapdump
