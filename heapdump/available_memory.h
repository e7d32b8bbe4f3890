#pragma once

#include "core/units.h"

namespace gclens::heapdump {

/// Returns the memory that this process can still use: the least of the system's available memory and of what
/// its control groups and resource limits leave. It is unknown on a system without /proc.
Bytes readAvailableMemory();

} // namespace gclens::heapdump
