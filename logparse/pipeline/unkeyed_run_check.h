#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

/// Lines without timestamps and GC ids cannot be sorted. Returns the first pause whose values indicate that
/// such lines are duplicated or out of order.
std::optional<EventIndex> findUnkeyedDisorder(const GcLog& log, const Run& run);

} // namespace gclens
