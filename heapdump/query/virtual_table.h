#pragma once

#include "heapdump/query/connection.h"

namespace gclens::heapdump {

/// A position in the rows of a VirtualTable.
class TableCursor {
public:
    TableCursor() = default;
    TableCursor(const TableCursor&) = delete;
    TableCursor& operator=(const TableCursor&) = delete;
    virtual ~TableCursor() = default;

    /// Selects at least the rows in which `column` equals `key`, or all rows if `key` is null. SQLite checks
    /// the condition again.
    virtual void selectRows(int column, sqlite3_value* key) = 0;
    /// Moves to the next selected row, or to the first. Returns false if there is none.
    virtual bool moveToNextRow() = 0;
    /// Must be unique in the table: SQLite uses it to merge the lookups of an OR.
    virtual std::int64_t getRowId() const = 0;
    /// The result is NULL unless it is set.
    virtual void setColumnResult(int column, sqlite3_context* result) = 0;
};

struct VirtualTable {
    /// A column on which an equality needs no scan.
    struct Lookup {
        int column;
        int estimatedRowCount;
    };

    const char* name;
    const char* columnDefinitions;
    std::vector<Lookup> lookups; ///< The most selective first.
    /// It owns the indexes that the cursors share.
    std::function<std::unique_ptr<TableCursor>()> makeCursor;
};

void addVirtualTable(QueryConnection& connection, VirtualTable table);

/// Objects that are grouped by a key, such as their class.
class ObjectMultimap {
public:
    using Inserter = std::function<void(std::uint32_t key, ObjectIndex object)>;

    /// `insertAll` is called twice, and must insert the same pairs both times.
    ObjectMultimap(std::size_t keyCount, const std::function<void(const Inserter&)>& insertAll);

    /// In the order of insertion.
    std::span<const ObjectIndex> findObjects(std::uint32_t key) const
    {
        return {m_objects.begin() + m_offsets[key], m_objects.begin() + m_offsets[key + 1]};
    }

private:
    LargeArray<std::uint32_t> m_offsets;
    LargeArray<ObjectIndex> m_objects;
};

/// Iterates over all objects of a dump, or over a list.
class ObjectSequence {
public:
    ObjectSequence() = default;
    explicit ObjectSequence(const ObjectGraph& graph)
        : m_count(graph.getObjectCount())
    {
    }
    explicit ObjectSequence(std::vector<ObjectIndex> objects)
        : m_objects(std::move(objects))
        , m_count(m_objects.size())
    {
    }

    /// Returns noObject at the end.
    ObjectIndex takeNextObject()
    {
        if (m_position == m_count)
            return noObject;
        return m_objects.empty() ? static_cast<ObjectIndex>(m_position++) : m_objects[m_position++];
    }

private:
    std::vector<ObjectIndex> m_objects;
    std::size_t m_count = 0;
    std::size_t m_position = 0;
};

} // namespace gclens::heapdump
