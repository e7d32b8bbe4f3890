#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// The columns of the event table.
enum class EventField : std::uint8_t {
    Start,
    Kind,
    Duration,
    Cause,
    HeapBefore,
    HeapAfter,
    Markers,
    Line,
    GcId
};

struct EventQuery {
    std::optional<EventKind> kind = std::nullopt;
    bool onlyPauses = false;
    bool omitsRepeatedPauses = false; ///< Omits the safepoints for which repeatsGcPause() is true.
    Duration minDuration = {};
    Duration maxDurationExclusive = {};
    /// A case-insensitive regular expression, searched for in the cause, the name and the marker names.
    std::string pattern = {};
    EventField sortBy = EventField::Start;
    bool descending = false;
};

/// The result of a query, in the query's sort order. Copies share their storage.
class EventList {
public:
    EventList() = default;
    EventList(Column<EventIndex> rows, bool reversed)
        : m_rows(std::move(rows))
        , m_reversed(reversed)
    {
    }

    std::size_t size() const { return m_rows.size(); }
    EventIndex operator[](std::size_t index) const { return m_rows[m_reversed ? size() - 1 - index : index]; }
    /// Returns size() if `row` is not in the list.
    std::size_t findIndex(EventIndex row) const;
    /// Returns true if this list starts with `prefix` or equals it.
    bool hasPrefix(const EventList& prefix) const;

private:
    Column<EventIndex> m_rows;
    bool m_reversed = false;
};

/// The default `query` returns all events, sorted by run and then by start time. Throws SelectionError if
/// `query.pattern` is invalid or too complex.
EventList findEvents(const LogView& view, const EventQuery& query = {});

} // namespace gclens
