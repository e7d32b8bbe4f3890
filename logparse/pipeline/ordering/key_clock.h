#pragma once

#include "logparse/pipeline/ordering/line_store.h"

#include <ranges>

namespace gclens {

using GroupRange = std::ranges::subrange<LineGroups::iterator>;

/// Returns the clock that the most lines of `groups` use, or KeyClock::None if no line has a key.
KeyClock selectKeyClock(const GroupRange& groups);

/// Removes the keys on all clocks but the selected one, because they are not comparable with it. If these
/// lines are a second -Xlog output of the same JVM, also sets the `lineCount` of its copies to 0.
void unifyKeyClocks(const GroupRange& groups);

} // namespace gclens
