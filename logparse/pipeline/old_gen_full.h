#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

/// Sets Marker::OldGenFull on each Full GC from `firstRow` onward that was caused by insufficient old
/// generation space, with no failure reported in it or in the preceding Young GC. The JVM does not log this
/// condition. The events must be from Serial, Parallel or CMS.
void markOldGenFullGcs(GcLog& log, EventIndex firstRow);

} // namespace gclens
