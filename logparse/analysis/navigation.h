#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// Returns the last event that starts at or before `location` in the same source.
std::optional<EventIndex> findEventAt(const GcLog& log, SourceLocation location);

enum class NavigationTarget : std::uint8_t { FullGc, Marker, LongPause };

/// Returns the next event of type `target` after `current`, or the first if `current` is empty. LongPause
/// iterates by descending duration.
std::optional<EventIndex> findNextEvent(const LogView& view, NavigationTarget target,
                                        std::optional<EventIndex> current, bool backwards);

} // namespace gclens
