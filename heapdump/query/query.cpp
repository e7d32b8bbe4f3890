#include "heapdump/query/query.h"

#include "heapdump/query/connection.h"

#include <fmt/format.h>

namespace gclens::heapdump {
namespace {

int authorizeAction(void*, int action, const char*, const char* functionName, const char*, const char*)
{
    if (action == SQLITE_FUNCTION) // These two load or call native code.
        return sqlite3_stricmp(functionName, "load_extension") == 0
                || sqlite3_stricmp(functionName, "fts3_tokenizer") == 0
            ? SQLITE_DENY
            : SQLITE_OK;
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ? SQLITE_OK
                                                                                          : SQLITE_DENY;
}

[[noreturn]] void throwStatementError(std::string_view sql, std::size_t offset, std::string_view cause)
{
    const std::string_view prefix = sql.substr(0, offset);
    const auto characterCount = std::ranges::count_if(prefix.substr(prefix.rfind('\n') + 1), [](char c) {
        return (static_cast<unsigned char>(c) & 0xc0U) != 0x80;
    });
    throw QueryError(fmt::format("Invalid query at line {}, column {} (offset {}): {}.",
                                 std::ranges::count(prefix, '\n') + 1, characterCount + 1, offset, cause),
                     offset);
}

std::size_t skipSqlWhitespace(std::string_view sql, std::size_t offset)
{
    return std::min(sql.find_first_not_of(" \t\r\n;", offset), sql.size());
}

/// SQLite has no offset for some errors. Those that concern a name end with it: "no such table: x".
std::size_t estimateErrorOffset(std::string_view sql, std::string_view message)
{
    if (message == "incomplete input")
        return sql.size();
    if (const std::size_t colon = message.rfind(": "); colon != std::string_view::npos) {
        const std::string_view name = message.substr(colon + 2);
        const auto isNameCharacter = [&](std::size_t index) {
            return index < sql.size()
                && (std::isalnum(static_cast<unsigned char>(sql[index])) != 0 || sql[index] == '_');
        };
        for (std::size_t offset = sql.find(name); offset != std::string_view::npos;
             offset = sql.find(name, offset + 1)) {
            if (!isNameCharacter(offset - 1) && !isNameCharacter(offset + name.size()))
                return offset;
        }
    }
    return skipSqlWhitespace(sql, 0);
}

void prepareStatement(QueryConnection& connection, const std::string& sql)
{
    constexpr std::string_view readOnlyCause = "a query is read-only, so only SELECT is allowed";
    sqlite3* database = connection.database.get();
    sqlite3_stmt* statement = nullptr;
    const char* tail = nullptr;
    const int resultCode = sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, &tail);
    connection.statement.reset(statement);
    const std::string_view message = sqlite3_errmsg(database);
    if (resultCode == SQLITE_AUTH || message.ends_with("may not be modified")
        || (statement && (sqlite3_stmt_readonly(statement) == 0 || sqlite3_column_count(statement) == 0)))
        throwStatementError(sql, skipSqlWhitespace(sql, 0), readOnlyCause);
    if (resultCode == SQLITE_ERROR) {
        const int offset = sqlite3_error_offset(database);
        throwStatementError(
            sql, offset >= 0 ? static_cast<std::size_t>(offset) : estimateErrorOffset(sql, message), message);
    }
    connection.checkResult(resultCode);
    if (!statement)
        throwStatementError(sql, 0, "expected a SELECT statement");

    sqlite3_stmt* nextStatement = nullptr;
    const int nextResultCode = sqlite3_prepare_v2(database, tail, -1, &nextStatement, nullptr);
    if (const StatementPtr owner(nextStatement); nextResultCode != SQLITE_OK || owner)
        throwStatementError(sql, skipSqlWhitespace(sql, static_cast<std::size_t>(tail - sql.c_str())),
                            "expected only one statement");
}

std::unique_ptr<QueryConnection> openConnection(const HeapDump* dump, const std::string& sql,
                                                const std::stop_token& stop)
{
    auto connection = std::make_unique<QueryConnection>(dump, LoadContext{stop});
    if (dump)
        connection->inspector.emplace(dump->graph);
    sqlite3* database = nullptr;
    const int resultCode
        = sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection->database.reset(database);
    connection->checkResult(resultCode);
    constexpr int instructionsPerCheck = 1000;
    sqlite3_progress_handler(
        database, instructionsPerCheck,
        [](void* data) { return static_cast<QueryConnection*>(data)->context.stop.stop_requested() ? 1 : 0; },
        connection.get());
    addObjectsTable(*connection);
    addReferencesTable(*connection);
    addCopiedTables(*connection);
    addFunctions(*connection);

    // Otherwise a misspelled column in double quotes would be a string.
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_set_authorizer(database, authorizeAction, nullptr);
    prepareStatement(*connection, sql);
    return connection;
}

QueryValue readQueryValue(sqlite3_stmt* statement, int column)
{
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL)
        return {};
    if (type == SQLITE_INTEGER)
        return std::int64_t{sqlite3_column_int64(statement, column)};
    if (type == SQLITE_FLOAT)
        return sqlite3_column_double(statement, column);
    const auto* data = static_cast<const unsigned char*>(sqlite3_column_blob(statement, column));
    const std::span bytes(data, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
    return type == SQLITE_TEXT ? std::string(bytes.begin(), bytes.end())
                               : fmt::format("{:02x}", fmt::join(bytes, ""));
}

} // namespace

Query::Query(const HeapDump& dump, const std::string& sql, const std::stop_token& stop)
    : m_connection(openConnection(&dump, sql, stop))
{
    for (int column = 0; column < sqlite3_column_count(m_connection->statement.get()); ++column)
        m_columnNames.emplace_back(sqlite3_column_name(m_connection->statement.get(), column));
}

Query::~Query() = default;

void Query::checkStatement(const std::string& sql)
{
    openConnection(nullptr, sql, {});
}

std::optional<std::vector<QueryValue>> Query::readRow()
{
    sqlite3_stmt* statement = m_connection->statement.get();
    m_connection->context.advance();
    const int resultCode = statement ? sqlite3_step(statement) : SQLITE_DONE;
    m_connection->checkResult(resultCode);
    if (resultCode == SQLITE_DONE) {
        m_connection->statement.reset(); // Another step would start it again.
        return std::nullopt;
    }
    std::vector<QueryValue> row(m_columnNames.size());
    for (int column = 0; QueryValue& value : row)
        value = readQueryValue(statement, column++);
    return row;
}

ObjectIndex Query::findObject(std::size_t column, const QueryValue& value) const
{
    const auto* id = std::get_if<std::int64_t>(&value);
    return id && (m_columnNames[column] == "id" || m_columnNames[column].ends_with("_id"))
        ? m_connection->dump->graph.findObject(static_cast<ObjectId>(*id))
        : noObject;
}

std::string Query::formatValue(std::size_t column, const QueryValue& value) const
{
    if (const auto* integer = std::get_if<std::int64_t>(&value))
        return findObject(column, value) == noObject ? fmt::to_string(*integer)
                                                     : formatObjectId(static_cast<ObjectId>(*integer));
    if (const auto* real = std::get_if<double>(&value))
        return fmt::to_string(*real);
    const auto* text = std::get_if<std::string>(&value);
    return text ? *text : "NULL";
}

} // namespace gclens::heapdump
