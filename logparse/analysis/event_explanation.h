#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

/// Returns a display name, such as "Full GC" or "Remark", or the name that `collector` has for the kind.
std::string_view getEventKindTitle(EventKind kind, Collector collector = Collector::Unknown);

/// Returns the collector of all `runs` that name one, or Unknown if they differ.
Collector findCommonCollector(std::span<const Run* const> runs);

/// Returns the most specific name of the event: "Young GC (Concurrent Start)", "Pause Mark End".
std::string_view getEventTitle(const GcLog& log, EventIndex row);

/// Returns "at 2027-01-03 07:47:10", "at uptime 2 h 14 min", or the line number if the log has no timestamps.
std::string formatEventTime(const GcLog& log, EventIndex row);

/// Returns one line with the event's name, time and duration.
std::string formatEventHeadline(const GcLog& log, EventIndex row);

/// Explains the logged cause of the event, which must have one.
std::string describeCause(const GcLog& log, EventIndex row);

/// Returns one sentence on what is unusual about the event or, if nothing is, on what it is.
std::string explainEvent(const GcLog& log, EventIndex row);

/// Returns the headline, a newline, and the sentence of explainEvent().
std::string formatEventExplanation(const GcLog& log, EventIndex row);

} // namespace gclens
