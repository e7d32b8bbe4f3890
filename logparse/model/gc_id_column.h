#pragma once

#include "core/sparse_column.h"

namespace gclens {

/// The GC id of each event that has one. An id usually equals the previous one or exceeds it by one, which
/// costs at most a few bits. Only another step stores a value.
class GcIdColumn {
public:
    /// `row` must increase with each call.
    [[gnu::always_inline]] void append(EventIndex row, std::int64_t id)
    {
        m_rowsWithId.add(row);
        if (id == m_lastId)
            return;
        m_changeRows.add(row);
        if (id != m_lastId + 1) [[unlikely]] {
            m_jumpRows.add(row);
            m_offsets.append(id - m_changeRows.countRowsBefore(row));
        }
        m_lastId = id;
    }

    Count getValue(EventIndex row) const
    {
        if (m_rowsWithId.findRank(row) == RankBitmap::notFound)
            return {};
        const EventIndex jumpCount = m_jumpRows.countRowsBefore(row + 1);
        const std::int64_t changeCount = m_changeRows.countRowsBefore(row + 1);
        return (jumpCount == 0 ? 0 : m_offsets[jumpCount - 1]) + changeCount - 1;
    }

private:
    RankBitmap m_rowsWithId;
    RankBitmap m_changeRows; // The id differs from the previous one.
    RankBitmap m_jumpRows; // The id differs by anything but +1.
    Column<std::int64_t> m_offsets; // For each jump: its id minus the number of earlier changes.
    std::int64_t m_lastId = -1;
};

} // namespace gclens
