#pragma once

#include "logparse/pipeline/ordering/fragment.h"

namespace gclens {

struct JvmAssignment {
    /// The fragments of each JVM. The JVMs are sorted by date if all have one, and otherwise by position.
    std::vector<std::vector<const Fragment*>> jvms;
    /// The first fragment that was joined to a JVM by its times alone, or that fits several JVMs.
    const Fragment* firstAssumedJoin = nullptr;
    /// The first fragment that starts a JVM only because no key connects it to another.
    const Fragment* firstAssumedStart = nullptr;
};

/// Groups `fragments`, which are in input order, by JVM. Stops after `maxRunCount` + 1 JVMs. Throws
/// Cancelled.
JvmAssignment assignFragments(const LineGroups& groups, std::span<const Fragment> fragments,
                              const std::stop_token& stop);

} // namespace gclens
