#pragma once

#include "logparse/model/gc_log.h"

#include <stdexcept>
#include <variant>

namespace gclens {

/// The events of one run that are in rows [firstRow, endRow) and have a start time in [from, to).
struct Slice {
    std::size_t runIndex = 0;
    TimeRange time; ///< An unknown bound does not restrict the slice.
    EventRange rows{0, std::numeric_limits<EventIndex>::max()};

    bool isBounded() const { return time.from.hasValue() || time.to.hasValue(); }
    bool containsStartOf(const EventTable& events, EventIndex row) const
    {
        return !isBounded()
            || (!(events.getStartTime(row) < time.from) && !(events.getStartTime(row) >= time.to));
    }
};

/// The run and time range requested by the user.
struct Selection {
    /// An uptime applies to each run. A date without a time zone is in the display time zone.
    using Bound = std::variant<std::monostate, Duration, WallTime>;

    std::optional<std::size_t> runIndex; ///< Zero-based.
    Bound from;
    Bound to;

    bool hasTimeBounds() const
    {
        return !std::holds_alternative<std::monostate>(from) || !std::holds_alternative<std::monostate>(to);
    }
};

/// The selection is invalid for this log. The message is shown to the user.
class SelectionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// If `runIndexes` is not empty, only those runs are selected, and Selection::runIndex is an index in it.
/// Throws SelectionError.
std::vector<Slice> resolveSelection(const GcLog& log, const Selection& selection = {},
                                    std::span<const std::size_t> runIndexes = {});

} // namespace gclens
