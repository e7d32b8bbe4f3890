#include "heapdump/query/virtual_table.h"

#include <fmt/core.h>

#include <numeric>

namespace gclens::heapdump {
namespace {

struct ModuleData {
    QueryConnection& connection;
    VirtualTable table;
};

struct TableHandle : sqlite3_vtab {
    ModuleData* module;
};

struct CursorHandle : sqlite3_vtab_cursor {
    QueryConnection* connection;
    std::unique_ptr<TableCursor> cursor;
    bool hasRow;
};

CursorHandle& toHandle(sqlite3_vtab_cursor* cursor)
{
    return *static_cast<CursorHandle*>(cursor);
}

int connectTable(sqlite3* database, void* data, int, const char* const*, sqlite3_vtab** result, char**)
{
    auto* module = static_cast<ModuleData*>(data);
    return module->connection.runCallback([&] {
        module->connection.checkResult(sqlite3_declare_vtab(
            database, fmt::format("CREATE TABLE x({})", module->table.columnDefinitions).c_str()));
        *result = new TableHandle{{}, module};
    });
}

int disconnectTable(sqlite3_vtab* table)
{
    delete static_cast<TableHandle*>(table);
    return SQLITE_OK;
}

/// The plan's number is the column of the lookup.
int selectQueryPlan(sqlite3_vtab* table, sqlite3_index_info* plan)
{
    for (const VirtualTable::Lookup& lookup : static_cast<TableHandle*>(table)->module->table.lookups) {
        for (int index = 0; index < plan->nConstraint; ++index) {
            const auto& constraint = plan->aConstraint[index];
            if (constraint.usable == 0 || constraint.iColumn != lookup.column
                || constraint.op != SQLITE_INDEX_CONSTRAINT_EQ
                || sqlite3_stricmp(sqlite3_vtab_collation(plan, index), "BINARY") != 0)
                continue;
            plan->aConstraintUsage[index].argvIndex = 1;
            plan->idxNum = lookup.column;
            plan->estimatedCost = lookup.estimatedRowCount;
            plan->estimatedRows = lookup.estimatedRowCount;
            return SQLITE_OK;
        }
    }
    constexpr int typicalRowCount = 10'000'000;
    plan->estimatedCost = typicalRowCount;
    plan->estimatedRows = typicalRowCount;
    return SQLITE_OK;
}

int openCursor(sqlite3_vtab* table, sqlite3_vtab_cursor** result)
{
    ModuleData& module = *static_cast<TableHandle*>(table)->module;
    return module.connection.runCallback(
        [&] { *result = new CursorHandle{{}, &module.connection, module.table.makeCursor(), false}; });
}

int advanceCursor(sqlite3_vtab_cursor* cursor)
{
    CursorHandle& handle = toHandle(cursor);
    return handle.connection->runCallback([&] { handle.hasRow = handle.cursor->moveToNextRow(); });
}

int filterRows(sqlite3_vtab_cursor* cursor, int column, const char*, int argumentCount,
               sqlite3_value** arguments)
{
    CursorHandle& handle = toHandle(cursor);
    return handle.connection->runCallback([&] {
        handle.cursor->selectRows(column, argumentCount > 0 ? arguments[0] : nullptr);
        handle.hasRow = handle.cursor->moveToNextRow();
    });
}

int readColumn(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int column)
{
    CursorHandle& handle = toHandle(cursor);
    return handle.connection->runCallback([&] { handle.cursor->setColumnResult(column, result); });
}

// Without xUpdate, the tables are read-only.
constexpr sqlite3_module tableModule{
    .xCreate = connectTable,
    .xConnect = connectTable,
    .xBestIndex = selectQueryPlan,
    .xDisconnect = disconnectTable,
    .xDestroy = disconnectTable,
    .xOpen = openCursor,
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
            delete &toHandle(cursor);
            return SQLITE_OK;
        },
    .xFilter = filterRows,
    .xNext = advanceCursor,
    .xEof = [](sqlite3_vtab_cursor* cursor) { return toHandle(cursor).hasRow ? 0 : 1; },
    .xColumn = readColumn,
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* rowId) {
            *rowId = toHandle(cursor).cursor->getRowId();
            return SQLITE_OK;
        },
};

} // namespace

void addVirtualTable(QueryConnection& connection, VirtualTable table)
{
    const char* name = table.name;
    connection.checkResult(sqlite3_create_module_v2(
        connection.database.get(), name, &tableModule, new ModuleData{connection, std::move(table)},
        [](void* data) { delete static_cast<ModuleData*>(data); }));
    connection.executeSql(fmt::format("CREATE VIRTUAL TABLE {0} USING {0}", name));
}

ObjectMultimap::ObjectMultimap(std::size_t keyCount, const std::function<void(const Inserter&)>& insertAll)
    : m_offsets(keyCount + 2)
{
    // A counting sort. While the objects are placed, each offset moves from its key's start to its end.
    insertAll([&](std::uint32_t key, ObjectIndex) { ++m_offsets[key + 2]; });
    std::partial_sum(m_offsets.begin(), m_offsets.end(), m_offsets.begin());
    m_objects = LargeArray<ObjectIndex>(std::size_t{m_offsets[keyCount + 1]} + 1);
    insertAll([&](std::uint32_t key, ObjectIndex object) { m_objects[m_offsets[key + 1]++] = object; });
}

} // namespace gclens::heapdump
