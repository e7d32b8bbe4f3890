#pragma once

#include "logparse/pipeline/ordering/key_clock.h"

namespace gclens {

/// Reverses `groups`, the lines of one stream in one source, if they are sorted newest first. Returns whether
/// it did.
bool reverseIfNewestFirst(const GroupRange& groups, LineStore& store);

} // namespace gclens
