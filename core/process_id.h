#pragma once

#include "core/units.h"

namespace gclens {

/// A JVM in a container has a small pid there, which many others have too, and a large one on the host.
constexpr bool isContainerPid(Count pid)
{
    return pid < 300;
}

} // namespace gclens
