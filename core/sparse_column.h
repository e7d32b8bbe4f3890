#pragma once

#include "core/column.h"

namespace gclens {

/// A set of row indexes with constant-time rank queries. It uses two bits per row.
class RankBitmap {
public:
    static constexpr EventIndex notFound = ~EventIndex{0};

    /// `row` must increase with each call.
    [[gnu::always_inline]] void add(EventIndex row)
    {
        if (row == m_densePrefixLength)
            ++m_densePrefixLength;
        else
            addSparseRow(row - m_densePrefixLength);
    }

    [[gnu::always_inline]] bool containsRow(EventIndex row) const
    {
        if (row < m_densePrefixLength)
            return true;
        row -= m_densePrefixLength;
        return row < m_sparseLength && (getGroup(row).presenceMask & getBitMask(row)) != 0;
    }

    /// Returns the number of set members less than `row`, or `notFound` if `row` is not in the set.
    [[gnu::always_inline]] EventIndex findRank(EventIndex row) const
    {
        if (row < m_densePrefixLength)
            return row;
        return containsRow(row) ? computeSparseRank(row - m_densePrefixLength) : notFound;
    }

    /// Returns the number of set members less than `row`.
    EventIndex countRowsBefore(EventIndex row) const
    {
        if (row <= m_densePrefixLength)
            return row;
        row -= m_densePrefixLength;
        return row < m_sparseLength
            ? computeSparseRank(row)
            : m_densePrefixLength + m_openGroup.precedingRowCount + countBits(m_openGroup.presenceMask);
    }

private:
    static constexpr EventIndex rowsPerGroup = 32;
    struct Group {
        std::uint32_t presenceMask = 0;
        EventIndex precedingRowCount = 0;
    };

    // std::popcount is a library call on baseline x86-64.
    static EventIndex countBits(std::uint32_t bits)
    {
        bits -= bits >> 1U & 0x55555555U;
        bits = (bits & 0x33333333U) + (bits >> 2U & 0x33333333U);
        return ((bits + (bits >> 4U)) & 0x0f0f0f0fU) * 0x01010101U >> 24U;
    }

    static std::uint32_t getBitMask(EventIndex row) { return 1U << (row % rowsPerGroup); }
    Group getGroup(EventIndex row) const
    {
        return row / rowsPerGroup < m_groups.size() ? m_groups[row / rowsPerGroup] : m_openGroup;
    }

    EventIndex computeSparseRank(EventIndex row) const
    {
        const Group group = getGroup(row);
        return m_densePrefixLength + group.precedingRowCount
            + countBits(group.presenceMask & (getBitMask(row) - 1));
    }

    void addSparseRow(EventIndex row)
    {
        while (m_groups.size() < row / rowsPerGroup) {
            m_groups.append(m_openGroup);
            m_openGroup = {0, m_openGroup.precedingRowCount + countBits(m_openGroup.presenceMask)};
        }
        m_openGroup.presenceMask |= getBitMask(row);
        m_sparseLength = row + 1;
    }

    // All rows below this index are in the set. Indexes into `m_groups` are relative to it.
    EventIndex m_densePrefixLength = 0;
    EventIndex m_sparseLength = 0;
    Column<Group> m_groups;
    Group m_openGroup;
};

/// A column of optional values. A row without a value uses two bits.
template <typename T>
class SparseColumn {
public:
    /// `row` must increase with each call.
    [[gnu::always_inline]] void append(EventIndex row, T value, ChunkPool* pool = nullptr)
    {
        m_rows.add(row);
        m_values.append(value, pool);
    }

    bool empty() const { return m_values.empty(); }

    [[gnu::always_inline]] const T* find(EventIndex row) const
    {
        const EventIndex rank = m_rows.findRank(row);
        return rank == RankBitmap::notFound ? nullptr : &m_values[rank];
    }

    T getValue(EventIndex row) const
    {
        const T* value = find(row);
        return value ? *value : T();
    }

private:
    RankBitmap m_rows;
    Column<T> m_values;
};

/// A column of short lists.
template <typename T>
class ListColumn {
public:
    /// Appends `value` to the list of `row`. `row` must not decrease between calls.
    void append(EventIndex row, const T& value, ChunkPool* pool = nullptr)
    {
        const bool isContinuation = !m_entries.empty() && row == m_lastRow;
        if (!isContinuation)
            m_firstEntryIndexes.append(row, static_cast<std::uint32_t>(m_entries.size()), pool);
        m_entries.append({value, isContinuation}, pool);
        m_lastRow = row;
    }

    template <typename Visitor>
    void forEach(EventIndex row, Visitor visitor) const
    {
        const std::uint32_t* firstEntryIndex = m_firstEntryIndexes.find(row);
        if (!firstEntryIndex)
            return;
        for (std::size_t index = *firstEntryIndex;
             index == *firstEntryIndex || (index < m_entries.size() && m_entries[index].isContinuation);
             ++index)
            visitor(m_entries[index].value);
    }

private:
    struct Entry {
        [[no_unique_address]] T value; // Lets `isContinuation` reuse the tail padding of T.
        bool isContinuation;
    };

    SparseColumn<std::uint32_t> m_firstEntryIndexes;
    Column<Entry> m_entries;
    EventIndex m_lastRow = 0;
};

} // namespace gclens
