#pragma once

#include "heapdump/heap_dump.h"
#include "heapdump/inspection/object_inspector.h"

#include <sqlite3.h>

namespace gclens::heapdump {

struct SqliteDeleter {
    void operator()(sqlite3* database) const { sqlite3_close_v2(database); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

using StatementPtr = std::unique_ptr<sqlite3_stmt, SqliteDeleter>;

/// What the tables and the functions of one Query share.
struct QueryConnection {
    const HeapDump* dump = nullptr; ///< If it is null, a statement can be prepared but not run.
    LoadContext context;
    std::optional<ObjectInspector> inspector = std::nullopt;
    std::exception_ptr callbackError = nullptr;
    std::unique_ptr<sqlite3, SqliteDeleter> database = nullptr;
    StatementPtr statement = nullptr;

    /// Returns an SQLite result code. An exception must not unwind through SQLite, so it is stored.
    template <typename Callback>
    int runCallback(Callback callback) noexcept
    {
        try {
            callback();
            return SQLITE_OK;
        } catch (...) {
            callbackError = std::current_exception();
            return SQLITE_ERROR;
        }
    }
    /// Throws unless `resultCode` denotes success: the stored exception, Cancelled or QueryError.
    void checkResult(int resultCode) const;
    void executeSql(const std::string& sql) const;

    /// Returns noObject unless `value` is the id of an object.
    ObjectIndex findObject(sqlite3_value* value) const;
    /// Sets the object's id, or NULL for noObject.
    void setIdResult(sqlite3_context* result, ObjectIndex object) const;
};

void setTextResult(sqlite3_context* result, std::string_view text);
/// Sets NULL for an unknown value.
template <typename Unit>
void setQuantityResult(sqlite3_context* result, Quantity<Unit> quantity)
{
    if (quantity.hasValue())
        sqlite3_result_int64(result, quantity.getCount());
}

void addObjectsTable(QueryConnection& connection);
void addReferencesTable(QueryConnection& connection);
/// Adds the tables that are small enough to copy: classes, roots, threads and frames.
void addCopiedTables(const QueryConnection& connection);
void addFunctions(QueryConnection& connection);

} // namespace gclens::heapdump
