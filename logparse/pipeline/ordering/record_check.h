#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

/// A JVM logs the same values for each Young GC or cycle. Returns one that lacks some, if that is frequent.
std::optional<EventIndex> findIncompleteRecord(const GcLog& log);

} // namespace gclens
