#pragma once

#include "logparse/pipeline/ordering/key_clock.h"

namespace gclens {

/// A maximal sequence of line groups whose times ascend, and which no key assigns to different JVMs.
struct Fragment {
    std::uint32_t beginIndex = 0; ///< In the groups of the stream.
    std::uint32_t endIndex = 0;
    Duration startTime;
    Duration endTime;
    Duration firstJvmStartDate;
    Duration lastJvmStartDate;
    KeyClock clock = KeyClock::None;
    bool hasJvmStart = false;
};

/// Appends the fragments of `groups[beginIndex, endIndex)`, which must use one clock, to `fragments`. Gives
/// each group a time, such that the times within a fragment ascend.
void appendFragments(LineGroups& groups, std::uint32_t beginIndex, std::uint32_t endIndex,
                     std::vector<Fragment>& fragments);

/// Returns the indexes of the groups of `fragments` in order of time.
std::vector<std::uint32_t> mergeFragments(const LineGroups& groups,
                                          std::span<const Fragment* const> fragments);

} // namespace gclens
