#pragma once

#include "logparse/pipeline/ordering/fragment.h"

namespace gclens {

/// The evidence that a fragment is from a given JVM, from the strongest to the weakest.
enum class MatchEvidence : std::uint8_t {
    CommonEvents,
    SameStartDate,
    ConsecutiveGcIds,
    LaterDate, ///< Without uptimes, a JVM lasts until a banner or an id shows a restart.
    AdjacentTimes, ///< The times fit, but no other key confirms the match.
    Undecided, ///< The keys neither connect the two nor exclude a connection.
    OtherJvm,
};

/// Compares `fragment` with `jvmFragments`, the fragments of one JVM, none of which starts after it. The work
/// is bounded by comparing only the first events of `fragment`.
MatchEvidence matchFragment(const LineGroups& groups, const Fragment& fragment,
                            std::span<const Fragment* const> jvmFragments);

} // namespace gclens
